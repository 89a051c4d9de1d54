// The steps of a pass for a work-group of one item.

INLINE void count_keys(index_t *counts, global const bits_t *keys, ulong len, uint shift,
                       ulong flip) {
    // With one table, each of a run of equal digits would wait for the last.
    uint tables[4][DIGITS + 16] = {{0}};
    ulong at = 0;
    for (; at + 4 <= len; at += 4) {
        UNROLL for (uint k = 0; k < 4; k++)
            tables[k][DIGIT(ENCODE(keys[at + k]), shift)]++;
    }
    for (; at < len; at++)
        tables[0][DIGIT(ENCODE(keys[at]), shift)]++;
    for (uint digit = 0; digit < DIGITS; digit++)
        counts[digit] = tables[0][digit] + tables[1][digit] + tables[2][digit] + tables[3][digit];
}

// `next` says where each digit's next row goes.
INLINE void scatter_rows(table_t to, index_t *next, table_t from, ulong len, uint shift,
                         ulong flip) {
    _Pragma("unroll 4") for (ulong row = 0; row < len; row++) {
        bits_t key = from.keys[row];
        index_t place = next[DIGIT(ENCODE(key), shift)]++;
        to.keys[place] = key;
        copy_value(to, place, from, row);
    }
}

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
