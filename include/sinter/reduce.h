/* Fused reductions: each updates its vectors and sums over them in one pass and one launch.

   <u,v> is the sum of conj(u[i]) v[i], and N(x) is <x,x>. Updates apply left to right, and sums see
   the updated values. <u,v> takes two doubles of `result`, real part first, also for real vectors.
   Empty vectors give 0. The bits are the same on every run, device and thread count.

   The very same view may be an input and an output. The input then keeps its values from before the
   call, in sums too, as if it were a copy.

   Waiting: a call waits if `result` is in host memory (pinned memory too). If it is in device or
   managed memory the call returns at once. `result` may be a device scalar that the call reads.
   Either way, another stream that uses the updated vectors must be ordered after the context's.

   F16 and BF16 are computed in F32, and sums see the values before they are rounded for storing.
   An input may broadcast, as in NumPy, to the shape of the outputs, or if there are none, to that
   of another input.

   Errors: the vectors must share one floating type and, but for that, one shape, and be in the
   context's memory. What is written must not overlap another vector in any other way, and no scalar
   may lie in a written vector. A complex scalar needs complex vectors. What points into a tensor
   from sinter_tensor_alloc must fit inside it, `result` too. */
#ifndef SINTER_REDUCE_H
#define SINTER_REDUCE_H

#include <sinter/scalar.h>
#include <sinter/tensor.h>

/* result: sum of |Re x| + |Im x| */
SINTER_API sinter_status sinter_asum(sinter_context *ctx, const sinter_tensor *x, double result[1]);

/* result: sum of the moduli |x| */
SINTER_API sinter_status sinter_norm1(sinter_context *ctx, const sinter_tensor *x,
                                      double result[1]);

/* result: N(x) */
SINTER_API sinter_status sinter_sqnorm(sinter_context *ctx, const sinter_tensor *x,
                                       double result[1]);

/* result: sqrt(N(x)), in one pass that neither overflows nor underflows */
SINTER_API sinter_status sinter_norm2(sinter_context *ctx, const sinter_tensor *x,
                                      double result[1]);

/* result: the largest modulus in x; NaN if any is NaN */
SINTER_API sinter_status sinter_max_abs(sinter_context *ctx, const sinter_tensor *x,
                                        double result[1]);

/* result: the largest modulus in x - y; NaN if any is NaN */
SINTER_API sinter_status sinter_max_deviation(sinter_context *ctx, const sinter_tensor *x,
                                              const sinter_tensor *y, double result[1]);

/* result: sqrt(N(x w) / length), the weighted RMS norm of ODE error control. `mask` may be NULL.
   Where its real part is not above 0, x w counts as 0 whatever they hold; the length stays */
SINTER_API sinter_status sinter_wrms_norm(sinter_context *ctx, const sinter_tensor *x,
                                          const sinter_tensor *w, const sinter_tensor *mask,
                                          double result[1]);

/* result: Re<x,y> */
SINTER_API sinter_status sinter_dot(sinter_context *ctx, const sinter_tensor *x,
                                    const sinter_tensor *y, double result[1]);

/* result: <x,y> */
SINTER_API sinter_status sinter_cdot(sinter_context *ctx, const sinter_tensor *x,
                                     const sinter_tensor *y, double result[2]);

/* result: Re<x,y>, N(x) */
SINTER_API sinter_status sinter_dot_sqnorm(sinter_context *ctx, const sinter_tensor *x,
                                           const sinter_tensor *y, double result[2]);

/* result: <x,y>, N(x) */
SINTER_API sinter_status sinter_cdot_sqnorm_x(sinter_context *ctx, const sinter_tensor *x,
                                              const sinter_tensor *y, double result[3]);

/* result: <x,y>, N(y) */
SINTER_API sinter_status sinter_cdot_sqnorm_y(sinter_context *ctx, const sinter_tensor *x,
                                              const sinter_tensor *y, double result[3]);

/* result: N(x), N(y), Re<y,z> */
SINTER_API sinter_status sinter_cg_triple(sinter_context *ctx, const sinter_tensor *x,
                                          const sinter_tensor *y, const sinter_tensor *z,
                                          double result[3]);

/* y += a x; result: N(y) */
SINTER_API sinter_status sinter_axpy_sqnorm(sinter_context *ctx, sinter_scalar a,
                                            const sinter_tensor *x, sinter_tensor *y,
                                            double result[1]);

/* y += a x; result: Re<x,y> */
SINTER_API sinter_status sinter_axpy_dot(sinter_context *ctx, sinter_scalar a,
                                         const sinter_tensor *x, sinter_tensor *y,
                                         double result[1]);

/* y += a x; result: <z,y> */
SINTER_API sinter_status sinter_axpy_cdot(sinter_context *ctx, sinter_scalar a,
                                          const sinter_tensor *x, sinter_tensor *y,
                                          const sinter_tensor *z, double result[2]);

/* y = x + a y; result: <z,y>. If a is a host 0, y is not read */
SINTER_API sinter_status sinter_xpay_cdot(sinter_context *ctx, sinter_scalar a,
                                          const sinter_tensor *x, sinter_tensor *y,
                                          const sinter_tensor *z, double result[2]);

/* y = x - y; result: N(y) */
SINTER_API sinter_status sinter_xmy_sqnorm(sinter_context *ctx, const sinter_tensor *x,
                                           sinter_tensor *y, double result[1]);

/* y += a x; result: N(y), Re<y, y - y_old> */
SINTER_API sinter_status sinter_axpy_cg_sqnorm(sinter_context *ctx, sinter_scalar a,
                                               const sinter_tensor *x, sinter_tensor *y,
                                               double result[2]);

/* x = a x; y += b x; result: N(y). If a is a host 0, x is not read */
SINTER_API sinter_status sinter_scale_axpy_sqnorm(sinter_context *ctx, sinter_scalar a,
                                                  sinter_scalar b, sinter_tensor *x,
                                                  sinter_tensor *y, double result[1]);

/* y += a x; x -= a z; result: N(x) */
SINTER_API sinter_status sinter_mr_update(sinter_context *ctx, sinter_scalar a, sinter_tensor *x,
                                          sinter_tensor *y, const sinter_tensor *z,
                                          double result[1]);

/* z += a x + b y; y -= b w; result: <u,y>, N(y) */
SINTER_API sinter_status sinter_bicgstab_update(sinter_context *ctx, sinter_scalar a,
                                                sinter_scalar b, const sinter_tensor *x,
                                                sinter_tensor *y, sinter_tensor *z,
                                                const sinter_tensor *w, const sinter_tensor *u,
                                                double result[3]);

/* x += a p; r -= a q; result: N(r) */
SINTER_API sinter_status sinter_cg_update(sinter_context *ctx, sinter_scalar a,
                                          const sinter_tensor *p, const sinter_tensor *q,
                                          sinter_tensor *x, sinter_tensor *r, double result[1]);

/* x += a p; r -= a q; z = d r, where d is the inverse of the diagonal; result: N(r), <r,z> */
SINTER_API sinter_status sinter_jacobi_cg_update(sinter_context *ctx, sinter_scalar a,
                                                 const sinter_tensor *p, const sinter_tensor *q,
                                                 const sinter_tensor *d, sinter_tensor *x,
                                                 sinter_tensor *r, sinter_tensor *z,
                                                 double result[3]);

/* A step of pipelined CG, given q = A w:
   z = q + beta z; s = w + beta s; p = r + beta p; x += alpha p; r -= alpha s; w -= alpha z;
   result: N(r), Re<w,r>. If beta is a host 0, z, s and p are not read */
SINTER_API sinter_status sinter_pipelined_cg_update(sinter_context *ctx, sinter_scalar alpha,
                                                    sinter_scalar beta, const sinter_tensor *q,
                                                    sinter_tensor *z, sinter_tensor *s,
                                                    sinter_tensor *p, sinter_tensor *x,
                                                    sinter_tensor *r, sinter_tensor *w,
                                                    double result[2]);

/* The same with a preconditioner M, given m = M w and n = A m:
   z = n + beta z; q = m + beta q; s = w + beta s; p = u + beta p;
   x += alpha p; r -= alpha s; u -= alpha q; w -= alpha z; result: Re<r,u>, Re<w,u>, N(r).
   If beta is a host 0, z, q, s and p are not read */
SINTER_API sinter_status sinter_pipelined_pcg_update(
    sinter_context *ctx, sinter_scalar alpha, sinter_scalar beta, const sinter_tensor *m,
    const sinter_tensor *n, sinter_tensor *z, sinter_tensor *q, sinter_tensor *s, sinter_tensor *p,
    sinter_tensor *x, sinter_tensor *r, sinter_tensor *u, sinter_tensor *w, double result[3]);

/* result: N(x), N(r), H(x,r). H is the mean over sites of N(r) / N(x), where a site with N(x) = 0
 * counts as 1. `site` is the number of elements in a site, and must divide the length */
SINTER_API sinter_status sinter_heavy_quark_residual(sinter_context *ctx, int64_t site,
                                                     const sinter_tensor *x, const sinter_tensor *r,
                                                     double result[3]);

/* result: N(x + y), N(r), H(x + y, r), with H and `site` as above */
SINTER_API sinter_status sinter_xpy_heavy_quark_residual(sinter_context *ctx, int64_t site,
                                                         const sinter_tensor *x,
                                                         const sinter_tensor *y,
                                                         const sinter_tensor *r, double result[3]);

#endif
