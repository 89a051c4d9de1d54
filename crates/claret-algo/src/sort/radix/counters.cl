// How a sub-group gives out slots.
//
// It holds consecutive keys, a row of LANES at a time, and has a counter for each digit that starts
// at the first slot of its keys with that digit. There are two ways to draw on them:
//
// - Careful: the lanes find by a vote which of them share a digit.
// - Hasty: each lane increments the counter atomically. That is cheaper unless many lanes share a
//   digit, but stable only if they are served in order, which the hardware does and nobody
//   promises. So whoever draws hastily must check the result.

#if LANES == 32
// A bit for each lane that has the same digit. The fewer the digits, the sooner it is done.
INLINE uint lanes_sharing(uint digit) {
    uint peers;
    __asm__ volatile("match.any.sync.b32 %0, %1, 0xffffffff;" : "=r"(peers) : "r"(digit));
    return peers;
}

#define PREFETCH(address) __asm__ volatile("prefetch.global.L2 [%0];" ::ADDRESS(address))
#else
#define lanes_sharing(digit) 1u
#define PREFETCH(address)
#endif

INLINE void clear_counters(local uint *counters) {
    UNROLL for (uint k = 0; k < DIGITS; k += LANES) counters[k + LANE] = 0;
    lane_sync();
}

// A digit's rows in the tile.
typedef struct {
    uint first_slot, count;
} run_t;

// The rows are counted in several `sets` of DIGITS counters, each for a stretch of the tile.
// This adds them up for the work-item's own digits.
INLINE void count_runs(run_t *runs, local const uint *counters, uint sets) {
    EACH_OWN_DIGIT {
        runs[own].count = 0;
        UNROLL for (uint set = 0; set < sets; set++)
            runs[own].count += counters[set * DIGITS + digit];
    }
}

// Finds where the counted runs start, and sets each counter to the first slot of the rows that it
// counted. `parity` is 0, or a bit 0x8000 that is to change from each digit that occurs to the
// next.
INLINE void place_runs(run_t *runs, local uint *counters, uint sets, uint parity,
                       local uint *scratch) {
    // With a parity, the upper half sums the digits that occur.
#define WEIGHT(run) ((run).count | (uint)(parity && (run).count > 0) << 16)
    uint sum = 0, unused;
    EACH_OWN_DIGIT sum += WEIGHT(runs[own]);
    sum = group_sum_scan(sum, &unused, scratch);
    EACH_OWN_DIGIT {
        runs[own].first_slot = parity ? sum & 0xffff : sum;
        uint next = runs[own].first_slot | (sum >> 1 & parity);
        UNROLL for (uint set = 0; set < sets; set++) {
            uint count = counters[set * DIGITS + digit];
            counters[set * DIGITS + digit] = next;
            next += count;
        }
        sum += WEIGHT(runs[own]);
    }
}

// Whether the lanes would queue at a counter. The digits of two lanes in one row stand for all,
// since `lanes_sharing` is slow when most differ.
INLINE bool is_crowded(uint digit) {
    uint sharing = max(popcount(lane_ballot(digit == lane_read(digit, LANES / 4))),
                       popcount(lane_ballot(digit == lane_read(digit, LANES * 3 / 4))));
    return sharing > MOST_LANES_AT_A_COUNTER;
}

INLINE uint draw_carefully(local uint *counters, uint digit) {
    uint peers = lanes_sharing(digit);
    uint drawn = counters[digit] + popcount(peers & ((1u << LANE) - 1));
    lane_sync();
    if (peers >> LANE == 1)
        counters[digit] = drawn + 1;
    lane_sync();
    return drawn;
}

INLINE uint draw_hastily(local uint *counters, uint digit) {
    return atomic_inc(counters + digit);
}

// Sends for the first `count` values of a tile, before there are registers for them.
INLINE void prefetch_values(global const word_t *values, uint count) {
    uint line = 128 / sizeof(word_t);
    _Pragma("unroll 1") for (uint at = ITEM * line; WORDS && at < count; at += GROUP * line)
        PREFETCH(values + at);
}
