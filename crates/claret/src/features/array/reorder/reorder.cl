// Copies between two layouts of one shape, a tile at a time through local memory, so that a
// work-group both reads and writes long runs.
//
// A tile is a box. Each item works out once where its elements lie in a tile, and the work-group
// then strides over the tiles, reading one while it writes the one before. The host defines T,
// PER_ITEM, and MOST_TILES, which is the most that a group takes and no more than it has items.

// Up to eight axes, in the order of the source's strides, the fastest first.
typedef struct {
    long len[8], to[8], from[8];
    // A tile's length, the tiles along the axis, and the axis's stride in local memory.
    uint side[8], tiles[8], staged[8];
    // The axes in the order of the target's strides.
    uint target_order[8];
    // An element's index on each of the two axes on which a tile can overhang is one half of a word.
    // This is what a step along the axis adds to that word.
    uint cut[8];
} Plan;

// Unrolling keeps an item's places in registers. PoCL takes ten seconds to compile that.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define EACH(k) _Pragma("nounroll") for (int k = 0; k < PER_ITEM; k++)
#else
#define EACH(k) _Pragma("unroll") for (int k = 0; k < PER_ITEM; k++)
#endif

// Keeps a column of a tile out of a single bank.
#define PADDED(at) ((at) + (at) / 32)
// An item's elements are a work-group apart, in the source's or the target's order.
#define POSITION(k) ((k) * (uint)get_local_size(0) + (uint)get_local_id(0))

// Neither half of `indices` passes that of `last` if subtracting it borrows from neither top bit.
#define TOP_BITS 0x80008000u
#define IS_WITHIN(indices, last) ((~((last) - (indices)) & TOP_BITS) == 0)
#define ANY_INDICES 0xBFFFBFFFu
#define NO_INDICES 0x7FFF7FFFu
#define NOWHERE 0x4000u

// Finds each element's offset from the tile's corner, its indices, and its place in local memory.
void locate(int *offsets, uint *indices, uint *staged, local Plan *plan, int axes, bool in_target) {
    uint rest[PER_ITEM];
    EACH(k) {
        rest[k] = POSITION(k);
        offsets[k] = indices[k] = staged[k] = 0;
    }
    for (int step = 0; step < axes; step++) {
        int axis = in_target ? plan->target_order[step] : step;
        uint side = plan->side[axis], stride = in_target ? plan->to[axis] : plan->from[axis];
        EACH(k) {
            uint at = rest[k] % side;
            rest[k] /= side;
            offsets[k] += as_int(at * stride);
            indices[k] += at * plan->cut[axis];
            staged[k] += at * plan->staged[axis];
        }
    }
    EACH(k) {
        staged[k] = PADDED(staged[k]);
        indices[k] |= rest[k] ? NOWHERE : 0;
    }
}

kernel void reorder(global T *to, global const T *from, local T *staged, long to_origin,
                    long from_origin, int axes, uint tile_count, long8 len, long8 to_strides,
                    long8 from_strides, uint8 side, uint8 tiles, uint8 staged_strides,
                    uint8 target_order, uint8 cut) {
    // Arguments cannot be indexed.
    local Plan plan;
    if (get_local_id(0) == 0) {
        vstore8(len, 0, plan.len);
        vstore8(to_strides, 0, plan.to);
        vstore8(from_strides, 0, plan.from);
        vstore8(side, 0, plan.side);
        vstore8(tiles, 0, plan.tiles);
        vstore8(staged_strides, 0, plan.staged);
        vstore8(target_order, 0, plan.target_order);
        vstore8(cut, 0, plan.cut);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Each of the first items finds one of the group's tiles: its corners, and its last indices.
    local long targets[MOST_TILES], sources[MOST_TILES];
    local uint lasts[MOST_TILES];
    uint groups = get_num_groups(0), rounds = (tile_count - get_group_id(0) + groups - 1) / groups;
    if (get_local_id(0) < rounds) {
        long target = to_origin, source = from_origin;
        uint rest = get_group_id(0) + get_local_id(0) * groups, last = ANY_INDICES;
        for (int axis = 0; axis < axes; axis++) {
            long start = (long)(rest % plan.tiles[axis]) * plan.side[axis];
            uint left = min(plan.len[axis] - start, (long)plan.side[axis]);
            rest /= plan.tiles[axis];
            target += start * plan.to[axis];
            source += start * plan.from[axis];
            last -= (0x4000 - left) * plan.cut[axis];
        }
        targets[get_local_id(0)] = target;
        sources[get_local_id(0)] = source;
        lasts[get_local_id(0)] = last;
    }
    int reads[PER_ITEM], writes[PER_ITEM];
    uint read_indices[PER_ITEM], write_indices[PER_ITEM], write_staged[PER_ITEM];
    locate(reads, read_indices, write_staged, &plan, axes, false);
    locate(writes, write_indices, write_staged, &plan, axes, true);
    barrier(CLK_LOCAL_MEM_FENCE);

    global T *target = to;
    uint staged_last = NO_INDICES;
    for (uint round = 0; round <= rounds; round++) {
        uint tile = min(round, rounds - 1), last = round < rounds ? lasts[tile] : NO_INDICES;
        global const T *source = from + sources[tile];
        T values[PER_ITEM];
        EACH(k) values[k] = IS_WITHIN(read_indices[k], last) ? source[reads[k]] : 0;
        EACH(k)
            if (IS_WITHIN(write_indices[k], staged_last))
                target[writes[k]] = staged[write_staged[k]];
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(k)
            if (!(read_indices[k] & NOWHERE))
                staged[PADDED(POSITION(k))] = values[k];
        barrier(CLK_LOCAL_MEM_FENCE);
        target = to + targets[tile];
        staged_last = last;
    }
}
