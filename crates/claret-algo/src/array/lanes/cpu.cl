// Folds and scans lanes on a CPU. Most compilers do not regroup floats into vector code, so they are
// handed totals side by side: those of neighbouring lanes, or of interleaved steps of one lane.

#if CPU

// The totals side by side in a lane that runs along memory.
#define INTERLEAVED 64
// The same for the steps that are left over, and for short lanes. These are powers of four.
#define NARROW 16
#define NARROWEST 4
// A fold starts a new total after SERIAL rows, and a scan after four times as many, so that no
// float passes through a long chain of additions.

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

// A choice between two tuples is vector code only in this form.
INLINE void put_either(table_t *table, ulong column, bool takes_first, fold_t first, fold_t second) {
    put(table, column, second);
    if (takes_first)
        put(table, column, first);
}

#else

typedef fold_t table_t;
#define TABLE(name) name[COLUMNS]
#define get(table, column) table[column]
#define put(table, column, value) table[column] = value

INLINE void put_either(table_t *table, ulong column, bool takes_first, fold_t first, fold_t second) {
    table[column] = takes_first ? first : second;
}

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

// Folds at least `columns` steps of a lane into as many totals, which go to `ends` from `first` on.
INLINE void fold_interleaved(ulong columns, SHARES, ulong outer, ulong inner, ulong start,
                             ulong end, table_t *ends, ulong first PARAMS) {
    table_t TABLE(totals), TABLE(recent);
    ulong rows = columns == NARROW ? (end - start) / INTERLEAVED : 0;
    if (rows > 0) {
        fold_columns(false, true, PASS_SHARES, outer, inner, start, rows, INTERLEAVED, totals, recent ARGS);
        for (ulong columns = INTERLEAVED / 2; columns >= NARROW; columns /= 2)
            EACH_COLUMN put(totals, column, combine(get(totals, column), get(totals, column + columns)));
    } else {
        EACH_COLUMN put(totals, column, identity());
    }
    // The last row overlaps the one before, because a guarded load keeps a loop from being vector code.
    for (start += rows * INTERLEAVED; start < end; start += columns) {
        ulong row = min(start, end - columns);
        uint repeated = start - row;
        EACH_COLUMN {
            fold_t item = SUMMAND_AT(outer, inner, row + column);
            put_either(recent, column, (uint)column < repeated, identity(), item);
            put(totals, column, append(get(totals, column), get(recent, column)));
        }
    }
    EACH_COLUMN put(ends, first + column, get(totals, column));
}

INLINE void fold_pairs(table_t *folded, const table_t *pairs, ulong columns PARAMS) {
    EACH_COLUMN put(folded, column, combine(get(pairs, 2 * column), get(pairs, 2 * column + 1)));
}

INLINE fold_t fold_in_order(SHARES, ulong outer, ulong inner, ulong start, ulong end PARAMS) {
    fold_t total = identity();
    while (start < end) {
        fold_t run = identity();
        for (ulong stop = min(end, start + SERIAL); start < stop; start++)
            run = append(run, SUMMAND_AT(outer, inner, start));
        total = append(total, run);
    }
    return total;
}

// Gives `totals` a total for one row of each of some lanes. The lanes' interleaved totals are folded
// all together, so that short rows get vector code too.
INLINE void fold_row(SHARES, ulong outer, ulong inner, ulong start, ulong end, ulong lanes,
                     table_t *totals, table_t *recent PARAMS) {
    ulong each = !COMMUTES || end - start < NARROWEST ? 1 : end - start < NARROW ? NARROWEST : NARROW;
    for (ulong lane = 0; lane < lanes; lane++)
        if (each == NARROW)
            fold_interleaved(NARROW, PASS_SHARES, outer, inner + lane, start, end, totals, lane * each ARGS);
        else if (each == NARROWEST)
            fold_interleaved(NARROWEST, PASS_SHARES, outer, inner + lane, start, end, totals, lane * each ARGS);
        else
            put(totals, lane, fold_in_order(PASS_SHARES, outer, inner + lane, start, end ARGS));
    for (; each > 1; each /= 4) {
        fold_pairs(recent, totals, lanes * each / 2 ARGS);
        fold_pairs(totals, recent, lanes * each / 4 ARGS);
    }
}

// The same for the steps from `start` to `end`, which the host keeps within about SERIAL rows.
INLINE void fold_along(SHARES, ulong inner, ulong start, ulong end, ulong columns, table_t *totals,
                       table_t *recent PARAMS) {
    table_t TABLE(later);
    ulong first_row = start / row_len, row = first_row, step = start % row_len;
    do {
        ulong len = min(end - start, row_len - step);
        fold_row(PASS_SHARES, row, inner, step, step + len, columns, row == first_row ? totals : later, recent ARGS);
        if (row > first_row)
            EACH_COLUMN put(totals, column, append(get(totals, column), get(later, column)));
        start += len, row++, step = 0;
    } while (start < end);
}

INLINE void fold_blocks(bool of_parts, SHARES PARAMS) {
    bool along = ALONG && !of_parts;
    ulong at_once = along ? COLUMNS / NARROW : COLUMNS;
    table_t TABLE(totals), TABLE(recent);
    EACH_BLOCK {
        FIND_BLOCK;
        for (ulong last = inner + lanes; inner < last; inner += at_once) {
            ulong columns = min(at_once, last - inner);
            if (along)
                fold_along(PASS_SHARES, inner, start, end, columns, totals, recent ARGS);
            else
                fold_columns(of_parts, false, PASS_SHARES, outer, inner, start, end - start, columns, totals, recent ARGS);
            // With only one lane every place is the same, and Intel's vector code then stores the wrong total.
            _Pragma("clang loop vectorize(disable)") for (ulong column = 0; column < columns; column++)
                if (span < steps)
                    to[TOTAL_AT(part, outer, inner + column)] = get(totals, column);
                else
                    store_output(place(outer, inner + column, 0), finish(get(totals, column)));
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
