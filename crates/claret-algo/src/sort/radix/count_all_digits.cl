// The start of the one-pass sort. It surveys the keys and counts their digits for all passes.
// Unrolling the loops around the main one would only slow the build.

#if WIDE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ADD_TO_TOTAL atom_add
#else
#define ADD_TO_TOTAL atomic_add
#endif

// A fill could not start the guard.
KERNEL clear_plan(GUARD, global uint *plan PARAMS) {
    check_guard(guard, launch_id);
    _Pragma("unroll 1") for (uint k = ITEM; k < sizeof(plan_t) / 4; k += GROUP)
        plan[k] = 0;
}

// Each digit has a counter in every bank, and a bank serves one byte of the key. The lanes take
// the bytes in different orders, so no two ever meet in a bank, whatever the keys are.
#define BANKS (LANES == 32 ? 32 : KEY_BYTES)

#define PACK (16 / KEY_BYTES)
#define BATCH 4

typedef union {
    uint4 whole;
    bits_t keys[PACK];
} pack_t;

INLINE void count_code(local uint *counts, bits_t code) {
    UNROLL for (uint turn = 0; turn < KEY_BYTES; turn++) {
        uint bank = ITEM % BANKS ^ turn;
        atomic_inc(counts + DIGIT(code, bank % KEY_BYTES * 8) * BANKS + bank);
    }
}

KERNEL count_all_digits(GUARD, TABLE(data), ulong len, global plan_t *plan, global index_t *status,
              ulong status_len, ulong flip PARAMS) {
    local uint counts[DIGITS * BANKS], found;
    // It trusts nothing itself.
    check_guard(guard, launch_id);
    _Pragma("unroll 1") for (uint k = ITEM; k < DIGITS * BANKS; k += GROUP)
        counts[k] = 0;
    if (ITEM == 0)
        found = 0;
    _Pragma("unroll 1") for (ulong k = get_global_id(0); k < status_len; k += get_global_size(0))
        status[k] = 0;
    SYNC();

    // The packs start after the first key, so that each has a key before it.
    global const bits_t *keys = OPEN(data).keys;
    ulong head = min(len, (ulong)(PACK - (size_t)keys % 16 / KEY_BYTES));
    ulong batches = (len - head) / (PACK * BATCH * GROUP), body = batches * (PACK * BATCH * GROUP);
    bits_t first = ENCODE(keys[0]), differences = 0;
    bool unsorted = false;
#define TAKE(key)                                                                                  \
    {                                                                                              \
        bits_t code = ENCODE(key);                                                                 \
        differences |= code ^ first;                                                               \
        unsorted |= code < before;                                                                 \
        count_code(counts, before = code);                                                         \
    }
    for (ulong batch = get_group_id(0); batch < batches; batch += get_num_groups(0)) {
        global const bits_t *own = keys + head + (batch * BATCH * GROUP + ITEM) * PACK;
        pack_t packs[BATCH];
        bits_t earlier[BATCH];
        UNROLL for (uint k = 0; k < BATCH; k++) {
            packs[k].whole = *(global const uint4 *)(own + k * GROUP * PACK);
            // These loads are a tenth of the kernel's time, and one fall is enough to know.
            earlier[k] = unsorted ? 0 : (own + k * GROUP * PACK)[-1];
        }
        UNROLL for (uint k = 0; k < BATCH; k++) {
            bits_t before = ENCODE(earlier[k]);
            UNROLL for (uint part = 0; part < PACK; part++) TAKE(packs[k].keys[part])
        }
    }
    _Pragma("unroll 1") for (ulong rest = get_global_id(0); rest < len - body; rest += get_global_size(0)) {
        ulong at = rest < head ? rest : rest + body;
        bits_t before = ENCODE(keys[at - (at > 0)]);
        TAKE(keys[at])
    }
    atomic_or(&found, findings_of(differences, unsorted));
    SYNC();

    _Pragma("unroll 1") for (uint k = ITEM; k < KEY_BYTES * DIGITS; k += GROUP) {
        uint pass = k / DIGITS, digit = k % DIGITS;
        index_t total = 0;
        UNROLL for (uint bank = 0; bank < BANKS; bank += KEY_BYTES)
            total += counts[digit * BANKS + (bank + digit * KEY_BYTES) % BANKS + pass];
        ADD_TO_TOTAL(&plan->totals[pass][digit], total);
    }
    if (ITEM == 0)
        atomic_or(&plan->findings, found);
}
