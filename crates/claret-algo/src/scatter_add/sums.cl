// Adds terms up by their index. load() gives the index, which is `len` or more for a term that is
// to be passed over, and the term's bits. The type term_t has TERM_BITS, and TERM_FRACTION_BITS
// unless it is an integer.
//
// Each index has a slot with a wide integer. Integers can be added in any order, so every run gives
// the same bits. For floats, a first pass finds the largest exponent in each slot, and the second
// adds each term as a multiple of a power of two far below it.

#define IS_FLOAT (TERM_FRACTION_BITS > 0)
#define MAX_EXPONENT ((1u << (TERM_BITS - 1 - TERM_FRACTION_BITS)) - 1)
// A slot is that exponent, and then the integer from its lowest word up.
#define SUM_WORDS (SLOT_WORDS - 1)
// Where the largest exponent is that of infinity, the integer counts the terms of each sign instead.
#define COUNT_BITS 48

// An integer of 128 bits in two's complement. A ulong2 would pass through a CPU's vector registers.
typedef struct {
    FIELD ulong low, high;
} sum_t;

INLINE sum_t make_sum(ulong low, ulong high) {
    sum_t sum = {low, high};
    return sum;
}

INLINE sum_t add_sums(sum_t a, sum_t b) {
    return make_sum(a.low + b.low, a.high + b.high + (a.low + b.low < a.low));
}

INLINE sum_t negate_if(bool negates, sum_t sum) {
    ulong flip = -(ulong)negates;
    return add_sums(make_sum(sum.low ^ flip, sum.high ^ flip), make_sum((ulong)negates, 0ul));
}

#if IS_FLOAT

INLINE uint exponent_of(ulong bits) {
    uint exponent = (uint)(bits >> TERM_FRACTION_BITS) & MAX_EXPONENT;
    return exponent + (exponent == 0);
}

// `exponent` must be that of a normal number. Some drivers' ldexp is slow.
INLINE term_t power_of_two(int exponent) {
    ulong bits = (ulong)(exponent + MAX_EXPONENT / 2) << TERM_FRACTION_BITS;
#if TERM_BITS == 32
    return as_float((uint)bits);
#else
    return as_double(bits);
#endif
}

// A term of the largest exponent is moved up by `lift` bits, which leaves room for all the others.
INLINE sum_t to_sum(ulong bits, uint largest, int lift) {
    ulong one = 1ul << TERM_FRACTION_BITS, fraction = bits & (one - 1);
    uint exponent = (uint)(bits >> TERM_FRACTION_BITS) & MAX_EXPONENT;
    bool is_negative = bits >> (TERM_BITS - 1);
    if (largest == MAX_EXPONENT) {
        ulong up = !is_negative || fraction, down = is_negative || fraction;
        return make_sum(exponent == MAX_EXPONENT ? up | down << COUNT_BITS : 0ul, 0ul);
    }
    // No branch, since zeros come at random in much data.
    ulong is_normal = exponent > 0, mantissa = fraction | is_normal << TERM_FRACTION_BITS;
    uint below = largest - exponent - !is_normal;
#if TERM_BITS == 32
    sum_t size = make_sum(mantissa << lift >> (below & 63) & -(ulong)(below < 64), 0);
#else
    int shift = lift - (int)below;
    mantissa >>= clamp(-shift, 0, 63);
    shift = clamp(shift, 0, 63);
    sum_t size = make_sum(mantissa << shift, mantissa >> 1 >> (63 - shift));
#endif
    return negate_if(is_negative, size);
}

INLINE term_t add_to(term_t before, sum_t sum, uint largest, int lift, ulong index PARAMS) {
    if (largest == MAX_EXPONENT) {
        bool up = sum.low << (64 - COUNT_BITS), down = sum.low >> COUNT_BITS | sum.high;
        return before + (term_t)(up && down ? NAN : up ? INFINITY : -INFINITY);
    }
    bool is_negative = (long)sum.high < 0;
    sum = negate_if(is_negative, sum);
    // The last bit says whether any were cut off, so that the conversion rounds as if it had them.
    int cut = 64 - (int)clz(sum.high);
    ulong top = sum.low;
    if (cut > 0)
        top = sum.high << (64 - cut) | sum.low >> cut | (sum.low << (64 - cut) != 0);
    int exponent = (int)largest - (int)(MAX_EXPONENT / 2) - TERM_FRACTION_BITS - lift + cut;
    // In two steps, since the exponent may itself be out of range.
    term_t size = (term_t)top * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
    return is_negative ? before - size : before + size;
}

#else

#define exponent_of(bits) 0u

INLINE sum_t to_sum(ulong bits, uint largest, int lift) {
    return make_sum((ulong)(term_t)bits, -(ulong)((term_t)bits < 0));
}

INLINE term_t add_to(term_t before, sum_t sum, uint largest, int lift, ulong index PARAMS) {
    sum = add_sums(sum, to_sum(before, 0, 0));
    sum_t narrowed = to_sum(sum.low, 0, 0);
    check_fit(narrowed.low == sum.low && narrowed.high == sum.high, index);
    return (term_t)sum.low;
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
            carried = (carried >> 32) + (uint)((word < 2 ? sum.low : sum.high) >> word % 2 * 32);       \
            if (!(is_shared))                                                                      \
                *place = carried += *place;                                                        \
            else if ((uint)carried != 0)                                                           \
                carried += atomic_add(place, (uint)carried);                                       \
        }                                                                                          \
    }                                                                                              \
    INLINE sum_t read_##space(space const uint *slot, uint stride) {                               \
        uint high = slot[3 * stride];                                                              \
        uint highest = SUM_WORDS > 3 ? slot[SUM_WORDS * stride] : -(high >> 31);                   \
        return make_sum(upsample(slot[2 * stride], slot[stride]), upsample(highest, high));         \
    }

DEFINE_SLOTS(local, GROUP > 1)
DEFINE_SLOTS(global, TALLY || !CPU)

// A few terms for a long output have their slots in a hash table, of `hashed` keys that are one
// more than an index. It is at most half full, so only a table that failed to be cleared runs out
// of tries.
#define MOST_TRIES 1024

INLINE ulong find_slot(uint index, global uint *keys, uint hashed, ulong seed) {
    ulong hash = (index + seed) * 0x9E3779B97F4A7C15ul;
    uint slot = ((hash ^ hash >> 32) * 0xBF58476D1CE4E5B9ul >> 32) * hashed >> 32;
    _Pragma("unroll 1") for (uint tries = 0; tries < MOST_TRIES; tries++) {
        if (claim_global(keys + slot, index + 1))
            break;
        slot = slot + 1 < hashed ? slot + 1 : 0;
    }
    return slot;
}
