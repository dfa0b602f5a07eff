#include "tests/reference/reducers.h"

#include <sinter/reducers.h>

#include <math.h>
#include <string.h>

/* A letter for each result: a total, the least or greatest value, an index (of the value before
   it, if there is one), a truth value, or bits. */
static const struct {
    const char *name, *results;
} rows[REDUCERS] = {{"sum", "t"},          {"product", "t"},       {"min", "l"},
                    {"max", "g"},          {"minmax", "lg"},       {"min_loc", "li"},
                    {"max_loc", "gi"},     {"minmax_loc", "ligi"}, {"first_nonzero", "i"},
                    {"last_nonzero", "i"}, {"logical_and", "?"},   {"logical_or", "?"},
                    {"bitwise_and", "b"},  {"bitwise_or", "b"}};

const char *reducer_name(reducer_id id) {
    return rows[id].name;
}

bool reducer_takes(reducer_id id, sinter_dtype dtype) {
    return dtype <= (id <= PRODUCT ? SINTER_C128 : id < BITWISE_AND ? SINTER_F64 : SINTER_U64);
}

bool is_extreme(reducer_id id) {
    return id >= MIN && id <= MINMAX_LOC;
}

int result_count(reducer_id id) {
    return (int)strlen(rows[id].results);
}

static bool is_signed(sinter_dtype dtype) {
    return sinter_dtype_name(dtype)[0] == 'I';
}

sinter_dtype result_type(reducer_id id, sinter_dtype dtype, int result) {
    const char letter = rows[id].results[result];
    if (letter != 't')
        return letter == 'i' ? SINTER_I64 : letter == '?' ? SINTER_U8 : dtype;
    if (dtype <= SINTER_U64)
        return is_signed(dtype) ? SINTER_I64 : SINTER_U64;
    return is_complex_type(dtype) ? SINTER_C128 : SINTER_F64;
}

// clang-format off
#define CALL_REDUCER(suffix, ...)                                                                \
    switch (id) {                                                                                \
    case SUM:           return sinter_sum##suffix(__VA_ARGS__, results[0]);                      \
    case PRODUCT:       return sinter_product##suffix(__VA_ARGS__, results[0]);                  \
    case MIN:           return sinter_min##suffix(__VA_ARGS__, results[0]);                      \
    case MAX:           return sinter_max##suffix(__VA_ARGS__, results[0]);                      \
    case MINMAX:        return sinter_minmax##suffix(__VA_ARGS__, results[0], results[1]);       \
    case MIN_LOC:       return sinter_min_loc##suffix(__VA_ARGS__, results[0], results[1]);      \
    case MAX_LOC:       return sinter_max_loc##suffix(__VA_ARGS__, results[0], results[1]);      \
    case MINMAX_LOC:    return sinter_minmax_loc##suffix(__VA_ARGS__, results[0], results[1],    \
                                                         results[2], results[3]);                \
    case FIRST_NONZERO: return sinter_first_nonzero##suffix(__VA_ARGS__, results[0]);            \
    case LAST_NONZERO:  return sinter_last_nonzero##suffix(__VA_ARGS__, results[0]);             \
    case LOGICAL_AND:   return sinter_logical_and##suffix(__VA_ARGS__, results[0]);              \
    case LOGICAL_OR:    return sinter_logical_or##suffix(__VA_ARGS__, results[0]);               \
    case BITWISE_AND:   return sinter_bitwise_and##suffix(__VA_ARGS__, results[0]);              \
    default:            return sinter_bitwise_or##suffix(__VA_ARGS__, results[0]);               \
    }
// clang-format on

sinter_status reduce_whole(sinter_context *ctx, reducer_id id, const sinter_tensor *x,
                           void *const *results){CALL_REDUCER(, ctx, x)}

sinter_status reduce_along(sinter_context *ctx, reducer_id id, int axis_count, const int *axes,
                           const sinter_tensor *x, sinter_tensor *const *results) {
    CALL_REDUCER(_along, ctx, axis_count, axes, x)
}

/* Extended to 64 bits as its type asks. */
static uint64_t integer_value(sinter_dtype dtype, const void *element) {
    const size_t size = sinter_dtype_size(dtype);
    const bool is_negative = is_signed(dtype) && ((const uint8_t *)element)[size - 1] >= 0x80;
    uint64_t value = is_negative ? UINT64_MAX : 0;
    memcpy(&value, element, size);
    return value;
}

static double half_value(uint64_t bits, int steps, int bias) {
    const int exponent = (int)(bits & 0x7fff) / steps;
    const double fraction = (double)(bits % (uint64_t)steps) / steps;
    const double size = exponent == 2 * bias + 1 ? (fraction > 0 ? NAN : INFINITY)
                        : exponent == 0          ? ldexp(fraction, 1 - bias)
                                                 : ldexp(1 + fraction, exponent - bias);
    return bits & 0x8000 ? -size : size;
}

long double element_value(sinter_dtype dtype, const void *element) {
    if (dtype >= SINTER_F32)
        return creal(load_number(dtype, element));
    const uint64_t bits = integer_value(dtype, element);
    if (dtype == SINTER_F16 || dtype == SINTER_BF16)
        return dtype == SINTER_F16 ? half_value(bits, 1024, 15) : half_value(bits, 128, 127);
    return is_signed(dtype) ? (long double)(int64_t)bits : (long double)bits;
}

typedef struct sequence {
    sinter_dtype dtype;
    const char *elements;
    int64_t length;
} sequence;

static const void *at(sequence x, int64_t i) {
    return x.elements + (size_t)i * sinter_dtype_size(x.dtype);
}

static number number_at(sequence x, int64_t i) {
    return is_complex_type(x.dtype) ? load_number(x.dtype, at(x, i))
                                    : make_number((double)element_value(x.dtype, at(x, i)), 0);
}

static bool is_close(double got, quad exact, double tolerance) {
    const double wanted = (double)exact;
    return isnan(wanted) ? isnan(got) : got == wanted || fabs(got - wanted) <= tolerance;
}

static bool floating_total_agrees(reducer_id id, sequence x, sequence got) {
    quad re = id == PRODUCT, im = 0;
    double magnitudes = 0;
    for (int64_t i = 0; i < x.length; ++i) {
        const number value = number_at(x, i);
        const quad old_re = re;
        magnitudes += fabs(creal(value)) + fabs(cimag(value));
        if (id == SUM) {
            re += creal(value);
            im += cimag(value);
        } else if (is_complex_type(x.dtype)) {
            re = re * creal(value) - im * cimag(value);
            im = im * creal(value) + old_re * cimag(value);
        } else {
            re *= creal(value);
        }
    }
    /* The bounds of Sum2 and of a plain product, and then the rounding to the result's type. */
    const double size = fabs((double)re) + fabs((double)im), slack = (double)x.length * 0x1p-52;
    const double bound =
        (id == SUM ? slack * slack * magnitudes : 2 * slack * size) + epsilon_of(got.dtype) * size;
    const double tolerance = isfinite(bound) ? bound : 0;
    return is_close(creal(number_at(got, 0)), re, tolerance) &&
           is_close(cimag(number_at(got, 0)), im, tolerance);
}

static int64_t extreme_index(sequence x, bool least) {
    int64_t best = 0;
    long double best_value = element_value(x.dtype, at(x, 0));
    for (int64_t i = 1; i < x.length && !isnan(best_value); ++i) {
        const long double value = element_value(x.dtype, at(x, i));
        if (isnan(value) || (least ? value < best_value : value > best_value)) {
            best = i;
            best_value = value;
        }
    }
    return best;
}

static uint64_t integer_result(reducer_id id, sequence x) {
    uint64_t result = id == PRODUCT || id == LOGICAL_AND                               ? 1
                      : id == FIRST_NONZERO || id == LAST_NONZERO || id == BITWISE_AND ? UINT64_MAX
                                                                                       : 0;
    for (int64_t i = 0; i < x.length; ++i) {
        const uint64_t bits = integer_value(x.dtype, at(x, i));
        const bool is_nonzero = element_value(x.dtype, at(x, i)) != 0;
        if (id == SUM || id == PRODUCT)
            result = id == SUM ? result + bits : result * bits;
        else if (id == LOGICAL_AND || id == BITWISE_AND)
            result &= id == LOGICAL_AND ? is_nonzero : bits;
        else if (id == LOGICAL_OR || id == BITWISE_OR)
            result |= id == LOGICAL_OR ? is_nonzero : bits;
        else if (is_nonzero && (id == LAST_NONZERO || result == UINT64_MAX))
            result = (uint64_t)i;
    }
    return result;
}

bool reducer_agrees(reducer_id id, sinter_dtype dtype, const void *elements, int64_t length,
                    int result, sinter_dtype got_type, const void *got) {
    const sequence x = {dtype, elements, length};
    const size_t size = sinter_dtype_size(got_type);
    if (id <= PRODUCT && dtype > SINTER_U64)
        return floating_total_agrees(id, x, (sequence){got_type, got, 1});
    if (!is_extreme(id))
        return memcmp(got, &(uint64_t){integer_result(id, x)}, size) == 0;
    const char *letter = &rows[id].results[result];
    const int64_t index = extreme_index(x, (*letter == 'i' ? letter[-1] : *letter) == 'l');
    if (*letter == 'i')
        return memcmp(got, &index, size) == 0;
    return isnan(element_value(dtype, at(x, index))) ? isnan(element_value(dtype, got))
                                                     : memcmp(got, at(x, index), size) == 0;
}
