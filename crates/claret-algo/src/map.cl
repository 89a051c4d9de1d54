// Stores each element at its own position.

KERNEL map(ulong span PARAMS) {
#if BY_ITEM
    // For a driver that turns neighbouring work-items into vector code, and for a quick build.
    if (get_global_id(0) < extent())
        store_one(get_global_id(0), load_one(get_global_id(0) ARGS) ARGS);
#elif CPU
    ulong start = SPAN_START(span), end = SPAN_END(span);
    for (; STREAMS && start + PACK <= end; start += PACK) {
        load_t items[PACK];
        load_pack(start, end, true, items ARGS);
        store_pack(start, end, true, items ARGS);
    }
    for (; start < end; start++)
        store_one(start, load_one(start ARGS) ARGS);
#else
    ulong start = SPAN_START(span), end = SPAN_END(span);
#if WIDEST_OUTPUT > 8
    // Neighbouring work-items take neighbouring structs, so that each store covers few lines.
    for (; start + TILE <= end; start += TILE) {
        load_t items[ROWS][PACK];
#define PLACE (start + (row * PACK + k) * GROUP + ITEM)
        EACH_ROW EACH_OF_PACK items[row][k] = load_one(PLACE ARGS);
        EACH_ROW EACH_OF_PACK store_one(PLACE, items[row][k] ARGS);
    }
#else
    for (; LOADS_WHOLE(start, end) && STORES_WHOLE(start, end); start += TILE) {
        load_t items[ROWS][PACK];
        EACH_ROW load_pack(start + place_in_tile(row, false), end, true, items[row] ARGS);
        EACH_ROW store_pack(start + place_in_tile(row, false), end, true, items[row] ARGS);
    }
#endif
    // The last tile and slices at odd offsets move by elements, still with several loads in flight.
    // Heavy callbacks keep the device busy without that, and each copy of them slows the build.
#define TOGETHER (IS_HEAVY ? 1 : PACK)
#define EACH_LEFT UNROLL for (uint k = 0; k < TOGETHER; k++) if (start + k * GROUP < end)
    _Pragma("unroll 1") for (start += ITEM; start < end; start += GROUP * TOGETHER) {
        load_t items[TOGETHER];
        EACH_LEFT items[k] = load_one(start + k * GROUP ARGS);
        EACH_LEFT store_one(start + k * GROUP, items[k] ARGS);
    }
#endif
}
