// Stores each element of an expression over views, through these callbacks:
//   element(row, column)  the element
//   place(row, column)    where it goes
// Each work-group takes `span` of the `len` elements. On a GPU they are all in one row.

KERNEL map(ulong len, ulong columns, ulong span PARAMS) {
    index_t start = get_group_id(0) * span, end = min(start + span, len);
#if CPU
    for (index_t row = start / columns, first = start % columns; start < end; row++, first = 0) {
        index_t last = min(columns, first + end - start);
        INDEPENDENT for (index_t column = first; column < last; column++)
            store_output(place(row, column), element(row, column));
        start += last - first;
    }
#else
    for (; end - start >= GROUP * BATCH; start += GROUP * BATCH) {
        element_t items[BATCH];
        EACH_OF_BATCH items[k] = element(0, start + k * GROUP + ITEM);
        EACH_OF_BATCH store_output(place(0, start + k * GROUP + ITEM), items[k]);
    }
    for (start += ITEM; start < end; start += GROUP)
        store_output(place(0, start), element(0, start));
#endif
}
