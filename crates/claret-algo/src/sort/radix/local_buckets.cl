// Sweeps only the two highest bytes that vary, and sorts the others within local memory.
//
// Those two sweeps leave a bucket for each pair of digits, and a work-group sorts each bucket. One
// that is longer than a tile is slow, so this is done only if the keys' counts promise short ones.

#define BUCKETS (DIGITS * DIGITS)

// The passes that `findings` has above the lower ones.
#define UPPER_PASS(findings) HIGHEST_BIT((findings) & ~UNSORTED)
#define LOWER_PASS(findings) UPPER_PASS((findings) & ~(1u << UPPER_PASS(findings)))

#define SAMPLES 4096

INLINE uint bucket_of(bits_t code, uint findings) {
    return DIGIT(code, 8 * UPPER_PASS(findings)) * DIGITS + DIGIT(code, 8 * LOWER_PASS(findings));
}

// Takes the low bytes out of the findings, if the buckets are likely to be short. Tests and checks
// can have that done `always`.
KERNEL choose_passes(GUARD, TABLE(data), ulong len, global plan_t *plan, ulong flip,
                     uint always PARAMS) {
    local uint most[2], seen[BUCKETS / 32], repeats;
    // A single local pass would save nothing.
    bool may_gain = check_guard(guard, launch_id) && (plan->findings & UNSORTED) &&
                    popcount(plan->findings) > 4;
    // It goes on in any case, since PoCL is apt to miscompile barriers under a condition.
    uint findings = may_gain ? plan->findings : EVERYTHING;
    for (uint k = ITEM; k < BUCKETS / 32; k += GROUP)
        seen[k] = 0;
    if (ITEM == 0)
        most[0] = most[1] = repeats = 0;
    SYNC();
    EACH_OWN_DIGIT {
        atomic_max(most, plan->totals[LOWER_PASS(findings)][digit]);
        atomic_max(most + 1, plan->totals[UPPER_PASS(findings)][digit]);
    }
    _Pragma("unroll 1") for (uint first = 0; first < SAMPLES; first += 16 * GROUP) {
        bits_t keys[16];
        UNROLL for (uint k = 0; k < 16; k++) {
            uint noise = (first + 16 * ITEM + k) * 0x9e3779b1;
            keys[k] = OPEN(data).keys[mul_hi((noise ^ noise >> 15) * 0x85ebca6b, (uint)len)];
        }
        uint found = 0;
        UNROLL for (uint k = 0; k < 16; k++) {
            uint bucket = bucket_of(ENCODE(keys[k]), findings);
            found += atomic_or(seen + bucket / 32, 1u << bucket % 32) >> bucket % 32 & 1;
        }
        atomic_add(&repeats, found);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    // This is the longest bucket if the two bytes are independent.
    bool are_short = (ulong)most[0] * most[1] <= len * TILE;
    // If they are not, more of the samples share a bucket. A third is allowed for chance.
    are_short &= 3 * len * repeats <= 2ul * TILE * SAMPLES * SAMPLES;
    // One common key among even ones is too rare for that, but stands out in both bytes' counts.
    are_short &= min(most[0], most[1]) <= len / DIGITS + 4 * TILE;
    if (ITEM == 0 && may_gain && (are_short || always)) {
        plan->local_passes = findings & ((1u << LOWER_PASS(findings)) - 1);
        plan->findings = findings & ~plan->local_passes;
    }
}

// A work-item finds where one bucket ends. An even number of sweeps has left the rows in `data`.
KERNEL find_buckets(GUARD, TABLE(data), ulong len, global const plan_t *plan, global uint *ends,
                    ulong flip PARAMS) {
    if (!check_guard(guard, launch_id) || !plan->local_passes)
        return;
    uint findings = plan->findings;
    uint bucket = get_global_id(0), least = 0, most = len;
    while (least < most) {
        uint probe = least + (most - least) / 2;
        if (bucket_of(ENCODE(OPEN(data).keys[probe]), findings) > bucket)
            most = probe;
        else
            least = probe + 1;
    }
    ends[bucket] = least;
}

// Sets `next` to where each digit's rows start, for a pass over a long bucket.
INLINE void start_long_pass(local uint *next, global const bits_t *keys, uint len, uint pass,
                            ulong flip, local tile_t *tile) {
    EACH_OWN_DIGIT next[digit] = 0;
    SYNC();
    _Pragma("unroll 1") for (uint first = ITEM; first < len; first += 8 * GROUP) {
        bits_t loaded[8];
        UNROLL for (uint k = 0; k < 8; k++) loaded[k] = keys[min(first + k * GROUP, len - 1)];
        UNROLL for (uint k = 0; k < 8; k++)
            atomic_add(next + DIGIT(ENCODE(loaded[k]), 8 * pass), first + k * GROUP < len);
    }
    SYNC();
    run_t runs[OWN_DIGITS];
    count_runs(runs, next, 1);
    place_runs(runs, next, 1, 0, tile->scratch);
}

// Sends a long bucket's tile, which is in order of one digit, to where `next` says, and advances
// that.
INLINE void store_long(table_t to, local uint *next, table_t from, uint valid, uint pass,
                       bits_t sample, ulong flip, local tile_t *tile) {
    local const uint *ends = tile->counters[SUB_GROUPS - 1];
    EACH_OWN_DIGIT next[digit] -= digit > 0 ? ends[digit - 1] : 0;
    SYNC();
    _Pragma("unroll 2") for (uint slot = ITEM; slot < valid; slot += GROUP) {
        entry_t entry = tile->entries[1 + slot];
        uint place = next[ENTRY_DIGIT(entry, pass)] + slot;
        to.keys[place] = key_of(entry, sample, flip);
        copy_value(to, place, from, ORIGIN(entry));
    }
    SYNC();
    EACH_OWN_DIGIT next[digit] += ends[digit];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// A work-group has one bucket. A long one goes to and from the spare copy, a pass at a time.
// This names no work-group size, because NVIDIA would then ignore the limit on registers.
kernel void sort_buckets(GUARD, TABLE(data), TABLE(spare), global const plan_t *plan,
                         global const uint *ends, ulong flip PARAMS) {
    local tile_t shared;
    local tile_t *tile = &shared;
    local uint next[DIGITS];
    uint bucket = get_group_id(0), to_do = plan->local_passes;
    uint start = bucket > 0 ? ends[bucket - 1] : 0, len = ends[bucket] - start;
    if (!check_guard(guard, launch_id) | !to_do | (len < 2))
        return;
    if (ITEM == 0)
        tile->zero = 0;
    SYNC();
    table_t home = rows_from(OPEN(data), start), away = rows_from(OPEN(spare), start);
    bits_t sample = home.keys[0];
    bool is_long = len > TILE, is_away = false;
    uint done = 0;
    entry_t entries[ROWS];
    _Pragma("unroll 1") for (;;) {
        uint pass = LOWEST_BIT(to_do);
        table_t from = rows_from(either(is_away, away, home), done);
        if (is_long && done == 0)
            start_long_pass(next, from.keys, len, pass, flip, tile);
        uint valid = min(len - done, (uint)TILE), passes = is_long ? 1u << pass : to_do;
        prefetch_values(from.values, valid);
        bool careful = is_long && valid < TILE;
        sort_locally(entries, from.keys, valid, passes, sample, careful, flip, tile);
        if (!is_long)
            break;
        store_long(either(is_away, home, away), next, from, valid, pass, sample, flip, tile);
        done += valid;
        if (done == len) {
            done = 0;
            is_away = !is_away;
            to_do &= ~passes;
            if (!to_do)
                break;
        }
    }
    if (!is_long)
        store_sorted(home, entries, len, sample, flip, tile);
    else if (is_away)
        copy_rows(home, away, 0, len);
}
