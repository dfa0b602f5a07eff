/* One quantized product or output stage with random options, held against the oracle. */
#ifndef TESTS_QUANTIZED_TRIAL_H
#define TESTS_QUANTIZED_TRIAL_H

#include "tests/support/operand.h"

enum { MOST_BATCH_AXES = 3 };

typedef struct extents {
    int64_t m, n, k;
    int64_t batch[MOST_BATCH_AXES];
    int batch_rank;
    bool batches_b;
    int64_t width; /* if not 0, the M rows are a convolution's [M / width, width] */
} extents;

/* Odd and round sizes around those of the tiles, and now and then 0. */
extents random_extents(random_source *random);

typedef struct output_kind {
    sinter_stage stage;
    sinter_dtype dtype;
} output_kind;

/* Every stage with each of its types. Their count is prime, so that rounds which also cycle through
   something else meet every pair. */
enum { OUTPUT_KINDS = 19 };
output_kind output_kind_of(int round);

typedef enum value_range {
    TYPICAL, /* few outputs saturate */
    EXTREME, /* valid, and often at a limit */
    BAD      /* the arrays also hold what the host would refuse */
} value_range;

enum { A_ZERO_POINTS, A_SCALES, B_ZERO_POINTS, MULTIPLIERS, SHIFTS, SCALES, BIAS, PARAMETERS };

typedef struct trial {
    sinter_context *ctx;
    random_source *random;
    extents size;
    int64_t batches, rows; /* of all batches together */
    value_range range;
    bool is_aligned;  /* a and b are K-major, and c is row-major, all with aligned lines */
    bool has_singles; /* no option is an array but the bias */
    sinter_dtype a_type, b_type, c_type;
    operand a, b, arrays[PARAMETERS];
    double singles[PARAMETERS];
    sinter_qgemm_options options;
    int64_t *sums; /* [rows, N], with the zero points but without the bias */
    double scale;  /* about what takes them to c's range */
    void *wanted;  /* c's elements */
    char about[256];
} trial;

/* `mix`, from 0 to 3, picks a's and b's types. The zero points are chosen here. */
trial *trial_open(sinter_context *ctx, random_source *random, extents size, int mix,
                  value_range range);
/* Makes a and b, and fills in the sums. */
void trial_multiply(trial *t);
/* Chooses the other options to suit the sums, and works out c. */
void trial_stage(trial *t, output_kind output);
void trial_close(trial *t);

/* The value for a row or a column, from the array or else the single one. */
double parameter_at(const trial *t, int which, int64_t index);

/* Writes [batch..., first, second], less any that is negative, and returns the rank. */
int batched_shape(const trial *t, int64_t first, int64_t second, int64_t *shape);
/* [batch..., M] or, for a convolution, either that or [batch..., H, W]. */
int shape_of_rows(const trial *t, int64_t *shape);
int shape_of_c(const trial *t, int64_t *shape);

placed trial_output(const trial *t);
/* Discards c. */
void trial_check(const trial *t, placed *c, const char *how);

#endif
