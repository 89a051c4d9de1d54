// Folds and scans lanes on a CPU. A compiler may not regroup floats into vector code, so it is
// handed totals side by side: those of neighbouring lanes, or of interleaved steps of one lane.

#if CPU

// The totals side by side in a lane that runs along memory.
#define INTERLEAVED 64
// A fold starts a new total after so many rows, and a scan after four times as many, so that no
// float passes through a long chain of additions.
#define SERIAL 64

#define EACH_COLUMN INDEPENDENT for (ulong column = 0; column < columns; column++)
#define EACH_BLOCK                                                                                 \
    ulong across = (inners + width - 1) / width, parts = max((steps + span - 1) / span, 1ul);      \
    ulong first_block = get_group_id(0) * blocks;                                                  \
    ulong last_block = min(first_block + blocks, parts * outers * across);                         \
    for (ulong block = first_block; block < last_block; block++)
#define FIND_BLOCK                                                                                 \
    ulong inner = block % across * width, lanes = min(width, inners - inner);                      \
    ulong outer = block / across % outers, part = block / across / outers;                         \
    ulong start = part * span, end = min(start + span, steps)

INLINE fold_t term(bool of_parts, SHARES, ulong outer, ulong inner, ulong step PARAMS) {
    if (of_parts)
        return from[TOTAL_AT(step, outer, inner)];
    return SUMMAND_AT(outer, inner, step);
}

// A table has a total for each column. Compilers make better vector code of tuples that lie in it
// word by word.
#if HAS_TUPLES

typedef uint table_t;
#define TABLE(name) name[WORDS * COLUMNS]

INLINE fold_t get(const table_t *table, ulong column) {
    fold_words total;
    EACH_WORD total.words[word] = table[word * COLUMNS + column];
    return total.value;
}

INLINE void put(table_t *table, ulong column, fold_t value) {
    fold_words total = {{0}};
    total.value = value;
    EACH_WORD table[word * COLUMNS + column] = total.words[word];
}

#else

typedef fold_t table_t;
#define TABLE(name) name[COLUMNS]
#define get(table, column) table[column]
#define put(table, column, value) table[column] = value

#endif

// Folds each column of a table. Its rows are runs of one lane if `along`, and otherwise steps.
INLINE void fold_columns(bool of_parts, bool along, SHARES, ulong outer, ulong inner, ulong start,
                         ulong rows, ulong columns, table_t *totals, table_t *recent PARAMS) {
#define TERM(row)                                                                                  \
    term(of_parts, PASS_SHARES, outer, along ? inner : inner + column,                             \
         along ? start + (row) * columns + column : start + (row) ARGS)
    EACH_COLUMN put(totals, column, identity());
    for (ulong row = 0; row < rows;) {
        ulong stop = min(rows, row + SERIAL);
        EACH_COLUMN put(recent, column, identity());
        for (; row + 4 <= stop; row += 4)
            EACH_COLUMN {
                fold_t first = append(TERM(row), TERM(row + 1));
                fold_t second = append(TERM(row + 2), TERM(row + 3));
                put(recent, column, append(get(recent, column), append(first, second)));
            }
        for (; row < stop; row++)
            EACH_COLUMN put(recent, column, append(get(recent, column), TERM(row)));
        EACH_COLUMN put(totals, column, append(get(totals, column), get(recent, column)));
    }
}

INLINE fold_t fold_lane(SHARES, ulong inner, ulong start, ulong end PARAMS) {
    table_t TABLE(totals), TABLE(recent);
    fold_t total = identity();
    ulong rows = COMMUTES ? (end - start) / INTERLEAVED : 0;
    if (rows > 0) {
        fold_columns(false, true, PASS_SHARES, 0, inner, start, rows, INTERLEAVED, totals, recent ARGS);
        for (ulong columns = INTERLEAVED / 2; columns > 0; columns /= 2)
            EACH_COLUMN put(totals, column, combine(get(totals, column), get(totals, column + columns)));
        total = get(totals, 0);
        start += rows * INTERLEAVED;
    }
    while (start < end) {
        fold_t run = identity();
        for (ulong stop = min(end, start + SERIAL); start < stop; start++)
            run = append(run, SUMMAND_AT(0, inner, start));
        total = append(total, run);
    }
    return total;
}

INLINE void fold_blocks(bool of_parts, SHARES PARAMS) {
    bool along = ALONG && !of_parts;
    table_t TABLE(totals), TABLE(recent);
    EACH_BLOCK {
        FIND_BLOCK;
        if (!along)
            fold_columns(of_parts, false, PASS_SHARES, outer, inner, start, end - start, lanes, totals, recent ARGS);
        for (ulong lane = 0; lane < lanes; lane++) {
            fold_t total;
            if (along)
                total = fold_lane(PASS_SHARES, inner + lane, start, end ARGS);
            else
                total = get(totals, lane);
            if (span < steps)
                to[TOTAL_AT(part, outer, inner + lane)] = total;
            else
                store_output(place(outer, inner + lane, 0), finish(total));
        }
    }
}

KERNEL fold(SHARES PARAMS) {
    fold_blocks(false, PASS_SHARES ARGS);
}

#if !IS_SCAN

KERNEL fold_parts(SHARES PARAMS) {
    fold_blocks(true, PASS_SHARES ARGS);
}

#else

INLINE void scan_columns(bool of_parts, SHARES, ulong outer, ulong inner, ulong part, ulong end,
                         ulong columns, fold_t *settled, fold_t *recent PARAMS) {
    EACH_COLUMN settled[column] = identity();
    if (part > 0)
        EACH_COLUMN settled[column] = from[TOTAL_AT(part - 1, outer, inner + column)];
    for (ulong step = part * span; step < end;) {
        EACH_COLUMN recent[column] = identity();
        for (ulong stop = min(end, step + 4 * SERIAL); step < stop; step++)
            EACH_COLUMN {
                fold_t item = term(of_parts, PASS_SHARES, outer, inner + column, step ARGS);
                recent[column] = combine(recent[column], item);
                fold_t result = combine(settled[column], recent[column]);
                if (of_parts)
                    to[TOTAL_AT(step, outer, inner + column)] = result;
                else
                    store_output(place(outer, inner + column, step), result);
            }
        EACH_COLUMN settled[column] = combine(settled[column], recent[column]);
    }
}

INLINE void scan_blocks(bool of_parts, SHARES PARAMS) {
    bool along = ALONG && !of_parts;
    fold_t settled[COLUMNS], recent[COLUMNS];
    EACH_BLOCK {
        FIND_BLOCK;
        if (!along)
            scan_columns(of_parts, PASS_SHARES, outer, inner, part, end, lanes, settled, recent ARGS);
        for (ulong lane = 0; along && lane < lanes; lane++)
            scan_columns(false, PASS_SHARES, 0, inner + lane, part, end, 1, settled, recent ARGS);
    }
}

KERNEL scan(SHARES PARAMS) {
    scan_blocks(false, PASS_SHARES ARGS);
}

KERNEL scan_parts(SHARES PARAMS) {
    scan_blocks(true, PASS_SHARES ARGS);
}

#endif
#endif
