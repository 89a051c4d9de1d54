// Copies between two layouts of one shape, a tile at a time through local memory, so that a
// work-group both reads and writes long runs.
//
// A tile is a box. Each item works out once where its elements lie in a tile, and the work-group
// then strides over the tiles. The host defines T, AXES and PER_ITEM.

// The axes are in the order of the source's strides, the fastest first.
typedef struct {
    long len[AXES], to[AXES], from[AXES];
    // A tile's length, the tiles along the axis, and the axis's stride in local memory.
    long side[AXES], tiles[AXES], staged[AXES];
    // The axes in the order of the target's strides.
    long target_order[AXES];
    // Where the first element lies.
    long to_origin, from_origin;
    long axes, tile_count;
    // The only axes on which a tile can overhang.
    long cut[2];
    // The host also passes this random number as an argument.
    long token;
} Plan;

// Unrolling keeps an item's places in registers. PoCL takes ten seconds to compile that.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define EACH(k) _Pragma("nounroll") for (int k = 0; k < PER_ITEM; k++)
#else
#define EACH(k) _Pragma("unroll") for (int k = 0; k < PER_ITEM; k++)
#endif

// Keeps a column of a tile out of a single bank.
#define PADDED(at) ((at) + (at) / 32)

// An element of a tile: its offset from the tile's corner, its place in local memory, and its
// coordinates on the axes that are cut.
typedef struct {
    long offset;
    uint staged, first, second;
} Place;

// Finds an item's elements, which are a work-group apart in the source's or the target's order.
void locate(Place *places, constant Plan *plan, int axes, bool in_target) {
    uint rest[PER_ITEM];
    EACH(k) {
        rest[k] = k * get_local_size(0) + get_local_id(0);
        // Mesa 25.0 can lose the stores to a struct that is copied.
        places[k].offset = places[k].staged = places[k].first = places[k].second = 0;
    }
    for (int step = 0; step < axes; step++) {
        int axis = in_target ? (int)plan->target_order[step] : step;
        uint side = plan->side[axis], staged = plan->staged[axis];
        long stride = in_target ? plan->to[axis] : plan->from[axis];
        bool is_first = axis == plan->cut[0], is_second = axis == plan->cut[1];
        EACH(k) {
            uint at = rest[k] % side;
            rest[k] /= side;
            places[k].offset += at * stride;
            places[k].staged += at * staged;
            places[k].first += is_first * at;
            places[k].second += is_second * at;
        }
    }
    EACH(k) {
        places[k].staged = PADDED(places[k].staged);
        // What is left over is past the tile's end, and is never moved.
        places[k].first |= rest[k] ? UINT_MAX : 0;
    }
}

kernel void reorder(global T *to, global const T *from, constant Plan *plan, long token,
                    local T *staged) {
    // This still runs if the plan's upload failed after it was enqueued.
    bool has_arrived = plan->token == token;
    int axes = has_arrived ? plan->axes : 0;
    uint tile_count = has_arrived ? plan->tile_count : 0;
    Place reads[PER_ITEM], writes[PER_ITEM];
    locate(reads, plan, axes, false);
    locate(writes, plan, axes, true);
    for (uint tile = get_group_id(0); tile < tile_count; tile += get_num_groups(0)) {
        long target = plan->to_origin, source = plan->from_origin;
        uint rest = tile, first = UINT_MAX, second = UINT_MAX;
        for (int axis = 0; axis < axes; axis++) {
            uint tiles = plan->tiles[axis];
            long start = rest % tiles * plan->side[axis];
            uint left = min(plan->len[axis] - start, plan->side[axis]);
            rest /= tiles;
            target += start * plan->to[axis];
            source += start * plan->from[axis];
            first = axis == plan->cut[0] ? left : first;
            second = axis == plan->cut[1] ? left : second;
        }
        EACH(k)
            if (reads[k].first < first && reads[k].second < second)
                staged[reads[k].staged] = from[source + reads[k].offset];
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(k)
            if (writes[k].first < first && writes[k].second < second)
                to[target + writes[k].offset] = staged[writes[k].staged];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
