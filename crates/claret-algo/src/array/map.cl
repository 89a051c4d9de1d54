// Stores each element of an expression over views, through these callbacks:
//   inputs(row, column)  what is read for it
//   element(inputs)      the element
//   place(row, column)   where it goes

#if CPU

// Each work-item takes `span` of the `len` elements.
KERNEL map(ulong len, ulong columns, ulong span PARAMS) {
    ulong start = get_group_id(0) * span, end = min(start + span, len);
    for (ulong row = start / columns, first = start % columns; start < end; row++, first = 0) {
        ulong last = min(columns, first + end - start);
        INDEPENDENT for (ulong column = first; column < last; column++)
            store_output(place(row, column), element(inputs(row, column)));
        start += last - first;
    }
}

#else

// The `len` elements are all in row 0, and a batch takes every `gap`th. Where that is about a row
// of the array, a work-group shares the rows that a stencil or a broadcast reads again.
KERNEL map(ulong len, ulong gap, ulong batches PARAMS) {
    for (index_t batch = get_global_id(0); batch < (index_t)batches; batch += get_global_size(0)) {
        index_t step = gap, end = len, first = batch + batch / step * step * (BATCH - 1);
        if (first >= end)
            return;
        inputs_t items[BATCH];
        EACH_OF_BATCH items[k] = inputs(0, first + k * step < end ? first + k * step : first);
        EACH_OF_BATCH if (first + k * step < end)
            store_output(place(0, first + k * step), element(items[k]));
    }
}

#endif
