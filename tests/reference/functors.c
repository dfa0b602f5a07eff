#include "tests/reference/functors.h"

#include <sinter/sinter.h>

#include <float.h>
#include <math.h>
#include <string.h>

static void add_term(exact_sums *sums, int r, quad term) {
    sums->total[r] += term;
    sums->magnitude[r] += fabs((double)term);
}

static void add_dot(exact_sums *sums, int r, number u, number v) {
    add_term(sums, r, (quad)creal(u) * creal(v));
    add_term(sums, r, (quad)cimag(u) * cimag(v));
}

static void add_cdot(exact_sums *sums, int r, number u, number v) {
    add_dot(sums, r, u, v);
    add_dot(sums, r + 1, make_number(-cimag(u), creal(u)), v);
}

static quad square(number x) {
    return (quad)creal(x) * creal(x) + (quad)cimag(x) * cimag(x);
}

static void add_heavy_quark(exact_sums *sums, number x, number r) {
    add_dot(sums, 0, x, x);
    add_dot(sums, 1, r, r);
    sums->site_x += square(x);
    sums->site_r += square(r);
    if (++sums->elements % sums->site_length != 0)
        return;
    add_term(sums, 2, sums->site_x == 0 ? 1 : sums->site_r / sums->site_x);
    sums->site_x = sums->site_r = 0;
    sums->roundings[2] = 4;
    ++sums->sites;
}

static void keep_largest(exact_sums *sums, number x) {
    sums->is_extreme = sums->takes_root = true;
    sums->roundings[0] = 2;
    if (square(x) > sums->total[0])
        sums->total[0] = square(x);
}

static void add_modulus(exact_sums *sums, number x) {
    add_term(sums, 0, sqrtl((long double)square(x)));
    sums->roundings[0] = 2;
}

/* The library rounds the product that it is given here to the vectors' type. */
static void add_root_mean_square(exact_sums *sums, number product) {
    add_dot(sums, 0, product, product);
    ++sums->elements;
    sums->is_mean = sums->takes_root = true;
    sums->roundings[0] = 3 + 3 * epsilon_of(sums->dtype) / DBL_EPSILON;
}

double exact_result(const exact_sums *sums, int r, int64_t repeats) {
    if (r == 2 && sums->sites > 0)
        return (double)(sums->total[r] / sums->sites);
    const quad total = sums->is_mean ? sums->total[r] / sums->elements
                                     : sums->total[r] * (sums->is_extreme ? 1 : repeats);
    return sums->takes_root ? (double)sqrtl((long double)total) : (double)total;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements and types
#define ADD(r, value) add_term(sums, r, value)
#define DOT(r, u, v) add_dot(sums, r, u, v)
#define CDOT(r, u, v) add_cdot(sums, r, u, v)
#define HEAVY_QUARK(x, r) add_heavy_quark(sums, x, r)
#define LARGEST(x) keep_largest(sums, x)
#define MODULUS(x) add_modulus(sums, x)
#define ROOT_MEAN_SQUARE(x) add_root_mean_square(sums, x)
#define TAKE_ROOT (sums->takes_root = true, sums->roundings[0] = 2)
#define ROUNDED(value) round_to(sums->dtype, value)
#define UNUSED __attribute__((unused))
#define OPEN(...) __VA_ARGS__
#define SCALARS(type) UNUSED const type a = scalars[0], b = scalars[1], c = scalars[2]
#define VALUES(type) UNUSED type x = values[0], y = values[1], z = values[2], w = values[3], u = values[4], \
    v5 = values[5], v6 = values[6], v7 = values[7], v8 = values[8], v9 = values[9]
#define sinter_masked_wrms_norm sinter_wrms_norm

#define ROW(name, access, results, arguments, updates, terms)                                     \
    static sinter_status call_##name(sinter_context *ctx, UNUSED int64_t site,                    \
                                     const sinter_scalar *scalars, sinter_tensor *vectors,        \
                                     UNUSED double *result) {                                     \
        SCALARS(sinter_scalar);                                                                   \
        UNUSED sinter_tensor *x = vectors, *y = x + 1, *z = x + 2, *w = x + 3, *u = x + 4,        \
            *v5 = x + 5, *v6 = x + 6, *v7 = x + 7, *v8 = x + 8, *v9 = x + 9;                      \
        return sinter_##name(ctx, OPEN arguments);                                                \
    }                                                                                             \
    static void update_##name(const number *scalars, number *values) {                            \
        SCALARS(long double complex);                                                             \
        VALUES(long double complex);                                                              \
        updates;                                                                                  \
        const number updated[] = {(number)x, (number)y, (number)z, (number)w, (number)u,          \
                                  (number)v5, (number)v6, (number)v7, (number)v8, (number)v9};    \
        memcpy(values, updated, sizeof updated);                                                  \
    }                                                                                             \
    static void add_##name##_element(UNUSED exact_sums *sums, const number *values,               \
                                     const number *old_values) {                                  \
        VALUES(const number);                                                                     \
        UNUSED const number old_y = old_values[1];                                                \
        terms;                                                                                    \
    }
#include "tests/reference/functors.def"
#undef ROW

const functor_row functor_rows[] = {
#define ROW(name, access, results, arguments, updates, terms) \
    {#name, access, #arguments, results, call_##name, update_##name, add_##name##_element},
#include "tests/reference/functors.def"
    {0}};
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

const functor_row *functor_named(const char *name) {
    const functor_row *row = functor_rows;
    while (row->name && strcmp(row->name, name) != 0)
        ++row;
    return row;
}

int vector_count(const functor_row *row) {
    return (int)strlen(row->vectors);
}

bool takes_site(const functor_row *row) {
    return strstr(row->arguments, "site") != NULL;
}
