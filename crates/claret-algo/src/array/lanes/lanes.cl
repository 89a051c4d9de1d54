// What the kernels for lanes share. The host gives these callbacks:
//   element(outer, inner, step)        the element at a step of the lane (outer, inner)
//   summand(item, outer, inner, step)  what it adds to the lane's total
//   identity(), combine(a, b)          the operation
//   append(a, b)                       the same, where all of `b` comes after all of `a`
//   finish(total)                      the result
//   place(outer, inner, step)          where it goes
// Along memory on a CPU, `outer` is a row of the lane, and `step` counts within its `row_len` steps.

// `from` and `to` hold a total for each part and lane, with the lanes side by side. A work-group
// takes `span` steps of `width` lanes, and on a CPU it does that for so many `blocks` in turn.
#define SHARES                                                                                     \
    global const fold_t *from, global fold_t *to, ulong outers, ulong inners, ulong steps,         \
        ulong width, ulong span, ulong blocks, ulong reciprocal, ulong row_len
#define PASS_SHARES from, to, outers, inners, steps, width, span, blocks, reciprocal, row_len

#define TOTAL_AT(part, outer, inner) (((ulong)(part) * outers + (outer)) * inners + (inner))
#define SUMMAND_AT(outer, inner, step) summand(element(outer, inner, step), outer, inner, step)

#if !CPU

// On a GPU `outers` is 1. Each of a group's lanes has several helpers, which are neighbouring
// work-items if the lanes run along memory, and `width` apart if not. A work-item past the last lane
// repeats that one's work, and stores nothing.
#define FIND_SHARE(along, group)                                                                   \
    uint width_bits = 31 - clz((uint)width), helpers = GROUP >> width_bits;                        \
    uint helper_bits = 31 - clz(helpers), next_helper = along ? 1 : width;                         \
    uint helper = along ? ITEM & (helpers - 1) : ITEM >> width_bits;                               \
    uint member = along ? ITEM >> helper_bits : ITEM & (width - 1);                                \
    index_t lanes = inners, block_count = (lanes + (uint)width - 1) >> width_bits;                 \
    index_t part = (index_t)(group) / block_count;                                         \
    index_t first_lane = ((index_t)(group) - part * block_count) << width_bits;            \
    bool has_lane = first_lane + member < lanes;                                                   \
    index_t lane = min(first_lane + member, lanes - 1);                                            \
    index_t start = part * span, end = min(start + span, steps)

// Rows pass through local memory, so that neighbouring work-items move neighbouring elements, and
// each then has a run of its own. A staged row has at most a batch for each helper.
#define STAGED_LEN (GROUP * BATCH + GROUP * BATCH / 32)
// Keeps the runs out of each other's banks.
#define PADDED(at) ((at) + (at) / 32)
#define STAGED_ROW(at) mul_hi(2 * (at), (uint)reciprocal)

// Stages `len` steps from `start`, for each of `rows` lanes. A step past `end` repeats the last.
// Only a scan stages less than whole rows.
INLINE void stage(local element_t *staged, index_t first_lane, uint rows, index_t start, uint len,
                  index_t end, ulong reciprocal PARAMS) {
    element_t items[BATCH];
    EACH_OF_BATCH {
        uint at = min(ITEM + k * GROUP, rows * len - 1), row = STAGED_ROW(at), step = at - row * len;
        items[k] = element(0, first_lane + row, IS_SCAN ? min(start + step, end - 1) : step);
    }
    EACH_OF_BATCH staged[PADDED(ITEM + k * GROUP)] = items[k];
}

#endif
