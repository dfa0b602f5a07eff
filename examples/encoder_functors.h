/* All that the encoder does between its products. Each functor is one pass over its rows. */
#ifndef ENCODER_FUNCTORS_H
#define ENCODER_FUNCTORS_H

#include "encoder.h"

// clang-format off

/* Steps that replace x by its layer norm. The functor has `epsilon`, `weight` and `bias`. */
#define LAYER_NORM(x)                                                           \
    row_keeps(mean, gain),                                                      \
    row_sum(sum, x),                                                            \
    row_op(mean = sum / (real)columns;),                                        \
    op(x -= mean;),                                                             \
    row_sum(squares, x * x),                                                    \
    row_op(gain = real_rsqrt(squares / (real)columns + epsilon);),              \
    op(x = mad(x * gain, weight, bias);)

/* Steps that fit q to the range of U8. Each row gets its `scale` and `zero_point`. */
#define QUANTIZE(q)                                                             \
    row_keeps(inverse),                                                         \
    row_max(above, q, below, -q),                                               \
    row_op(const real depth = fmaxf(below, 0), range = fmaxf(above, 0) + depth; \
           scale = range > 0 ? range / 255 : 1;                                 \
           inverse = 1 / scale;                                                 \
           zero_point = rintf(depth * inverse);),                               \
    op(q = mad(q, inverse, zero_point);)

#define GELU(x) (x * mad(0.5F, real_erf(x * 0.70710678F), 0.5F))

SINTER_FUNCTOR(find_padding, types(F16, F32), reads((I32) token), writes((U8) mask, share),
    op(mask = share = token != ENCODER_PADDING;))

SINTER_FUNCTOR(embed_norm_quantize, types(F16, F32), scalars(epsilon),
    reads((I8) word, (F32) position),
    column_reads((F32) word_scale, (F32) weight, (F32) bias, (F32) balance),
    writes(hidden, (U8) q), row_writes((F32) scale, (U8) zero_point),
    op(hidden = mad(word, word_scale, position);),
    LAYER_NORM(hidden),
    op(q = hidden * balance;),
    QUANTIZE(q))

SINTER_FUNCTOR(add_norm_quantize, types(F16, F32), scalars(epsilon),
    reads(change), column_reads((F32) weight, (F32) bias, (F32) balance),
    updates(hidden), writes((U8) q), row_writes((F32) scale, (U8) zero_point),
    op(hidden += change;),
    LAYER_NORM(hidden),
    op(q = hidden * balance;),
    QUANTIZE(q))

SINTER_FUNCTOR(gelu_quantize, types(F16, F32), reads(x),
    writes((U8) q), row_writes((F32) scale, (U8) zero_point),
    op(q = GELU(x);),
    QUANTIZE(q))

SINTER_FUNCTOR(normalize, types(F16, F32), reads(x), writes((F32) unit),
    row_sum(squares, x * x),
    op(unit = squares > 0 ? x * real_rsqrt(squares) : 0;))

// clang-format on

#endif
