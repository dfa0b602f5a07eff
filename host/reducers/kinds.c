#include "host/reducers/kinds.h"

#include "host/core/float_formats.h"

static const struct kind_row {
    reducer_fold fold; /* for integers */
    bool flips, seeks_zero, is_logical;
    const char *names[REDUCER_WORDS];
} kinds[] = {
    [REDUCER_SUM] = {FOLD_INTEGER_SUM, .names = {"result"}},
    [REDUCER_PRODUCT] = {FOLD_INTEGER_PRODUCT, .names = {"result"}},
    [REDUCER_MIN] = {FOLD_EXTREME, .flips = true, .names = {"value"}},
    [REDUCER_MAX] = {FOLD_EXTREME, .names = {"value"}},
    [REDUCER_MIN_LOC] = {FOLD_EXTREME, .flips = true, .names = {"value", "index"}},
    [REDUCER_MAX_LOC] = {FOLD_EXTREME, .names = {"value", "index"}},
    [REDUCER_MINMAX_LOC] = {FOLD_BOTH_EXTREMES, .names = {"min", "min_index", "max", "max_index"}},
    [REDUCER_FIRST_NONZERO] = {FOLD_SEARCH, .flips = true, .names = {"index"}},
    [REDUCER_LAST_NONZERO] = {FOLD_SEARCH, .names = {"index"}},
    [REDUCER_LOGICAL_AND] = {FOLD_SEARCH, .seeks_zero = true, .is_logical = true,
                             .names = {"result"}},
    [REDUCER_LOGICAL_OR] = {FOLD_SEARCH, .is_logical = true, .names = {"result"}},
    [REDUCER_BITWISE_AND] = {FOLD_BITS, .flips = true, .names = {"result"}},
    [REDUCER_BITWISE_OR] = {FOLD_BITS, .names = {"result"}},
};

static bool is_unsigned(sinter_dtype dtype) {
    return dtype == SINTER_U8 || dtype == SINTER_U16 || dtype == SINTER_U32 || dtype == SINTER_U64;
}

static reducer_fold floating_fold(reducer_fold fold, bool is_complex) {
    if (fold == FOLD_INTEGER_SUM)
        return is_complex ? FOLD_COMPLEX_SUM : FOLD_REAL_SUM;
    if (fold == FOLD_INTEGER_PRODUCT)
        return is_complex ? FOLD_COMPLEX_PRODUCT : FOLD_REAL_PRODUCT;
    return fold;
}

static sinter_dtype result_dtype(const reducer_method *method, sinter_dtype dtype, int result) {
    switch (method->variant.fold) {
    case FOLD_REAL_SUM:
    case FOLD_REAL_PRODUCT:
        return SINTER_F64;
    case FOLD_COMPLEX_SUM:
    case FOLD_COMPLEX_PRODUCT:
        return SINTER_C128;
    case FOLD_INTEGER_SUM:
    case FOLD_INTEGER_PRODUCT:
        return is_unsigned(dtype) ? SINTER_U64 : SINTER_I64;
    case FOLD_SEARCH:
        return method->is_logical ? SINTER_U8 : SINTER_I64;
    default:
        return result % 2 ? SINTER_I64 : dtype;
    }
}

sinter_status reducer_describe(reducer_kind kind, sinter_dtype dtype, reducer_method *method,
                               reducer_results *results) {
    const struct kind_row *row = &kinds[kind];
    const bool is_float = fraction_bits_of((int)dtype) > 0;
    const reducer_fold fold =
        is_float ? floating_fold(row->fold, dtype_is_complex(dtype)) : row->fold;
    if (fold == FOLD_BITS && is_float)
        return REFUSE("x is %s, but must have an integer type", sinter_dtype_name(dtype));
    if (dtype_is_complex(dtype) && !FOLD_IS_ORDERED(fold))
        return REFUSE("x is %s, but must have an integer or real type", sinter_dtype_name(dtype));
    const int width = (int)sinter_dtype_size(dtype);
    const uint64_t ones = all_ones(width);
    *method = (reducer_method){.variant = {fold, width, is_float && fold != FOLD_SEARCH},
                               .seeks_zero = row->seeks_zero,
                               .is_logical = row->is_logical,
                               .fraction_bits = fraction_bits_of((int)dtype),
                               .result_fraction_bits = F64_FRACTION_BITS,
                               .sign = is_unsigned(dtype) ? 0 : ones ^ ones >> 1,
                               .magnitude = is_float ? ones >> 1 : ones,
                               .flip = row->flips ? UINT64_MAX : 0};
    *results = (reducer_results){0};
    for (int r = 0; r < REDUCER_WORDS && row->names[r]; ++r, ++results->count) {
        results->names[r] = row->names[r];
        results->dtypes[r] = result_dtype(method, dtype, r);
    }
    return SINTER_OK;
}

sinter_status reducer_accept_type(const view *result, sinter_dtype widest, reducer_method *method) {
    const sinter_dtype dtype = result->tensor->dtype;
    const char *wanted = sinter_dtype_name(widest);
    bool fits = dtype == widest;
    if (FOLD_IS_ORDERED(method->variant.fold)) {
        method->result_fraction_bits = fraction_bits_of((int)dtype);
        fits =
            fraction_bits_of((int)dtype) > 0 && dtype_is_complex(dtype) == dtype_is_complex(widest);
        wanted = dtype_is_complex(widest) ? "C64 or C128" : "F16, BF16, F32 or F64";
    }
    return fits
               ? SINTER_OK
               : REFUSE("%s is %s, but must be %s", result->name, sinter_dtype_name(dtype), wanted);
}
