// Shares the digits out among a work-group of at most DIGITS items.

#define OWN_DIGITS (DIGITS / GROUP)
#define EACH_OWN_DIGIT                                                                             \
    for (uint own = 0, digit = ITEM * OWN_DIGITS; own < OWN_DIGITS; own++, digit++)

// The same value, which the compiler must take for a new one. Otherwise it keeps what one step
// computed from every key for the next step, and runs out of registers. `zero` is volatile.
#define AFRESH(value) ((value) + tile->zero)

// The sum of the earlier work-items' counts.
INLINE index_t sum_of_earlier_items(index_t count, local uint *scratch) {
    uint unused;
#if WIDE
    index_t upper = (index_t)group_sum_scan(count >> 16, &unused, scratch) << 16;
    return upper + group_sum_scan(count & 0xffff, &unused, scratch);
#else
    return group_sum_scan(count, &unused, scratch);
#endif
}

// Sets the work-item's own `starts` to the sums of the lower digits' totals.
INLINE void find_digit_starts(local index_t *starts, global const index_t *totals,
                              local uint *scratch) {
    index_t sum = 0;
    EACH_OWN_DIGIT sum += totals[digit];
    index_t start = sum_of_earlier_items(sum, scratch);
    EACH_OWN_DIGIT {
        starts[digit] = start;
        start += totals[digit];
    }
}
