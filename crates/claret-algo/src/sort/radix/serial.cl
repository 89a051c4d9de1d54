// A pass that work-groups of one item share, a chunk each.

// Publishes the counts of the work-item's chunk.
INLINE void count_chunk(global index_t *counts, table_t from, ulong len, ulong chunk, uint pass,
                        ulong flip) {
    index_t own[DIGITS];
    count_keys(own, from.keys + CHUNK_START, CHUNK_END - CHUNK_START, 8 * pass, flip);
    for (uint digit = 0; digit < DIGITS; digit++)
        counts[get_group_id(0) * DIGITS + digit] = own[digit];
}

// Finds where the work-item's rows with each digit go, and returns the commonest digit's total.
INLINE index_t find_places(index_t *next, global const index_t *counts) {
    index_t totals[DIGITS] = {0}, start = 0, most = 0;
    for (uint chunk = 0; chunk < get_num_groups(0); chunk++) {
        if (chunk == get_group_id(0)) {
            for (uint digit = 0; digit < DIGITS; digit++)
                next[digit] = totals[digit];
        }
        for (uint digit = 0; digit < DIGITS; digit++)
            totals[digit] += counts[chunk * DIGITS + digit];
    }
    for (uint digit = 0; digit < DIGITS; digit++) {
        next[digit] += start;
        start += totals[digit];
        most = max(most, totals[digit]);
    }
    return most;
}

KERNEL count_digits(PASS_PARAMS PARAMS) {
    if (HAS_WORK)
        count_chunk(counts, either(is_in_spare(*findings, pass), OPEN(spare), OPEN(data)), len,
                    chunk, pass, flip);
}

KERNEL scatter(PASS_PARAMS PARAMS) {
    if (!HAS_WORK)
        return;
    bool back = is_in_spare(*findings, pass);
    table_t from = either(back, OPEN(spare), OPEN(data)),
            to = either(back, OPEN(data), OPEN(spare));
    index_t next[DIGITS];
    find_places(next, counts);
    scatter_rows(to, next, rows_from(from, CHUNK_START), CHUNK_END - CHUNK_START, 8 * pass, flip);
}
