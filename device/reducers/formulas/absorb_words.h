/* The loops of the folds whose order is free, in arithmetic of the type WORD. absorb.h includes
   this once for each size of word, because 64 bits would halve the speed on narrow elements. */

SINTER_INLINE WORD FOR_WORD(element)(const reducer_method *method, const void *elements, int i) {
    return (WORD)load_bits(method->variant.width, elements, i);
}

/* Adds the sign bit's weight to each element, so that signed ones need no extending. */
SINTER_INLINE uint64_t FOR_WORD(sum)(const reducer_method *method, const void *elements,
                                     int count) {
    const uint64_t sign = method->sign & all_ones(method->variant.width);
    WORD sum = 0;
    REDUCER_RUN_LOOP
    for (int i = 0; i < count; ++i)
        sum += FOR_WORD(element)(method, elements, i) ^ (WORD)sign;
    return sum - (uint64_t)count * sign;
}

SINTER_INLINE uint64_t FOR_WORD(bits)(const reducer_method *method, const void *elements,
                                      int count) {
    WORD bits = 0;
    REDUCER_RUN_LOOP
    for (int i = 0; i < count; ++i)
        bits |= FOR_WORD(element)(method, elements, i) ^ (WORD)method->flip;
    return bits;
}

SINTER_INLINE uint64_t FOR_WORD(search)(const reducer_method *method, const void *elements,
                                        int count, int64_t index) {
    const WORD flip = (WORD)method->flip, miss = method->seeks_zero ? ~(WORD)0 : 0;
    WORD best = 0;
    REDUCER_RUN_LOOP
    for (int i = 0; i < count; ++i) {
        const WORD magnitude = FOR_WORD(element)(method, elements, i) & (WORD)method->magnitude;
        const WORD rank = ((WORD)(i + 1) ^ flip) & (magnitude ? ~miss : miss);
        best = rank > best ? rank : best;
    }
    return best ? ((uint64_t)index + (best ^ flip)) ^ method->flip : 0;
}

/* An unsigned number that orders as the element does, or with `flip` the other way. Both zeros get
   one key, and every NaN the greatest. */
SINTER_INLINE WORD FOR_WORD(key)(const reducer_method *method, WORD bits, uint64_t flip) {
    const int width = method->variant.width;
    const WORD ones = (WORD)all_ones(width), sign = ones ^ ones >> 1, magnitude = bits & ones >> 1;
    if (!method->variant.is_float)
        return bits ^ ((WORD)(method->sign ^ flip) & ones);
    const WORD key = (bits & sign ? sign - magnitude : sign + magnitude) ^ ((WORD)flip & ones);
    return magnitude > (WORD)infinity_bits(width, method->fraction_bits) ? ones : key;
}

/* Finds the greatest key first, and its place only if it wins. */
SINTER_INLINE void FOR_WORD(extreme)(const reducer_method *method, uint64_t flip, uint64_t *best,
                                     const void *elements, int count, int64_t index) {
    WORD top = 0, place = ~(WORD)0;
    REDUCER_RUN_LOOP
    for (int i = 0; i < count; ++i) {
        const WORD key = FOR_WORD(key)(method, FOR_WORD(element)(method, elements, i), flip);
        top = key > top ? key : top;
    }
    if ((top <= (WORD)best[0]) & (best[1] != REDUCER_NOWHERE))
        return;
    REDUCER_RUN_LOOP
    for (int i = 0; i < count; ++i) {
        const WORD bits = FOR_WORD(element)(method, elements, i);
        const WORD sign = method->variant.is_float ? bits >> (8 * method->variant.width - 1) : 0;
        const WORD lost = FOR_WORD(key)(method, bits, flip) == top ? 0 : ~(WORD)0;
        const WORD here = ((WORD)(2 * i) + sign) | lost;
        place = here < place ? here : place;
    }
    best[0] = top;
    best[1] = 2 * (uint64_t)index + place;
}
