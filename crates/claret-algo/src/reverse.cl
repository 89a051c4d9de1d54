// Swaps each element of the first half with its mirror image, PER_ITEM pairs to a work-item.

KERNEL reverse(global element_t *base, ulong offset, ulong len PARAMS) {
    global element_t *first = base + offset, *last = first + len - 1;
    ulong start = (ulong)get_group_id(0) * (GROUP * PER_ITEM) + ITEM, end = len / 2;
#if !CPU
    if (start - ITEM + GROUP * PER_ITEM <= end) {
#define EACH_PAIR UNROLL for (ulong k = 0, at = start; k < PER_ITEM; k++, at += GROUP)
        // All loads come before any store, so that they are in flight together.
        element_t early[PER_ITEM], late[PER_ITEM];
        EACH_PAIR {
            early[k] = first[at];
            late[k] = *(last - at);
        }
        EACH_PAIR {
            first[at] = late[k];
            *(last - at) = early[k];
        }
        return;
    }
#endif
    for (ulong at = start; at < min(start + GROUP * PER_ITEM, end); at += GROUP) {
        element_t early = first[at];
        first[at] = *(last - at);
        *(last - at) = early;
    }
}
