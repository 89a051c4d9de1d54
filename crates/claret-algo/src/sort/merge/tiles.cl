// Merging for GPUs. A work-group has a tile in local memory, and a work-item ROWS of its output.
// ROWS is odd, which keeps the work-items in different banks.

#define EACH_ROW                                                                                   \
    UNROLL for (uint row = 0, at = ITEM; row < ROWS; row++, at += GROUP) if (at < valid)

typedef struct {
    // A merge reads one key past those that it uses.
    bits_t keys[TILE + 1];
    // Where in the tile each key was at first. The values move only at the end.
    ushort origins[WORDS ? TILE : 1];
    ushort stops[GROUP + 1];
    // The bounds of the segment at each work-item's first row.
    ushort2 segments[GROUP];
    uint overlap_round;
} tile_t;

DEFINE_SPLIT(split_tile, local, uint)

// Takes part in a merge that ends at `end`. Every work-item must call, each for its own merge.
INLINE void merge_round(local tile_t *tile, uint round, uint low, uint middle, uint high, uint end,
                        ulong flip PARAMS) {
    local bits_t *keys = tile->keys;
    uint cut = min(ITEM * ROWS, end), next_cut = min(cut + ROWS, end);
    uint a = split_tile(keys, keys + middle, low, middle, high, cut, flip ARGS);
    tile->stops[ITEM] = a;
    SYNC();
    uint a_end = next_cut == end ? middle : tile->stops[ITEM + 1];
    uint b = middle + cut - a, b_end = middle + next_cut - a_end;
    bool overlaps = a_end - a > next_cut - cut, moves = !overlaps && cut < high && low < next_cut;
    if (overlaps)
        atomic_max(&tile->overlap_round, round);

    bits_t merged[ROWS];
    ushort origins[ROWS];
    if (moves) {
        bits_t key_a = keys[a], key_b = keys[b];
        UNROLL for (uint row = 0; row < ROWS; row++) if (cut + row < next_cut) {
            // Past the end of a run a key is stray, and a device function must not see it.
            bool precedes = (!HAS_CALLS || (a < a_end && b < b_end)) && PRECEDES(key_b, key_a);
            bool takes_b = (b < b_end) & ((a == a_end) | ((a >= low) & (b < high) & precedes));
            uint taken = takes_b ? b : a;
            merged[row] = takes_b ? key_b : key_a;
            origins[row] = WORDS ? tile->origins[taken] : 0;
            bits_t following = keys[taken + 1];
            key_a = takes_b ? key_a : following;
            key_b = takes_b ? following : key_b;
            a += !takes_b;
            b += takes_b;
        }
    }
    SYNC();
    if (moves && tile->overlap_round != round) {
        UNROLL for (uint row = 0; row < ROWS; row++) if (cut + row < next_cut) {
            keys[cut + row] = merged[row];
            if (WORDS)
                tile->origins[cut + row] = origins[row];
        }
    }
    SYNC();
}

// The tile is the rows of `first` before `middle`, and then those of `second`.
INLINE void load_tile(local tile_t *tile, table_t first, table_t second, uint middle, uint valid) {
    bits_t loaded[ROWS];
    EACH_ROW loaded[row] = *(at < middle ? first.keys + at : second.keys + (at - middle));
    EACH_ROW {
        tile->keys[at] = loaded[row];
        if (WORDS)
            tile->origins[at] = at;
    }
    if (ITEM == 0)
        tile->overlap_round = 0;
    SYNC();
}

// `to` may be where the tile came from.
INLINE void store_tile(table_t to, local tile_t *tile, table_t first, table_t second, uint middle,
                       uint valid) {
    EACH_ROW to.keys[at] = tile->keys[at];
    _Pragma("unroll 1") for (uint word = 0; word < WORDS; word++) {
        word_t words[ROWS];
        EACH_ROW {
            uint origin = tile->origins[at];
            table_t source =
                origin < middle ? rows_from(first, origin) : rows_from(second, origin - middle);
            words[row] = source.values[word];
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        EACH_ROW to.values[(ulong)at * WORDS + word] = words[row];
    }
}

#if SORTS_TILES

// Sorts `each` rows, which are at most a tile, and leaves them in the spare copy or where they were.
KERNEL sort_tiles(TABLE(data), TABLE(spare), ulong len, uint each, uint to_spare, ulong flip,
                  SEGMENT_PARAMS PARAMS) {
    local tile_t tile;
    ulong start = START_OF(each);
    uint valid = ROWS_OF(each), own = ITEM * ROWS;
    table_t from = rows_from(OPEN(data), start);
    load_tile(&tile, from, from, valid, valid);

    // Each work-item sorts its own rows by insertion.
    if (own < valid) {
        segment_t segment = FIND_SEGMENT(0, start + own);
        ushort low = max(segment.start, start) - start,
               high = min(segment.end - start, (ulong)valid);
        tile.segments[ITEM] = (ushort2)(low, high);
        uint lowest = own;
        for (uint at = own + 1; at < min(own + ROWS, valid); at++) {
            if (SEGMENTED && start + at == segment.end) {
                segment = FIND_SEGMENT(segment.number + 1, start + at);
                lowest = at;
            }
            bits_t key = tile.keys[at];
            uint place = at;
            for (; place > lowest && PRECEDES(key, tile.keys[place - 1]); place--) {
                tile.keys[place] = tile.keys[place - 1];
                if (WORDS)
                    tile.origins[place] = tile.origins[place - 1];
            }
            tile.keys[place] = key;
            if (WORDS)
                tile.origins[place] = at;
        }
    }
    SYNC();

    // The runs are `items` work-items long.
    _Pragma("unroll 1") for (uint items = 1; items * ROWS < valid; items *= 2) {
        uint first_item = ITEM & ~(2 * items - 1),
             end = min((first_item + 2 * items) * ROWS, valid);
        uint middle = min((first_item + items) * ROWS, valid), low = middle, high = middle;
        if (middle < end) {
            ushort2 segment = tile.segments[first_item + items];
            low = max((uint)segment.x, first_item * ROWS);
            high = min((uint)segment.y, end);
        }
        merge_round(&tile, items, low, middle, high, end, flip ARGS);
    }
    store_tile(rows_from(either(to_spare, OPEN(spare), OPEN(data)), start), &tile, from, from,
               valid, valid);
}

#endif
#if MERGES_PIECES

KERNEL merge_pieces(LEVEL_PARAMS, TABLE(to) PARAMS) {
    local tile_t tile;
    piece_t piece = OWN_PIECE;
    if (!check_guard(guard, launch_id) || piece.idle_levels > 1)
        return;
    uint valid = TILE_ROWS;
    table_t first = rows_from(OPEN(first), piece.first),
            second = rows_from(OPEN(second), piece.second);
    load_tile(&tile, first, second, piece.middle, valid);
    merge_round(&tile, 1, piece.low, piece.middle, piece.high, valid, flip ARGS);
    store_tile(rows_from(OPEN(to), TILE_START), &tile, first, second, piece.middle, valid);
}

#endif
