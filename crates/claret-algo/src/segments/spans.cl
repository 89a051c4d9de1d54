// Shares segments out among work-groups, however long or short they are.
//
// The elements and the segments' ends are taken as one list, in which segment k ends at place
// offset_at(k + 1) + k. Each group takes `span` places of it. The offsets may hold anything: the
// search never gives fewer ends for a later place, so each segment still ends in exactly one span.

typedef struct {
    FIELD ulong start, end;  // its elements
    FIELD ulong first, open; // the segments that end in it are from `first` up to `open`
} span_t;

// The search tries this many places at once, less one.
#define FAN (GROUP > 1 ? GROUP : 2)
#define FAN_BITS (31 - clz((uint)FAN))

// Whether at least `count` segments end before `place`.
INLINE bool end_before(ulong count, ulong place, ulong segments PARAMS) {
    return count <= min(segments, place) && offset_at(min(count, segments)) <= place - count;
}

INLINE void find_span(span_t *found, ulong segments, ulong span, local uint *scratch PARAMS) {
    ulong from = SPAN_START(span), to = from + span, first = 0, open = 0;
    int shift = (63 - (int)clz(segments | 1)) / FAN_BITS * FAN_BITS;
    _Pragma("unroll 1") for (; shift >= 0; shift -= FAN_BITS) {
        ulong step = (ulong)(ITEM + 1) << shift;
        uint counts = 0;
        if (ITEM < FAN - 1)
            counts = end_before(first + step, from, segments ARGS) |
                     end_before(open + step, to, segments ARGS) << 16;
#if !CPU
        group_sum_scan(counts, &counts, scratch);
#endif
        first += (ulong)(counts & 0xFFFF) << shift;
        open += (ulong)(counts >> 16) << shift;
    }
    found->first = first;
    // Offsets that are too large must not keep a segment from every span.
    found->open = get_group_id(0) == get_num_groups(0) - 1 ? segments : open;
    found->start = min(from - found->first, extent());
    found->end = clamp(to - found->open, found->start, extent());
}

// What a span leaves for `join_spans`: its part of the segment that is open at its end, and its part
// of the first that ends in it.
#define OPEN_PART(parts, span) (parts)[span]
#define FIRST_PART(parts, span) (parts)[get_num_groups(0) + (span)]

// Stores the fold of the elements that a segment has in this span.
INLINE void store_part(ulong segment, fold_t part, ulong first, ulong open,
                       global fold_t *parts PARAMS) {
    if (segment == open) {
        if (get_num_groups(0) > 1)
            OPEN_PART(parts, get_group_id(0)) = part;
    } else if (segment == first && get_group_id(0) > 0) {
        FIRST_PART(parts, get_group_id(0)) = part;
    } else {
        store_one(segment, finish(segment, part) ARGS);
    }
}

// Stores the first segment that ends in each span, which may have begun many spans before.
KERNEL join_spans(global const fold_t *parts, global const ulong *firsts, ulong segments,
                  ulong span PARAMS) {
    local fold_t scratch[GROUP_SCRATCH];
    uint own = get_group_id(0);
    // A failed command may have left anything in `firsts`.
    ulong segment = min(firsts[own], segments);
    ulong open = own + 1 < get_num_groups(0) ? min(firsts[own + 1], segments) : segments;
    bool ends_here = own > 0 && segment < open;
    uint since = ends_here ? min((offset_at(segment) + segment) / span, (ulong)own) : own;
    fold_t before = fold_totals(&OPEN_PART(parts, since), own - since, scratch ARGS);
    if (ITEM == 0 && ends_here)
        store_one(segment, finish(segment, combine(before, FIRST_PART(parts, own))) ARGS);
}
