/* Scalars: host numbers, doubles in device memory, and small products and quotients of them. */
#ifndef SINTER_SCALAR_H
#define SINTER_SCALAR_H

#include <sinter/context.h>

/* Passed by value, and made only by the functions below. The kernel that takes a scalar evaluates
   it in double precision, then rounds it to the vectors' type. */
typedef struct sinter_scalar {
    uint64_t opaque[10];
} sinter_scalar;

/* A host number. A complex scalar with real vectors is an error, whatever its imaginary part. */
SINTER_API sinter_scalar sinter_real(double value);
SINTER_API sinter_scalar sinter_complex(double re, double im);

/* One or two doubles in the context's memory, read when the kernel runs. */
SINTER_API sinter_scalar sinter_real_at(const double *value);
SINTER_API sinter_scalar sinter_complex_at(const double value[2]);

/* a * b, a / b, -a and the conjugate of a. None launches anything. A scalar holds up to four
   operands, and a part made only of host numbers counts as one. The call that is given a scalar
   with more refuses it. */
SINTER_API sinter_scalar sinter_mul(sinter_scalar a, sinter_scalar b);
SINTER_API sinter_scalar sinter_div(sinter_scalar a, sinter_scalar b);
SINTER_API sinter_scalar sinter_neg(sinter_scalar a);
SINTER_API sinter_scalar sinter_conj(sinter_scalar a);

/* Evaluates `value` into one double, or two if any operand is complex. `result` may be an operand.
   Waits only if `result` is in host memory. */
SINTER_API sinter_status sinter_scalar_store(sinter_context *ctx, sinter_scalar value,
                                             double result[1]);

#endif
