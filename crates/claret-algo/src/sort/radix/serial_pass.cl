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

#if KEY_BYTES == 8
typedef ulong16 codes_t;
typedef long16 places_t;
#define as_codes as_ulong16
#else
typedef uint16 codes_t;
typedef int16 places_t;
#define as_codes as_uint16
#endif

// A row's place is the number of rows that come before it. For up to MOST_RANKED rows, counting
// those for 16 at a time costs less than the passes' tables would. A true comparison gives -1.
INLINE void sort_by_ranks(table_t data, table_t spare, uint len, ulong flip) {
    places_t lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    code_t codes[MOST_RANKED + 16], places[16];
    for (uint row = 0; row < len; row++) {
        codes[row] = ENCODE(data.keys[row]);
        copy_value(spare, row, data, row);
    }
    vstore16((codes_t)0, 0, codes + len);
    for (uint first = 0; first < len; first += 16) {
        uint end = min(first + 16, len), other = 0;
        codes_t own = vload16(0, codes + first);
        places_t before = 0;
        for (; other < first; other++)
            before -= codes[other] <= own;
        for (; other < end; other++)
            before -= (codes[other] < own) | ((codes[other] == own) & (lanes > (int)(other - first)));
        for (; other < len; other++)
            before -= codes[other] < own;
        vstore16(as_codes(before), 0, places);
        for (uint row = first; row < end; row++) {
            data.keys[places[row - first]] = DECODE((bits_t)codes[row]);
            copy_value(data, places[row - first], spare, row);
        }
    }
}

// Sorts rows that are in `data`, and with `in_both` in `spare` too.
INLINE void sort_rows(table_t data, table_t spare, bool in_both, ulong len, ulong flip) {
    if (len <= MOST_RANKED) {
        sort_by_ranks(data, spare, len, flip);
        return;
    }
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
