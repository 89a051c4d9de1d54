// Stores the elements that are kept next to each other, in order, and their number in `count`.
// summand(item) is 1 for those and 0 for the rest, and payload(item) is what to store.
// Kept elements are gathered close by first, so that they reach memory in unbroken runs.

#if !ONE_PASS

// `total_spans` applied the test too. Memory safety must not rest on the two kernels' agreeing, so
// a span stores exactly as many as were counted for it, and neither leaves a gap nor overlaps the
// next. The last span has no count.
#define IS_LAST_SPAN (get_group_id(0) == get_num_groups(0) - 1)

// Where the elements of a span that starts storing at `first` must end.
INLINE ulong limit_of_span(global const ulong *totals, ulong first) {
    return IS_LAST_SPAN ? ULONG_MAX : first + totals[get_group_id(0)];
}

INLINE void finish_span(ulong written, ulong limit, global ulong *count PARAMS) {
    if (ITEM == 0 && IS_LAST_SPAN)
        *count = written;
    else if (ITEM == 0)
        for (; written < limit; written++)
            store_one(written, payload(blank()) ARGS);
}

#endif

#if CPU

#define STAGE 256

KERNEL select_kept(GUARD, global const ulong *totals, ulong span, global ulong *count PARAMS) {
    if (!check_guard(guard, launch_id))
        return;
    ulong at = SPAN_START(span), end = SPAN_END(span);
    ulong written = fold_totals(totals, get_group_id(0), 0 ARGS);
    ulong limit = limit_of_span(totals, written);
    while (at < end) {
        output_t stage[STAGE];
        ulong kept = 0, stop = min(end, at + STAGE);
        // Every element is staged, and the next replaces it unless it counted: no branch to guess.
        _Pragma("unroll 4") for (; at < stop; at++) {
            load_t item = load_one(at ARGS);
            stage[kept] = payload(item);
            kept += summand(item);
        }
        kept = min(kept, limit - written);
        for (ulong k = 0; k < kept; k++)
            store_one(written + k, stage[k] ARGS);
        written += kept;
    }
    finish_span(written, limit, count ARGS);
}

#else

// A work-item's part of a tile, with one bit of `kept` for each element.
typedef struct {
    output_t payloads[ROWS][PACK];
    ulong kept;
} share_t;

INLINE void sift_rows(ulong start, ulong end, bool whole, share_t *share PARAMS) {
    share->kept = 0;
    EACH_ROW {
        load_t items[PACK];
        load_pack(start + place_in_tile(row, true), end, whole, items ARGS);
        EACH_OF_PACK {
            share->payloads[row][k] = payload(items[k]);
            share->kept |= summand(items[k]) << (row * PACK + k);
        }
    }
}

// Loads a tile and counts what it keeps. Returns how many of those earlier sub-groups hold.
INLINE uint sift_tile(ulong start, ulong end, share_t *share, uint *total,
                      local uint *scratch PARAMS) {
    if (LOADS_WHOLE(start, end))
        sift_rows(start, end, true, share ARGS);
    else
        sift_rows(start, end, false, share ARGS);
    return sum_of_earlier_sub_groups(sub_group_sum_scan(popcount(share->kept)), total, scratch);
}

// A row's count fits a few bits, so one scan serves several rows.
#define COUNT_BITS (LANES * PACK < 256 ? 8 : 16)
#define ROWS_PER_SCAN (32 / COUNT_BITS)
#define EACH_ROW_OF_SCAN UNROLL for (uint row = first; row < first + ROWS_PER_SCAN && row < ROWS; row++)
#define COUNT_OF_ROW(counts) ((counts) >> (row - first) * COUNT_BITS & ((1 << COUNT_BITS) - 1))
#define KEPT_OF_ROW ((uint)(share->kept >> row * PACK) & ((1 << PACK) - 1))

INLINE void stage_tile(const share_t *share, uint before, local output_t *stage) {
    UNROLL for (uint first = 0; first < ROWS; first += ROWS_PER_SCAN) {
        uint counts = 0;
        EACH_ROW_OF_SCAN counts |= popcount(KEPT_OF_ROW) << (row - first) * COUNT_BITS;
        uint through = sub_group_sum_scan(counts), all = lane_read(through, LANES - 1);
        EACH_ROW_OF_SCAN {
            uint slot = before + COUNT_OF_ROW(through - counts);
            EACH_OF_PACK if (KEPT_OF_ROW >> k & 1) stage[slot++] = share->payloads[row][k];
            before += COUNT_OF_ROW(all);
        }
    }
}

INLINE void store_stage(ulong written, uint total, local const output_t *stage PARAMS) {
    // Starting on a round position keeps each sub-group's stores within one line of memory.
    for (int slot = (int)ITEM - (int)(written % LANES); slot < (int)total; slot += GROUP)
        if (slot >= 0)
            store_one(written + slot, stage[slot] ARGS);
}

#if ONE_PASS

KERNEL select_kept(STATUS, global ulong *count PARAMS) {
    local output_t stage[TILE];
    local uint scratch[GROUP_SCRATCH], shared_tile;
    local ulong shared_prefix;
    uint tile = take_tile(status, token, &shared_tile ARGS);
    ulong start = (ulong)tile * TILE, end = extent();
    if (tile == NO_TICKET || (tile > 0 && start >= end))
        return;
    share_t share;
    uint total, before = sift_tile(start, end, &share, &total, scratch ARGS);
    publish(status, epoch, tile, TOTAL, total);
    stage_tile(&share, before, stage);
    ulong written = tile_prefix(status, epoch, tile, total, &shared_prefix ARGS);
    store_stage(written, total, stage ARGS);
    if (ITEM == 0 && start + TILE >= end)
        *count = written + total;
}

#else

KERNEL select_kept(GUARD, global const ulong *totals, ulong span, global ulong *count PARAMS) {
    local output_t stage[TILE];
    local uint scratch[GROUP_SCRATCH];
    local ulong wide_scratch[GROUP_SCRATCH];
    // It has no early return, for the reason in scan.cl.
    bool earlier_ran = check_guard(guard, launch_id);
    ulong end = earlier_ran ? SPAN_END(span) : 0;
    ulong written = fold_totals(totals, get_group_id(0), wide_scratch ARGS);
    ulong limit = limit_of_span(totals, written);
    for (ulong start = SPAN_START(span); start < end; start += TILE) {
        share_t share;
        uint total, before = sift_tile(start, end, &share, &total, scratch ARGS);
        stage_tile(&share, before, stage);
        SYNC();
        total = min((ulong)total, limit - written);
        store_stage(written, total, stage ARGS);
        written += total;
    }
    if (earlier_ran)
        finish_span(written, limit, count ARGS);
}

#endif
#endif
