// The radix sort in which no work-group waits for another. Each pass counts the digits of every
// chunk, and then lets every chunk scatter its rows. A later file has those steps.
//
// `counts` has a row of DIGITS for each `span` chunks, and then one for the totals.

#define PASS_PARAMS                                                                                \
    GUARD, TABLE(data), TABLE(spare), ulong len, ulong chunk, global const uint *findings,         \
        global index_t *counts, ulong flip, uint span, uint pass
#define HAS_WORK (check_guard(guard, launch_id) && is_needed(*findings, pass))

KERNEL survey(TABLE(data), ulong len, ulong chunk, global uint *findings, ulong flip PARAMS) {
    local uint found;
    if (ITEM == 0)
        found = 0;
    SYNC();
    atomic_or(&found, survey_keys(OPEN(data).keys, CHUNK_START, CHUNK_END, flip));
    SYNC();
    if (ITEM == 0)
        atomic_or(findings, found);
}
