// The scattering step of a pass for any GPU, in plain OpenCL C 1.2.
//
// A work-group puts a tile in order of digit in local memory, so that rows with the same digit
// leave together. Only barriers order the work-items: nothing is assumed about which of them run in
// step.

// A team of work-items holds consecutive keys, a row of TEAM at a time, and has a counter for each
// digit. The upper half of a counter has a bit for each member.
#define TEAM (GROUP < 16 ? GROUP : 16)
#define TEAMS (GROUP / TEAM)
#define MEMBER (ITEM % TEAM)
// The place in the tile of a work-item's first key. The others follow at steps of TEAM.
#define FIRST_PLACE (ITEM / TEAM * TEAM * ROWS + MEMBER)

typedef struct {
    union {
        uint counters[TEAMS][DIGITS];
        bits_t keys[TILE];
        word_t values[WORDS == 1 ? TILE : 1];
        // For values of several words: each slot's digit, above the place that its row came from.
        uint origins[WORDS > 1 ? TILE : 1];
    };
    // Added to a slot, this gives the destination of a row with that digit.
    index_t bases[DIGITS];
    uint scratch[GROUP_SCRATCH];
    volatile uint zero;
} tile_t;

// Counts a key, and returns how many with its digit the team holds before it.
INLINE uint rank_in_team(local uint *counter) {
    uint own_bit = 1u << MEMBER;
    atomic_add(counter, own_bit << 16);
    SYNC();
    uint word = *counter, peers = word >> 16, earlier = popcount(peers & (own_bit - 1));
    SYNC();
    // This turns the bits into a count. It commutes with the next row's additions, so it needs no
    // barrier of its own.
    if (earlier == 0)
        atomic_add(counter, popcount(peers) - (peers << 16));
    return (word & 0xffff) + earlier;
}

// Finds each key's slot and the tile's bases, and moves `next` past the tile.
INLINE void rank_tile(uint *slots, index_t *next, const code_t *codes, uint shift,
                      local tile_t *tile) {
    local uint *counters = tile->counters[ITEM / TEAM];
    for (uint team = 0; team < TEAMS; team++)
        EACH_OWN_DIGIT tile->counters[team][digit] = 0;
    SYNC();
    EACH_ROW slots[row / 2] = 0;
    EACH_ROW {
        if (row % 4 == 0)
            shift = AFRESH(shift);
        ADD_TO_SLOT(row, rank_in_team(counters + DIGIT(codes[row], shift)));
    }
    SYNC();

    // With `place_runs` here, NVIDIA's compiler takes so many registers that pairs are a third
    // slower.
    uint slot = 0, unused;
    EACH_OWN_DIGIT {
        UNROLL for (uint team = 0; team < TEAMS; team++) slot += tile->counters[team][digit];
    }
    slot = group_sum_scan(slot, &unused, tile->scratch);
    EACH_OWN_DIGIT {
        index_t base = next[own] - slot;
        UNROLL for (uint team = 0; team < TEAMS; team++) {
            uint count = tile->counters[team][digit];
            tile->counters[team][digit] = slot;
            slot += count;
        }
        tile->bases[digit] = base;
        next[own] = base + slot;
    }
    SYNC();
    shift = AFRESH(shift);
    EACH_ROW ADD_TO_SLOT(row, counters[DIGIT(codes[row], shift)]);
    SYNC();
}

// The work-item's rows among the tile's first `valid`: as it loads them, and as it stores them.
#define EACH_LOADED EACH_ROW if ((int)(row * TEAM) < (int)valid - (int)FIRST_PLACE)
#define IS_STORED ((int)(row * GROUP) < (int)valid - (int)ITEM)
#define STORED_SLOT (row * GROUP + ITEM)

// Sends the first `valid` rows of `from` to where `next` says for their digits, and advances that.
INLINE void scatter_tile(table_t to, index_t *next, table_t from, uint valid, uint shift,
                         ulong flip, local tile_t *tile) {
    // A short tile is filled up with keys that sort last.
    code_t codes[ROWS];
    global const bits_t *first_key = from.keys + FIRST_PLACE;
    EACH_ROW codes[row] = DECODE((bits_t)-1);
    EACH_LOADED codes[row] = first_key[row * TEAM];
    EACH_ROW codes[row] = ENCODE(codes[row]);
    uint slots[SLOT_WORDS];
    rank_tile(slots, next, codes, shift, tile);
    valid = AFRESH(valid);

#if WORDS > 1
    EACH_ROW tile->origins[SLOT(row, 0xffff)] =
        DIGIT(codes[row], shift) << 16 | (FIRST_PLACE + row * TEAM);
    SYNC();
    for (ulong word = ITEM; word < (ulong)valid * WORDS; word += GROUP) {
        uint slot = word / WORDS, part = word % WORDS, origin = tile->origins[slot];
        ulong place = (index_t)(tile->bases[origin >> 16] + slot);
        to.values[place * WORDS + part] = from.values[(ulong)(origin & 0xffff) * WORDS + part];
    }
    SYNC();
#endif
    EACH_ROW tile->keys[SLOT(row, 0xffff)] = codes[row];
#if WORDS == 1
    // The keys have left their registers, so the values can be on their way.
    held_word_t values[ROWS];
    global const word_t *first_value = from.values + FIRST_PLACE;
    EACH_ROW values[row] = 0;
    EACH_LOADED values[row] = first_value[row * TEAM];
    uint digits[(ROWS + 3) / 4];
    EACH_ROW digits[row / 4] = 0;
#endif
    SYNC();
    EACH_ROW {
        bits_t code = tile->keys[STORED_SLOT];
        uint digit = DIGIT(code, shift);
        index_t place = tile->bases[digit] + STORED_SLOT;
        if (IS_STORED)
            to.keys[place] = DECODE(code);
#if WORDS == 1
        digits[row / 4] += digit << row % 4 * 8;
#endif
    }
    SYNC();
#if WORDS == 1
    uint mask = AFRESH(0xffff);
    valid = AFRESH(valid);
    EACH_ROW tile->values[SLOT(row, mask)] = values[row];
    SYNC();
    EACH_ROW {
        word_t value = tile->values[STORED_SLOT];
        index_t place = tile->bases[digits[row / 4] >> row % 4 * 8 & 0xff] + STORED_SLOT;
        if (IS_STORED)
            to.values[place] = value;
    }
    SYNC();
#endif
}

// A work-group has one chunk.
KERNEL scatter(PASS_PARAMS PARAMS) {
    local tile_t tile;
    if (!HAS_WORK)
        return;
    if (ITEM == 0)
        tile.zero = 0;
    bool back = is_in_spare(*findings, pass);
    table_t from = either(back, OPEN(spare), OPEN(data)),
            to = either(back, OPEN(data), OPEN(spare));
    uint number = get_group_id(0), spans = ((uint)get_num_groups(0) + span - 1) / span;
    index_t next[OWN_DIGITS];
    EACH_OWN_DIGIT next[own] =
        counts[number / span * DIGITS + digit] + CHUNK_COUNTS(spans, number)[digit];
    find_digit_starts(tile.bases, TOTALS(spans), tile.scratch);
    EACH_OWN_DIGIT next[own] += tile.bases[digit];
#if LONG_CHUNKS
    // The loop costs many registers, so it is there only if it can go round again.
    for (ulong start = CHUNK_START; start < CHUNK_END; start += TILE)
#else
    ulong start = CHUNK_START;
#endif
        scatter_tile(to, next, rows_from(from, start), min(len - start, (ulong)TILE), 8 * pass,
                     flip, &tile);
}
