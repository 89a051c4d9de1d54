// What the merge kernels share. A merge has two neighbouring runs, from `start` to `middle` and
// from there to `end`. Its output is cut into pieces, and a search finds which rows make each.
//
// The order is the callback `less` if CUSTOM, and else that of the encoded keys. If it is no true
// order, the pieces may overlap. That is noticed, and the runs are left as they are, so no row is
// lost.
//
// A driver compiles every kernel in a program, so SORTS_TILES and MERGES_PIECES say which are wanted.

#define TILE (GROUP * ROWS)

#if CUSTOM
#define PRECEDES(a, b) less(as_scalar(a), as_scalar(b))
INLINE scalar_t as_scalar(bits_t bits) {
    union {
        bits_t bits;
        scalar_t scalar;
    } both = {bits};
    return both.scalar;
}
#else
#define PRECEDES(a, b) (ENCODE(a) < ENCODE(b))
#endif

// Defines a search for where the first run's rows stop, among the outputs before `cut`. Only the
// rows from `low` to `high` take part in the merge, and the others keep their places.
#define DEFINE_SPLIT(name, space, position_t)                                                      \
    INLINE position_t name(space const bits_t *first, space const bits_t *second, position_t low,  \
                           position_t middle, position_t high, position_t cut,                     \
                           ulong flip PARAMS) {                                                    \
        if (cut <= low || cut >= high)                                                             \
            return min(cut, middle);                                                               \
        position_t least = cut - min(cut - low, high - middle), most = min(cut, middle);           \
        while (least < most) {                                                                     \
            position_t probe = least + (most - least) / 2;                                         \
            if (PRECEDES(second[cut - 1 - probe], first[probe]))                                   \
                most = probe;                                                                      \
            else                                                                                   \
                least = probe + 1;                                                                 \
        }                                                                                          \
        return least;                                                                              \
    }

// With SEGMENTED, rows move only within their segment. Without, all of them are one segment.
// With EQUAL_SEGMENTS there are no offsets, and `segments` is the length of each, not their number.
#define SEGMENT_PARAMS global const offset_t *offsets, ulong offsets_at, ulong segments
#define FIND_SEGMENT(first, row) find_segment(offsets + offsets_at, segments, first, row, len)

typedef struct {
    FIELD ulong number, start, end;
} segment_t;

// The segment that holds `row`. It is known to be number `first` or later, and is often that one.
INLINE segment_t find_segment(global const offset_t *offsets, ulong segments, ulong first,
                              ulong row, ulong len) {
#if EQUAL_SEGMENTS
    ulong number = (first + 1) * segments > row ? first : row / segments;
    segment_t segment = {number, number * segments, min((number + 1) * segments, len)};
#elif SEGMENTED
    ulong last = offsets[first + 1] > row ? first : segments - 1;
    while (first < last) {
        ulong probe = first + (last - first) / 2;
        if (offsets[probe + 1] > row)
            last = probe;
        else
            first = probe + 1;
    }
    segment_t segment = {first, offsets[first], offsets[first + 1]};
#else
    segment_t segment = {0, 0, len};
#endif
    return segment;
}

// The rows that make a tile of output: where they start in each table, and how they are to merge.
typedef struct {
    FIELD ulong first, second;
    // Of the tile's rows, those from the first run come before `middle`, and those from `low` to
    // `high` take part in the merge.
    FIELD uint low, middle, high;
    // For how many levels running none has taken part. After one, both copies hold the same rows.
    FIELD uint idle_levels;
} piece_t;

// At each level, every `span` rows are a first run of `width` rows and a second run. The second
// runs are in a table of their own, in which row numbers are less by `lag`.
#define LEVEL_PARAMS                                                                               \
    GUARD, TABLE(first), TABLE(second), ulong len, ulong width, ulong span, ulong lag, uint level, \
        global piece_t *pieces, global uint *overlap_level, ulong flip

DEFINE_SPLIT(split_runs, global, ulong)

#if MERGES_PIECES

// A work-item finds the piece for one tile.
KERNEL find_pieces(LEVEL_PARAMS, SEGMENT_PARAMS PARAMS) {
    check_guard(guard, launch_id);
    ulong tile = get_global_id(0), cuts[2] = {tile * TILE, min(tile * TILE + TILE, len)}, stops[2];
    if (cuts[0] >= len)
        return;
    ulong start = cuts[0] / span * span, middle = min(start + width, len), low = middle,
          high = middle;
    if (middle < len) {
        segment_t segment = FIND_SEGMENT(0, middle);
        low = max(start, segment.start);
        high = low < middle ? min(start + span, segment.end) : middle;
    }
    global const bits_t *second = OPEN(second).keys + (middle - lag);
    UNROLL for (uint k = 0; k < 2; k++)
        stops[k] = split_runs(OPEN(first).keys, second, low, middle, high, cuts[k], flip ARGS);
    ulong from_first = stops[1] - stops[0], rows = cuts[1] - cuts[0];
    if (from_first > rows)
        atomic_max(overlap_level, level);

    bool idle = low == high || cuts[1] <= low || cuts[0] >= high;
    piece_t piece;
    piece.first = stops[0];
    piece.second = middle - lag + (cuts[0] - stops[0]);
    piece.low = clamp(low, cuts[0], cuts[1]) - cuts[0];
    piece.middle = from_first;
    piece.high = clamp(high, cuts[0], cuts[1]) - cuts[0];
    piece.idle_levels = idle ? (level > 1 ? pieces[tile].idle_levels : 0) + 1 : 0;
    pieces[tile] = piece;
}

#endif

// The work-group's piece, or one that leaves its `rows` where they are if any pieces overlap.
INLINE piece_t own_piece(global const piece_t *pieces, bool overlap, uint rows, ulong width,
                         ulong span, ulong lag) {
    piece_t piece = pieces[get_group_id(0)];
    if (overlap) {
        ulong cut = get_group_id(0) * (ulong)TILE, middle = cut / span * span + width;
        piece.first = cut;
        piece.second = max(cut, middle) - lag;
        piece.low = piece.middle = piece.high = clamp(middle, cut, cut + rows) - cut;
    }
    return piece;
}

// The work-group's rows, when each takes so many.
#define START_OF(each) (get_group_id(0) * (ulong)(each))
#define ROWS_OF(each) ((uint)min(len - START_OF(each), (ulong)(each)))
#define TILE_START START_OF(TILE)
#define TILE_ROWS ROWS_OF(TILE)
// Levels only rise, so a higher one is rubbish that a failed fill has left.
#define OWN_PIECE own_piece(pieces, *overlap_level >= level, TILE_ROWS, width, span, lag)
