// Finds a float's bin with integers alone, so that nothing is rounded and no device needs f64.
//
// The callback unsure_element(at) gives the bits of the element and of the range's start and end,
// and then the first and the last bin that the element could be in.

#ifdef unsure_element

// A number of 128 bits times a power of two: its low word, its high word and the exponent.
typedef long3 wide_t;

// The product of a float, given by its bits, and a whole number.
INLINE wide_t times(ulong bits, long factor) {
    ulong sign = 1ul << (FLOAT_BITS - 1), one = 1ul << FRACTION_BITS;
    long exponent = (bits & ~sign) >> FRACTION_BITS;
    long mantissa = (bits & (one - 1)) | (exponent > 0 ? one : 0);
    factor = bits & sign ? -factor : factor;
    return (wide_t)((ulong)mantissa * (ulong)factor, mul_hi(mantissa, factor), max(exponent, 1l));
}

// Adds two numbers, and rounds down to the exponent of `coarse`, which must be no less than that of
// `fine`. Rounding down never changes whether a sum is negative.
INLINE wide_t add_rounding_down(wide_t fine, wide_t coarse) {
    ulong low = fine.x;
    long high = fine.y;
    for (long left = min(coarse.z - fine.z, 126l), step; left > 0; left -= step) {
        step = min(left, 63l);
        low = low >> step | (ulong)high << (64 - step);
        high >>= step;
    }
    ulong sum = low + (ulong)coarse.x;
    return (wide_t)(sum, high + coarse.y + (sum < low), coarse.z);
}

#define ORDER_BY_EXPONENT(a, b)                                                                    \
    if (a.z > b.z) {                                                                               \
        wide_t coarser = a;                                                                        \
        a = b;                                                                                     \
        b = coarser;                                                                               \
    }

// Whether x * bins >= start * (bins - edge) + end * edge.
INLINE bool reaches_edge(ulong x, ulong start, ulong end, long edge, long bins) {
    wide_t a = times(x, bins), b = times(start, edge - bins), c = times(end, -edge);
    ORDER_BY_EXPONENT(a, b)
    ORDER_BY_EXPONENT(b, c)
    ORDER_BY_EXPONENT(a, b)
    return add_rounding_down(add_rounding_down(a, b), c).y >= 0;
}

INLINE uint exact_bin(ulong at, uint bins PARAMS) {
    unsure_element_t element = unsure_element(at);
    uint least = element.f3, most = element.f4;
    while (least < most) {
        uint edge = most - (most - least) / 2;
        if (reaches_edge(element.f0, element.f1, element.f2, edge, bins))
            least = edge;
        else
            most = edge - 1;
    }
    return least;
}

#endif
