// How a tile learns the fold of the earlier tiles of each of its lanes, while they still run.
//
// The tiles are the leaves of a tree, as in cl/prefix.cl, so floats are grouped alike on every run.
// The status array has an entry for each tile and lane, and each helper reads one sibling's.

#if ONE_PASS && IS_SCAN

#define MOST_DIGIT_BITS 4u

// Returns that fold, and publishes what later tiles need of this one, whose own fold is `total`.
INLINE fold_t look_back(status_t status, uint epoch, uint tile, uint lanes, uint lane, bool has_lane,
                        fold_t total, uint helper, uint helper_bits, uint next_helper,
                        local fold_t *scratch PARAMS) {
    uint digit_bits = clamp(helper_bits, 1u, MOST_DIGIT_BITS), last_digit = (1u << digit_bits) - 1;
    fold_t before = identity();
    bool is_published = false;
    for (uint shift = 0, node = tile; node > 0 || !is_published; shift += digit_bits, node >>= digit_bits) {
        uint digit = node & last_digit;
        // Of the nodes that a tile ends, only the highest has later siblings.
        if (!is_published && digit != last_digit) {
            if (helper == 0 && has_lane)
                write_entry(status, epoch, tile * lanes + lane, NODE, combine(before, total));
            is_published = true;
        }
        if (helper < digit) {
            uint last_tile = ((node - digit + helper + 1) << shift) - 1;
            fold_t value;
            while (read_entry(status, epoch, last_tile * lanes + lane, &value) == PENDING) {
            }
            scratch[ITEM] = value;
        }
        SYNC();
        fold_t siblings = identity();
        for (uint sibling = 0; sibling < digit; sibling++)
            siblings = combine(siblings, scratch[ITEM + (sibling - helper) * next_helper]);
        before = combine(siblings, before);
        SYNC();
    }
    return before;
}

#endif
