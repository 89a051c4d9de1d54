// For CPUs. Each group goes through all the elements, and stores those whose index is in its own
// part of the output. load() gives the index first, or ULONG_MAX, and payload(item) the value.

#define STAGE 256

KERNEL scatter(ulong part_len PARAMS) {
    ulong first = SPAN_START(part_len), end = ITEM == 0 ? extent() : 0;
    for (ulong at = 0; at < end;) {
        load_t stage[STAGE];
        ulong kept = 0;
        // Every element is staged, and the next replaces it unless it is ours: no branch to guess.
        for (ulong stop = min(end, at + STAGE); at < stop; at++) {
            load_t item = load_one(at ARGS);
            stage[kept] = item;
            kept += item.f0 - first < part_len;
        }
        for (ulong k = 0; k < kept; k++)
            store_one(stage[k].f0, payload(stage[k]) ARGS);
    }
}
