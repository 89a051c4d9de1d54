// Folds lanes on a GPU. Each helper folds its own steps, and the helpers then fold in pairs.

#if !CPU && !(IS_SCAN && ONE_PASS)

#define FROM_INPUT 0
#define FROM_STAGE 1
#define FROM_PARTS 2
// What is left after the whole batches is loaded so many at a time.
#define FEW (BATCH < 4 ? BATCH : 4)

INLINE fold_t term(int source, SHARES, local element_t *staged, uint row_start, index_t lane,
                   index_t step PARAMS) {
    if (source == FROM_PARTS)
        return from[(ulong)step * inners + lane];
    if (source == FROM_STAGE)
        return summand(staged[PADDED(row_start + (uint)step)], 0, lane, step);
    return SUMMAND_AT(0, lane, step);
}

INLINE void fold_lanes(int source, SHARES, local element_t *staged, local fold_t *scratch PARAMS) {
    FIND_SHARE(ALONG && source != FROM_PARTS, get_group_id(0));
    if (source == FROM_STAGE) {
        uint rows = min((index_t)width, lanes - first_lane);
        stage(staged, first_lane, rows, 0, end, end, reciprocal ARGS);
        SYNC();
    }
    // Where the order is free the helpers take turns, so that together they read whole lines.
    bool takes_turns = COMMUTES && source != FROM_STAGE;
    index_t len = end - start, share = (len + helpers - 1) >> helper_bits;
    index_t step = start + (takes_turns ? helper : helper * share), gap = takes_turns ? helpers : 1;
    index_t left = takes_turns ? (len + helpers - 1 - helper) >> helper_bits
                               : min(share, len - min(len, helper * share));
#define TERM(step) term(source, PASS_SHARES, staged, (lane - first_lane) * end, lane, step ARGS)
    fold_t total = identity();
    for (; left >= BATCH; left -= BATCH, step += BATCH * gap) {
        fold_t items[BATCH];
        EACH_OF_BATCH items[k] = TERM(step + k * gap);
        UNROLL for (uint count = BATCH / 2; count > 0; count /= 2)
            UNROLL for (uint k = 0; k < BATCH / 2; k++)
                if (k < count)
                    items[k] = append(items[2 * k], items[2 * k + 1]);
        total = append(total, items[0]);
    }
    for (; left > 0; left -= min(left, (index_t)FEW), step += FEW * gap) {
        fold_t items[FEW];
        UNROLL for (uint k = 0; k < FEW; k++)
            items[k] = TERM(step + min((index_t)k, left - 1) * gap);
        UNROLL for (uint k = 0; k < FEW; k++)
            if (k < left)
                total = append(total, items[k]);
    }
    // Each slot is written at most once, so one barrier in a round is enough.
    for (uint reach = 1; reach < helpers; reach *= 2) {
        uint low_bits = helper & (2 * reach - 1);
        if (low_bits == reach)
            scratch[ITEM] = total;
        SYNC();
        if (low_bits == 0)
            total = combine(total, scratch[ITEM + reach * next_helper]);
    }
    if (helper == 0 && has_lane) {
        if (span < steps)
            to[TOTAL_AT(part, 0, lane)] = total;
        else
            store_output(place(0, lane, 0), finish(total));
    }
}

KERNEL fold(SHARES PARAMS) {
    local fold_t scratch[GROUP];
    fold_lanes(FROM_INPUT, PASS_SHARES, 0, scratch ARGS);
}

#if !IS_SCAN
KERNEL fold_parts(SHARES PARAMS) {
    local fold_t scratch[GROUP];
    fold_lanes(FROM_PARTS, PASS_SHARES, 0, scratch ARGS);
}
#endif

#if ALONG && !IS_SCAN
KERNEL fold_short(SHARES PARAMS) {
    local element_t staged[STAGED_LEN];
    local fold_t scratch[GROUP];
    fold_lanes(FROM_STAGE, PASS_SHARES, staged, scratch ARGS);
}
#endif

#endif
