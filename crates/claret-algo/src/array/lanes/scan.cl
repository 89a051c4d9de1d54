// Scans lanes on a GPU, a tile at a time. In a tile each helper has a batch of neighbouring steps.
// What is loaded past a lane's end changes only results that are not stored, though a device
// function must not see it.

#if !CPU && IS_SCAN

#if ONE_PASS
#define CHAIN status_t status, uint epoch,
#else
#define CHAIN
#endif

// The fold of the earlier helpers' values. It gives the fold of all in `total`.
INLINE fold_t scan_helpers(fold_t value, fold_t *total, uint helper, uint helpers, uint next_helper,
                           local fold_t *scratch PARAMS) {
    for (uint reach = 1; reach < helpers; reach *= 2) {
        scratch[ITEM] = value;
        SYNC();
        if (helper >= reach)
            value = combine(scratch[ITEM - reach * next_helper], value);
        SYNC();
    }
    scratch[ITEM] = value;
    SYNC();
    *total = scratch[ITEM + (helpers - 1 - helper) * next_helper];
    fold_t before = identity();
    if (helper > 0)
        before = scratch[ITEM - next_helper];
    SYNC();
    return before;
}

INLINE void scan_lanes(bool of_parts, ulong group, CHAIN SHARES, local fold_t *staged,
                       local fold_t *scratch PARAMS) {
    bool is_staged = ALONG && !of_parts;
    FIND_SHARE(is_staged, group);
    uint rows = min((index_t)width, lanes - first_lane), staged_len = min(steps, (ulong)helpers * BATCH);
    uint row_start = (lane - first_lane) * staged_len;
    fold_t carry = identity();
    if (!ONE_PASS && !of_parts && part > 0)
        carry = from[TOTAL_AT(part - 1, 0, lane)];
    for (; start < end; start += helpers * BATCH) {
        if (is_staged) {
            stage(staged, first_lane, rows, start, staged_len, end, reciprocal ARGS);
            SYNC();
        }
        fold_t items[BATCH], total;
        index_t first = start + helper * BATCH;
        EACH_OF_BATCH {
            index_t step = min(first + k, end - 1);
            if (of_parts)
                items[k] = from[TOTAL_AT(step, 0, lane)];
            else if (is_staged)
                items[k] = staged[PADDED(row_start + (uint)(step - start))];
            else
                items[k] = element(0, lane, step);
            if (HAS_CALLS && first + k >= end)
                items[k] = identity();
        }
        EACH_OF_BATCH if (k > 0) items[k] = combine(items[k - 1], items[k]);
        fold_t before = scan_helpers(items[BATCH - 1], &total, helper, helpers, next_helper, scratch ARGS);
#if ONE_PASS
        if (span < steps)
            carry = look_back(status, epoch, part, lanes, lane, has_lane, total, helper, helper_bits,
                              next_helper, scratch ARGS);
#endif
        before = combine(carry, before);
        carry = combine(carry, total);
        EACH_OF_BATCH if (has_lane && first + k < end) {
            fold_t result = combine(before, items[k]);
            if (of_parts)
                to[TOTAL_AT(first + k, 0, lane)] = result;
            else if (is_staged)
                staged[PADDED(row_start + helper * BATCH + k)] = result;
            else
                store_output(place(0, lane, first + k), result);
        }
        if (is_staged) {
            SYNC();
            for (uint at = ITEM; at < rows * staged_len; at += GROUP) {
                uint row = STAGED_ROW(at);
                index_t step = start + (at - row * staged_len);
                if (step < end)
                    store_output(place(0, first_lane + row, step), staged[PADDED(at)]);
            }
            SYNC();
        }
    }
}

#if ONE_PASS

// A lane in several parts has a tile in each. They go out by ticket, so that a group waits only for
// groups that are running.
KERNEL scan(STATUS, SHARES PARAMS) {
    local fold_t staged[ALONG ? STAGED_LEN : 1], scratch[GROUP];
    local uint ticket;
    if (ITEM == 0)
        ticket = span < steps ? take_ticket(status, token) : get_group_id(0);
    SYNC();
    if (ticket != NO_TICKET)
        scan_lanes(false, ticket, status, epoch, PASS_SHARES, staged, scratch ARGS);
}

#else

KERNEL scan(SHARES PARAMS) {
    local fold_t staged[ALONG ? STAGED_LEN : 1], scratch[GROUP];
    scan_lanes(false, get_group_id(0), PASS_SHARES, staged, scratch ARGS);
}

KERNEL scan_parts(SHARES PARAMS) {
    local fold_t scratch[GROUP];
    scan_lanes(true, get_group_id(0), PASS_SHARES, 0, scratch ARGS);
}

#endif

#endif
