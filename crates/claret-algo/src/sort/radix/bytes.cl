// Sorts bare keys of one byte, by writing each as many times as it was counted.
// A work-group has one chunk.
KERNEL write_counted(GUARD, TABLE(data), ulong len, ulong chunk, global const plan_t *plan,
                     ulong flip PARAMS) {
    local index_t starts[DIGITS];
    local uint scratch[GROUP_SCRATCH];
    if (!check_guard(guard, launch_id) || !is_needed(plan->findings, 0))
        return;
    find_digit_starts(starts, plan->totals[0], scratch);
    SYNC();
    uint digit = 0;
    for (uint step = DIGITS / 2; step > 0; step /= 2)
        digit += starts[digit + step] <= CHUNK_START ? step : 0;
    for (ulong at = CHUNK_START + ITEM; at < CHUNK_END; digit++) {
        ulong end = digit < DIGITS - 1 ? min((ulong)starts[digit + 1], CHUNK_END) : CHUNK_END;
        for (; at < end; at += GROUP)
            OPEN(data).keys[at] = DECODE((bits_t)digit);
    }
}
