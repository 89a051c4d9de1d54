// Keys with a value beside each. A value is WORDS of word_t, and bare keys have none.

typedef struct {
    global bits_t *FIELD keys;
    global word_t *FIELD values;
} table_t;

// The kernel parameters for a table, and the table that they stand for.
#define TABLE(name)                                                                                \
    global bits_t *name##_keys, ulong name##_keys_at, global word_t *name##_values,                \
        ulong name##_values_at
#define OPEN(name)                                                                                 \
    make_table(name##_keys + name##_keys_at, name##_values + name##_values_at * WORDS)

INLINE table_t make_table(global bits_t *keys, global word_t *values) {
    table_t table = {keys, values};
    return table;
}

INLINE table_t either(bool first, table_t a, table_t b) {
    return make_table(first ? a.keys : b.keys, first ? a.values : b.values);
}

INLINE table_t rows_from(table_t table, ulong row) {
    return make_table(table.keys + row, table.values + row * WORDS);
}

INLINE void copy_value(table_t to, ulong to_row, table_t from, ulong from_row) {
    for (uint word = 0; word < WORDS; word++)
        to.values[to_row * WORDS + word] = from.values[from_row * WORDS + word];
}

// The work-group copies rows `start` to `end`.
INLINE void copy_rows(table_t to, table_t from, ulong start, ulong end) {
    _Pragma("unroll 4") for (ulong row = start + ITEM; row < end; row += GROUP)
        to.keys[row] = from.keys[row];
    _Pragma("unroll 4") for (ulong word = start * WORDS + ITEM; word < end * WORDS; word += GROUP)
        to.values[word] = from.values[word];
}
