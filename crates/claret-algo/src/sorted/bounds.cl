// Binary searches for needles in any order.

// This many searches go in step, so that their loads overlap.
#define TOGETHER 8

// With `after_equals`, where each needle would go after the keys that equal it; else before them.
KERNEL find_bounds(global const bits_t *keys, ulong keys_at, ulong len,
                   global const bits_t *needles, ulong needles_at, ulong count,
                   global answer_t *bounds, uint after_equals, ulong flip PARAMS) {
    keys += keys_at;
    ulong end = min(FIRST_QUESTION + RUN, count);
    for (ulong first = FIRST_QUESTION; first < end; first += TOGETHER) {
        bits_t wanted[TOGETHER];
        answer_t least[TOGETHER];
        UNROLL for (uint k = 0; k < TOGETHER; k++) {
            wanted[k] = ENCODE(needles[needles_at + min(first + k, end - 1)]);
            least[k] = 0;
        }
        // Each answer is one of `choices` positions from its `least` on.
        for (ulong choices = len + 1; choices > 1; choices -= choices / 2) {
            answer_t step = choices / 2;
            UNROLL for (uint k = 0; k < TOGETHER; k++) {
                bits_t code = ENCODE(keys[least[k] + step - 1]);
                bool is_before = after_equals ? code <= wanted[k] : code < wanted[k];
                least[k] += step & -(answer_t)is_before;
            }
        }
        UNROLL for (uint k = 0; k < TOGETHER; k++) if (first + k < end) bounds[first + k] =
            least[k];
    }
}
