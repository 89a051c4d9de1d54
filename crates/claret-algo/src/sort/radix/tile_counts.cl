// The counting steps of a pass for any GPU, in plain OpenCL C 1.2.
//
// A chunk is one tile or a few, so that work-groups that scatter at the same time write next to
// each other. That makes too many chunks to sum in one step, so `span` of them are counted
// together. `counts` has a row for each span, then the totals, and then a row for each chunk, with
// the counts of the earlier chunks of its span.

#define TOTALS(spans) (counts + (ulong)(spans) * DIGITS)
#define CHUNK_COUNTS(spans, chunk) (counts + ((ulong)(spans) + 1 + (chunk)) * DIGITS)

// A work-group has one span.
KERNEL count_digits(PASS_PARAMS PARAMS) {
    local uint own[DIGITS];
    if (!HAS_WORK)
        return;
    global const bits_t *keys = either(is_in_spare(*findings, pass), OPEN(spare), OPEN(data)).keys;
    for (uint digit = ITEM; digit < DIGITS; digit += GROUP)
        own[digit] = 0;
    ulong number = get_group_id(0) * span, start = number * chunk;
    for (ulong span_end = min(start + span * chunk, len); start < span_end; number++) {
        for (uint digit = ITEM; digit < DIGITS; digit += GROUP)
            CHUNK_COUNTS(get_num_groups(0), number)[digit] = own[digit];
        SYNC();
        for (ulong end = min(start + chunk, len); start < end; start += TILE) {
            int left = (int)min(end - start, (ulong)TILE) - (int)ITEM;
            global const bits_t *first = keys + start + ITEM;
            code_t loaded[ROWS];
            EACH_ROW loaded[row] = (int)(row * GROUP) < left ? first[row * GROUP] : 0;
            EACH_ROW if ((int)(row * GROUP) < left)
                atomic_inc(own + DIGIT(ENCODE(loaded[row]), 8 * pass));
        }
        SYNC();
    }
    for (uint digit = ITEM; digit < DIGITS; digit += GROUP)
        counts[get_group_id(0) * DIGITS + digit] = own[digit];
}

// Replaces each span's count with the sum of those before it. A work-group has one digit.
KERNEL sum_counts(GUARD, global const uint *findings, global index_t *counts, uint spans,
                  uint pass PARAMS) {
    local uint scratch[GROUP_SCRATCH];
    if (!HAS_WORK)
        return;
    global index_t *column = counts + get_group_id(0);
    uint share = (spans + GROUP - 1) / GROUP, end = min((ITEM + 1) * share, spans);
    index_t sum = 0;
    for (uint at = ITEM * share; at < end; at++)
        sum += column[at * DIGITS];
    sum = sum_of_earlier_items(sum, scratch);
    for (uint at = ITEM * share; at < end; at++) {
        index_t count = column[at * DIGITS];
        column[at * DIGITS] = sum;
        sum += count;
    }
    if (ITEM == GROUP - 1)
        column[spans * DIGITS] = sum;
}
