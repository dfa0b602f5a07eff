/* Dots and updates over blocks of vectors, for Gram-Schmidt, GMRES and block methods.

   `x` and `y` are arrays of `nx` and `ny` vectors, 0 to SINTER_MAX_BLOCK of each, which may be
   separate allocations. Matrices are dense and row-major: entry (i, j) is number i * ny + j.
   Contiguous vectors are read from memory once in blocks up to 16 x 1, 1 x 16 and 4 x 4. Larger
   blocks are tiled, and other strides go pair by pair. Waiting and errors are as in
   sinter/reduce.h. */
#ifndef SINTER_BLOCK_H
#define SINTER_BLOCK_H

#include <sinter/scalar.h>
#include <sinter/tensor.h>

#define SINTER_MAX_BLOCK 1024

/* result(i, j) = Re<x[i],y[j]>, one double each, with the bits of sinter_dot */
SINTER_API sinter_status sinter_block_dot(sinter_context *ctx, int nx, int ny,
                                          const sinter_tensor *x, const sinter_tensor *y,
                                          double *result);

/* result(i, j) = <x[i],y[j]>, two doubles each, with the bits of sinter_cdot */
SINTER_API sinter_status sinter_block_cdot(sinter_context *ctx, int nx, int ny,
                                           const sinter_tensor *x, const sinter_tensor *y,
                                           double *result);

/* y[j] += the sum over i of (alpha a(i, j)) x[i], with the bits of sinter_axpy for each i in turn.
   `a` has one double each. In host memory it is read before the call returns, and in device memory
   when the kernel runs. `alpha` holds up to three operands. Never waits. An x may be the very same
   view as a y, and then counts with its values from before the call. No y may overlap another
   operand in any other way. */
SINTER_API sinter_status sinter_block_axpy(sinter_context *ctx, int nx, int ny, sinter_scalar alpha,
                                           const double *a, const sinter_tensor *x,
                                           sinter_tensor *y);

/* The same for complex vectors and a complex `a`, two doubles each */
SINTER_API sinter_status sinter_block_caxpy(sinter_context *ctx, int nx, int ny,
                                            sinter_scalar alpha, const double *a,
                                            const sinter_tensor *x, sinter_tensor *y);

#endif
