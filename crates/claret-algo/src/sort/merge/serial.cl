// Merging for a work-group of one item.

// The rows of each run that a merge has still to take.
typedef struct {
    FIELD uint a, a_end, b, b_end;
} cursor_t;

#define HAS_BOTH(cursor) ((cursor).a < (cursor).a_end && (cursor).b < (cursor).b_end)

// It selects instead of branching, since no processor could predict that.
INLINE cursor_t take_row(cursor_t at, table_t to, table_t first, table_t second,
                         ulong flip PARAMS) {
    bits_t key_a = first.keys[at.a], key_b = second.keys[at.b];
    bool takes_b = PRECEDES(key_b, key_a);
    to.keys[at.a + at.b] = takes_b ? key_b : key_a;
    copy_value(to, at.a + at.b, either(takes_b, rows_from(second, at.b), rows_from(first, at.a)),
               0);
    at.a += !takes_b;
    at.b += takes_b;
    return at;
}

INLINE void merge_rows(table_t to, table_t first, uint first_len, table_t second, uint second_len,
                       ulong flip PARAMS) {
    // Each step waits for the last, so the halves of a long merge go side by side.
    uint len = first_len + second_len, cut = len < 64 ? 0 : len / 2;
    uint stop = split_runs(first.keys, second.keys, 0, first_len, len, cut, flip ARGS);
    cursor_t front = {0, stop, 0, cut - stop}, back = {stop, first_len, cut - stop, second_len};
    while (HAS_BOTH(front) && HAS_BOTH(back)) {
        front = take_row(front, to, first, second, flip ARGS);
        back = take_row(back, to, first, second, flip ARGS);
    }
    _Pragma("unroll 1") for (uint part = cut == 0; part < 2; part++) {
        cursor_t at = part ? back : front;
        while (HAS_BOTH(at))
            at = take_row(at, to, first, second, flip ARGS);
        bool is_first_left = at.a < at.a_end;
        table_t rest = either(is_first_left, rows_from(first, at.a), rows_from(second, at.b));
        copy_rows(rows_from(to, at.a + at.b), rest, 0, at.a_end - at.a + at.b_end - at.b);
    }
}

#if SORTS_TILES

// Sorts the rows of `from`, and says whether they have ended up in `to`.
INLINE bool sort_run(table_t from, table_t to, uint rows, ulong flip PARAMS) {
    bool has_moved = false;
#if CUSTOM
    for (uint width = 1; width < rows; width *= 2) {
        for (uint at = 0; at < rows; at += 2 * width) {
            uint middle = min(at + width, rows), stop = min(middle + width, rows);
            merge_rows(rows_from(to, at), rows_from(from, at), middle - at, rows_from(from, middle),
                       stop - middle, flip ARGS);
        }
        table_t merged = to;
        to = from;
        from = merged;
        has_moved = !has_moved;
    }
#else
    sort_rows(from, to, false, rows, flip);
#endif
    return has_moved;
}

// Sorts `each` rows, which are at most a tile, and leaves them in the spare copy or where they were.
KERNEL sort_tiles(TABLE(data), TABLE(spare), ulong len, uint each, uint to_spare, ulong flip,
                  SEGMENT_PARAMS PARAMS) {
    ulong number = 0, end = START_OF(each) + ROWS_OF(each);
    for (ulong start = START_OF(each); start < end;) {
        segment_t segment = FIND_SEGMENT(number, start);
        uint rows = min(segment.end, end) - start;
        table_t own = rows_from(OPEN(data), start), other = rows_from(OPEN(spare), start);
        if (sort_run(own, other, rows, flip ARGS) != (bool)to_spare)
            copy_rows(either(to_spare, other, own), either(to_spare, own, other), 0, rows);
        start += rows;
        number = segment.number + 1;
    }
}

#endif
#if MERGES_PIECES

KERNEL merge_pieces(LEVEL_PARAMS, TABLE(to) PARAMS) {
    piece_t piece = OWN_PIECE;
    if (!check_guard(guard, launch_id) || piece.idle_levels > 1)
        return;
    uint low = piece.low, from_second = piece.high - piece.middle;
    table_t first = rows_from(OPEN(first), piece.first),
            second = rows_from(OPEN(second), piece.second);
    table_t to = rows_from(OPEN(to), TILE_START);
    copy_rows(to, first, 0, low);
    merge_rows(rows_from(to, low), rows_from(first, low), piece.middle - low, second, from_second,
               flip ARGS);
    copy_rows(rows_from(to, piece.middle), second, from_second, TILE_ROWS - piece.middle);
}

#endif
