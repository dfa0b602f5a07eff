/* Products of 8-bit matrices, and the stages that turn their sums into outputs. A real value is
   scale (q - zero point). Results are exact for any K, and have the same bits on every device. Only
   an I32 output wraps, if it has no clamp and cannot hold its value. No call here waits.

   An OFFSET is MINUS a zero point. sinter_offset_contribution takes offsets, as Arm Compute Library
   and gemmlowp do. The options take zero points, as ONNX and TFLite do.

   An input with a value FOR EACH ROW of a [batch..., M, N] is [], [M] or [M, 1], or has batch axes
   before M. With the last axis of 1, it broadcasts as in NumPy. Elsewhere [N] means columns. */
#ifndef SINTER_QGEMM_H
#define SINTER_QGEMM_H

#include <sinter/tensor.h>

#include <math.h>

/* x is the exact sum with its bias, z is c_zero_point, M the multiplier and s the shift.
   H(x, M) = (x M + 2^30) >> 31, saturated to I32. R(x, s) = x / 2^s, with halves away from zero.
   If x itself is outside I32, only the result saturates.
   NONE writes I32, and DEQUANTIZE F32, F16 or BF16. The others saturate to U8, I8 or I16. */
typedef enum sinter_stage {
    SINTER_STAGE_NONE = 0,            /* x */
    SINTER_STAGE_INTEGER = 1,         /* ((x + z) M) >> s, in 64 bits */
    SINTER_STAGE_INTEGER_ROUNDED = 2, /* R((x + z) M, s), in 64 bits */
    SINTER_STAGE_DOUBLE_ROUNDING =
        3, /* R(H(x, M), s) + z, or H(x 2^-s saturated, M) + z if s < 0 */
    SINTER_STAGE_SINGLE_ROUNDING = 4, /* ((x M + 2^(30 + s)) >> (31 + s)) + z, in 64 bits */
    SINTER_STAGE_FLOAT = 5,           /* x (a_scale scale) in F32, rounded half to even, + z */
    SINTER_STAGE_DEQUANTIZE = 6       /* (x a_scale) scale + a floating bias, each step in F32 */
} sinter_stage;

/* What a stage's formula does not name is neither checked nor read. */
typedef struct sinter_qgemm_options {
    size_t size; /* set by SINTER_QGEMM_OPTIONS_INIT */
    sinter_stage stage;
    int32_t a_zero_point, b_zero_point; /* values of a's and b's types */
    int32_t c_zero_point;               /* a value of c's type; in the INTEGER stages, any */
    int32_t multiplier;
    int32_t shift;        /* to the right: 0 to 31 in the INTEGER stages, and else -30 to 31 */
    float scale, a_scale; /* finite and positive. For DEQUANTIZE, `scale` is b's. */
    /* c is clamped last, in its own units, to those of its values that lie between these. There
       must be one. NaN stays NaN. */
    double min, max;
    /* [N], or NULL. An I32 bias is part of x. DEQUANTIZE also takes F32, F16 or BF16. */
    const sinter_tensor *bias;

    /* Each that is not NULL replaces the single value of its name. It is read when the kernel runs,
       so nothing in it is refused: a shift counts as the nearest valid one, a zero point and a
       scale are used as they are, and where FLOAT meets NaN it gives its lowest value. Zero points
       are U8, I8 or I32, multipliers and shifts I32, and scales F32. Rank 0 gives one value for
       all. */
    const sinter_tensor *a_zero_points, *a_scales;                      /* for each row */
    const sinter_tensor *b_zero_points, *multipliers, *shifts, *scales; /* [N] */
} sinter_qgemm_options;

#define SINTER_QGEMM_OPTIONS_INIT                                                              \
    {                                                                                          \
        sizeof(sinter_qgemm_options), SINTER_STAGE_NONE, 0, 0, 0, 1, 0, 1.0F, 1.0F, -HUGE_VAL, \
            HUGE_VAL, NULL, NULL, NULL, NULL, NULL, NULL, NULL                                 \
    }

/* c = stage((a - a's zero point)(b - b's zero point) + bias). a is [batch..., M, K], b is [K, N] or
   [batch..., K, N], and c is [batch..., M, N]. a and b are any views of U8 or I8, in any mix, and c
   overlaps no input. N, K, the rows of all batches together, and the 16 x 32 tiles that cover c
   each number less than 2^31. `options` may be NULL for the raw product. */
SINTER_API sinter_status sinter_qgemm(sinter_context *ctx, const sinter_qgemm_options *options,
                                      const sinter_tensor *a, const sinter_tensor *b,
                                      sinter_tensor *c);

/* A copy of b in the layout that the kernels read fastest, with its column sums. */
typedef struct sinter_qgemm_weights sinter_qgemm_weights;

/* b is [K, N] or [batch..., K, N]. Allocates, so a graph cannot record it. Later calls may change
 * or free b. */
SINTER_API sinter_status sinter_qgemm_pack(sinter_context *ctx, const sinter_tensor *b,
                                           sinter_qgemm_weights **weights);

/* Frees the weights once no graph uses them. Accepts NULL. */
SINTER_API void sinter_qgemm_weights_destroy(sinter_qgemm_weights *weights);

/* As sinter_qgemm. */
SINTER_API sinter_status sinter_qgemm_packed(sinter_context *ctx,
                                             const sinter_qgemm_options *options,
                                             const sinter_tensor *a, const sinter_qgemm_weights *b,
                                             sinter_tensor *c);

/* The multiplier and shift for the two ROUNDING stages that are nearest to a real scale, which is
   positive and below 2^30. One below 2^-32 gives (0, 0). */
SINTER_API sinter_status sinter_multiplier_from_scale(double scale, int32_t *multiplier,
                                                      int32_t *shift);

/* The same product in steps, for callers who have the raw I32 product `acc` already. */

/* The I32 sums over K of a U8 or I8 [batch..., M, K] as [batch..., M] or [batch..., M, 1], and of a
   [batch..., K, N] as [batch..., N]. */
SINTER_API sinter_status sinter_row_sums(sinter_context *ctx, const sinter_tensor *a,
                                         sinter_tensor *row_sums);
SINTER_API sinter_status sinter_col_sums(sinter_context *ctx, const sinter_tensor *b,
                                         sinter_tensor *col_sums);

/* acc[m, n] += a_offset col_sums[n] + b_offset row_sums[m] + a_offset b_offset k + bias[n], all in
   I32. acc is [batch..., M, N]. col_sums is [N] or [batch..., N], and may be NULL if a_offset is 0.
   row_sums is for each row, and may be NULL if b_offset is 0. bias is [N] or NULL. A convolution's
   acc may be [batch..., H, W, N], and row_sums may then have one axis of H W in place of M. */
SINTER_API sinter_status sinter_offset_contribution(sinter_context *ctx, int64_t k,
                                                    int32_t a_offset, int32_t b_offset,
                                                    const sinter_tensor *col_sums,
                                                    const sinter_tensor *row_sums,
                                                    const sinter_tensor *bias, sinter_tensor *acc);

/* c = stage(acc + bias). The zero points of a and b are not used. c has acc's shape, and may be the
   same elements. Values for each row may have a convolution's shape, as row_sums may. */
SINTER_API sinter_status sinter_output_stage(sinter_context *ctx,
                                             const sinter_qgemm_options *options,
                                             const sinter_tensor *acc, sinter_tensor *c);

/* Those two in one pass, with the options' zero points, which here are any I32. col_sums may be
   NULL if a has none, and row_sums if b has none. acc may have wrapped: the result is exact for any
   data up to k = 33,025, or given both sums, up to 132,000. */
SINTER_API sinter_status sinter_offset_output_stage(sinter_context *ctx,
                                                    const sinter_qgemm_options *options, int64_t k,
                                                    const sinter_tensor *col_sums,
                                                    const sinter_tensor *row_sums,
                                                    const sinter_tensor *acc, sinter_tensor *c);

#endif
