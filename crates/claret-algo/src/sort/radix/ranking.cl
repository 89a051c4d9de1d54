// Gives each key of a sweep's tile its slot, with the counters of `counters.cl`. Every tile is
// checked, and ranked again with care if its order is wrong.

// The place in the tile of a work-item's first key. The others follow at steps of LANES.
#define FIRST_PLACE (SUB_GROUP * LANES * ROWS + LANE)

// Pairs leave in ROUNDS parts, since local memory is too small for a tile that makes long runs.
#define PART (TILE / ROUNDS)

// A witness is put in each slot for the check. A bare key is its own: the earlier passes have
// sorted its lower bytes. For a pair it is the place that it came from, and a bit that changes
// from each digit that occurs to the next, which the counters hand out with the slot.
#if WORDS
typedef ushort witness_t;
#define PARITY 0x8000
#define WITNESS(code, place, drawn) (((drawn) & PARITY) | (place))
#else
typedef bits_t witness_t;
#define PARITY 0
#define WITNESS(code, place, drawn) (code)
#endif

typedef struct {
    union {
        // The check reads a little past the end.
        witness_t witnesses[TILE + 2];
        uint witness_pairs[WORDS ? TILE / 2 + 1 : 1];
        bits_t codes[PART];
        word_t values[WORDS ? PART : 1];
    } slots __attribute__((aligned(16)));
    union {
        uint counters[SUB_GROUPS][DIGITS];
        // The digit in each slot, which the values need after the keys have gone.
        uchar digits[WORDS ? TILE : 1];
    };
    // Added to a slot, this gives the destination of a row with that digit.
    index_t bases[DIGITS];
    uint scratch[GROUP_SCRATCH], ticket, misranked;
    volatile uint zero;
} tile_t;

// Finds the runs of the work-item's own digits, and sets the counters.
// The counts are posted at `entries` as soon as they are known, unless that is null.
INLINE void count_tile(run_t *runs, const code_t *codes, uint shift, global index_t *entries,
                       local tile_t *tile) {
    local uint *counters = tile->counters[SUB_GROUP];
    clear_counters(counters);
    EACH_ROW atomic_inc(counters + DIGIT(codes[row], shift));
    SYNC();
    count_runs(runs, tile->counters[0], SUB_GROUPS);
    if (entries)
        EACH_OWN_DIGIT publish(entries + digit, COUNTED, runs[own].count);
    place_runs(runs, tile->counters[0], SUB_GROUPS, PARITY, tile->scratch);
    SYNC();
}

#define SLOT_MASK 0x7fff

#define TAKE_SLOT(row, draw)                                                                       \
    {                                                                                              \
        uint drawn = draw(counters, DIGIT(codes[row], shift));                                     \
        ADD_TO_SLOT(row, drawn);                                                                   \
        tile->slots.witnesses[drawn & ~PARITY] = WITNESS(codes[row], first + row * LANES, drawn);  \
    }

INLINE void draw_slots(uint *slots, const code_t *codes, uint shift, bool careful,
                       local tile_t *tile) {
    local uint *counters = tile->counters[SUB_GROUP];
    EACH_ROW slots[row / 2] = 0;
    if (careful || is_crowded(DIGIT(codes[ROWS / 2], shift))) {
        uint first = AFRESH(FIRST_PLACE);
        shift = AFRESH(shift);
        EACH_ROW TAKE_SLOT(row, draw_carefully)
        return;
    }
    uint first = AFRESH(FIRST_PLACE);
    UNROLL for (uint turn = 0; turn < ROWS; turn++) {
        // Tests play hardware that serves the lanes out of order.
        uint row = MISRANK ? ROWS - 1 - turn : turn;
        TAKE_SLOT(row, draw_hastily)
    }
}

// Whether each of ROWS slots, from the work-item's first, rightly comes before the next.
INLINE bool own_slots_are_in_order(code_t sorted_bits, local tile_t *tile) {
    bool is_last = ITEM == GROUP - 1;
#if WORDS
    // Places are below 2^14, so from one witness to the next, the top two bits of the difference
    // are both set only where the place falls within a digit. This takes two differences at once.
    local const uint *own = tile->slots.witness_pairs + ITEM * (ROWS / 2);
    uint falls = 0;
    UNROLL for (uint k = 0; k < ROWS / 2; k++) {
        uint differences = (own[k] >> 16 | own[k + 1] << 16) - own[k];
        if (k == ROWS / 2 - 1 && is_last)
            differences &= 0xffff;
        falls |= differences & differences << 1;
    }
    return !(falls & 0x80008000);
#else
    local const bits_t *own = tile->slots.witnesses + ITEM * ROWS;
    bool falls = false;
    UNROLL for (uint k = 0; k < ROWS; k++) {
        bool is_end = k == ROWS - 1 && is_last;
        falls |= !is_end & ((own[k + 1] & sorted_bits) < (own[k] & sorted_bits));
    }
    return !falls;
#endif
}

// Every work-item gets the same answer.
INLINE bool is_misranked(code_t sorted_bits, local tile_t *tile) {
    if (!own_slots_are_in_order(sorted_bits, tile))
        atomic_or(&tile->misranked, 1);
    SYNC();
    return tile->misranked;
}

// Afterwards bare keys are in their slots. `sorted_bits` are those of this pass and the earlier
// ones.
INLINE void rank_tile(uint *slots, run_t *runs, const code_t *codes, uint shift,
                      code_t sorted_bits, bool is_short, global index_t *entries,
                      local tile_t *tile) {
    // The check of bare keys cannot tell a short tile's padding from a key with the same low bytes.
    _Pragma("unroll 1") for (bool careful = is_short && !WORDS;; careful = true) {
        count_tile(runs, codes, AFRESH(shift), entries, tile);
        draw_slots(slots, codes, AFRESH(shift), careful, tile);
        SYNC();
        // In their first pass, bare keys with the same digit may come in any order.
        bool needs_no_check = !WORDS && sorted_bits >> shift << shift == sorted_bits;
        if (careful || needs_no_check || !is_misranked(sorted_bits, tile))
            return;
    }
}
