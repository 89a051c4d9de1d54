// Makes several passes over a tile without its leaving the work-group.
//
// What moves is an `entry_t`: a key's code, above the place that its row came from if it has a
// value. The values move once, at the end. Bits of the code that do not fit must be the same in
// all the keys. A stable sort leaves the entries in rising order, which is checked.

#define ORIGIN_BITS (WORDS ? 16 : 0)
#define ORIGIN(entry) ((uint)(entry) & 0xffff)
#define ENTRY_DIGIT(entry, pass) DIGIT_OF(entry, ORIGIN_BITS + 8 * (pass))
#if ENTRY_BYTES == 4
#define DIGIT_OF DIGIT
#else
#define DIGIT_OF(code, shift) ((uint)((code) >> (shift)) & (DIGITS - 1))
#endif

typedef struct {
    uint counters[SUB_GROUPS][DIGITS] __attribute__((aligned(16)));
    union {
        // The slots follow a zero, so that the check finds an entry before each.
        entry_t entries[1 + TILE];
        word_t values[WORDS ? TILE : 1];
    };
    uint scratch[GROUP_SCRATCH], misranked;
    volatile uint zero;
} tile_t;

// A tile may be far from full. Its rows are cut into batches, which the sub-groups share out
// evenly. A work-item's rows are at `first`, and then at steps of LANES.
#define BATCH_PLACES (BATCH_ROWS * LANES)
#define FIND_SHARE(valid)                                                                          \
    uint batches = ((valid) + BATCH_PLACES - 1) / BATCH_PLACES;                                    \
    uint first_batch = SUB_GROUP * batches / SUB_GROUPS;                                           \
    uint own_rows = ((SUB_GROUP + 1) * batches / SUB_GROUPS - first_batch) * BATCH_ROWS;           \
    uint first = first_batch * BATCH_PLACES + LANE
#define EACH_BATCH                                                                                 \
    UNROLL for (uint batch = 0; batch < ROWS; batch += BATCH_ROWS) if (batch < own_rows)
#define EACH_IN_BATCH UNROLL for (uint row = batch; row < batch + BATCH_ROWS; row++)
#define EACH_HELD EACH_BATCH EACH_IN_BATCH
// The last batch is filled up with keys that sort last, which these leave out.
#define PLACES_LEFT(valid) min((int)(AFRESH(valid) - first), (int)own_rows * LANES)
#define IS_VALID ((int)(row * LANES) < left)

#define FILL_SLOTS(draw, reverses)                                                                 \
    EACH_BATCH {                                                                                   \
        uint drawn[BATCH_ROWS];                                                                    \
        UNROLL for (uint turn = 0; turn < BATCH_ROWS; turn++) {                                    \
            uint k = reverses ? BATCH_ROWS - 1 - turn : turn;                                      \
            drawn[k] = draw(counters, ENTRY_DIGIT(entries[batch + k], pass));                      \
        }                                                                                          \
        EACH_IN_BATCH tile->entries[1 + drawn[row - batch]] = entries[row];                        \
    }

// Sorts the first `valid` keys by the bytes that have a bit in `passes`. They must be in order of
// the lower bytes already. Unless the sort is `careful`, their higher bytes must be those of
// `sample`, or the check could mistake the padding for a key.
//
// Afterwards the tile has the entries, `entries` has those at the work-item's places, and the last
// sub-group's counters say where each run of the last pass ends.
INLINE void sort_locally(entry_t *entries, global const bits_t *keys, uint valid, uint passes,
                         bits_t sample, bool careful, ulong flip, local tile_t *tile) {
    FIND_SHARE(valid);
    local uint *counters = tile->counters[SUB_GROUP];
    if (ITEM == 0) {
        tile->entries[0] = 0;
        tile->misranked = 0;
    }
    _Pragma("unroll 1") for (;; careful = true) {
        first = AFRESH(first);
        global const bits_t *own_keys = keys + first;
        bits_t padding = DECODE(ENCODE(sample) | BYTES_BETWEEN(code_t, 0, HIGHEST_BIT(passes)));
        EACH_ROW entries[row] = padding;
        int left = PLACES_LEFT(valid);
        EACH_ROW if (IS_VALID) entries[row] = own_keys[row * LANES];
        EACH_ROW entries[row] = ((entry_t)ENCODE((bits_t)entries[row]) << ORIGIN_BITS) +
                                (WORDS ? first + row * LANES : 0);
        local const entry_t *own_slots = tile->entries + 1 + first;
        _Pragma("unroll 1") for (uint to_do = passes; to_do; to_do &= to_do - 1) {
            uint pass = LOWEST_BIT(to_do);
            clear_counters(counters);
            EACH_HELD atomic_inc(counters + ENTRY_DIGIT(entries[row], pass));
            SYNC();
            run_t runs[OWN_DIGITS];
            count_runs(runs, tile->counters[0], SUB_GROUPS);
            place_runs(runs, tile->counters[0], SUB_GROUPS, 0, tile->scratch);
            SYNC();
            pass = AFRESH(pass);
            if (careful || is_crowded(ENTRY_DIGIT(entries[0], pass))) {
                FILL_SLOTS(draw_carefully, false)
            } else {
                // Tests play hardware that serves the lanes out of order.
                FILL_SLOTS(draw_hastily, MISRANK)
            }
            SYNC();
            EACH_HELD entries[row] = own_slots[row * LANES];
        }
        entry_t sorted_bits = BYTES_BETWEEN(entry_t, 0, ORIGIN_BITS / 8 + HIGHEST_BIT(passes));
        bool falls = false;
        local const entry_t *before = own_slots - 1;
        EACH_HELD falls |= (entries[row] & sorted_bits) < (before[row * LANES] & sorted_bits);
        if (falls)
            atomic_or(&tile->misranked, 1);
        SYNC();
        if (careful || !tile->misranked)
            return;
    }
}

INLINE bits_t key_of(entry_t entry, bits_t sample, ulong flip) {
    bits_t common_bits = ENCODE(sample) & ~((entry_t)-1 >> ORIGIN_BITS);
    return DECODE(common_bits | (bits_t)(entry >> ORIGIN_BITS));
}

// Puts the rows that `sort_locally` has sorted in their order.
INLINE void store_sorted(table_t table, const entry_t *entries, uint valid, bits_t sample,
                         ulong flip, local tile_t *tile) {
    FIND_SHARE(valid);
    table_t own = rows_from(table, AFRESH(first));
    int left = PLACES_LEFT(valid);
#if WORDS
    held_word_t values[ROWS];
    EACH_ROW values[row] = 0;
    EACH_ROW if (IS_VALID) values[row] = own.values[row * LANES];
#endif
    left = AFRESH(left);
    EACH_ROW if (IS_VALID) own.keys[row * LANES] = key_of(entries[row], sample, flip);
#if WORDS
    local word_t *own_values = tile->values + AFRESH(first);
    EACH_HELD own_values[row * LANES] = values[row];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    left = AFRESH(left);
    EACH_BATCH {
        EACH_IN_BATCH values[row] = tile->values[ORIGIN(entries[row])];
        EACH_IN_BATCH if (IS_VALID) own.values[row * LANES] = values[row];
    }
#endif
}
