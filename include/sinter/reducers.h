/* Reducers: sums, products, extremes, searches and bitwise folds, of a whole tensor or along axes.
   x is any view of any integer or real type. Sums and products take C64 and C128 too, and the
   bitwise ones take only integers. The bits are the same on every run, device and thread count.

   An index is a row-major position. Ties give the first index, and -0 ties with +0. NaN beats every
   number, as a minimum too, and counts as nonzero. The minimum or maximum of nothing is an error.

   Errors: x must be in the context's memory. A result must not overlap x or another result. */
#ifndef SINTER_REDUCERS_H
#define SINTER_REDUCERS_H

#include <sinter/tensor.h>

#include <stdbool.h>

/* ---- Of a whole tensor. ----

   A call waits if any result is in host memory (pinned memory too). If all are in device or managed
   memory it returns at once. Where a call has several results, each may be NULL. */

/* `result` is an int64_t for a signed type and a uint64_t for an unsigned one, and wraps. It is a
   double for a real type, and two doubles for a complex one. Of nothing, they are 0 and 1.
   A floating product overflows or underflows only if its result does. */
SINTER_API sinter_status sinter_sum(sinter_context *ctx, const sinter_tensor *x, void *result);
SINTER_API sinter_status sinter_product(sinter_context *ctx, const sinter_tensor *x, void *result);

/* The least or greatest element, or both, in x's type. */
SINTER_API sinter_status sinter_min(sinter_context *ctx, const sinter_tensor *x, void *value);
SINTER_API sinter_status sinter_max(sinter_context *ctx, const sinter_tensor *x, void *value);
SINTER_API sinter_status sinter_minmax(sinter_context *ctx, const sinter_tensor *x, void *min,
                                       void *max);

/* The same, and where they are. */
SINTER_API sinter_status sinter_min_loc(sinter_context *ctx, const sinter_tensor *x, void *value,
                                        int64_t *index);
SINTER_API sinter_status sinter_max_loc(sinter_context *ctx, const sinter_tensor *x, void *value,
                                        int64_t *index);
SINTER_API sinter_status sinter_minmax_loc(sinter_context *ctx, const sinter_tensor *x, void *min,
                                           int64_t *min_index, void *max, int64_t *max_index);

/* The index of the first or last nonzero element, or -1 if there is none. */
SINTER_API sinter_status sinter_first_nonzero(sinter_context *ctx, const sinter_tensor *x,
                                              int64_t *index);
SINTER_API sinter_status sinter_last_nonzero(sinter_context *ctx, const sinter_tensor *x,
                                             int64_t *index);

/* Whether every element is nonzero (true of nothing), and whether any is. */
SINTER_API sinter_status sinter_logical_and(sinter_context *ctx, const sinter_tensor *x,
                                            bool *result);
SINTER_API sinter_status sinter_logical_or(sinter_context *ctx, const sinter_tensor *x,
                                           bool *result);

/* The bits that every element has (all, of nothing), and that any has, in x's type. */
SINTER_API sinter_status sinter_bitwise_and(sinter_context *ctx, const sinter_tensor *x,
                                            void *result);
SINTER_API sinter_status sinter_bitwise_or(sinter_context *ctx, const sinter_tensor *x,
                                           void *result);

/* ---- Along axes. ----

   `axes` lists `axis_count` distinct axes of x in any order, with -1 for the last. Results are
   views in the context's memory. Each has x's shape, with the reduced axes either all dropped or
   all of extent 1. An index is an I64, and is the row-major position within the reduced axes. Where
   a call has several results, each may be NULL. These calls never wait. */

/* `result` is I64 for a signed x and U64 for an unsigned one. It may have any real type for a real
   x, and either complex type for a complex one: the double result is rounded to it. */
SINTER_API sinter_status sinter_sum_along(sinter_context *ctx, int axis_count, const int *axes,
                                          const sinter_tensor *x, sinter_tensor *result);
SINTER_API sinter_status sinter_product_along(sinter_context *ctx, int axis_count, const int *axes,
                                              const sinter_tensor *x, sinter_tensor *result);

/* Values have x's type. */
SINTER_API sinter_status sinter_min_along(sinter_context *ctx, int axis_count, const int *axes,
                                          const sinter_tensor *x, sinter_tensor *value);
SINTER_API sinter_status sinter_max_along(sinter_context *ctx, int axis_count, const int *axes,
                                          const sinter_tensor *x, sinter_tensor *value);
SINTER_API sinter_status sinter_minmax_along(sinter_context *ctx, int axis_count, const int *axes,
                                             const sinter_tensor *x, sinter_tensor *min,
                                             sinter_tensor *max);
SINTER_API sinter_status sinter_min_loc_along(sinter_context *ctx, int axis_count, const int *axes,
                                              const sinter_tensor *x, sinter_tensor *value,
                                              sinter_tensor *index);
SINTER_API sinter_status sinter_max_loc_along(sinter_context *ctx, int axis_count, const int *axes,
                                              const sinter_tensor *x, sinter_tensor *value,
                                              sinter_tensor *index);
SINTER_API sinter_status sinter_minmax_loc_along(sinter_context *ctx, int axis_count,
                                                 const int *axes, const sinter_tensor *x,
                                                 sinter_tensor *min, sinter_tensor *min_index,
                                                 sinter_tensor *max, sinter_tensor *max_index);

/* -1 where there is none. */
SINTER_API sinter_status sinter_first_nonzero_along(sinter_context *ctx, int axis_count,
                                                    const int *axes, const sinter_tensor *x,
                                                    sinter_tensor *index);
SINTER_API sinter_status sinter_last_nonzero_along(sinter_context *ctx, int axis_count,
                                                   const int *axes, const sinter_tensor *x,
                                                   sinter_tensor *index);

/* `result` is U8, and holds 0 or 1. */
SINTER_API sinter_status sinter_logical_and_along(sinter_context *ctx, int axis_count,
                                                  const int *axes, const sinter_tensor *x,
                                                  sinter_tensor *result);
SINTER_API sinter_status sinter_logical_or_along(sinter_context *ctx, int axis_count,
                                                 const int *axes, const sinter_tensor *x,
                                                 sinter_tensor *result);

/* `result` has x's type. */
SINTER_API sinter_status sinter_bitwise_and_along(sinter_context *ctx, int axis_count,
                                                  const int *axes, const sinter_tensor *x,
                                                  sinter_tensor *result);
SINTER_API sinter_status sinter_bitwise_or_along(sinter_context *ctx, int axis_count,
                                                 const int *axes, const sinter_tensor *x,
                                                 sinter_tensor *result);

#endif
