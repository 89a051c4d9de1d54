// Passes that one work-item makes.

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

// Sorts rows that are in `data`, and with `in_both` in `spare` too.
INLINE void sort_rows(table_t data, table_t spare, bool in_both, ulong len, ulong flip) {
    uint findings = survey_keys(data.keys, 0, len, flip);
    // After an odd number of passes the rows are on the other side, so they start there.
    bool back = is_in_spare(findings, KEY_BYTES);
    if (back && !in_both)
        copy_rows(spare, data, 0, len);
    for (uint pass = 0; pass < KEY_BYTES; pass++) {
        if (!is_needed(findings, pass))
            continue;
        table_t from = either(back, spare, data), to = either(back, data, spare);
        index_t next[DIGITS], start = 0;
        count_keys(next, from.keys, len, 8 * pass, flip);
        for (uint digit = 0; digit < DIGITS; digit++) {
            index_t count = next[digit];
            next[digit] = start;
            start += count;
        }
        scatter_rows(to, next, from, len, 8 * pass, flip);
        back = !back;
    }
}
