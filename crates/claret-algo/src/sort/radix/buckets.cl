// Sorting within a core's cache, where a pass costs a third of what it does in memory.
//
// The rows are split into buckets by the highest byte that varies, and one work-item sorts each.
// If a bucket would be too large to share the work out, the usual passes run instead.

// `left_over` is given the findings that the usual passes are to follow.
#define BUCKET_PARAMS                                                                              \
    GUARD, TABLE(data), TABLE(spare), ulong len, ulong chunk, global const uint *findings,         \
        global index_t *counts, ulong flip, global uint *left_over

#define HIGHEST_PASS(findings) HIGHEST_BIT((findings) & ~UNSORTED)
// With one pass to make, there would be nothing to do in a bucket.
#define IS_WORTH_SPLITTING(findings) (((findings) & UNSORTED) && popcount(findings) > 2)
// The buckets' starts take the place of the totals.
#define BUCKET_STARTS (counts + (len + chunk - 1) / chunk * DIGITS)

KERNEL count_buckets(BUCKET_PARAMS PARAMS) {
    if (check_guard(guard, launch_id) && IS_WORTH_SPLITTING(*findings))
        count_chunk(counts, OPEN(data), len, chunk, HIGHEST_PASS(*findings), flip);
}

KERNEL fill_buckets(BUCKET_PARAMS PARAMS) {
    if (!check_guard(guard, launch_id))
        return;
    index_t next[DIGITS];
    // A bucket may be as long as two chunks, which is half a core's share.
    bool splits = IS_WORTH_SPLITTING(*findings) && find_places(next, counts) <= 2 * chunk;
    if (get_group_id(0) == 0) {
        *left_over = splits ? 0 : *findings;
        for (uint digit = 0; splits && digit < DIGITS; digit++)
            BUCKET_STARTS[digit] = next[digit];
    }
    if (splits) {
        uint shift = 8 * HIGHEST_PASS(*findings);
        scatter_rows(OPEN(spare), next, rows_from(OPEN(data), CHUNK_START), CHUNK_END - CHUNK_START,
                     shift, flip);
    }
}

// There is a work-group for each digit.
KERNEL sort_buckets(BUCKET_PARAMS PARAMS) {
    if (!check_guard(guard, launch_id) || *left_over || !IS_WORTH_SPLITTING(*findings))
        return;
    uint digit = get_group_id(0);
    ulong start = BUCKET_STARTS[digit], end = digit < DIGITS - 1 ? BUCKET_STARTS[digit + 1] : len;
    // This also draws both sides into the cache in order, which a scatter would not.
    copy_rows(OPEN(data), OPEN(spare), start, end);
    sort_rows(rows_from(OPEN(data), start), rows_from(OPEN(spare), start), true, end - start, flip);
}
