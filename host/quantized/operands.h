/* Turns checked views into the operands and the row layout of a quantized plan. */
#ifndef HOST_QUANTIZED_OPERANDS_H
#define HOST_QUANTIZED_OPERANDS_H

#include "device/quantized/formulas/plan.h"
#include "host/core/shapes.h"

/* A set of element types has a bit for each. */
enum {
    TYPES_I32 = 1 << SINTER_I32,
    TYPES_F32 = 1 << SINTER_F32,
    TYPES_BYTES = 1 << SINTER_U8 | 1 << SINTER_I8,
    TYPES_NARROW = TYPES_BYTES | 1 << SINTER_I16,
    TYPES_REAL = TYPES_F32 | 1 << SINTER_F16 | 1 << SINTER_BF16,
};

/* view_check, and that the type is in the set and the rank at least `least_rank`. */
sinter_status typed_view_check(const sinter_context *ctx, const char *name,
                               const sinter_tensor *tensor, unsigned types, int least_rank,
                               view *checked);

/* Gives the first `axes` axes row-major strides, of which the last is `stride`. */
void make_dense(sinter_tensor *tensor, int axes, int64_t stride);

/* Of an integer type of at most 32 bits. */
int32_t lowest_of(sinter_dtype dtype);
int32_t highest_of(sinter_dtype dtype);

sinter_status zero_point_check(const char *name, int32_t zero_point, const view *owner);
sinter_status scale_check(const char *name, float scale);

/* 0 where no step is ever taken, because such a stride may be any number. */
int64_t byte_stride(const view *of, int axis);

/* With the step along `axis`, or none if that is negative. */
operand operand_of(const view *of, int axis);

/* Each operand's byte strides along the axes that a plan's rows span, outermost first. */
typedef struct row_grid {
    int rank;
    int64_t shape[SINTER_MAX_RANK], strides[ROW_OPERANDS][SINTER_MAX_RANK];
} row_grid;

/* The grid of the first `rank` axes of a shape, with all strides 0. */
row_grid grid_of(const int64_t *shape, int rank);
/* The operand's first `count` axes are the grid's. */
void grid_follow(row_grid *grid, int index, const view *of, int count);
row_layout grid_merge(const row_grid *grid);

#endif
