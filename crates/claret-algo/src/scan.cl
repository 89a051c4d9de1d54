// Stores emit(at, before, item, through, limit) at each position, where `before` is the fold of the
// earlier elements and `through` takes in the element itself.
//
// A scan that gives the callback spare_head() stores by the number of heads, in the fold's first
// field. Memory safety must not rest on its finding as many as `total_spans` counted. So it stores
// none from `limit` on, where the next span's start, and makes up heads to fill a gap before those.

#define NO_LIMIT ULONG_MAX

INLINE ulong head_limit(global const fold_t *totals, ulong end, fold_t before PARAMS) {
#ifdef spare_head
    if (end < extent())
        return before.f0 + totals[get_group_id(0)].f0;
#endif
    return NO_LIMIT;
}

INLINE void fill_gap(ulong end, fold_t through, ulong limit PARAMS) {
#ifdef spare_head
    if (ITEM == 0 && limit != NO_LIMIT)
        for (; through.f0 < limit; through.f0++)
            emit(end - 1, through, spare_head(), through, limit);
#endif
}

// Returns the fold through the pack's last element.
INLINE fold_t scan_pack(ulong at, ulong end, bool whole, fold_t before, const load_t *items,
                        output_t *results, ulong limit PARAMS) {
    EACH_OF_PACK {
        fold_t through = combine(before, summand(items[k]));
        if (whole || at + k < end)
            results[k] = emit(at + k, before, items[k], through, limit);
        before = through;
    }
    return before;
}

#if CPU

INLINE fold_t scan_one(ulong at, fold_t before, load_t item, ulong limit PARAMS) {
    fold_t through = combine(before, summand(item));
    store_one(at, emit(at, before, item, through, limit) ARGS);
    return through;
}

#ifdef starts_run

// Floats are added one by one only until a run is this long.
#define LONG_RUN (IS_SCAN ? 1024 : 128)

// Scans whole packs from `*next` until a run starts in one. Returns the fold through those.
INLINE fold_t scan_long_run(ulong *next, ulong end, fold_t before, ulong limit PARAMS) {
    running_t running;
    fold_t tree[TREE_LEVELS];
    start_running(&running, before ARGS);
    ulong at = *next;
    for (; at + PACK <= end; at += PACK) {
        uint heads = 0;
        for (ulong k = 0; k < PACK; k++)
            heads |= starts_run(at + k);
        if (heads)
            break;
        fold_t start = before, pack = identity();
        EACH_OF_PACK {
            load_t item = load_as(at + k, false);
            pack = combine(pack, summand(item));
            fold_t through = combine(start, pack);
            store_one(at + k, emit(at + k, before, item, through, limit) ARGS);
            before = through;
        }
        add_part(&running, tree, pack, SERIAL ARGS);
        before = running_total(&running ARGS);
    }
    *next = at;
    return before;
}

// Scans from `at` to `end`, starting from `before`. Returns the fold through the last element.
INLINE fold_t scan_span(ulong at, ulong end, fold_t before, ulong limit PARAMS) {
    if (at == 0 && at < end)
        before = scan_one(at++, before, load_one(0 ARGS), limit ARGS);
#if EXACT
    // The compiler cuts each side down to what its kind of element needs.
    for (; at < end; at++) {
        if (starts_run(at))
            before = scan_one(at, before, load_as(at, true), limit ARGS);
        else
            before = scan_one(at, before, load_as(at, false), limit ARGS);
    }
#else
    while (at < end) {
        // The run may be long already, as one from an earlier span can be.
        before = scan_long_run(&at, end, before, limit ARGS);
        for (ulong stop = min(end, at + LONG_RUN); at < stop;) {
            for (; at < stop && !starts_run(at); at++)
                before = scan_one(at, before, load_as(at, false), limit ARGS);
            if (at < stop) {
                before = scan_one(at, before, load_as(at, true), limit ARGS);
                stop = min(end, ++at + LONG_RUN);
            }
        }
    }
#endif
    return before;
}

#else

// The packs in a block of the running fold. A scan's bound on the error leaves room for many.
#define BLOCK_PACKS 512

// The host sets SUMS_WORDS for a plain sum of 32-bit integers. A pack of those takes four additions
// of vectors, which no compiler finds by itself.
#if SUMS_WORDS && !VOLATILE_FIELDS
#define ADDS_VECTORS 1
INLINE fold_t add_pack(ulong at, fold_t before, const load_t *items, output_t *results PARAMS) {
    union { uint16 all; uint one[PACK]; } terms, sums, earlier;
    EACH_OF_PACK terms.one[k] = items[k];
    uint16 own = terms.all;
    own += (uint16)(0, own.s0, own.s12, own.s3456, own.s789abcde);
    own += (uint16)((uint2)0, own.s01, own.s2345, own.s6789abcd);
    own += (uint16)((uint4)0, own.s0123, own.s456789ab);
    own += (uint16)((uint8)0, own.lo);
    sums.all = own + (uint)before;
    earlier.all = sums.all - terms.all;
    EACH_OF_PACK results[k] = emit(at + k, earlier.one[k], items[k], sums.one[k], NO_LIMIT);
    return (uint)before + own.sf;
}
#else
#define ADDS_VECTORS 0
#endif

// Scans from `at` to `end`, starting from `before`. Returns the fold through the last element.
INLINE fold_t scan_span(ulong at, ulong end, fold_t before, ulong limit PARAMS) {
    running_t running;
    fold_t tree[TREE_LEVELS];
    start_running(&running, before ARGS);
    for (; at + PACK <= end; at += PACK) {
        if (EXACT && !STREAMS && !ADDS_VECTORS) {
            EACH_OF_PACK before = scan_one(at + k, before, load_one(at + k ARGS), limit ARGS);
            continue;
        }
        load_t items[PACK];
        output_t results[PACK];
        load_pack(at, end, true, items ARGS);
#if ADDS_VECTORS
        before = add_pack(at, before, items, results ARGS);
#elif EXACT
        before = scan_pack(at, end, true, before, items, results, limit ARGS);
#else
        // Float additions are slow to follow each other, so the next pack waits for only one.
        fold_t start = before, pack = summand(items[0]);
        EACH_OF_PACK {
            if (k > 0)
                pack = combine(pack, summand(items[k]));
            fold_t through = combine(start, pack);
            results[k] = emit(at + k, before, items[k], through, limit);
            before = through;
        }
        add_part(&running, tree, pack, BLOCK_PACKS ARGS);
        before = running_total(&running ARGS);
#endif
        store_pack(at, end, true, results ARGS);
    }
    for (; at < end; at++)
        before = scan_one(at, before, load_one(at ARGS), limit ARGS);
    return before;
}

#endif

#if IN_ROUNDS

// An input too large for the cache goes in rounds, a launch each. While a work-item scans its span
// it folds its span of the next round, which the next launch then finds in the cache.
KERNEL scan(global fold_t *totals, ulong span, uint first PARAMS) {
    uint own = first + get_group_id(0), next = own + get_num_groups(0);
    ulong at = own * span, end = min(at + span, extent()), ahead = get_num_groups(0) * span;
    fold_t before = fold_totals(totals, own, 0 ARGS), total = identity();
    for (; at < end; at += COLUMNS) {
        before = scan_span(at, min(at + COLUMNS, end), before, NO_LIMIT ARGS);
        ulong stop = min(at + ahead + COLUMNS, extent());
        total = combine(total, fold_span(at + ahead, stop, 0 ARGS));
    }
    totals[next] = total;
}

#else

KERNEL scan(GUARD, global const fold_t *totals, ulong span PARAMS) {
    if (!check_guard(guard, launch_id))
        return;
    fold_t before = fold_totals(totals, get_group_id(0), 0 ARGS);
    ulong end = SPAN_END(span), limit = head_limit(totals, end, before ARGS);
    fill_gap(end, scan_span(SPAN_START(span), end, before, limit ARGS), limit ARGS);
}

#endif

#else

#ifdef store_output
#define HAS_OUTPUTS 1
#else
#define HAS_OUTPUTS 0
#endif

// A warp that cannot store packs deals them out through local memory, so that its lanes still
// store side by side.
#define DEALS (HAS_OUTPUTS && LANES > 1 && PACK * sizeof(output_t) <= 32)
#define TABLE (DEALS ? GROUP * PACK : 1)

INLINE void deal_pack(ulong at, ulong end, const output_t *results, local output_t *table PARAMS) {
    EACH_OF_PACK table[ITEM * PACK + k] = results[k];
    lane_sync();
    EACH_OF_PACK {
        uint place = k * LANES + LANE;
        ulong to = at - LANE * PACK + place;
        if (to < end)
            store_one(to, table[SUB_GROUP * LANES * PACK + place] ARGS);
    }
    lane_sync();
}

// Scans a sub-group's part of a tile, starting from `before`. Only the stores have a second copy for
// a whole tile, since a second scan would add a fifth to the build.
INLINE void scan_tile(ulong start, ulong end, fold_t before, load_t items[ROWS][PACK],
                      local output_t *table, ulong limit PARAMS) {
#define OWN_PACK (start + place_in_tile(row, true))
    output_t results[ROWS][PACK];
    EACH_ROW {
        fold_t through = combine(before, sub_group_scan(fold_pack(items[row] ARGS) ARGS));
        fold_t below = fold_up(through, 1);
        scan_pack(OWN_PACK, end, false, LANE == 0 ? before : below, items[row], results[row],
                  limit ARGS);
        before = fold_read(through, LANES - 1);
    }
    if (HAS_OUTPUTS && STORES_WHOLE(start, end)) {
        EACH_ROW store_pack(OWN_PACK, end, true, results[row] ARGS);
    } else if (DEALS) {
        EACH_ROW deal_pack(OWN_PACK, end, results[row], table ARGS);
    } else {
        EACH_ROW store_pack(OWN_PACK, end, false, results[row] ARGS);
    }
}

#if ONE_PASS

KERNEL scan(STATUS PARAMS) {
    local fold_t scratch[GROUP_SCRATCH], shared_prefix;
    local uint shared_tile;
    local output_t table[TABLE];
    uint tile = take_tile(status, token, &shared_tile ARGS);
    ulong start = (ulong)tile * TILE, end = extent();
    if (tile == NO_TICKET || start >= end)
        return;
    load_t items[ROWS][PACK];
    load_tile(start, end, true, items ARGS);
    fold_t total, before = fold_earlier_sub_groups(fold_rows(items ARGS), &total, scratch ARGS);
    publish(status, epoch, tile, TOTAL, total);
    fold_t prefix = tile_prefix(status, epoch, tile, total, &shared_prefix ARGS);
    scan_tile(start, end, combine(prefix, before), items, table, NO_LIMIT ARGS);
}

#else

KERNEL scan(GUARD, global const fold_t *totals, ulong span PARAMS) {
    local fold_t scratch[GROUP_SCRATCH];
    // With an early return instead, PoCL 3.1 makes an endless loop of this kernel.
    bool earlier_ran = check_guard(guard, launch_id);
    ulong end = earlier_ran ? SPAN_END(span) : 0;
    fold_t first = fold_totals(totals, get_group_id(0), scratch ARGS), tree[TREE_LEVELS];
    running_t prefix;
    start_running(&prefix, first ARGS);
    ulong limit = head_limit(totals, SPAN_END(span), first ARGS);
    for (ulong start = SPAN_START(span); start < end; start += TILE) {
        load_t items[ROWS][PACK];
        load_tile(start, end, true, items ARGS);
        fold_t total, before = fold_earlier_sub_groups(fold_rows(items ARGS), &total, scratch ARGS);
        before = combine(running_total(&prefix ARGS), before);
        scan_tile(start, end, before, items, 0, limit ARGS);
        add_part(&prefix, tree, total, BLOCK_PARTS ARGS);
    }
    if (earlier_ran)
        fill_gap(end, running_total(&prefix ARGS), limit ARGS);
}

#endif
#endif
