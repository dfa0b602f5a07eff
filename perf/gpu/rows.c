/* rows.norms, rows.user and rows.quantize: 2^27 elements in rows, against the memory floor. */
#include "perf/rows.h"

#include "perf/gpu/timing.h"
#include "tests/reference/numbers.h"

enum { ELEMENTS = 1 << 27 };

typedef struct named_operation {
    const char *name;
    row_operation operation;
} named_operation;

static const sinter_dtype dtypes[] = {SINTER_F32, SINTER_F16};

/* A group's first case measures the floor, and leaves it in `copy_rate` for the others. */
static void run_case(sinter_context *ctx, named_operation named, sinter_dtype dtype, int columns,
                     double *copy_rate) {
    if (!begin_case("%s %s, rows of %d", sinter_dtype_name(dtype), named.name, columns))
        return;
    if (*copy_rate == 0)
        *copy_rate = floor_rate(ctx, true);
    row_problem problem =
        row_problem_open(ctx, named.operation, dtype, ELEMENTS / columns, columns, random_bytes);
    row_problem_call(&problem, 0);
    row_problem_check(&problem);
    const double bytes = row_problem_bytes(&problem);
    report_case((measurement){rotated_microseconds(ctx, row_problem_call, &problem, 1),
                              bytes / *copy_rate, "copy kernel", bytes});
    row_problem_close(&problem);
}

void bench_rows_norms(sinter_context *ctx) {
    static const named_operation norms[] = {
        {"softmax", ROW_SOFTMAX}, {"layer norm", ROW_LAYER_NORM}, {"RMS norm", ROW_RMS_NORM}};
    static const int lengths[] = {128, 384, 4096, 32768};
    double copy_rate = 0;
    for (size_t n = 0; n < COUNT_OF(norms); ++n)
        for (size_t d = 0; d < COUNT_OF(dtypes); ++d)
            for (size_t l = 0; l < COUNT_OF(lengths); ++l)
                run_case(ctx, norms[n], dtypes[d], lengths[l], &copy_rate);
}

void bench_rows_user(sinter_context *ctx) {
    static const named_operation functors[] = {{"add, norm, I8", ROW_ADD_NORM_QUANTIZE},
                                               {"GELU, I8", ROW_GELU_QUANTIZE}};
    static const int lengths[] = {384, 4096};
    double copy_rate = 0;
    for (size_t f = 0; f < COUNT_OF(functors); ++f)
        for (size_t l = 0; l < COUNT_OF(lengths); ++l)
            run_case(ctx, functors[f], SINTER_F16, lengths[l], &copy_rate);
}

void bench_rows_quantize(sinter_context *ctx) {
    static const named_operation scopes[] = {{"by row", ROW_QUANTIZE_BY_ROW},
                                             {"by tensor", ROW_QUANTIZE_BY_TENSOR}};
    double copy_rate = 0;
    for (size_t s = 0; s < COUNT_OF(scopes); ++s)
        for (size_t d = 0; d < COUNT_OF(dtypes); ++d)
            run_case(ctx, scopes[s], dtypes[d], 1536, &copy_rate);
}
