/* The way from floats to integers and back. x is any view of F32, F16 or BF16, and q one of U8, I8,
   I16 or I32 with the same shape. What is written overlaps no other tensor. Results have the same
   bits on every device. No call here waits. */
#ifndef SINTER_QUANTIZE_H
#define SINTER_QUANTIZE_H

#include <sinter/tensor.h>

/* q = x / scale in F32, rounded half to even, + zero_point, saturated: ONNX's QuantizeLinear. NaN
   gives the zero point. The scale is finite and positive, and the zero point a value of q's type.
 */
SINTER_API sinter_status sinter_quantize(sinter_context *ctx, float scale, int32_t zero_point,
                                         const sinter_tensor *x, sinter_tensor *q);

/* x = (q - zero_point) scale. The difference is exact and then rounded to F32, as the product is.
 */
SINTER_API sinter_status sinter_dequantize(sinter_context *ctx, float scale, int32_t zero_point,
                                           const sinter_tensor *q, sinter_tensor *x);

/* The same with a scale and a zero point for each index along `axis`, which counts from the end if
   it is negative. `scales` is an F32 vector. `zero_points` is a vector of q's type or of I32, or
   NULL for zeros. Their values are used as they are. */
SINTER_API sinter_status sinter_quantize_axis(sinter_context *ctx, int axis,
                                              const sinter_tensor *scales,
                                              const sinter_tensor *zero_points,
                                              const sinter_tensor *x, sinter_tensor *q);
SINTER_API sinter_status sinter_dequantize_axis(sinter_context *ctx, int axis,
                                                const sinter_tensor *scales,
                                                const sinter_tensor *zero_points,
                                                const sinter_tensor *q, sinter_tensor *x);

/* Finds a scale for each row of x, which is [..., K], and quantizes the row with it. The F32
   `scales` and the `zero_points` have x's shape without K, or with 1 for it, and can go straight
   into sinter_qgemm_options. If they have rank 0, all of x counts as one row.
   Let low and high be the extremes of 0 and the row's finite elements.
   - With NULL for zero_points, q is I8, and scale = max(high, -low) / 127.
   - Otherwise q is U8 or I8, zero_points has q's type or I32, and scale = (high - low) / 255, or
     high / 255 - low / 255 if that overflows. The zero point is q's least value plus
     -low / scale, rounded half to even and saturated: ONNX's DynamicQuantizeLinear.
   A scale that would be 0 is 1. */
SINTER_API sinter_status sinter_quantize_rows(sinter_context *ctx, const sinter_tensor *x,
                                              sinter_tensor *q, sinter_tensor *scales,
                                              sinter_tensor *zero_points);

#endif
