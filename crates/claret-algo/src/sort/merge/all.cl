// Merges every sorted tile in one launch, for tables so short that launches are most of the cost.
// The order must be that of the encoded keys, in which no two rows can get the same place.

#define AT_ONCE 8

// A row's place is the number of rows that come before it, which a search of each tile counts.
KERNEL merge_all(TABLE(from), TABLE(to), uint len, ulong flip PARAMS) {
    uint row = get_global_id(0), place = 0;
    if (row >= len)
        return;
    table_t from = OPEN(from), to = OPEN(to);
    bits_t key = from.keys[row], code = ENCODE(key);
    for (uint first = 0; first < len; first += AT_ONCE * TILE) {
        // The searches go in step, so that their loads are in flight together.
        uint before[AT_ONCE] = {0};
        for (uint step = 1u << (31 - clz((uint)TILE)); step > 0; step /= 2) {
            UNROLL for (uint k = 0; k < AT_ONCE; k++) {
                uint count = before[k] + step, at = first + k * TILE + count - 1;
                bool exists = (count <= TILE) & (at < len);
                bits_t other = ENCODE(from.keys[exists ? at : row]);
                if (exists & ((other < code) | ((other == code) & (at < row))))
                    before[k] = count;
            }
        }
        UNROLL for (uint k = 0; k < AT_ONCE; k++)
            place += before[k];
    }
    // The tiles are rubbish if the launch that sorts them failed.
    place = min(place, len - 1);
    to.keys[place] = key;
    copy_value(to, place, from, row);
}
