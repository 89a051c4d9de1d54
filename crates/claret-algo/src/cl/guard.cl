// A command can fail after it was enqueued, and those behind it still run. So a kernel that trusts
// what earlier launches left first checks a guard word, and does nothing unless they all ran.
//
// A launch's id is a random token above 16 bits that count from 0. Each launch leaves its id for
// the next to find. They take turns at two words, so that no kernel writes the one that it reads.

#define GUARD global ulong *guard, ulong launch_id

// Whether every earlier launch ran, which it also tells the next. All work-items get one answer.
INLINE bool check_guard(GUARD) {
    bool ran = (ushort)launch_id == 0 || guard[~launch_id & 1] == launch_id - 1;
    if (get_global_id(0) == 0)
        guard[launch_id & 1] = ran ? launch_id : 0;
    return ran;
}
