// Scans lanes on a GPU, a tile at a time. In a tile each helper has a batch of neighbouring steps.
// What is loaded past a lane's end changes only results that are not stored, though a device
// function must not see it.

#if !CPU && IS_SCAN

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

INLINE void scan_lanes(bool of_parts, SHARES, local fold_t *staged, local fold_t *scratch PARAMS) {
    bool is_staged = ALONG && !of_parts;
    FIND_SHARE(is_staged);
    uint rows = min((index_t)width, lanes - first_lane), row_len = min(steps, (ulong)helpers * BATCH);
    uint row_start = (lane - first_lane) * row_len;
    fold_t carry = identity();
    if (!of_parts && part > 0)
        carry = from[TOTAL_AT(part - 1, 0, lane)];
    for (; start < end; start += helpers * BATCH) {
        if (is_staged) {
            stage(staged, first_lane, rows, start, row_len, end, reciprocal ARGS);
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
            for (uint at = ITEM; at < rows * row_len; at += GROUP) {
                uint row = STAGED_ROW(at);
                index_t step = start + (at - row * row_len);
                if (step < end)
                    store_output(place(0, first_lane + row, step), staged[PADDED(at)]);
            }
            SYNC();
        }
    }
}

KERNEL scan(SHARES PARAMS) {
    local fold_t staged[ALONG ? STAGED_LEN : 1], scratch[GROUP];
    scan_lanes(false, PASS_SHARES, staged, scratch ARGS);
}

KERNEL scan_parts(SHARES PARAMS) {
    local fold_t scratch[GROUP];
    scan_lanes(true, PASS_SHARES, 0, scratch ARGS);
}

#endif
