// How a tile learns where its rows go from the tiles before it, while they run.
//
// The status array has a word for each tile and digit. A tile first publishes how many such rows it
// has, and later where the last of them ends. Tiles are numbered as they start, and publish their
// counts before they wait for anything, so each waits only for tiles that are running and will not
// stop.
//
// State and number share a word, so there is nothing to fence. Passes take turns in how they mark
// an end, which makes what the last one left read as not yet posted.

#define STATE_SHIFT (8 * sizeof(index_t) - 2)
#define COUNTED 1
#define ENDED(odd_pass) ((odd_pass) ? 0 : 2)

#if LANES == 32 && WIDE
#define STATUS_TYPE "u64"
#define STATUS_REGISTER "l"
#else
#define STATUS_TYPE "u32"
#define STATUS_REGISTER "r"
#endif

INLINE void publish(global index_t *entry, uint state, index_t number) {
    index_t word = (index_t)state << STATE_SHIFT | number;
#if LANES == 32
    __asm__ volatile("st.relaxed.gpu.global." STATUS_TYPE " [%0], %1;" ::ADDRESS(entry),
                     STATUS_REGISTER(word)
                     : "memory");
#else
    *(volatile global index_t *)entry = word;
#endif
}

INLINE index_t read_entry(global index_t *entry) {
#if LANES == 32
    index_t word;
    __asm__ volatile("ld.relaxed.gpu.global." STATUS_TYPE " %0, [%1];"
                     : "=" STATUS_REGISTER(word)
                     : ADDRESS(entry)
                     : "memory");
    return word;
#else
    return *(volatile global index_t *)entry;
#endif
}

// Where the rows of the tiles before `entry`'s end. The first tile publishes nothing but an end.
INLINE index_t look_back(global index_t *entry, bool odd_pass) {
    index_t sum = 0;
    uint state;
    do {
        index_t word;
        entry -= DIGITS;
        do {
            word = read_entry(entry);
            state = word >> STATE_SHIFT;
        } while (state == ENDED(!odd_pass));
        sum += word << 2 >> 2;
    } while (state == COUNTED);
    return sum;
}
