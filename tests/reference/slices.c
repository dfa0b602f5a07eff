#include "tests/reference/slices.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide;

static bool is_set(uint32_t mask, int entry) {
    return mask & UINT32_C(1) << entry;
}

/* Python's slice.indices. */
static wide bound_of(wide given, bool is_omitted, bool is_begin, wide extent, wide step) {
    const wide lower = step < 0 ? -1 : 0, upper = step < 0 ? extent - 1 : extent;
    if (is_omitted)
        return is_begin == (step > 0) ? lower : upper;
    if (given < 0)
        return given + extent < lower ? lower : given + extent;
    return given > upper ? upper : given;
}

/* Extends every index so far by each of the positions on one more axis. */
static int64_t take_positions(picked *result, int64_t extent, wide begin, wide end, wide step) {
    int64_t length = 0, at = 0;
    for (wide i = begin; step > 0 ? i < end : i > end; i += step)
        ++length;
    int64_t *longer = must_allocate(result->count * length, sizeof *longer);
    for (int64_t outer = 0; outer < result->count; ++outer)
        for (int64_t i = 0; i < length; ++i)
            longer[at++] = result->indices[outer] * extent + (int64_t)(begin + i * step);
    free(result->indices);
    result->indices = longer;
    result->count = at;
    return length;
}

static void take_whole(picked *result, int64_t extent) {
    result->shape[result->rank++] = take_positions(result, extent, 0, extent, 1);
}

picked pick_slice(int rank, const int64_t *shape, const sinter_slice_spec *spec) {
    picked result = {.count = 1, .indices = must_allocate(1, sizeof(int64_t))};
    int named = 0, ellipses = 0, axis = 0;
    for (int e = 0; e < spec->count; ++e) {
        ellipses += is_set(spec->ellipsis_mask, e);
        named += !is_set(spec->ellipsis_mask | spec->new_axis_mask, e);
    }
    if (named > rank || ellipses > 1)
        return result;
    for (int e = 0; e < spec->count; ++e) {
        const wide step = spec->step[e], begin = spec->begin[e];
        if (is_set(spec->ellipsis_mask, e)) {
            for (int i = 0; i < rank - named; ++i)
                take_whole(&result, shape[axis++]);
        } else if (is_set(spec->new_axis_mask, e)) {
            result.shape[result.rank++] = 1;
        } else if (is_set(spec->shrink_mask, e)) {
            const wide index = begin < 0 ? begin + shape[axis] : begin;
            if (index < 0 || index >= shape[axis])
                return result;
            take_positions(&result, shape[axis++], index, index + 1, 1);
        } else if (step == 0) {
            return result;
        } else {
            const int64_t extent = shape[axis++];
            result.shape[result.rank++] = take_positions(
                &result, extent, bound_of(begin, is_set(spec->begin_mask, e), true, extent, step),
                bound_of(spec->end[e], is_set(spec->end_mask, e), false, extent, step), step);
        }
    }
    while (axis < rank)
        take_whole(&result, shape[axis++]);
    result.is_valid = result.rank <= SINTER_MAX_RANK;
    return result;
}

static double half_value(sinter_dtype dtype, unsigned magnitude) {
    const int bits = dtype == SINTER_F16 ? 10 : 7, bias = dtype == SINTER_F16 ? 15 : 127;
    const int exponent = (int)(magnitude >> bits);
    const double fraction = magnitude % (1U << bits);
    return exponent ? ldexp(fraction + (1 << bits), exponent - bias - bits)
                    : ldexp(fraction, 1 - bias - bits);
}

static unsigned half_infinity(sinter_dtype dtype) {
    return dtype == SINTER_F16 ? 0x7c00 : 0x7f80;
}

double load_float(sinter_dtype dtype, const void *element) {
    if (dtype >= SINTER_F32)
        return creal(load_number(dtype, element));
    uint16_t bits;
    memcpy(&bits, element, sizeof bits);
    const unsigned magnitude = bits & 0x7fffU, infinity = half_infinity(dtype);
    const double size = magnitude < infinity    ? half_value(dtype, magnitude)
                        : magnitude == infinity ? INFINITY
                                                : NAN;
    return bits >> 15 ? -size : size;
}

/* By bisection, where infinity stands for the next power of two. */
void store_float(sinter_dtype dtype, double value, void *element) {
    if (dtype >= SINTER_F32) {
        store_number(dtype, isnan(value) ? NAN : value, element);
        return;
    }
    unsigned below = 0, above = half_infinity(dtype);
    while (above - below > 1)
        *(half_value(dtype, (below + above) / 2) <= fabs(value) ? &below : &above) =
            (below + above) / 2;
    const double middle = (half_value(dtype, below) + half_value(dtype, above)) / 2;
    const unsigned nearest =
        fabs(value) < middle || (fabs(value) == middle && below % 2 == 0) ? below : above;
    const uint16_t bits = (uint16_t)(isnan(value) ? (dtype == SINTER_F16 ? 0x7e00 : 0x7fc0)
                                                  : nearest | (signbit(value) ? 0x8000 : 0));
    memcpy(element, &bits, sizeof bits);
}

number load_any(sinter_dtype dtype, const void *element) {
    return dtype >= SINTER_F32 ? load_number(dtype, element) : load_float(dtype, element);
}

/* By division, to a number that has at most `digits` binary digits and so fits a double. */
static double rounded_integer(sinter_dtype dtype, const void *element, int digits) {
    const wide range = (wide)1 << 8 * sinter_dtype_size(dtype);
    uint64_t bits = 0;
    memcpy(&bits, element, sinter_dtype_size(dtype));
    const bool is_negative = sinter_dtype_name(dtype)[0] == 'I' && bits >= range / 2;
    const wide size = is_negative ? range - bits : bits;
    wide unit = 1;
    while (size >= unit << digits)
        unit *= 2;
    const wide units = size / unit, twice_the_rest = 2 * (size % unit);
    const bool goes_up = twice_the_rest > unit || (twice_the_rest == unit && units % 2 == 1);
    return (double)((is_negative ? -unit : unit) * (units + goes_up));
}

static sinter_dtype part_type(sinter_dtype dtype) {
    return dtype == SINTER_C64 ? SINTER_F32 : dtype == SINTER_C128 ? SINTER_F64 : dtype;
}

void convert_element(sinter_dtype from, const void *source, sinter_dtype to, void *target) {
    static const int digits[] = {
        [SINTER_F16] = 11, [SINTER_BF16] = 8, [SINTER_F32] = 24, [SINTER_F64] = 53};
    if (from == to) {
        memcpy(target, source, sinter_dtype_size(to));
        return;
    }
    const sinter_dtype part = part_type(to);
    const number value =
        from < SINTER_F16 ? rounded_integer(from, source, digits[part]) : load_any(from, source);
    store_float(part, creal(value), target);
    if (is_complex_type(to))
        store_float(part, cimag(value), (char *)target + sinter_dtype_size(part));
}

int64_t element_count(const sinter_tensor *tensor) {
    int64_t count = 1;
    for (int axis = 0; axis < tensor->rank; ++axis)
        count *= tensor->shape[axis];
    return count;
}

int64_t element_offset(const sinter_tensor *tensor, int64_t index) {
    int64_t offset = 0;
    for (int axis = tensor->rank - 1; axis >= 0; --axis) {
        offset += index % tensor->shape[axis] * tensor->strides[axis];
        index /= tensor->shape[axis];
    }
    return offset;
}
