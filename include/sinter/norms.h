/* Normalizations over the last axis, each in one pass over memory. None waits.

   x is any view of F16, BF16, F32 or F64, and the half types are computed in F32. y has x's type
   and shape. It may be the very same view as x, but overlaps no input in any other way. A row's
   bits are the same on every run, device and thread count, whatever the other rows are. */
#ifndef SINTER_NORMS_H
#define SINTER_NORMS_H

#include <sinter/tensor.h>

/* y = exp(x) / the row's sum of exp(x), for values of any size. -Inf gives 0, even in a row that
   has nothing else. A row with NaN or +Inf gives NaN. */
SINTER_API sinter_status sinter_softmax(sinter_context *ctx, const sinter_tensor *x,
                                        sinter_tensor *y);

/* y = (x - mean) / sqrt(variance + epsilon) weight + bias, where the variance divides by the row's
   length. Values may have any size, and a mean far above their spread. A constant row gives the
   bias. `epsilon` is at least 0. `weight` and `bias` are [N], or broadcast to x in another way, and
   each may be NULL. They share a type, which is x's, or F32 beside a half type. */
SINTER_API sinter_status sinter_layer_norm(sinter_context *ctx, double epsilon,
                                           const sinter_tensor *x, const sinter_tensor *weight,
                                           const sinter_tensor *bias, sinter_tensor *y);

/* y = x / sqrt(the row's mean of x^2 + epsilon) weight, with arguments as above. */
SINTER_API sinter_status sinter_rms_norm(sinter_context *ctx, double epsilon,
                                         const sinter_tensor *x, const sinter_tensor *weight,
                                         sinter_tensor *y);

#endif
