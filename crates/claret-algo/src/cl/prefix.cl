// How a work-group learns the fold of everything before its own elements.

#if ONE_PASS

// Each group takes one tile, publishes its total on the status array, and looks back at the earlier
// ones. Tiles go out by ticket, so a group only ever waits for groups that are already running.

// Returns this group's tile, or NO_TICKET.
INLINE uint take_tile(status_t status, ulong token, local uint *shared PARAMS) {
#if LANES == 32
    // Tickets stay close to group numbers, so if each group fetches the tile of its own number,
    // memory stays busy while tickets are drawn and the loads find their data on its way.
    ulong ahead = SPAN_START(TILE);
#define PREFETCH(field, T, buffer)                                                                 \
    for (uint at = ITEM * (128 / sizeof(T)); at < TILE; at += GROUP * (128 / sizeof(T)))           \
        __asm__ volatile("prefetch.global.L2 [%0];" ::ADDRESS(buffer + ahead + at));
    if (ahead + TILE <= extent()) {
        INPUTS(PREFETCH)
    }
#endif
    if (ITEM == 0)
        *shared = take_ticket(status, token);
    SYNC();
    return *shared;
}

#if EXACT

// Waits for the entries of the LANES tiles from `first`, one a lane. Returns which hold a prefix.
INLINE uint read_window(status_t status, uint epoch, long first, fold_t *value PARAMS) {
    long tile = first + LANE;
    uint state = PREFIX;
    *value = identity();
    for (;;) {
        if (tile >= 0)
            state = read_entry(status, epoch, tile, value);
        if (!lane_ballot(state == PENDING))
            return lane_ballot(state == PREFIX);
    }
}

// Returns the fold of all earlier tiles, and publishes that through this one. One sub-group calls
// it.
INLINE fold_t look_back(status_t status, uint epoch, uint tile, fold_t total PARAMS) {
    fold_t prefix = identity(), value;
    long first = tile;
    uint finished;
    do {
        first -= LANES;
        finished = read_window(status, epoch, first, &value ARGS);
        // The nearest prefix covers every tile before it.
        fold_t through = sub_group_scan(finished >> LANE <= 1 ? value : identity() ARGS);
        prefix = combine(fold_read(through, LANES - 1), prefix);
    } while (!finished);
    publish(status, epoch, tile, PREFIX, combine(prefix, total));
    return prefix;
}

#else

// Floats must be grouped alike on every run, and must not pass from tile to tile, gathering an
// error at each. So tiles are the leaves of a tree in which a node has a child for each lane, or
// two. A tile's digits in that base are its path, and its prefix is the fold of the earlier
// siblings at each level. The last tile under a node publishes the node's fold, in the state NODE.
#define DIGIT_BITS (LANES == 32 ? 5 : 1)
#define LAST_DIGIT ((1u << DIGIT_BITS) - 1)
#define DIGIT(tile, shift) ((tile) >> (shift) & LAST_DIGIT)

// Waits for the earlier siblings of the node of 2^shift tiles that holds `tile`, and folds them.
INLINE fold_t fold_siblings(status_t status, uint epoch, uint tile, uint shift PARAMS) {
    uint eldest = (tile >> shift) - DIGIT(tile, shift), last_tile = ((eldest + LANE + 1) << shift) - 1;
    uint wanted = shift == 0 ? TOTAL : NODE, state = wanted;
    fold_t value = identity();
    do {
        if (LANE < DIGIT(tile, shift))
            state = read_entry(status, epoch, last_tile, &value);
    } while (lane_ballot(state != wanted));
    return fold_read(sub_group_scan(value ARGS), LANES - 1);
}

// Returns the fold of all earlier tiles. One sub-group calls it.
INLINE fold_t look_back(status_t status, uint epoch, uint tile, fold_t total PARAMS) {
    // The node that this tile ends comes first, so that no node waits for the one before it.
    fold_t within = identity(), before = identity();
    uint ended = 0;
    for (; ended < 32 && DIGIT(tile, ended) == LAST_DIGIT; ended += DIGIT_BITS)
        within = combine(fold_siblings(status, epoch, tile, ended ARGS), within);
    if (ended > 0)
        publish(status, epoch, tile, NODE, combine(within, total));
    // The oldest are read while the nearest are still on their way.
    int top = (31 - clz(tile | 1)) / DIGIT_BITS * DIGIT_BITS;
    for (int shift = top; shift >= (int)ended; shift -= DIGIT_BITS)
        if (DIGIT(tile, shift) > 0)
            before = combine(before, fold_siblings(status, epoch, tile, shift ARGS));
    return combine(before, within);
}

#endif

// Returns the fold of all earlier tiles to the whole group, which has posted its `total`.
INLINE fold_t tile_prefix(status_t status, uint epoch, uint tile, fold_t total,
                          local fold_t *shared PARAMS) {
    if (SUB_GROUP == 0) {
        fold_t prefix = look_back(status, epoch, tile, total ARGS);
        if (LANE == 0)
            *shared = prefix;
    }
    SYNC();
    return *shared;
}

#else

// No group waits: this kernel runs first, and the next one folds the totals that it leaves.
KERNEL total_spans(GUARD, global fold_t *totals, ulong span PARAMS) {
    local fold_t scratch[GROUP_SCRATCH];
    check_guard(guard, launch_id);
    fold_t total = fold_span(SPAN_START(span), SPAN_END(span), scratch ARGS);
    if (ITEM == 0)
        totals[get_group_id(0)] = total;
}

#endif
