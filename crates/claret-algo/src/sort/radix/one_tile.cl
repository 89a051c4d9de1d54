// The whole sort of a table that fits in one tile.
KERNEL sort_one_tile(TABLE(data), uint len, ulong flip PARAMS) {
    local tile_t tile;
    if (ITEM == 0)
        tile.zero = 0;
    SYNC();
    prefetch_values(OPEN(data).values, len);
    entry_t entries[ROWS];
    // The passes and the entries cover the whole key, so the sample plays no part.
    sort_locally(entries, OPEN(data).keys, len, UNSORTED - 1, 0, false, flip, &tile);
    store_sorted(OPEN(data), entries, len, 0, flip, &tile);
}
