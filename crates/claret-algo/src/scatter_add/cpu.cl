// Adding terms on a CPU, where an atomic would make each term wait for the one before it. So a
// work-item has slots of its own: a tally of all indices, or the table for a part of the output.

#if TALLY
#define OWN local
#else
#define OWN global
#endif

// PoCL 7 puts barriers in a loop that all work-items would run alike, and can then run what follows
// more than once in a group of one item. Behind this test it cannot know that they would.
#define IS_ONLY_ITEM (ITEM == 0)

INLINE load_t load_term(ulong at, ulong len PARAMS) {
    load_t item = load_one(at ARGS);
#ifdef unsure_element
    if (item.f0 == UNSURE)
        item.f0 = exact_bin(at, len ARGS);
#endif
    return item;
}

INLINE void add_term(OWN uint *slot, sum_t term) {
    sum_t sum = add_sums(JOIN(read_, OWN)(slot, 1), term);
    EACH_SUM_WORD slot[word + 1] = (word < 2 ? sum.low : sum.high) >> word % 2 * 32;
}

#if TALLY

INLINE void tally_terms(bool adds, ulong len, int lift, local uint *tally, ulong span PARAMS) {
    for (ulong at = SPAN_START(span), end = SPAN_END(span); at < end; at++) {
        load_t item = load_term(at, len ARGS);
        if (item.f0 >= len)
            continue;
        local uint *slot = tally + item.f0 * SLOT_WORDS;
        if (adds)
            add_term(slot, to_sum(item.f1, *slot, lift));
        else if (exponent_of(item.f1) > *slot)
            *slot = exponent_of(item.f1);
    }
}

// Each work-item takes `span` terms.
KERNEL add_terms(global uint *slots, global uint *keys, uint hashed, ulong len, int lift, ulong seed,
                 local uint *tally, uint copies, uint adds, ulong span PARAMS) {
    if (!IS_ONLY_ITEM)
        return;
    ulong words = len * SLOT_WORDS;
    for (ulong word = 0; word < words; word++)
        tally[word] = 0;
    for (ulong word = 0; adds && word < words; word += SLOT_WORDS)
        tally[word] = slots[word];
    if (!IS_FLOAT || adds)
        tally_terms(true, len, lift, tally, span ARGS);
    else
        tally_terms(false, len, lift, tally, span ARGS);
    for (ulong word = 0; word < words; word += SLOT_WORDS) {
        if (adds)
            add_global(slots + word, 1, read_local(tally + word, 1));
        else if (tally[word] > 0)
            raise_global(slots + word, tally[word]);
    }
}

#else

#define STAGE 256
#define EACH_KEPT for (ulong k = 0; k < kept; k++)

// Raises the exponents for `own` indices from `first`, or with `adds` adds their terms.
INLINE void take_own(bool adds, ulong len, ulong first, ulong own, global uint *slots,
                     global uint *keys, uint hashed, ulong seed, int lift PARAMS) {
    for (ulong at = 0; at < extent();) {
        ulong places[STAGE], bits[STAGE], kept = 0;
        // Every term is staged, and the next replaces it unless it is ours: no branch to guess.
        for (ulong stop = min(extent(), at + STAGE); at < stop; at++) {
            load_t item = load_term(at, len ARGS);
            places[kept] = item.f0 - first;
            bits[kept] = item.f1;
            kept += item.f0 - first < own;
        }
        if (hashed)
            EACH_KEPT places[k] = find_slot(places[k], keys, hashed, seed);
        if (!adds) {
            EACH_KEPT raise_global(slots + places[k] * SLOT_WORDS, exponent_of(bits[k]));
            continue;
        }
        // In a short loop of its own, many more of the cache's misses overlap.
        uint largest[STAGE];
        EACH_KEPT largest[k] = slots[places[k] * SLOT_WORDS];
        EACH_KEPT add_term(slots + places[k] * SLOT_WORDS, to_sum(bits[k], largest[k], lift));
    }
}

// Adds the sums of `count` slots to the output, whose `own` indices from `first` they are for.
INLINE void store_own(global term_t *out, ulong first, ulong own, global const uint *slots,
                      global const uint *keys, bool hashes, ulong count, int lift PARAMS) {
    for (ulong at = 0; at < count;) {
        ulong places[STAGE], indices[STAGE], kept = 0;
        for (ulong stop = min(count, at + STAGE); at < stop; at++) {
            sum_t sum = read_global(slots + at * SLOT_WORDS, 1);
            ulong within = hashes ? keys[at] - 1ul : at;
            places[kept] = at;
            indices[kept] = first + within;
            kept += ((sum.low | sum.high) != 0) & (within < own);
        }
        term_t before[STAGE];
        EACH_KEPT before[k] = out[indices[k]];
        EACH_KEPT {
            global const uint *slot = slots + places[k] * SLOT_WORDS;
            out[indices[k]] = add_to(before[k], read_global(slot, 1), *slot, lift, indices[k] ARGS);
        }
    }
}

// Each work-item goes through all the terms, and does everything for `span` elements of the output.
// With `hashes`, the tables have two slots for each term and one for each work-item.
KERNEL add_parts(global uint *slots, global uint *keys, uint hashes, ulong len, int lift, ulong seed,
                 global term_t *out, ulong offset, ulong span PARAMS) {
    if (!IS_ONLY_ITEM)
        return;
    ulong first = min(SPAN_START(span), len), own = min(span, len - first);
    ulong start = first, count = own;
    if (hashes) {
        ulong earlier = 0, through = 0;
        // Vector code might round an index otherwise than the later passes do.
        _Pragma("clang loop vectorize(disable)") for (ulong at = 0; at < extent(); at++) {
            ulong index = load_term(at, len ARGS).f0;
            earlier += index < first;
            through += index < first + own;
        }
        start = 2 * earlier + get_group_id(0);
        count = 2 * (through - earlier) + 1;
        keys += start;
        for (ulong at = 0; at < count; at++)
            keys[at] = 0;
    }
    slots += start * SLOT_WORDS;
    for (ulong word = 0; word < count * SLOT_WORDS; word++)
        slots[word] = 0;
    _Pragma("unroll 1") for (uint adds = !IS_FLOAT; adds < 2; adds++)
        take_own(adds, len, first, own, slots, keys, hashes ? count : 0, seed, lift ARGS);
    store_own(out + offset, first, own, slots, keys, hashes, count, lift ARGS);
}

#endif
