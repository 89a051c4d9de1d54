// A running fold whose rounding error grows only with the logarithm of its length.
//
// A float that passes through n additions can be off by n roundings. So parts are folded one after
// another only within a block, and blocks are folded in pairs, pairs of pairs and so on. The
// grouping depends on nothing but the number of parts, so every run gives the same bits.
//
// The host sets GROUPING to the first of these that keeps the error within its bound, as each takes
// more of a GPU's registers.

#define GROUPING_SERIAL 0
#define GROUPING_BLOCKS 1
#define GROUPING_TREE 2

// The parts in a block, where there is no reason for more.
#define BLOCK_PARTS 20
// Level k of a tree holds the fold of 2^k blocks. The last takes all that reach it.
#define TREE_LEVELS 16

// The tree is kept apart, since an array that is indexed would keep all this out of registers.
typedef struct {
    fold_t first;   // what the fold started from
    fold_t settled; // that and the whole blocks
    fold_t recent;  // the parts since
    uint parts;
    ulong blocks;
} running_t;

INLINE void start_running(running_t *running, fold_t first PARAMS) {
    running->first = first;
    running->settled = first;
    running->recent = GROUPING == GROUPING_SERIAL ? first : identity();
    running->parts = 0;
    running->blocks = 0;
}

INLINE fold_t running_total(const running_t *running PARAMS) {
    if (GROUPING == GROUPING_SERIAL)
        return running->recent;
    return combine(running->settled, running->recent);
}

// Adds block `number` to the tree, as a binary counter carries. Returns the fold of all blocks.
INLINE fold_t add_block(fold_t *tree, ulong number, fold_t block PARAMS) {
    uint level = 0;
    bool carries = true;
    _Pragma("unroll 1") for (;; level++, number >>= 1) {
        bool is_last = level == TREE_LEVELS - 1, is_taken = is_last ? number != 0 : number & 1;
        if (is_taken)
            block = combine(tree[level], block);
        if (carries && (is_last || !is_taken)) {
            tree[level] = block;
            carries = false;
        }
        if (is_last || number == 0)
            return block;
    }
}

INLINE void add_part(running_t *running, fold_t *tree, fold_t part, uint block_parts PARAMS) {
    running->recent = combine(running->recent, part);
    if (GROUPING == GROUPING_SERIAL || ++running->parts < block_parts)
        return;
    if (GROUPING == GROUPING_BLOCKS) {
        running->settled = running_total(running ARGS);
    } else {
        fold_t blocks = add_block(tree, running->blocks++, running->recent ARGS);
        running->settled = combine(running->first, blocks);
    }
    running->recent = identity();
    running->parts = 0;
}
