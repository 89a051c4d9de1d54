// Folds of packs, tiles and spans by the operation that the host gives in these callbacks:
//   identity(), combine(a, b)  the operation
//   summand(item)              what a loaded element adds to the fold
//   matters(total, at)         optional: false if that position cannot change the total
//   starts_run(at)             optional, for an operation that restarts: whether it does at a
//                              position past 0. Then load_as(at, head) loads with that answer given
// COMMUTES allows any order. EXACT says that no grouping can change the result's bits.
// SMALL_INTEGERS, if it is defined, is how many loaded elements may be added before summand().

INLINE fold_t fold_up(fold_t value, uint by) {
    fold_words moved = {{0}};
    moved.value = value;
    EACH_WORD moved.words[word] = lane_up(moved.words[word], by);
    return moved.value;
}

INLINE fold_t fold_read(fold_t value, uint lane) {
    fold_words moved = {{0}};
    moved.value = value;
    EACH_WORD moved.words[word] = lane_read(moved.words[word], lane);
    return moved.value;
}

DEFINE_SUB_GROUP_SCAN(sub_group_scan, fold_t, fold_up, combine, PARAMS)
DEFINE_GROUP_SCAN(fold_earlier_sub_groups, fold_t, identity(), combine, PARAMS)

INLINE fold_t fold_pack(const load_t *items PARAMS) {
    fold_t total = summand(items[0]);
    EACH_OF_PACK if (k > 0) total = combine(total, summand(items[k]));
    return total;
}

// The fold of a sub-group's part of a tile, in its last lane.
INLINE fold_t fold_rows(load_t items[ROWS][PACK] PARAMS) {
    fold_t total = identity();
    EACH_ROW {
        fold_t pack = fold_pack(items[row] ARGS);
        total = combine(total, COMMUTES ? pack : sub_group_scan(pack ARGS));
    }
    return COMMUTES ? sub_group_scan(total ARGS) : total;
}

// The fold of one value from each work-item, in their order.
INLINE fold_t fold_group(fold_t value, local fold_t *scratch PARAMS) {
#if !CPU
    fold_earlier_sub_groups(sub_group_scan(value ARGS), &value, scratch ARGS);
#endif
    return value;
}

#define COLUMNS 256

#if CPU

// Within this many additions in a row, a float's error stays far below the documented bound.
#define SERIAL 32

#ifdef starts_run
#define LOAD_IN_RUN(at) load_as(at, false)
#else
#define LOAD_IN_RUN(at) load_one(at ARGS)
#endif

// With a single vector of integers, as PoCL makes, each addition would wait for the one before.
#if EXACT
#define INTERLEAVE _Pragma("clang loop interleave_count(4)")
#else
#define INTERLEAVE
#endif

INLINE fold_t fold_serially(ulong start, ulong end PARAMS) {
    fold_t total = identity();
    INTERLEAVE for (; start < end; start++)
        total = combine(total, summand(LOAD_IN_RUN(start)));
    return total;
}

// A compiler may not regroup floats into vector code, so it is handed COLUMNS folds side by side.
INLINE fold_t fold_columns(ulong start, ulong end PARAMS) {
    fold_t columns[COLUMNS];
    ulong used = min(end - start, (ulong)COLUMNS);
    for (ulong k = 0; k < used; k++)
        columns[k] = identity();
    for (ulong count; start < end; start += count) {
        count = min(end - start, (ulong)COLUMNS);
        for (ulong k = 0; k < count; k++)
            columns[k] = combine(columns[k], summand(load_one(start + k ARGS)));
    }
    for (ulong pairs; (pairs = used / 2) > 0; used -= pairs)
        for (ulong k = 0; k < pairs; k++)
            columns[k] = combine(columns[k], columns[used - pairs + k]);
    return columns[0];
}

// The fold of elements among which no run starts.
INLINE fold_t fold_run(ulong start, ulong end PARAMS) {
#if EXACT && !SMALL_INTEGERS
    return fold_serially(start, end ARGS);
#else
    running_t running;
    fold_t tree[TREE_LEVELS], part;
    start_running(&running, identity() ARGS);
    for (ulong stop; start < end; start = stop) {
#if SMALL_INTEGERS
        load_t sum = 0;
        INTERLEAVE for (stop = min(end, start + SMALL_INTEGERS); start < stop; start++)
            sum += load_one(start ARGS);
        part = summand(sum);
#elif COMMUTES
        stop = min(end, start + 2 * SERIAL * COLUMNS);
        part = fold_columns(start, stop ARGS);
#else
        stop = min(end, start + SERIAL);
        part = fold_serially(start, stop ARGS);
#endif
        add_part(&running, tree, part, BLOCK_PARTS ARGS);
    }
    return running_total(&running ARGS);
#endif
}

// The fold of the elements from `start` to `end`.
INLINE fold_t fold_span(ulong start, ulong end, local fold_t *scratch PARAMS) {
#ifdef starts_run
    // Only the number of runs and the last one's values count, and both suit vector code.
    ulong heads = start == 0, last = start;
    for (ulong at = max(start, 1ul), count; at < end; at += count) {
        count = min(end - at, (ulong)COLUMNS);
        uint found = 0;
        for (ulong k = 0; k < count; k++)
            found += starts_run(at + k);
        heads += found;
        last = found ? at + count - 1 : last;
    }
    while (last > start && !starts_run(last))
        last--;
    fold_t total = fold_run(last, end ARGS);
    total.f0 = sizeof(total.f0) == 1 ? heads > 0 : heads;
    return total;
#elif defined(matters)
    // In a search few elements change the total, and vector code can pass over the rest.
    fold_t total = identity();
    for (ulong count; start < end; start += count) {
        count = min(end - start, (ulong)COLUMNS);
        uint found = 0;
        for (ulong k = 0; k < count; k++)
            found |= matters(total, start + k);
        for (ulong k = 0; found && k < count; k++)
            total = combine(total, summand(load_one(start + k ARGS)));
    }
    return total;
#else
    return fold_run(start, end ARGS);
#endif
}

#else

// The fold of the elements from `start` to `end`.
INLINE fold_t fold_span(ulong start, ulong end, local fold_t *scratch PARAMS) {
    running_t running;
    fold_t tree[TREE_LEVELS];
    start_running(&running, identity() ARGS);
    for (; start < end; start += TILE) {
        load_t items[ROWS][PACK];
        load_tile(start, end, !COMMUTES, items ARGS);
        fold_t part = identity();
#if SMALL_INTEGERS
        load_t sum = 0;
        EACH_ROW EACH_OF_PACK sum += items[row][k];
        part = summand(sum);
#elif COMMUTES
        EACH_ROW part = combine(part, fold_pack(items[row] ARGS));
#else
        fold_earlier_sub_groups(fold_rows(items ARGS), &part, scratch ARGS);
#endif
        add_part(&running, tree, part, BLOCK_PARTS ARGS);
    }
    fold_t total = running_total(&running ARGS);
    return COMMUTES ? fold_group(total, scratch ARGS) : total;
}

#endif

// The fold of the first `count` spans, from the totals that an earlier kernel left.
INLINE fold_t fold_totals(global const fold_t *totals, uint count, local fold_t *scratch PARAMS) {
    running_t running;
    fold_t tree[TREE_LEVELS];
    start_running(&running, identity() ARGS);
    uint share = (count + GROUP - 1) / GROUP;
    for (uint index = ITEM * share; index < min((ITEM + 1) * share, count); index++)
        add_part(&running, tree, totals[index], BLOCK_PARTS ARGS);
    return fold_group(running_total(&running ARGS), scratch ARGS);
}
