// The steps of a pass for any GPU, in plain OpenCL C 1.2.
//
// A work-group takes its chunk a tile at a time. It sorts a tag for each row in local memory, so
// that rows with the same digit leave together.

// ROWS is at most 15, so a work-item's counts fit in four bits each.
#define TILE (GROUP * ROWS)
#define EACH_ROW UNROLL for (uint row = 0, at = ITEM; row < ROWS; row++, at += GROUP)

// A tag is a row's digit and its place in the tile.
#define TAG_DIGIT(tag) ((tag) >> 16)
#define TAG_PLACE(tag) ((tag) & 0xffff)

// A gap after every eight counters keeps work-items that walk eight each in different banks.
#define PADDED(counter) ((counter) + (counter) / 8)

typedef union {
    struct {
        uint tags[TILE];
        // Eight for each work-item. The low half counts one nibble, and the high half that plus 8.
        uint counters[PADDED(8 * GROUP)];
    } ranking;
    bits_t keys[TILE];
    word_t values[WORDS == 1 ? TILE : 1];
} tile_t;

KERNEL count_digits(PASS_PARAMS PARAMS) {
    local uint own[DIGITS];
    if (!HAS_WORK)
        return;
    global const bits_t *keys = either(is_in_spare(*findings, pass), OPEN(spare), OPEN(data)).keys;
    for (uint digit = ITEM; digit < DIGITS; digit += GROUP)
        own[digit] = 0;
    SYNC();
    for (ulong start = CHUNK_START; start < CHUNK_END; start += TILE) {
        uint valid = min(CHUNK_END - start, (ulong)TILE);
        bits_t loaded[ROWS];
        EACH_ROW loaded[row] = at < valid ? keys[start + at] : 0;
        EACH_ROW if (at < valid) atomic_inc(own + DIGIT(ENCODE(loaded[row]), 8 * pass));
    }
    SYNC();
    for (uint digit = ITEM; digit < DIGITS; digit += GROUP)
        counts[get_group_id(0) * DIGITS + digit] = own[digit];
}

// Replaces each count with the sum of those in earlier chunks. A work-item has one digit.
KERNEL sum_counts(BATON, global const uint *findings, global index_t *counts, uint chunks,
                  uint pass PARAMS) {
    if (!HAS_WORK)
        return;
    global index_t *column = counts + get_global_id(0);
    index_t sum = 0;
    // Loads go in batches, or each would wait for the store before it.
    for (uint first = 0; first < chunks; first += 16) {
        index_t batch[16];
        UNROLL for (uint k = 0; k < 16; k++)
            batch[k] = first + k < chunks ? column[(first + k) * DIGITS] : 0;
        UNROLL for (uint k = 0; k < 16; k++) {
            if (first + k < chunks)
                column[(first + k) * DIGITS] = sum;
            sum += batch[k];
        }
    }
    column[chunks * DIGITS] = sum;
}

// Sorts the tags by the four bits at `shift`, keeping ties in order.
INLINE void sort_by_nibble(local tile_t *tile, uint shift, local uint *scratch) {
    local uint *counters = tile->ranking.counters;
    uint tags[ROWS];
    ulong seen = 0, ranks = 0;
    UNROLL for (uint row = 0; row < ROWS; row++) {
        tags[row] = tile->ranking.tags[ITEM * ROWS + row];
        uint field = 4 * (tags[row] >> shift & 15);
        ranks |= (seen >> field & 15) << 4 * row;
        seen += 1ul << field;
    }
    UNROLL for (uint k = 0; k < 8; k++) {
        uint low = (uint)seen >> 4 * k & 15, high = (uint)(seen >> 32) >> 4 * k & 15;
        counters[PADDED(k * GROUP + ITEM)] = low | high << 16;
    }
    SYNC();

    local uint *walked = counters + PADDED(8 * ITEM);
    uint sum = 0, total;
    UNROLL for (uint k = 0; k < 8; k++) sum += walked[k];
    sum = group_sum_scan(sum, &total, scratch);
    // The high nibbles come after all the low ones.
    sum += total << 16;
    UNROLL for (uint k = 0; k < 8; k++) {
        uint count = walked[k];
        walked[k] = sum;
        sum += count;
    }
    SYNC();

    UNROLL for (uint row = 0; row < ROWS; row++) {
        uint nibble = tags[row] >> shift & 15;
        uint first = counters[PADDED(nibble % 8 * GROUP + ITEM)] >> nibble / 8 * 16 & 0xffff;
        tile->ranking.tags[first + ((uint)(ranks >> 4 * row) & 15)] = tags[row];
    }
    SYNC();
}

// Moves one column of the tile through local memory, so that loads and stores are both in order.
#define MOVE(column)                                                                               \
    SYNC();                                                                                        \
    EACH_ROW if (at < valid) tile->column[at] = from.column[at];                                   \
    SYNC();                                                                                        \
    EACH_ROW if (at < valid)                                                                       \
        to.column[(index_t)(next[TAG_DIGIT(tags[row])] + at)] = tile->column[TAG_PLACE(tags[row])];

// Sends the first `valid` rows of `from` to where `next` says for their digits, and advances that.
INLINE void scatter_tile(table_t to, local index_t *next, table_t from, uint valid, uint shift,
                         ulong flip, local tile_t *tile, local uint *scratch) {
    local uint *sorted = tile->ranking.tags;
    EACH_ROW sorted[at] =
        (at < valid ? DIGIT(ENCODE(from.keys[at]), shift) : DIGITS - 1) << 16 | at;
    SYNC();
    _Pragma("unroll 1") for (uint nibble = 16; nibble < 24; nibble += 4)
        sort_by_nibble(tile, nibble, scratch);

    // Until the tile is done, `next` plus a sorted tag's place is its row's destination.
    uint tags[ROWS], ends_run = 0;
    EACH_ROW {
        tags[row] = sorted[at];
        uint digit = TAG_DIGIT(tags[row]);
        if (at > 0 && TAG_DIGIT(sorted[at - 1]) != digit)
            next[digit] -= at;
        ends_run |= (uint)(at == TILE - 1 || TAG_DIGIT(sorted[at + 1]) != digit) << row;
    }
#if WORDS > 1
    SYNC();
    for (ulong word = ITEM; word < (ulong)valid * WORDS; word += GROUP) {
        uint at = word / WORDS, part = word % WORDS;
        ulong place = (index_t)(next[TAG_DIGIT(sorted[at])] + at);
        to.values[place * WORDS + part] = from.values[(ulong)TAG_PLACE(sorted[at]) * WORDS + part];
    }
#elif WORDS == 1
    MOVE(values)
#endif
    MOVE(keys)
    SYNC();
    EACH_ROW if (ends_run >> row & 1) next[TAG_DIGIT(tags[row])] += at + 1;
}

KERNEL scatter(PASS_PARAMS PARAMS) {
    local tile_t tile;
    local index_t next[DIGITS];
    local uint scratch[GROUP_SCRATCH];
    if (!HAS_WORK)
        return;
    bool back = is_in_spare(*findings, pass);
    table_t from = either(back, OPEN(spare), OPEN(data)),
            to = either(back, OPEN(data), OPEN(spare));
    find_digit_starts(next, counts + get_num_groups(0) * DIGITS, scratch);
    EACH_OWN_DIGIT next[digit] += counts[get_group_id(0) * DIGITS + digit];
    for (ulong start = CHUNK_START; start < CHUNK_END; start += TILE) {
        uint valid = min(CHUNK_END - start, (ulong)TILE);
        scatter_tile(to, next, rows_from(from, start), valid, 8 * pass, flip, &tile, scratch);
    }
}
