// Folds each segment's part of a span. Beside the callbacks of fold.cl, the host gives:
//   offset_at(k)                   where segment k starts, for k up to `segments`
//   check_order(k, before, offset) fails the algorithm if the offsets fall at position k
//   check_outer(first, last)       fails it unless those are 0 and the extent
//   finish(k, fold)                what to store for segment k

#if CPU

// The elements that are added one after another, if the compiler makes no vector code. It is a
// multiple of 32, so that padding stays within it.
#define SEGMENT_BLOCK 96

// This also allows a sum of floats to be regrouped, in the same way on every run.
#define VECTORISE _Pragma("clang loop vectorize_width(16) interleave_count(1) unroll(disable)")

// A loop whose length changes with each segment costs mispredicted branches. So a plain sum, whose
// terms have PADDED_BYTES, can take 32 elements at a time, with zeros in place of those past
// the end. It needs explicit vectors: compilers would turn the choice back into a branch.
#define CAN_PAD (PADDED_BYTES && !VOLATILE_FIELDS)
#if CAN_PAD

#if PADDED_BYTES == 4
#define PLACE_TYPE int
#else
#define PLACE_TYPE long
#endif
#if EXACT
#define PADDED_TYPE JOIN(u, PLACE_TYPE)
#elif PADDED_BYTES == 4
#define PADDED_TYPE float
#else
#define PADDED_TYPE double
#endif

INLINE fold_t add_padded(ulong start, PLACE_TYPE len PARAMS) {
    JOIN(PLACE_TYPE, 16) places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    // The loop that loads takes three times as long if PoCL can see that it is a copy, or Intel's
    // compiler how short it is.
    volatile PADDED_TYPE hidden_zero = identity();
    volatile uint hidden_count = 32;
    PADDED_TYPE zero = hidden_zero;
    uint count = min(hidden_count, 32u);
    JOIN(PADDED_TYPE, 16) zeros = zero, sums = zero;
    _Pragma("unroll 1") for (; len > 0; len -= 32, start += 32) {
        union {
            PADDED_TYPE each[32];
            JOIN(PADDED_TYPE, 16) halves[2];
        } terms;
        VECTORISE for (uint k = 0; k < count; k++)
            terms.each[k] = (PADDED_TYPE)load_one(start + k ARGS) + zero;
        sums += select(zeros, terms.halves[0], places < len) +
                select(zeros, terms.halves[1], places < len - 16);
    }
    JOIN(PADDED_TYPE, 8) eight = sums.lo + sums.hi;
    JOIN(PADDED_TYPE, 4) four = eight.lo + eight.hi;
    return (four.x + four.z) + (four.y + four.w);
}

#endif

// Padding does not pay for segments that are tiny, or that seem all to have one length.
INLINE bool is_worth_padding(const span_t *own, ulong segments PARAMS) {
    ulong count = own->open - own->first, from = offset_at(own->first);
    ulong first_len = offset_at(min(own->first + 1, segments)) - from;
    return (own->end - own->start) / 4 >= count &&
           offset_at(own->first + count / 2) - from != count / 2 * first_len;
}

INLINE fold_t fold_block(ulong start, ulong end, bool pads PARAMS) {
#if CAN_PAD
    if (pads && start + SEGMENT_BLOCK <= extent())
        return add_padded(start, end - start ARGS);
#endif
    fold_t total = identity();
    VECTORISE for (; start < end; start++)
        total = combine(total, load_one(start ARGS));
    return total;
}

INLINE fold_t fold_segment(ulong start, ulong end, bool pads PARAMS) {
    if (end - start <= SEGMENT_BLOCK)
        return fold_block(start, end, pads ARGS);
    running_t running;
    fold_t tree[TREE_LEVELS];
    start_running(&running, identity() ARGS);
    for (; start < end; start += SEGMENT_BLOCK) {
        fold_t block = fold_block(start, min(start + SEGMENT_BLOCK, end), pads ARGS);
        add_part(&running, tree, block, BLOCK_PARTS ARGS);
    }
    return running_total(&running ARGS);
}

INLINE void fold_parts(const span_t *own, ulong segments, local fold_t *tree,
                       global fold_t *parts PARAMS) {
    ulong first = own->first, open = own->open, start = own->start, end = own->end;
    bool pads = CAN_PAD && open > first && is_worth_padding(own, segments ARGS);
    for (ulong segment = first, from = offset_at(first), to; segment <= open; segment++, from = to) {
        to = offset_at(min(segment + 1, segments));
        check_order(segment + 1, from, to);
        ulong stop = clamp(to, start, end);
        store_part(segment, fold_segment(start, stop, pads ARGS), first, open, parts ARGS);
        start = stop;
    }
}

#define TREE_SLOTS 1

#else

// A tile lies in local memory as the leaves of a tree, in which each node is the fold of four. So
// one work-item can fold any range of it in a few steps. Levels are made two at a time, until one
// has at most 16 nodes.
#define LEAVES (GROUP * PER_ITEM)
#define TOP_NODES (LEAVES > 4096 ? LEAVES >> 12 : LEAVES > 256 ? LEAVES >> 8 : LEAVES > 16 ? LEAVES >> 4 : LEAVES)
// A gap after each 128 bytes keeps work-items out of each other's banks.
#define SLOT(node) ((node) + (node) / (sizeof(fold_t) > 4 ? 16u : 32u))
#define TREE_SLOTS (SLOT(LEAVES) * 4 / 3 + 1)

// Makes the two levels above one that has so many nodes.
INLINE void grow_tree(local fold_t *level, uint nodes PARAMS) {
    local fold_t *parents = level + SLOT(nodes), *grandparents = parents + SLOT(nodes / 4);
    if (ITEM < nodes / 16) {
        local const fold_t *own = level + SLOT(16 * ITEM);
        fold_t total;
        UNROLL for (uint k = 0; k < 4; k++, own += 4) {
            fold_t parent = combine(combine(own[0], own[1]), combine(own[2], own[3]));
            parents[SLOT(4 * ITEM) + k] = parent;
            total = k == 0 ? parent : combine(total, parent);
        }
        grandparents[SLOT(ITEM)] = total;
    }
}

// Adds `count` nodes to a fold. No load waits for a branch, as it would in a loop.
#define ADD_NODES(total, nodes, count, most)                                                       \
    UNROLL for (uint k = 0; k < (most); k++) if (k < (count)) total = combine(total, (nodes)[k])

INLINE fold_t fold_range(local const fold_t *level, uint from, uint to PARAMS) {
    fold_t left = identity(), right = identity();
    // At each level, take the nodes at both ends whose parents are only partly in the range.
    _Pragma("unroll 1") for (uint nodes = LEAVES; nodes > TOP_NODES; nodes /= 4) {
        uint inner_from = min((from + 3) & ~3u, to), inner_to = max(to & ~3u, inner_from);
        fold_t last = identity();
        ADD_NODES(left, level + SLOT(from), inner_from - from, 3);
        ADD_NODES(last, level + SLOT(inner_to), to - inner_to, 3);
        right = combine(last, right);
        if (inner_from == inner_to)
            return combine(left, right);
        from = inner_from / 4;
        to = inner_to / 4;
        level += SLOT(nodes);
    }
    ADD_NODES(left, level + from, to - from, TOP_NODES);
    return combine(left, right);
}

// Work-item i has every GROUP-th segment from the i-th on, and keeps it until it has ended.
INLINE void fold_parts(const span_t *own, ulong segments, local fold_t *tree,
                       global fold_t *parts PARAMS) {
    // Tiles start on a line of memory. All positions below count from the first tile.
    ulong first = own->first, open = own->open, base = own->start & ~31ul;
    uint start = own->start - base, end = own->end - base;
    // The next segment's offsets are loaded long before they are needed, as the next tile is.
    ulong segment = first + ITEM - GROUP, next_from = offset_at(min(first + ITEM, segments));
    ulong next_to = offset_at(min(first + ITEM + 1, segments));
    uint from = 0, to = 0;
    bool has_segment = false, has_more = first + ITEM <= open;
    fold_t total = identity();
    // In each turn, the tile before `ahead` is in the tree.
    for (uint ahead = 0; ahead < end + LEAVES; ahead += LEAVES) {
        raw_t raw[PER_ITEM];
        int rest = end - ahead - ITEM;
        ulong at = base + ahead + ITEM;
#define READ_AHEAD(field, T, buffer) raw[k] field = (buffer + at)[k * GROUP];
        UNROLL for (int k = 0; k < PER_ITEM; k++) if (k * GROUP < rest) { INPUTS(READ_AHEAD) }
        while (has_segment || has_more) {
            if (!has_segment) {
                segment += GROUP;
                check_order(segment + 1, next_from, next_to);
                from = clamp(next_from, base + start, base + end) - base;
                to = clamp(next_to, base + from, base + end) - base;
                next_from = offset_at(min(segment + GROUP, segments));
                next_to = offset_at(min(segment + GROUP + 1, segments));
                has_segment = true;
                has_more = segment + GROUP <= open;
                total = identity();
            }
            uint tile = max(ahead, (uint)LEAVES) - LEAVES, low = max(from, tile), high = min(to, ahead);
            if (low < high)
                total = combine(total, fold_range(tree, low - tile, high - tile ARGS));
            if (to > ahead)
                break;
            store_part(segment, total, first, open, parts ARGS);
            has_segment = false;
        }
        SYNC();
        UNROLL for (int k = 0; k < PER_ITEM; k++)
            tree[SLOT(k * GROUP + ITEM)] = k * GROUP < rest ? load(raw[k], at + k * GROUP) : identity();
        SYNC();
        local fold_t *level = tree;
        UNROLL for (uint nodes = LEAVES; nodes > TOP_NODES; nodes /= 16) {
            grow_tree(level, nodes ARGS);
            level += SLOT(nodes) + SLOT(nodes / 4);
            SYNC();
        }
    }
}

#endif

KERNEL fold_segments(global fold_t *parts, global ulong *firsts, ulong segments, ulong span PARAMS) {
    local fold_t tree[TREE_SLOTS];
    local uint scratch[GROUP_SCRATCH];
    span_t own;
    if (get_global_id(0) == 0)
        check_outer(offset_at(0), offset_at(segments));
    find_span(&own, segments, span, scratch ARGS);
    if (ITEM == 0 && get_num_groups(0) > 1)
        firsts[get_group_id(0)] = own.first;
    fold_parts(&own, segments, tree, parts ARGS);
}
