// Gives each key of a tile its slot: its place once the tile is in order of digit.
//
// Each sub-group holds consecutive keys, a row of LANES at a time, and has a counter for each digit
// that starts at the first slot of its keys with that digit. There are two ways to draw on them:
//
// - Careful: the lanes find by ballots which of them share a digit. Its cost is fixed.
// - Hasty: each lane increments the counter atomically. That is cheaper unless many lanes share a
//   digit, but stable only if they are served in order, which the hardware does and nobody
//   promises.
//
// So every tile is checked, and ranked again with care if its order is wrong.

#define TILE (GROUP * ROWS)
#define EACH_ROW UNROLL for (uint row = 0; row < ROWS; row++)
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

// A digit's rows in the tile.
typedef struct {
    uint first_slot, count;
} run_t;

#if LANES == 32
#define SYNC_LANES() __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory")

// A bit for each lane that has the same digit.
INLINE uint lanes_sharing(uint digit) {
    uint peers = ~0u;
    UNROLL for (uint bit = 1; bit < DIGITS; bit *= 2) {
        uint agree;
        __asm__ volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                         "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                         : "=&r"(agree)
                         : "r"(digit), "r"(bit));
        peers &= agree;
    }
    return peers;
}
#else
#define SYNC_LANES()
#define lanes_sharing(digit) 1u
#endif

INLINE uint draw_carefully(local uint *counters, uint digit) {
    uint peers = lanes_sharing(digit);
    uint drawn = counters[digit] + popcount(peers & ((1u << LANE) - 1));
    SYNC_LANES();
    if (peers >> LANE == 1)
        counters[digit] = drawn + 1;
    SYNC_LANES();
    return drawn;
}

INLINE uint draw_hastily(local uint *counters, uint digit) {
    return atomic_inc(counters + digit);
}

// Finds the runs of the work-item's own digits, and sets the counters.
// The counts are posted at `entries` as soon as they are known, unless that is null.
INLINE void count_tile(run_t *runs, const code_t *codes, uint shift, global index_t *entries,
                       local tile_t *tile) {
    local uint *counters = tile->counters[SUB_GROUP];
    UNROLL for (uint k = 0; k < DIGITS; k += LANES) counters[k + LANE] = 0;
    SYNC_LANES();
    EACH_ROW atomic_inc(counters + DIGIT(codes[row], shift));
    SYNC();

    // The low half sums rows, and the high half digits that occur.
    uint sum = 0, unused;
    EACH_OWN_DIGIT {
        uint count = 0;
        UNROLL for (uint k = 0; k < SUB_GROUPS; k++) count += tile->counters[k][digit];
        if (entries)
            publish(entries + digit, COUNTED, count);
        runs[own].count = count;
        sum += count | (uint)(count > 0) << 16;
    }
    sum = group_sum_scan(sum, &unused, tile->scratch);
    EACH_OWN_DIGIT {
        runs[own].first_slot = sum & 0xffff;
        uint next = runs[own].first_slot | (sum >> 1 & PARITY);
        UNROLL for (uint k = 0; k < SUB_GROUPS; k++) {
            uint count = tile->counters[k][digit];
            tile->counters[k][digit] = next;
            next += count;
        }
        sum += runs[own].count | (uint)(runs[own].count > 0) << 16;
    }
    SYNC();
}

// Two slots share a register.
#define SLOT(slots, row, mask) (slots[(row) / 2] >> (row) % 2 * 16 & (mask))
#define SLOT_MASK 0x7fff

#define TAKE_SLOT(row, draw)                                                                       \
    {                                                                                              \
        uint drawn = draw(counters, DIGIT(codes[row], shift));                                     \
        slots[row / 2] += drawn << row % 2 * 16;                                                   \
        tile->slots.witnesses[drawn & ~PARITY] = WITNESS(codes[row], first + row * LANES, drawn);  \
    }

INLINE void draw_slots(uint *slots, const code_t *codes, uint shift, bool careful,
                       local tile_t *tile) {
    local uint *counters = tile->counters[SUB_GROUP];
    EACH_ROW slots[row / 2] = 0;
    // One row stands for all in whether the lanes would queue at a counter.
    if (careful || lane_ballot(popcount(lanes_sharing(DIGIT(codes[ROWS / 2], shift))) > 6)) {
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
INLINE bool own_slots_are_in_order(uint shift, local tile_t *tile) {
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
    uint unsorted_bits = 8 * sizeof(code_t) - 8 - shift;
    bool falls = false;
    UNROLL for (uint k = 0; k < ROWS; k++) {
        bool is_end = k == ROWS - 1 && is_last;
        falls |= !is_end & ((code_t)own[k + 1] << unsorted_bits < (code_t)own[k] << unsorted_bits);
    }
    return !falls;
#endif
}

// Every work-item gets the same answer.
INLINE bool is_misranked(uint shift, local tile_t *tile) {
    if (!own_slots_are_in_order(shift, tile))
        atomic_or(&tile->misranked, 1);
    SYNC();
    return tile->misranked;
}

// Afterwards bare keys are in their slots.
INLINE void rank_tile(uint *slots, run_t *runs, const code_t *codes, uint shift, bool is_short,
                      global index_t *entries, local tile_t *tile) {
    // The check of bare keys cannot tell a short tile's padding from a key with the same low bytes.
    _Pragma("unroll 1") for (bool careful = is_short && !WORDS;; careful = true) {
        count_tile(runs, codes, AFRESH(shift), entries, tile);
        draw_slots(slots, codes, AFRESH(shift), careful, tile);
        SYNC();
        if (careful || !is_misranked(shift, tile))
            return;
    }
}
