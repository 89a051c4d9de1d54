// A pass that reads and writes each row once. A work-group has one tile.
//
// Its time goes mostly to the 32-byte sectors that two tiles each write a part of. There is one for
// each digit and tile, so tiles are as large as the registers allow.

// Loads the work-item's rows of a column, where the tile has them.
#define LOAD(elements, column)                                                                     \
    {                                                                                              \
        int left = AFRESH(valid) - FIRST_PLACE;                                                    \
        EACH_ROW if ((int)(row * LANES) < left) elements[row] = from.column[row * LANES];          \
    }

#if LANES == 32
// Left to itself the compiler branches round each store, and the loads for it cannot overlap.
// A "memory" clobber would stop that too, and none is needed: no pass reads what it stores here.
#define STORE_AS(type, address, operand, step, left)                                               \
    __asm__ volatile("{ .reg .pred yes; setp.lt.s32 yes, %2, %3; @yes st.global." type             \
                     " [%0], %1; }"                                                                \
                     :                                                                             \
                     : ADDRESS(address), operand, "r"(step), "r"(left))
#define STORE_IF_BELOW(address, element, step, left)                                               \
    switch (sizeof *(address)) {                                                                   \
    case 1: STORE_AS("b8", address, "r"((uint)(element)), step, left); break;                      \
    case 2: STORE_AS("b16", address, "r"((uint)(element)), step, left); break;                     \
    case 4: STORE_AS("b32", address, "r"((uint)(element)), step, left); break;                     \
    default: STORE_AS("b64", address, "l"((ulong)(element)), step, left);                          \
    }
#else
#define STORE_IF_BELOW(address, element, step, left)                                               \
    if ((int)(step) < (left))                                                                      \
        *(address) = (element)
#endif

// The work-item's slots in a round. Each is `step + ITEM` in the tile, and `at` in the part.
#define EACH_SLOT(round)                                                                           \
    int left = AFRESH(valid) - ITEM;                                                               \
    UNROLL for (uint row = 0, at = ITEM, step = round * PART; row < ROWS / ROUNDS;                 \
                row++, at += GROUP, step += GROUP)

// Stores such a slot's element. A base can be negative. Adding the step last makes it part of the
// instruction.
#define STORE(column, digit, element)                                                              \
    STORE_IF_BELOW(to.column + (signed_index_t)(tile->bases[digit] + ITEM) + step, element, step,  \
                   left)

// Puts the work-item's elements of a column in their slots, if those belong to this round.
#define FILL_PART(column, round)                                                                   \
    {                                                                                              \
        uint mask = AFRESH(SLOT_MASK);                                                             \
        EACH_ROW {                                                                                 \
            uint slot = SLOT(row, mask) - round * PART;                                     \
            if (ROUNDS == 1 || slot < PART)                                                        \
                tile->slots.column[slot] = column[row];                                            \
        }                                                                                          \
    }

// Sets the tile's bases, and tells later tiles where its runs end.
INLINE void find_bases(const run_t *runs, global index_t *entries, bool odd_pass,
                       local tile_t *tile) {
    EACH_OWN_DIGIT {
        index_t start =
            tile->ticket > 0 ? look_back(entries + digit, odd_pass) : tile->bases[digit];
        publish(entries + digit, ENDED(odd_pass), start + runs[own].count);
        tile->bases[digit] = start - runs[own].first_slot;
    }
}

// This names no work-group size, because NVIDIA would then ignore the limit on registers.
kernel void sweep(GUARD, TABLE(data), TABLE(spare), ulong len, global plan_t *plan,
                  global index_t *status, ulong flip, uint pass PARAMS) {
    local tile_t shared;
    local tile_t *tile = &shared;
    uint findings = plan->findings, shift = 8 * pass;
    bool earlier_ran = check_guard(guard, launch_id);
    // The low passes may all be left to the buckets, and a ticket is most of an idle tile's time.
    if (pass + 2 < KEY_BYTES && !is_needed(findings, pass))
        return;
    if (ITEM == 0) {
        tile->ticket = atomic_inc(plan->tickets + pass);
        tile->misranked = 0;
        tile->zero = 0;
    }
    SYNC();
    // Asking only now lets the findings, the guard and the ticket travel together.
    if (!earlier_ran || !is_needed(findings, pass))
        return;
    bool back = is_in_spare(findings, pass);
    ulong start = (ulong)tile->ticket * TILE;
    uint valid = min(len - start, (ulong)TILE);
    table_t from = rows_from(either(back, OPEN(spare), OPEN(data)), start + FIRST_PLACE);
    table_t to = either(back, OPEN(data), OPEN(spare));
    global index_t *entries = status + (ulong)tile->ticket * DIGITS;

    // A short tile is filled up with keys that sort last.
    code_t codes[ROWS];
    EACH_ROW codes[row] = DECODE((bits_t)-1);
    LOAD(codes, keys)
    EACH_ROW codes[row] = ENCODE(codes[row]);
    // Only the first tile needs them, but PoCL 5 miscompiles these barriers under a condition.
    if (LANES == 1 || start == 0)
        find_digit_starts(tile->bases, plan->totals[pass], tile->scratch);
    uint slots[SLOT_WORDS];
    run_t runs[OWN_DIGITS];
    rank_tile(slots, runs, codes, shift, BYTES_BETWEEN(code_t, LOWEST_BIT(findings), pass),
              valid < TILE, start > 0 ? entries : 0, tile);

    // The values have no registers yet, but can be on their way.
    prefetch_values(from.values - FIRST_PLACE, valid);
    held_word_t values[ROWS] = {0};
    UNROLL for (uint round = 0; round < ROUNDS; round++) {
        if (round > 0)
            SYNC();
        if (WORDS)
            FILL_PART(codes, round)
        // The keys have now left their registers.
        if (WORDS && round == ROUNDS - 1)
            LOAD(values, values)
        if (round == 0)
            find_bases(runs, entries, back, tile);
        SYNC();
        EACH_SLOT(round) {
            bits_t code = tile->slots.codes[at];
            uint digit = DIGIT(code, shift);
            if (WORDS)
                tile->digits[step + ITEM] = digit;
            STORE(keys, digit, DECODE(code));
        }
    }
#if WORDS
    UNROLL for (uint round = 0; round < ROUNDS; round++) {
        SYNC();
        FILL_PART(values, round)
        SYNC();
        EACH_SLOT(round) {
            STORE(values, tile->digits[step + ITEM], tile->slots.values[at]);
        }
    }
#endif
}
