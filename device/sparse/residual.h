/* y -= A x as if in twice double precision, with one rounding at the end. A solver judges x by it:
   in the vectors' own type, a residual near rounding level can come out as 0.

   A row of up to CSR_SHORT_ROW entries is summed left to right. A longer one is dealt to
   RESIDUAL_LANES sums in turn, which merge as the tree of csr.h. */
#ifndef SINTER_DEVICE_SPARSE_RESIDUAL_H
#define SINTER_DEVICE_SPARSE_RESIDUAL_H

#include "device/sparse/csr.h"

enum { RESIDUAL_LANES = 256 };

typedef struct residual_sum {
    sinter_pair re, im;
} residual_sum;

SINTER_INLINE bool residual_is_complex(const csr_view *a) {
    return a->type == SINTER_TYPE_C64 || a->type == SINTER_TYPE_C128;
}

SINTER_INLINE bool residual_is_single(const csr_view *a) {
    return a->type == SINTER_TYPE_F32 || a->type == SINTER_TYPE_C64;
}

/* Part 0 is the real one. */
SINTER_INLINE double residual_part(const csr_view *a, const void *array, int64_t at, int part) {
    at = residual_is_complex(a) ? 2 * at + part : at;
    return residual_is_single(a) ? ((const float *)array)[at] : ((const double *)array)[at];
}

SINTER_INLINE sinter_pair residual_less(sinter_pair sum, double a, double b) {
    const sinter_pair product = {-a * b, fma(-a, b, a * b)};
    return sinter_merge(SINTER_SUM, sum, product);
}

/* Minus the products of entries first, first + step, ... before `end`. */
SINTER_INLINE residual_sum residual_of_entries(const csr_product *job, int64_t first, int64_t end,
                                               int step) {
    const csr_view *a = &job->matrix;
    residual_sum sum = {{0, 0}, {0, 0}};
    for (int64_t k = first; k < end; k += step) {
        const int64_t at = csr_index(a, a->columns, k) * job->x_stride;
        const double a_re = residual_part(a, a->values, k, 0),
                     x_re = residual_part(a, job->x, at, 0);
        sum.re = residual_less(sum.re, a_re, x_re);
        if (!residual_is_complex(a))
            continue;
        const double a_im = residual_part(a, a->values, k, 1),
                     x_im = residual_part(a, job->x, at, 1);
        sum.re = residual_less(sum.re, -a_im, x_im);
        sum.im = residual_less(residual_less(sum.im, a_re, x_im), a_im, x_re);
    }
    return sum;
}

SINTER_INLINE residual_sum residual_merge(residual_sum a, residual_sum b) {
    const residual_sum merged = {sinter_merge(SINTER_SUM, a.re, b.re),
                                 sinter_merge(SINTER_SUM, a.im, b.im)};
    return merged;
}

SINTER_INLINE void residual_finish_row(const csr_product *job, int64_t row, residual_sum sum) {
    const csr_view *a = &job->matrix;
    const int parts = residual_is_complex(a) ? 2 : 1;
    for (int part = 0; part < parts; ++part) {
        const sinter_pair before = {residual_part(a, job->y, row * job->y_stride, part), 0};
        const double after =
            sinter_rounded(sinter_merge(SINTER_SUM, before, part ? sum.im : sum.re));
        const int64_t at = row * job->y_stride * parts + part;
        if (residual_is_single(a))
            ((float *)job->y)[at] = (float)after;
        else
            ((double *)job->y)[at] = after;
    }
}

#endif
