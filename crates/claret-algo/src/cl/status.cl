// The status array of a decoupled look-back, through which the groups of one kernel share folds.
//
// Each 32 bits of an entry travel in one 64-bit word with the launch's epoch and the entry's
// state. A reader needs no fence to know that it has the whole entry, and the status array never
// needs clearing, since words from other launches read as pending.
//
// A new status array is filled with a random token, which reads as pending too. The first word is
// the ticket counter, and the second shows that this fill did not fail.

#if ONE_PASS

typedef volatile global ulong *status_t;

#define STATUS status_t status, uint epoch, ulong token

#define PENDING 0
#define TOTAL 1  // the fold of one tile
#define PREFIX 2 // the fold of a tile and all before it
#define NODE 3   // the fold of the tiles under a node of the tree in prefix.cl

#define ENTRY(status, tile) ((status) + STATUS_HEADER + (ulong)(tile) * ENTRY_WORDS)

#define NO_TICKET UINT_MAX

// Numbers the groups as they come. The last one resets the counter for the next launch.
INLINE uint take_ticket(status_t status, ulong token) {
    volatile global uint *counter = (volatile global uint *)status;
    ulong found = status[1];
    uint first = as_uint2(token).x, ticket = atomic_inc(counter) - first;
    if (found != token)
        return NO_TICKET;
    if (ticket == get_num_groups(0) - 1)
        atomic_xchg(counter, first);
    return ticket;
}

INLINE void write_entry(status_t status, uint epoch, uint tile, uint state, fold_t value) {
    fold_words entry = {{0}};
    entry.value = value;
    EACH_WORD ENTRY(status, tile)[word] = upsample(epoch << 2 | state, entry.words[word]);
}

INLINE void publish(status_t status, uint epoch, uint tile, uint state, fold_t value) {
    if (ITEM == 0)
        write_entry(status, epoch, tile, state, value);
}

// Returns the entry's state. Unless that is PENDING, `value` is whole.
INLINE uint read_entry(status_t status, uint epoch, uint tile, fold_t *value) {
    fold_words entry;
    uint tags[WORDS];
    EACH_WORD {
        ulong both = ENTRY(status, tile)[word];
        entry.words[word] = (uint)both;
        tags[word] = both >> 32;
    }
    *value = entry.value;
    bool whole = tags[0] >> 2 == epoch;
    EACH_WORD whole &= tags[word] == tags[0];
    return whole ? tags[0] & 3 : PENDING;
}

#endif
