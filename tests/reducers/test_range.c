/* A floating product is right wherever the result is in range, whatever its parts come to. */
#include "tests/reference/slices.h"
#include "tests/support/layouts.h"

#include <math.h>
#include <stdlib.h>

/* `place`, for the 16-bit types too. */
static placed place_any(sinter_context *ctx, sinter_dtype dtype, arrangement where,
                        const number *values) {
    if (dtype >= SINTER_F32)
        return place(ctx, dtype, where, values);
    const int64_t count = element_count(&where.view);
    uint16_t *halves = must_allocate(count, sizeof *halves);
    for (int64_t i = 0; i < count; ++i)
        store_float(dtype, creal(values[i]), halves + i);
    const placed x = place_raw(ctx, dtype, where, halves);
    free(halves);
    return x;
}

static number product_of(sinter_context *ctx, sinter_dtype dtype, int64_t count,
                         const number *factors) {
    placed x = place_any(ctx, dtype, dense(count), factors);
    double product[2] = {0, 0};
    OK(sinter_product(ctx, &x.view, product));
    discard(&x);
    return make_number(product[0], product[1]);
}

BACKEND_TEST(range, tens_and_tenths_make_one) {
    number factors[1024];
    for (size_t i = 0; i < COUNT_OF(factors); ++i)
        factors[i] = i % 4 < 2 ? 10 : 0.1;
    const number product = product_of(ctx, SINTER_F64, COUNT_OF(factors), factors);
    cr_assert(cabs(product - 1) < 1e-12, "%g", creal(product));
}

/* The largest power of two whose inverse the type has too. */
static double large_in(sinter_dtype dtype) {
    return dtype == SINTER_F16                           ? 0x1p15
           : dtype == SINTER_F64 || dtype == SINTER_C128 ? 0x1p1023
                                                         : 0x1p127;
}

/* Large factors and their inverses, in halves or in turns, and one 3. A complex pair has i and -i.
 */
static void fill_line(sinter_dtype dtype, int64_t length, int64_t period, number *line,
                      int64_t stride) {
    const number unit = dtype >= SINTER_C64 ? make_number(0, 1) : -1;
    for (int64_t i = 0; i + 1 < length; ++i)
        line[i * stride] = i / period % 2 ? conj(unit) / large_in(dtype) : unit * large_in(dtype);
    line[(length - 1) * stride] = 3;
}

BACKEND_TEST(range, parts_of_a_product_may_leave_it) {
    enum { HALF = 1 << 15, LENGTH = 2 * HALF + 1 };
    static const int64_t periods[] = {1, 8, HALF};
    number *factors = must_allocate(LENGTH, sizeof *factors);
    for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_C128; ++dtype)
        for (size_t p = 0; p < COUNT_OF(periods); ++p) {
            fill_line(dtype, LENGTH, periods[p], factors, 1);
            const number product = product_of(ctx, dtype, LENGTH, factors);
            cr_assert(product == 3, "%s, period %d: %g", sinter_dtype_name(dtype), (int)periods[p],
                      creal(product));
        }
    free(factors);
}

BACKEND_TEST(range, along_rows_and_columns_too) {
    enum { HALF = 1024, LENGTH = 2 * HALF + 1, LINES = 20 };
    number *factors = must_allocate(LENGTH * LINES, sizeof *factors);
    for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_C128; ++dtype)
        for (int axis = 0; axis < 2; ++axis) {
            for (int64_t line = 0; line < LINES; ++line)
                fill_line(dtype, LENGTH, HALF >> line % 11, factors + line * (axis ? LENGTH : 1),
                          axis ? 1 : LINES);
            const int64_t shape[] = {axis ? LINES : LENGTH, axis ? LENGTH : LINES};
            placed x = place_any(ctx, dtype, row_major(2, shape), factors);
            placed result =
                place_raw(ctx, dtype < SINTER_F32 ? SINTER_F32 : dtype, dense(LINES), NULL);
            OK(sinter_product_along(ctx, 1, &axis, &x.view, &result.view));
            number *products = fetch(&result);
            for (int line = 0; line < LINES; ++line)
                cr_assert(products[line] == 3, "%s, axis %d, line %d: %g", sinter_dtype_name(dtype),
                          axis, line, creal(products[line]));
            free(products);
            discard(&x);
            discard(&result);
        }
    free(factors);
}

BACKEND_TEST(range, only_the_result_overflows_or_underflows) {
    static const double cases[][5] = {{0x1p1000, 0x1p1000, 0x1p1000, -2, -INFINITY},
                                      {0x1p-1000, 0x1p-1000, 0x1p-1000, -2, -0.0},
                                      {0x1p1000, 0x1p1000, 0x1p1000, 0, 0},
                                      {0x1p-1000, 0x1p-1000, 0x1p-1000, INFINITY, INFINITY},
                                      {0x1p-1074, 0x3p-1074, 0x1p1023, 0x1p1023, 0x3p-102},
                                      {0x1p-1074, 0.5, 0.5, 7, 0x2p-1074}, /* rounded once */
                                      {0x1.fffffffffffffp1023, 4, 0.5, 0.5, 0x1.fffffffffffffp1023},
                                      {0, 1, 1, INFINITY, NAN}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        const double *row = cases[i], wanted = row[4];
        const double got =
            creal(product_of(ctx, SINTER_F64, 4, (number[]){row[0], row[1], row[2], row[3]}));
        cr_assert(isnan(wanted) ? isnan(got) : got == wanted && !signbit(got) == !signbit(wanted),
                  "case %d: %a", (int)i, got);
    }
}
