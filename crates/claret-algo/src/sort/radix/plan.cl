// What the radix sorts share. Each pass moves the rows between the data and a spare copy, ordered
// by one byte of the key, lowest first. A survey finds the passes that can be left out, and the
// kernels follow its findings on the device, so the host never waits.
//
// With WIDE, positions need 64 bits.

#define DIGITS 256

#if LANES == 32 && KEY_BYTES <= 4
// One instruction, where a shift and a mask are two.
INLINE uint DIGIT(uint code, uint shift) {
    uint digit;
    __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(digit) : "r"(code), "r"(0x4440 + shift / 8));
    return digit;
}
#else
#define DIGIT(code, shift) ((uint)((code) >> (shift)) & (DIGITS - 1))
#endif

#if WIDE
typedef ulong index_t;
typedef long signed_index_t;
#else
typedef uint index_t;
typedef int signed_index_t;
#endif

// The findings have a bit for each byte in which keys differ, and this one.
#define UNSORTED (1u << KEY_BYTES)
#define EVERYTHING (2 * UNSORTED - 1)

INLINE uint findings_of(bits_t differences, bool unsorted) {
    uint findings = unsorted ? UNSORTED : 0;
    UNROLL for (uint pass = 0; pass < KEY_BYTES; pass++)
        findings |= (uint)(DIGIT(differences, 8 * pass) != 0) << pass;
    return findings;
}

// Looks at the keys from `start` to `end`, but stops once there is no more to learn.
INLINE uint survey_keys(global const bits_t *keys, ulong start, ulong end, ulong flip) {
    uint findings = 0;
    for (start = max(start, 1ul); start < end && findings != EVERYTHING; start += 64 * GROUP) {
        bits_t differences = 0, falls = 0;
        ulong stop = min(start + 64 * GROUP, end);
        for (ulong at = start + ITEM; at < stop; at += GROUP) {
            bits_t before = ENCODE(keys[at - 1]), code = ENCODE(keys[at]);
            differences |= before ^ code;
            falls |= code < before;
        }
        findings |= findings_of(differences, falls);
    }
    return findings;
}

INLINE bool is_needed(uint findings, uint pass) {
    return (findings & UNSORTED) && (findings >> pass & 1);
}

// Whether the passes before this one have left the rows in the spare copy.
INLINE bool is_in_spare(uint findings, uint pass) {
    return (findings & UNSORTED) && (popcount(findings & ((1u << pass) - 1)) & 1);
}

// What the kernels of the one-pass sort tell each other.
typedef struct {
    // `local_passes` has a bit for each byte that was taken out of the findings, to be sorted
    // within buckets.
    uint findings, local_passes;
    uint tickets[8];
    index_t totals[KEY_BYTES][DIGITS];
} plan_t;

// The bits of a key from the byte of pass `first` to that of pass `last`.
#define BYTES_BETWEEN(type, first, last)                                                           \
    ((type)-1 << 8 * (first) & (type)-1 >> 8 * (sizeof(type) - 1 - (last)))
#define HIGHEST_BIT(bits) (31 - clz((uint)(bits)))
#define LOWEST_BIT(bits) HIGHEST_BIT((bits) & -(bits))

// A work-group's share of the rows, which is `chunk` long unless it is the last.
#define CHUNK_START (get_group_id(0) * chunk)
#define CHUNK_END min(CHUNK_START + chunk, len)
