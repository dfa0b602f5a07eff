/* y = 2^exponent (y - A x) as if in twice double precision, with one rounding at the end. A solver
   judges x by it: in the vectors' own type, a residual near rounding level can come out as 0.

   A row of up to CSR_SHORT_ROW entries is summed left to right. A longer one is dealt to
   RESIDUAL_LANES sums in turn, which merge as the tree of csr.h. */
#ifndef SINTER_DEVICE_SPARSE_FORMULAS_RESIDUAL_H
#define SINTER_DEVICE_SPARSE_FORMULAS_RESIDUAL_H

#include "device/sparse/formulas/csr.h"

#include <float.h>

enum { RESIDUAL_LANES = 256 };

/* The vectors are contiguous. */
typedef struct csr_subtract_plan {
    const int *skip; /* see launch_io */
    csr_view matrix;
    const void *x;
    void *y;
    void *terms; /* takes 2^exponent (|A||x| + |y|), whose rounding no x can get below */
    int exponent;
    const int *exponent_at; /* if given, it is read instead when the operation runs */
} csr_subtract_plan;

typedef struct residual_sum {
    sinter_pair re, im;
    double terms;
} residual_sum;

SINTER_INLINE sinter_pair residual_less(sinter_pair sum, double a, double b) {
    const sinter_pair product = {-a * b, fma(-a, b, a * b)};
    return sinter_merge(SINTER_SUM, sum, product);
}

/* Minus the products of entries first, first + step, ... before `end`. */
SINTER_INLINE residual_sum residual_of_entries(const csr_subtract_plan *plan, int64_t first,
                                               int64_t end, int step) {
    const csr_view *a = &plan->matrix;
    residual_sum sum = {{0, 0}, {0, 0}, 0};
    for (int64_t k = first; k < end; k += step) {
        const sinter_c128 entry = csr_load(a, a->values, k),
                          x = csr_load(a, plan->x, csr_index(a, a->columns, k));
        sum.terms += csr_modulus(a, entry) * csr_modulus(a, x);
        sum.re = residual_less(sum.re, entry.re, x.re);
        if (!csr_is_complex(a))
            continue;
        sum.re = residual_less(sum.re, -entry.im, x.im);
        sum.im = residual_less(residual_less(sum.im, entry.re, x.im), entry.im, x.re);
    }
    return sum;
}

SINTER_INLINE residual_sum residual_merge(residual_sum a, residual_sum b) {
    const residual_sum merged = {sinter_merge(SINTER_SUM, a.re, b.re),
                                 sinter_merge(SINTER_SUM, a.im, b.im), a.terms + b.terms};
    return merged;
}

/* What is not zero must not underflow to it. */
SINTER_INLINE double residual_part(const csr_view *a, double y, sinter_pair sum, int exponent) {
    const sinter_pair before = {y, 0};
    const double part = sinter_rounded(sinter_merge(SINTER_SUM, before, sum));
    const double scaled = ldexp(part, exponent), least = csr_is_single(a) ? 0x1p-149 : 0x1p-1074;
    return part != 0 && fabs(scaled) < least ? copysign(least, part) : scaled;
}

SINTER_INLINE void residual_finish_row(const csr_subtract_plan *plan, int64_t row,
                                       residual_sum sum) {
    const csr_view *a = &plan->matrix;
    const int exponent = plan->exponent_at ? *plan->exponent_at : plan->exponent;
    const sinter_c128 y = csr_load(a, plan->y, row);
    csr_store(a, plan->y, row,
              sinter_c128_make(residual_part(a, y.re, sum.re, exponent),
                               csr_is_complex(a) ? residual_part(a, y.im, sum.im, exponent) : 0));
    csr_store(a, plan->terms, row,
              sinter_c128_make(ldexp(sum.terms, exponent) + ldexp(csr_modulus(a, y), exponent), 0));
}

#endif
