// Notes bad input in a report of zeros, which failure.rs reads. The first check to fail has it.
//
// Word 0 is that check's code, and words 2 to 7 are three figures. Word 1 is one more than the
// largest index that it found out of range, or UINT_MAX for a larger one, which is then a figure.
// Word 16 is the id of the launch that failed.

INLINE void note_figure(global uint *report, uint figure, ulong value) {
    report[2 + 2 * figure] = value;
    report[3 + 2 * figure] = value >> 32;
}

// Whether this is the first failure, whose figures are to be noted.
INLINE bool claim_report(global uint *report, uint id, uint code) {
    bool is_first = atomic_cmpxchg(report, 0u, code) == 0;
    if (is_first)
        atomic_xchg(report + 16, id);
    return is_first;
}

INLINE bool note_figures(global uint *report, ulong a, ulong b, ulong c) {
    note_figure(report, 0, a);
    note_figure(report, 1, b);
    note_figure(report, 2, c);
    return true;
}

INLINE bool note_index(global uint *report, uint id, uint code, ulong index, ulong len) {
    if (claim_report(report, id, code))
        note_figure(report, 1, len);
    // The id is 0 until this launch has stored it. A later launch leaves the report as it is.
    uint owner = atomic_or(report + 16, 0u);
    bool is_ours = atomic_or(report, 0u) == code && (owner == 0 || owner == id);
    // Not every device has atomics of 64 bits.
    uint next = (uint)min(index, (ulong)UINT_MAX - 1) + 1;
    if (is_ours && atomic_max(report + 1, next) != UINT_MAX && next == UINT_MAX)
        note_figure(report, 0, index);
    return true;
}
