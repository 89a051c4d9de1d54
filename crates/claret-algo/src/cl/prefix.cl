// How a work-group learns the fold of everything before its own elements.

#if ONE_PASS

// Each group takes one tile, posts its total on the board, and looks back at the earlier ones.
// Tiles go out by ticket, so a group only ever waits for groups that are already running.

// Returns this group's tile, or NO_TICKET.
INLINE uint take_tile(board_t board, ulong token, local uint *shared PARAMS) {
#if LANES == 32
    // Tickets stay close to group numbers, so if each group fetches the tile of its own number,
    // memory stays busy while tickets are drawn and the loads find their data on its way.
    ulong ahead = SPAN_START(TILE);
#define PREFETCH(field, T, buffer)                                                                 \
    for (uint at = ITEM * (128 / sizeof(T)); at < TILE; at += GROUP * (128 / sizeof(T)))           \
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"((ulong)(buffer + ahead + at)));
    if (ahead + TILE <= extent()) {
        INPUTS(PREFETCH)
    }
#endif
    if (ITEM == 0)
        *shared = take_ticket(board, token);
    SYNC();
    return *shared;
}

// Waits for the entries of the LANES tiles from `first`, one a lane. Returns which hold a prefix.
INLINE uint read_window(board_t board, uint epoch, long first, fold_t *value PARAMS) {
    long tile = first + LANE;
    uint state = PREFIX;
    *value = identity();
    for (;;) {
        if (tile >= 0)
            state = read_entry(board, epoch, tile, value);
        if (!lane_ballot(state == PENDING))
            return lane_ballot(state == PREFIX);
    }
}

// The fold of all earlier tiles. One sub-group calls it.
INLINE fold_t look_back(board_t board, uint epoch, uint tile PARAMS) {
    fold_t prefix = identity(), value;
    long first = tile;
    uint finished;
    do {
        first -= LANES;
        finished = read_window(board, epoch, first, &value ARGS);
#if EXACT
        // The nearest prefix covers every tile before it.
        fold_t through = sub_group_scan(finished >> LANE <= 1 ? value : identity() ARGS);
        prefix = combine(fold_read(through, LANES - 1), prefix);
#endif
    } while (!finished);
#if !EXACT
    // Going forward a tile at a time gives the same bits whichever prefix was found.
    for (;;) {
        // Wholly unrolled, this can need more predicates than NVIDIA's assembler can allocate.
        _Pragma("unroll 4") for (uint lane = 0; lane < LANES; lane++) {
            fold_t next = fold_read(value, lane);
            prefix = finished >> lane & 1 ? next : combine(prefix, next);
        }
        first += LANES;
        if (first == tile)
            break;
        finished = read_window(board, epoch, first, &value ARGS);
    }
#endif
    return prefix;
}

// Returns the fold of all earlier tiles to the whole group, which has posted its `total`.
INLINE fold_t tile_prefix(board_t board, uint epoch, uint tile, fold_t total,
                          local fold_t *shared PARAMS) {
    if (SUB_GROUP == 0) {
        fold_t prefix = look_back(board, epoch, tile ARGS);
        post(board, epoch, tile, PREFIX, combine(prefix, total));
        if (LANE == 0)
            *shared = prefix;
    }
    SYNC();
    return *shared;
}

#else

// No group waits: this kernel runs first, and the next one folds the totals that it leaves.
KERNEL total_spans(BATON, global fold_t *totals, ulong span PARAMS) {
    local fold_t scratch[GROUP_SCRATCH];
    take_baton(baton, leg);
    fold_t total = fold_span(SPAN_START(span), SPAN_END(span), scratch ARGS);
    if (ITEM == 0)
        totals[get_group_id(0)] = total;
}

#endif
