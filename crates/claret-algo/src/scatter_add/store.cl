// Adds each slot's sum to the output. Each group takes `span` slots.
KERNEL store_sums(global const uint *slots, global const uint *keys, uint hashed, ulong len, int lift,
                  global term_t *out, ulong offset, ulong span PARAMS) {
    ulong end = min(SPAN_START(span) + span, hashed ? hashed : len);
    _Pragma("unroll 1") for (ulong at = SPAN_START(span) + ITEM; at < end; at += GROUP) {
        global const uint *slot = slots + at * SLOT_WORDS;
        ulong index = hashed ? keys[at] - 1ul : at;
        sum_t sum = read_global(slot, 1);
        if (index < len && (sum.low | sum.high) != 0)
            out[offset + index] = add_to(out[offset + index], sum, *slot, lift, index ARGS);
    }
}
