// A command can fail after it was enqueued, and those behind it still run. So kernels that trust
// what earlier ones left pass a baton, and do nothing once it has been dropped.
//
// Each launch is a leg, whose number is a random token above 16 bits that count from 0. Legs take
// turns at two slots, so that no kernel writes the one that it reads.

#define BATON global ulong *baton, ulong leg

// Whether every earlier leg ran. It is the same for all work-items.
INLINE bool take_baton(BATON) {
    bool holds = (ushort)leg == 0 || baton[~leg & 1] == leg - 1;
    if (get_global_id(0) == 0)
        baton[leg & 1] = holds ? leg : 0;
    return holds;
}
