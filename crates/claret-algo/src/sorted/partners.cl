// Searches for keys that are sorted too, each from the last answer on.

// The first position from `least` to `most` whose key is not less than `code`.
INLINE ulong bisect(global const bits_t *keys, ulong least, ulong most, bits_t code, ulong flip) {
    while (least < most) {
        ulong probe = least + (most - least) / 2;
        if (ENCODE(keys[probe]) < code)
            least = probe + 1;
        else
            most = probe;
    }
    return least;
}

// The same where the answer is likely to be near `least`.
INLINE ulong gallop(global const bits_t *keys, ulong least, ulong most, bits_t code, ulong flip) {
    ulong step = 1;
    for (; step <= most - least && ENCODE(keys[least + step - 1]) < code; step *= 2)
        least += step;
    return bisect(keys, least, min(least + step - 1, most), code, flip);
}

// Pairs the n-th of some equal keys with the n-th such key among `others`, and marks with 1 those
// keys whose having a partner is as `wanted`.
KERNEL mark_partners(global const bits_t *keys, ulong keys_at, ulong len,
                     global const bits_t *others, ulong others_at, ulong others_len,
                     global answer_t *marks, uint wanted, ulong flip PARAMS) {
    keys += keys_at;
    others += others_at;
    ulong first = FIRST_QUESTION;
    if (first >= len)
        return;
    bits_t code = ENCODE(keys[first]);
    bool repeats = first > 0 && keys[first - 1] == keys[first];
    ulong earlier_equals = repeats ? first - bisect(keys, 0, first, code, flip) : 0;
    ulong next = bisect(others, 0, others_len, code, flip);
    if (earlier_equals > 0) {
        // The earlier ones took a partner each, unless there were too few.
        ulong most = min(next + earlier_equals, others_len);
        next = code == (bits_t)~(bits_t)0 ? most : bisect(others, next, most, code + 1, flip);
    }
    for (ulong at = first; at < min(first + RUN, len); at++) {
        next = gallop(others, next, others_len, ENCODE(keys[at]), flip);
        bool has_partner = next < others_len && others[next] == keys[at];
        marks[at] = has_partner == wanted;
        next += has_partner;
    }
}
