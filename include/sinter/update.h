/* Plain vector updates. None waits. Their errors are those of sinter/reduce.h, and as there, the
   very same view may be both an input and the output. */
#ifndef SINTER_UPDATE_H
#define SINTER_UPDATE_H

#include <sinter/scalar.h>
#include <sinter/tensor.h>

/* x = a */
SINTER_API sinter_status sinter_fill(sinter_context *ctx, sinter_scalar a, sinter_tensor *x);

/* x = a x. If a is a host number equal to 0, x is not read, so NaN in it does no harm */
SINTER_API sinter_status sinter_scale(sinter_context *ctx, sinter_scalar a, sinter_tensor *x);

/* y += a x */
SINTER_API sinter_status sinter_axpy(sinter_context *ctx, sinter_scalar a, const sinter_tensor *x,
                                     sinter_tensor *y);

/* y = a x + b y. If b is a host number equal to 0, y is not read, so NaN in it does no harm */
SINTER_API sinter_status sinter_axpby(sinter_context *ctx, sinter_scalar a, sinter_scalar b,
                                      const sinter_tensor *x, sinter_tensor *y);

/* z = a x + b y + c z. If c is a host number equal to 0, z is not read */
SINTER_API sinter_status sinter_axpbypcz(sinter_context *ctx, sinter_scalar a, sinter_scalar b,
                                         sinter_scalar c, const sinter_tensor *x,
                                         const sinter_tensor *y, sinter_tensor *z);

/* z = x y, element by element */
SINTER_API sinter_status sinter_multiply(sinter_context *ctx, const sinter_tensor *x,
                                         const sinter_tensor *y, sinter_tensor *z);

/* z = x / y, element by element */
SINTER_API sinter_status sinter_divide(sinter_context *ctx, const sinter_tensor *x,
                                       const sinter_tensor *y, sinter_tensor *z);

/* z = |x|, element by element. A complex z gets the imaginary part 0 */
SINTER_API sinter_status sinter_abs(sinter_context *ctx, const sinter_tensor *x, sinter_tensor *z);

#endif
