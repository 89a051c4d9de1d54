// Counts how often load() gives each bin. It gives `bins` or more for an element outside them all.
// It gives UNSURE for one that needs exact_bin().
// With TALLY, a group counts in local memory first. With CARRIES, a count may pass 32 bits.

// Adds to a 64-bit count through the 32-bit atomics that every device has.
INLINE void add_to_count(global ulong *count, uint amount) {
#ifdef __ENDIAN_LITTLE__
    global uint *low = (global uint *)count, *high = low + 1;
#else
    global uint *high = (global uint *)count, *low = high + 1;
#endif
    // An atomic whose result is not used need not be waited for.
    uint before = atomic_add(low, amount);
    if (CARRIES && before > UINT_MAX - amount)
        atomic_inc(high);
}

INLINE void count_one(uint bin, uint bins, global ulong *counts, local uint *tally) {
    if (bin >= bins)
        return;
    if (!TALLY)
        add_to_count(counts + bin, 1);
    else if (GROUP == 1)
        tally[bin]++;
    else
        atomic_inc(tally + bin);
}

#define BATCH 256

KERNEL histogram(global ulong *counts, uint bins, local uint *tally, ulong span PARAMS) {
    ulong start = SPAN_START(span), end = SPAN_END(span);
    uint tallied = TALLY ? bins : 0;
    for (uint bin = ITEM; bin < tallied; bin += GROUP)
        tally[bin] = 0;
#if CPU
    // Finding the bins apart from counting them lets it become vector code.
    for (; start < end; start += BATCH) {
        uint found[BATCH];
        ulong count = min(end - start, (ulong)BATCH);
        uint any_unsure = 0;
        for (ulong k = 0; k < count; k++) {
            found[k] = load_one(start + k ARGS);
            any_unsure |= found[k] == UNSURE;
        }
#ifdef unsure_element
        for (ulong k = 0; any_unsure && k < count; k++)
            if (found[k] == UNSURE)
                found[k] = exact_bin(start + k, bins ARGS);
#endif
        for (ulong k = 0; k < count; k++)
            count_one(found[k], bins, counts, tally);
    }
#else
    SYNC();
    for (; start < end; start += TILE) {
        load_t items[ROWS][PACK];
        load_tile(start, end, false, items ARGS);
        EACH_ROW EACH_OF_PACK count_one(items[row][k], bins, counts, tally);
#ifdef unsure_element
        // These are rare, so they share one copy of the long way round.
        bool any_unsure = false;
        EACH_ROW EACH_OF_PACK any_unsure |= items[row][k] == UNSURE;
        ulong unsure = 0;
        if (any_unsure) {
            EACH_ROW EACH_OF_PACK unsure |= (ulong)(items[row][k] == UNSURE) << (row * PACK + k);
        }
        while (unsure) {
            uint held = 63 - clz(unsure);
            unsure ^= 1ul << held;
            ulong at = start + place_in_tile(held / PACK, false) + held % PACK;
            count_one(exact_bin(at, bins ARGS), bins, counts, tally);
        }
#endif
    }
    SYNC();
#endif
    for (uint bin = ITEM; bin < tallied; bin += GROUP)
        if (tally[bin] > 0)
            add_to_count(counts + bin, tally[bin]);
}
