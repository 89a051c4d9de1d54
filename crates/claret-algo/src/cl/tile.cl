// The tile layer: moves a chain's elements between memory and registers.
//
// A work-item holds ROWS packs of PACK neighbours, and a pack moves in one access. The host lists
// the buffers of numbers that are read and written at the element's own position in INPUTS and
// OUTPUTS. Other elements, such as structs, move one at a time. It gives these callbacks:
//   extent()       how many elements there are
//   load(raw, at)  the element at a position, from what the inputs hold there
//   blank()        what stands in for an element past the end
//   store_output(at, item), if there are outputs

#define TILE (GROUP * ROWS * PACK)
#define EACH_ROW UNROLL for (uint row = 0; row < ROWS; row++)
#define EACH_OF_PACK UNROLL for (uint k = 0; k < PACK; k++)
#define PACKED(T) JOIN(T, PACK)
#define IS_ALIGNED(T, pointer) ((size_t)(pointer) % sizeof(PACKED(T)) == 0)

// The host sets STREAMS for an output too large for a CPU's cache, and not worth reading into it.
#if STREAMS && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define WRITE_ALIGNED(T, to, pack) __builtin_nontemporal_store(pack, (global PACKED(T) *)(to))
#endif
#endif
#ifndef WRITE_ALIGNED
#define WRITE_ALIGNED(T, to, pack) *(global PACKED(T) *)(to) = pack
#endif

// The positions that this work-group covers, when each takes `span` of them.
#define SPAN_START(span) ((ulong)get_group_id(0) * (span))
#define SPAN_END(span) min(SPAN_START(span) + (span), extent())

// Where a work-item's pack lies in the tile. In order, each sub-group holds one unbroken run.
INLINE uint place_in_tile(uint row, bool in_order) {
    return (in_order ? (SUB_GROUP * ROWS + row) * LANES + LANE : row * GROUP + ITEM) * PACK;
}

// Whether a tile can move by packs, with no check on each element.
#define AND_ALIGNED(field, T, buffer) &&IS_ALIGNED(T, buffer)
#define LOADS_WHOLE(start, end) ((start) + TILE <= (end) INPUTS(AND_ALIGNED))
#define STORES_WHOLE(start, end) ((start) + TILE <= (end) OUTPUTS(AND_ALIGNED))

INLINE load_t load_one(ulong at PARAMS) {
    raw_t raw = {0};
#define READ_ONE(field, T, buffer) raw field = buffer[at];
    INPUTS(READ_ONE)
    return load(raw, at);
}

INLINE void load_pack(ulong at, ulong end, bool whole, load_t *items PARAMS) {
    // Spelt so that the compiler sees what a pack's positions share, as random numbers need.
    at &= ~(ulong)(PACK - 1);
    // A CPU's compiler joins the loads itself where that pays.
    if (CPU || !whole) {
        EACH_OF_PACK items[k] = whole || at + k < end ? load_one(at + k ARGS) : blank();
        return;
    }
    raw_t raw[PACK];
#define READ_ALL(field, T, buffer)                                                                 \
    {                                                                                              \
        union { PACKED(T) all; T one[PACK]; } pack;                                                \
        pack.all = *(global PACKED(T) *)(buffer + at);                                                \
        EACH_OF_PACK raw[k] field = pack.one[k];                                                   \
    }
    INPUTS(READ_ALL)
    EACH_OF_PACK items[k] = load(raw[k], at + k);
}

INLINE void load_tile(ulong start, ulong end, bool in_order, load_t items[ROWS][PACK] PARAMS) {
    if (LOADS_WHOLE(start, end)) {
        EACH_ROW load_pack(start + place_in_tile(row, in_order), end, true, items[row] ARGS);
    } else {
        EACH_ROW load_pack(start + place_in_tile(row, in_order), end, false, items[row] ARGS);
    }
}

INLINE void store_one(ulong at, output_t item PARAMS) {
#ifdef store_output
    store_output(at, item);
#endif
}

INLINE void store_pack(ulong at, ulong end, bool whole, const output_t *items PARAMS) {
    if (!whole || (CPU && !STREAMS) || !STORES_PACKS) {
        EACH_OF_PACK if (whole || at + k < end) store_one(at + k, items[k] ARGS);
        return;
    }
#define WRITE_ALL(field, T, buffer)                                                                \
    {                                                                                              \
        union { PACKED(T) all; T one[PACK]; } pack;                                                \
        EACH_OF_PACK pack.one[k] = items[k] field;                                                 \
        if (CPU && !IS_ALIGNED(T, buffer)) \
            PACKED(vstore)(pack.all, 0, buffer + at); \
        else \
            WRITE_ALIGNED(T, buffer + at, pack.all);                                                   \
    }
    OUTPUTS(WRITE_ALL)
}
