/* An operation on the rows of a random matrix, for the groups rows.* of both back ends. */
#ifndef PERF_ROWS_H
#define PERF_ROWS_H

#include "perf/bench.h"

typedef enum row_operation {
    ROW_SOFTMAX,
    ROW_LAYER_NORM,
    ROW_RMS_NORM,
    ROW_GELU,
    ROW_ADD_NORM_QUANTIZE, /* this and those that follow write 8 bits */
    ROW_GELU_QUANTIZE,
    ROW_QUANTIZE_BY_ROW, /* these two write U8, with zero points */
    ROW_QUANTIZE_BY_TENSOR,
} row_operation;

#define ROW_EPSILON 1e-5

/* The inputs are spread evenly from minus this to plus this. */
#define ROW_INPUT_BOUND 4.0

/* A tensor that the operation does not have is left blank. */
typedef struct row_problem {
    sinter_context *ctx;
    row_operation operation;
    sinter_tensor x, residual, weight, bias;
    sinter_tensor y, scales, zero_points;
} row_problem;

/* A new buffer of random bytes, whose number is a multiple of 16 KiB. */
typedef sinter_tensor (*random_buffer)(sinter_context *ctx, int64_t bytes);

row_problem row_problem_open(sinter_context *ctx, row_operation operation, sinter_dtype dtype,
                             int64_t rows, int64_t columns, random_buffer random);
void row_problem_close(row_problem *problem);

/* A timed_call. */
void row_problem_call(void *problem, int index);

/* Holds sampled rows of the outputs against plain C in double. */
void row_problem_check(const row_problem *problem);

/* The bytes that one call must move. */
double row_problem_bytes(const row_problem *problem);

/* 0 for a blank tensor. */
size_t dense_bytes(const sinter_tensor *tensor);

#endif
