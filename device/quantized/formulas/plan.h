/* The plans of the quantized operations. Each sees its tensors as rows of columns: the columns have
   one step, and the rows may span many axes. All steps and strides are in bytes. */
#ifndef SINTER_DEVICE_QUANTIZED_FORMULAS_PLAN_H
#define SINTER_DEVICE_QUANTIZED_FORMULAS_PLAN_H

#include <sinter/functor/portable.h>
#include <sinter/qgemm.h>

enum { ROW_OPERANDS = 6 };

/* Merged axes, innermost first. There is always one. */
typedef struct row_layout {
    int rank;
    struct {
        int64_t extent, strides[ROW_OPERANDS];
    } axes[SINTER_MAX_RANK];
} row_layout;

typedef struct row_offsets {
    int64_t of[ROW_OPERANDS];
} row_offsets;

SINTER_INLINE row_offsets row_locate(const row_layout *layout, int64_t row) {
    row_offsets offsets = {{0}};
    SINTER_NO_UNROLL
    for (int axis = layout->rank - 1, inner = 0; inner < axis; ++inner) {
        const int64_t outer = row / layout->axes[inner].extent;
        SINTER_UNROLL
        for (int o = 0; o < ROW_OPERANDS; ++o)
            offsets.of[o] +=
                (row - outer * layout->axes[inner].extent) * layout->axes[inner].strides[o];
        row = outer;
    }
    SINTER_UNROLL
    for (int o = 0; o < ROW_OPERANDS; ++o)
        offsets.of[o] += row * layout->axes[layout->rank - 1].strides[o];
    return offsets;
}

typedef struct operand {
    char *data; /* NULL if the call has none */
    int64_t step;
    int dtype, width;
} operand;

/* The first ROW_OPERANDS have strides in the layout. */
enum {
    STAGE_C,
    STAGE_ACC,
    STAGE_ROW_SUMS,
    STAGE_A_ZERO_POINTS,
    STAGE_A_SCALES,
    STAGE_COL_SUMS,
    STAGE_BIAS,
    STAGE_B_ZERO_POINTS,
    STAGE_FACTORS, /* multipliers or scales */
    STAGE_SECONDS, /* shifts, or a floating bias */
    STAGE_OPERANDS
};

/* What all of a stage's elements share. The bounds hold both the type's range and the clamp. */
typedef struct stage_rule {
    int stage, dtype;
    int32_t zero_point, lowest, highest;
    float min, max; /* DEQUANTIZE's. FLOAT has `lowest` less the zero point in min. */
    bool wraps;     /* NONE with no clamp, which needs only the low 32 bits of x */
} stage_rule;

/* A wide plan works in 64 bits. The parts of a long product come in acc, one after another, each
   with its offset contribution, and only the last writes c. */
typedef enum wide_step {
    NOT_WIDE,
    WIDE_FIRST_PART,
    WIDE_MIDDLE_PART,
    WIDE_LAST_PART,
    WIDE_RAW_PRODUCT /* acc is a whole one, which may have wrapped */
} wide_step;

enum { C_CHUNK_BYTES = 16 };

/* c = stage(acc + offset contribution + bias). Without acc, that counts as 0. */
typedef struct stage_plan {
    stage_rule rule;
    int64_t batches, rows, columns; /* the rows of one batch, which share their column sums */
    /* The single values, which count where the operand is missing. Floats are held as bits. */
    uint32_t depth, a_offset, b_offset, a_scale, factor, second;
    uint32_t bias_room; /* no bias up to this size can take a sum out of I32 */
    wide_step wide;
    int64_t *totals;     /* of the parts so far, as dense rows */
    bool varies_by_row;  /* the offset contribution does */
    bool c_takes_quads;  /* its rows are contiguous, and aligned to four elements */
    bool c_takes_chunks; /* they also consist of whole, aligned chunks */
    operand of[STAGE_OPERANDS];
    row_layout layout;
} stage_plan;

/* Lines of `depth` bytes: a's rows, or b's columns. */
typedef struct byte_matrix {
    const char *data;
    int64_t batch_stride, line_stride, depth_stride;
    bool is_signed;
} byte_matrix;

enum {
    GPU_LINE_ALIGNMENT = 16, /* the GPU's products take only contiguous lines, aligned so */
    /* The CPU's packed b is [batch][panel][group][column][byte], with zeros past its edges. */
    PANEL_COLUMNS = 64,
    PANEL_GROUP = 4,
};

typedef struct qgemm_plan {
    byte_matrix a, b;
    bool b_is_in_panels; /* then its line stride is a panel's */
    bool b_is_settled;   /* the previous kernel does not write it */
    int64_t depth;       /* not 0 */
    stage_plan stage;    /* without acc */
} qgemm_plan;

typedef struct panel_plan {
    byte_matrix b;
    int64_t batches, columns, depth, panel_bytes;
    char *panels;
} panel_plan;

enum { SUMS_BYTES, SUMS_TOTALS };

/* Each row's I32 sum. */
typedef struct sums_plan {
    int64_t rows, columns;
    operand of[2];
    row_layout layout;
} sums_plan;

enum {
    QUANTIZE_REALS,
    QUANTIZE_INTEGERS,
    QUANTIZE_SCALES,
    QUANTIZE_ZERO_POINTS,
    QUANTIZE_OPERANDS
};

typedef enum quantize_mode { TO_INTEGERS, TO_REALS } quantize_mode;

typedef struct quantize_plan {
    quantize_mode mode;
    int64_t rows, columns;
    float scale;
    int32_t zero_point, lowest, highest;
    operand of[QUANTIZE_OPERANDS];
    row_layout layout;
} quantize_plan;

/* See host/backend/operations.h. */
#define QUANTIZED_OPERATIONS(PLAIN, HOSTED) \
    PLAIN(qgemm, qgemm_plan)                \
    PLAIN(stage, stage_plan)                \
    PLAIN(sum_rows, sums_plan)              \
    PLAIN(quantize, quantize_plan)

#endif
