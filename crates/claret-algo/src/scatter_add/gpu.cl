// Adding terms in work-groups of several items.

#define AT_ONCE 4

// With TALLY, a group first adds in local memory. Each slot has `copies` there, a power of two, so
// that neighbouring work-items seldom meet.
//
// Without it, local memory is a cache with CACHED_SLOTS entries, each of which goes to the first
// slot that hashes to it. A slot with many terms is likely to come early, and then takes one
// addition in global memory from each group. An entry's key is one more than the slot's number.
KERNEL add_terms(global uint *slots, global uint *keys, uint hashed, ulong len, int lift, ulong seed,
                 local uint *tally, uint copies, uint adds, ulong span PARAMS) {
    uint tallied = TALLY ? len : CACHED_SLOTS, stride = tallied * copies;
    local uint *cached = tally + SLOT_WORDS * stride;
    _Pragma("unroll 1") for (uint copy = ITEM; copy < stride; copy += GROUP) {
#if TALLY
        tally[copy] = adds ? slots[copy / copies * SLOT_WORDS] : 0;
#else
        tally[copy] = cached[copy] = 0;
#endif
        EACH_SUM_WORD tally[(word + 1) * stride + copy] = 0;
    }
    SYNC();
    ulong end = SPAN_END(span);
    _Pragma("unroll 1") for (ulong at = SPAN_START(span) + ITEM; at < end; at += AT_ONCE * GROUP) {
        load_t items[AT_ONCE];
        UNROLL for (uint k = 0; k < AT_ONCE; k++)
            items[k] = load_one(min(at + k * GROUP, end - 1) ARGS);
#ifdef unsure_element
        // These are rare, so they share one copy of the long way round.
        uint unsure = 0;
        UNROLL for (uint k = 0; k < AT_ONCE; k++)
            unsure |= (items[k].f0 == UNSURE) << k;
        for (uint which; unsure; unsure ^= 1 << which) {
            which = 31 - clz(unsure);
            uint bin = exact_bin(min(at + which * GROUP, end - 1), len ARGS);
            UNROLL for (uint k = 0; k < AT_ONCE; k++)
                items[k].f0 = k == which ? bin : items[k].f0;
        }
#endif
        UNROLL for (uint k = 0; k < AT_ONCE; k++) {
            ulong index = items[k].f0, bits = items[k].f1;
            if (index >= len || at + k * GROUP >= end)
                continue;
#if TALLY
            local uint *slot = tally + (uint)index * copies + (ITEM & (copies - 1));
            if (!IS_FLOAT || adds)
                add_local(slot, stride, to_sum(bits, *slot, lift));
            else
                raise_local(slot, exponent_of(bits));
#else
            ulong number = hashed ? find_slot(index, keys, hashed, seed) : index;
            global uint *slot = slots + number * SLOT_WORDS;
            uint entry = mul_hi((uint)number * 0x9E3779B9u, (uint)CACHED_SLOTS);
            bool is_cached = number < UINT_MAX && claim_local(cached + entry, (uint)number + 1);
            if (!IS_FLOAT || adds) {
                sum_t sum = to_sum(bits, *slot, lift);
                if (is_cached)
                    add_local(tally + entry, stride, sum);
                else
                    add_global(slot, 1, sum);
            } else if (is_cached) {
                raise_local(tally + entry, exponent_of(bits));
            } else {
                raise_global(slot, exponent_of(bits));
            }
#endif
        }
    }
    SYNC();
    _Pragma("unroll 1") for (uint index = ITEM; index < tallied; index += GROUP) {
        uint largest = 0;
        sum_t sum = make_sum(0, 0);
        _Pragma("unroll 1") for (uint turn = 0; turn < copies; turn++) {
            local uint *copy = tally + index * copies + ((index + turn) & (copies - 1));
            largest = max(largest, *copy);
            sum = add_sums(sum, read_local(copy, stride));
        }
        // An entry that nothing claimed holds zeros, which are not added anywhere.
        global uint *slot = slots + (ulong)(TALLY ? index : max(cached[index], 1u) - 1) * SLOT_WORDS;
        if (adds)
            add_global(slot, 1, sum);
        else if (largest > 0)
            raise_global(slot, largest);
    }
}
