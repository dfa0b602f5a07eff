/* Compensated sums (Ogita, Rump and Oishi's Dot2), minima and maxima.

   A functor adds to one sinter_term for each result and site. The library then merges the
   terms in an order of its own. Merging an identity changes no bit, so a back end may skip it or
   not. */
#ifndef SINTER_FUNCTOR_ACCUMULATOR_H
#define SINTER_FUNCTOR_ACCUMULATOR_H

#include <sinter/functor/element.h>

typedef enum sinter_combine { SINTER_SUM, SINTER_MINIMUM, SINTER_MAXIMUM } sinter_combine;

/* A sum is hi + lo, where lo gathers the rounding errors. An extreme is hi alone. */
typedef struct sinter_pair {
    double hi, lo;
} sinter_pair;

/* While `used` is false, the first addend is stored instead of added. Compilers fold that test. */
typedef struct sinter_term {
    sinter_pair value;
    bool used;
} sinter_term;

SINTER_INLINE sinter_pair sinter_identity(sinter_combine kind) {
    const double infinity = HUGE_VAL;
    const sinter_pair none = {kind == SINTER_SUM       ? 0
                              : kind == SINTER_MINIMUM ? infinity
                                                       : -infinity,
                              0};
    return none;
}

SINTER_INLINE sinter_pair sinter_merge(sinter_combine kind, sinter_pair a, sinter_pair b) {
    if (kind == SINTER_SUM) { /* Knuth's TwoSum */
        const double sum = a.hi + b.hi, b_kept = sum - a.hi;
        const double error = (a.hi - (sum - b_kept)) + (b.hi - b_kept);
        const sinter_pair merged = {sum, a.lo + (error + b.lo)};
        return merged;
    }
    const bool beats = kind == SINTER_MINIMUM ? b.hi < a.hi : b.hi > a.hi;
    const sinter_pair merged = {(beats | (b.hi != b.hi)) ? b.hi : a.hi, 0}; /* NaN wins */
    return merged;
}

/* An infinite sum leaves NaN in its error term, which must not spread. */
SINTER_INLINE double sinter_rounded(sinter_pair sum) {
    return ((sum.lo != 0) & (fabs(sum.lo) < HUGE_VAL)) ? sum.hi + sum.lo : sum.hi;
}

/* CPUs and GPUs give NaN different signs and payloads. Results always carry this one. */
SINTER_INLINE double sinter_canonical(double value) {
    return value != value ? (double)NAN : value;
}

SINTER_INLINE void sinter_put(sinter_combine kind, sinter_term *term, double hi, double lo) {
    const sinter_pair value = {hi, lo};
    term->value = term->used ? sinter_merge(kind, term->value, value) : value;
    term->used = true;
}

/* ---- What hooks call, without the sinter_ prefix. ---- */

SINTER_INLINE void sinter_clear(sinter_term *sum) {
    sum->value = sinter_identity(SINTER_SUM);
    sum->used = true;
}

SINTER_INLINE double sinter_total(sinter_term sum) {
    return sinter_rounded(sum.value);
}

/* Adding -0.0, unlike +0.0, is the identity, so it compiles to nothing. */
SINTER_INLINE void sinter_add_value(sinter_term *sum, double value) {
    sinter_put(SINTER_SUM, sum, value, -0.0);
}

SINTER_INLINE void sinter_add_product(sinter_term *sum, double a, double b) {
    const double product = a * b;
    sinter_put(SINTER_SUM, sum, product, fma(a, b, -product));
}

SINTER_INLINE void sinter_add_sum(sinter_term *sum, sinter_term part) {
    sinter_put(SINTER_SUM, sum, part.value.hi, part.value.lo);
}

SINTER_INLINE void sinter_keep_min(sinter_term *minimum, double value) {
    sinter_put(SINTER_MINIMUM, minimum, value, 0);
}

SINTER_INLINE void sinter_keep_max(sinter_term *maximum, double value) {
    sinter_put(SINTER_MAXIMUM, maximum, value, 0);
}

/* add_dot adds Re(conj(u) v) to sum[0]; add_cdot adds the imaginary part to sum[1] as well. */
#define SINTER_DOT_TERMS(T, unused)                                          \
    SINTER_INLINE void T##_add_parts(sinter_term *sum, double a, double b) { \
        if (sizeof(T##_real) == 4) /* a product of floats is exact */        \
            sinter_add_value(sum, a *b);                                     \
        else                                                                 \
            sinter_add_product(sum, a, b);                                   \
    }                                                                        \
    SINTER_INLINE void T##_add_dot(sinter_term *sum, T u, T v) {             \
        T##_add_parts(sum, T##_re(u), T##_re(v));                            \
        if (T##_is_complex)                                                  \
            T##_add_parts(sum, T##_im(u), T##_im(v));                        \
    }                                                                        \
    SINTER_INLINE void T##_add_cdot(sinter_term *sum, T u, T v) {            \
        T##_add_dot(sum, u, v);                                              \
        if (T##_is_complex) {                                                \
            T##_add_parts(sum + 1, T##_re(u), T##_im(v));                    \
            T##_add_parts(sum + 1, -T##_im(u), T##_re(v));                   \
        }                                                                    \
    }
SINTER_EACH_ELEMENT(SINTER_DOT_TERMS, ~)

#endif
