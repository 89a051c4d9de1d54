// What the radix sorts for GPUs share. A work-group of at most DIGITS items puts a tile of rows in
// order of digit. A row's slot is its place in that order.

#define TILE (GROUP * ROWS)
#define EACH_ROW UNROLL for (uint row = 0; row < ROWS; row++)

// A work-item keeps its rows' slots in the array `slots`, two to a register.
#define SLOT_WORDS ((ROWS + 1) / 2)
#define SLOT(row, mask) (slots[(row) / 2] >> (row) % 2 * 16 & (mask))
#define ADD_TO_SLOT(row, more) slots[(row) / 2] += (more) << (row) % 2 * 16

// Each work-item looks after some of the digits.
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
