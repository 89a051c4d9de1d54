// Folds all elements into the first position of the outputs.

#if ONE_PASS

#define AT_ONCE 4

// The fold of every group's total. All have been posted, but some may still be on their way.
INLINE fold_t fold_status(status_t status, uint epoch, local fold_t *scratch PARAMS) {
    uint count = get_num_groups(0), share = (count + GROUP - 1) / GROUP;
    fold_t total;
    for (bool pending = true; pending;) {
        pending = false;
        total = identity();
        for (uint first = 0; first < share; first += AT_ONCE) {
            // No read depends on another, so that they are in flight together.
            fold_t values[AT_ONCE];
            uint states[AT_ONCE], start = ITEM * share + first;
            UNROLL for (uint k = 0; k < AT_ONCE; k++)
                states[k] = read_entry(status, epoch, min(start + k, count - 1), values + k);
            UNROLL for (uint k = 0; k < AT_ONCE; k++) {
                pending |= states[k] == PENDING;
                if (!pending && first + k < share && start + k < count)
                    total = combine(total, values[k]);
            }
        }
    }
    return fold_group(total, scratch ARGS);
}

// The last group to end folds the totals, which spares a second launch. A lone one has no status
// array.
KERNEL reduce(STATUS, ulong span PARAMS) {
    local fold_t scratch[GROUP_SCRATCH];
    local uint ticket;
    fold_t total = fold_span(SPAN_START(span), SPAN_END(span), scratch ARGS);
    if (get_num_groups(0) > 1) {
        publish(status, epoch, get_group_id(0), TOTAL, total);
        if (ITEM == 0)
            ticket = take_ticket(status, token);
        SYNC();
        if (ticket != get_num_groups(0) - 1)
            return;
        total = fold_status(status, epoch, scratch ARGS);
    }
    if (ITEM == 0)
        store_one(0, total ARGS);
}

#else

KERNEL reduce(global fold_t *totals, ulong span PARAMS) {
    local fold_t scratch[GROUP_SCRATCH];
    fold_t total = fold_span(SPAN_START(span), SPAN_END(span), scratch ARGS);
    if (ITEM == 0) {
        if (get_num_groups(0) == 1)
            store_one(0, total ARGS);
        else
            totals[get_group_id(0)] = total;
    }
}

KERNEL reduce_totals(global const fold_t *totals, uint count PARAMS) {
    local fold_t scratch[GROUP_SCRATCH];
    fold_t total = fold_totals(totals, count, scratch ARGS);
    if (ITEM == 0)
        store_one(0, total ARGS);
}

#endif
