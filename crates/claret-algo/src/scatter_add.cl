// Adds terms up by their index. load() gives the index, which is `len` or more for a term that is
// to be passed over, and the term's bits. The type term_t has TERM_BITS, and TERM_FRACTION_BITS
// unless it is an integer.
//
// Each index has a slot with a wide integer, to which terms are added by atomics. Integers can be
// added in any order, so every run gives the same bits. For floats, a first launch finds the largest
// exponent in each slot, and the second adds each term as a multiple of a power of two far below it.

#define IS_FLOAT (TERM_FRACTION_BITS > 0)
#define MAX_EXPONENT ((1u << (TERM_BITS - 1 - TERM_FRACTION_BITS)) - 1)
// A slot is that exponent, and then the integer from its lowest word up.
#define SUM_WORDS (SLOT_WORDS - 1)
// Where the largest exponent is that of infinity, the integer counts the terms of each sign instead.
#define COUNT_BITS 48

// An integer of 128 bits in two's complement: its low half, and its high half.
typedef ulong2 sum_t;

INLINE sum_t add_sums(sum_t a, sum_t b) {
    return (sum_t)(a.x + b.x, a.y + b.y + (a.x + b.x < a.x));
}

INLINE sum_t negate_if(bool negates, sum_t sum) {
    ulong flip = -(ulong)negates;
    return add_sums((sum_t)(sum.x ^ flip, sum.y ^ flip), (sum_t)((ulong)negates, 0ul));
}

#if IS_FLOAT

INLINE uint exponent_of(ulong bits) {
    return max((uint)(bits >> TERM_FRACTION_BITS) & MAX_EXPONENT, 1u);
}

// A term of the largest exponent is moved up by `lift` bits, which leaves room for all the others.
INLINE sum_t to_sum(ulong bits, uint largest, int lift) {
    ulong one = 1ul << TERM_FRACTION_BITS, fraction = bits & (one - 1);
    uint exponent = (uint)(bits >> TERM_FRACTION_BITS) & MAX_EXPONENT;
    bool is_negative = bits >> (TERM_BITS - 1);
    if (largest == MAX_EXPONENT) {
        ulong up = !is_negative || fraction, down = is_negative || fraction;
        return (sum_t)(exponent == MAX_EXPONENT ? up | down << COUNT_BITS : 0ul, 0ul);
    }
    int shift = lift - (int)(largest - max(exponent, 1u));
    ulong mantissa = (exponent > 0 ? fraction | one : fraction) >> clamp(-shift, 0, 63);
    shift = clamp(shift, 0, 63);
    return negate_if(is_negative, (sum_t)(mantissa << shift, mantissa >> 1 >> (63 - shift)));
}

INLINE term_t add_to(term_t before, sum_t sum, uint largest, int lift, ulong index PARAMS) {
    if (largest == MAX_EXPONENT) {
        bool up = sum.x << (64 - COUNT_BITS), down = sum.x >> COUNT_BITS | sum.y;
        return before + (term_t)(up && down ? NAN : up ? INFINITY : -INFINITY);
    }
    bool is_negative = (long)sum.y < 0;
    sum = negate_if(is_negative, sum);
    // The last bit says whether any were cut off, so that the conversion rounds as if it had them.
    int cut = 64 - (int)clz(sum.y);
    ulong top = cut == 0 ? sum.x : sum.y << (64 - cut) | sum.x >> cut | (sum.x << (64 - cut) != 0);
    int exponent = (int)largest - (int)(MAX_EXPONENT / 2) - TERM_FRACTION_BITS - lift + cut;
    // In two steps, since some drivers' ldexp cannot take an exponent that is itself out of range.
    term_t size = ldexp(ldexp((term_t)top, exponent / 2), exponent - exponent / 2);
    return is_negative ? before - size : before + size;
}

#else

#define exponent_of(bits) 0u

INLINE sum_t to_sum(ulong bits, uint largest, int lift) {
    return (sum_t)((ulong)(term_t)bits, -(ulong)((term_t)bits < 0));
}

INLINE term_t add_to(term_t before, sum_t sum, uint largest, int lift, ulong index PARAMS) {
    sum = add_sums(sum, to_sum(before, 0, 0));
    sum_t narrowed = to_sum(sum.x, 0, 0);
    check_fit(narrowed.x == sum.x && narrowed.y == sum.y, index);
    return (term_t)sum.x;
}

#endif

#define EACH_SUM_WORD _Pragma("unroll") for (uint word = 0; word < SUM_WORDS; word++)

// Defines the functions for slots in one address space, whose words are `stride` apart. A slot that
// no other work-item shares needs no atomics. Otherwise whoever makes a word overflow carries it.
#define DEFINE_SLOTS(space, is_shared)                                                             \
    /* Whether `place` holds `key`. The first key to come stays. */                                \
    INLINE bool claim_##space(space uint *place, uint key) {                                       \
        uint held = (is_shared) ? atomic_cmpxchg(place, 0u, key) : *place;                         \
        if (!(is_shared) && held == 0)                                                             \
            *place = key;                                                                          \
        return held == 0 || held == key;                                                           \
    }                                                                                              \
    INLINE void raise_##space(space uint *slot, uint exponent) {                                   \
        if (is_shared)                                                                             \
            atomic_max(slot, exponent);                                                            \
        else                                                                                       \
            *slot = max(*slot, exponent);                                                          \
    }                                                                                              \
    INLINE void add_##space(space uint *slot, uint stride, sum_t sum) {                            \
        ulong carried = 0;                                                                         \
        EACH_SUM_WORD {                                                                            \
            space uint *place = slot + (word + 1) * stride;                                        \
            carried = (carried >> 32) + (uint)((word < 2 ? sum.x : sum.y) >> word % 2 * 32);       \
            if (!(is_shared))                                                                      \
                *place = carried += *place;                                                        \
            else if ((uint)carried != 0)                                                           \
                carried += atomic_add(place, (uint)carried);                                       \
        }                                                                                          \
    }                                                                                              \
    INLINE sum_t read_##space(space const uint *slot, uint stride) {                               \
        uint high = slot[3 * stride];                                                              \
        uint highest = SUM_WORDS > 3 ? slot[SUM_WORDS * stride] : -(high >> 31);                   \
        return (sum_t)(upsample(slot[2 * stride], slot[stride]), upsample(highest, high));         \
    }

DEFINE_SLOTS(local, GROUP > 1)
DEFINE_SLOTS(global, true)

// A few terms for a long output have their slots in a hash table, of `mask` + 1 keys that are one
// more than an index. It is at most half full, so only a table that failed to be cleared runs out
// of tries.
#define MOST_TRIES 1024

INLINE ulong find_slot(uint index, global uint *keys, uint mask, ulong seed) {
    ulong hash = (index + seed) * 0x9E3779B97F4A7C15ul;
    uint slot = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9ul >> 32 & mask;
    _Pragma("unroll 1") for (uint tries = 0; tries < MOST_TRIES; tries++) {
        if (claim_global(keys + slot, index + 1))
            break;
        slot = (slot + 1) & mask;
    }
    return slot;
}

#define AT_ONCE (CPU ? 1 : 4)

// With TALLY, a group first adds in local memory. Each slot has `copies` there, a power of two, so
// that neighbouring work-items seldom meet.
//
// Without it, local memory is a cache with CACHED_SLOTS entries, each of which goes to the first
// slot that hashes to it. A slot with many terms is likely to come early, and then takes one
// addition in global memory from each group. An entry's key is one more than the slot's number.
KERNEL add_terms(global uint *slots, global uint *keys, uint mask, ulong len, int lift, ulong seed,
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
            ulong number = mask ? find_slot(index, keys, mask, seed) : index;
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
        sum_t sum = 0;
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

// Adds each slot's sum to the output. Each group takes `span` slots.
KERNEL store_sums(global const uint *slots, global const uint *keys, uint mask, ulong len, int lift,
                  global term_t *out, ulong offset, ulong span PARAMS) {
    ulong end = min(SPAN_START(span) + span, mask ? mask + 1ul : len);
    _Pragma("unroll 1") for (ulong at = SPAN_START(span) + ITEM; at < end; at += GROUP) {
        global const uint *slot = slots + at * SLOT_WORDS;
        ulong index = mask ? keys[at] - 1ul : at;
        sum_t sum = read_global(slot, 1);
        if (index < len && (sum.x | sum.y) != 0)
            out[offset + index] = add_to(out[offset + index], sum, *slot, lift, index ARGS);
    }
}
