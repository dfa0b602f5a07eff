/* ilu: the factorization and one application of ILU(0), against cuSPARSE in the same ordering. */
#include "perf/factor/gpu/ilu_peer.h"
#include "perf/factor/gpu/own.h"
#include "perf/factor/report.h"
#include "perf/factor/systems.h"
#include "perf/gpu/sparse_peer.h"

#include <stdlib.h>

enum { SIDE = 128 };

typedef struct findings {
    int64_t rows; /* 0 until the problem is measured */
    ilu_sides own, peer;
    bool agree;
} findings;

/* The factors are made for other values than those that are checked, so only a refresh that does
   its work can pass. */
static placed_system measure_own(sinter_context *ctx, problem *p, ilu_sides *sides) {
    sinter_tensor values[2];
    values[0] = uploaded_vector(ctx, SINTER_F64, p->entries, p->values);
    problem_change_values(p);
    values[1] = uploaded_vector(ctx, SINTER_F64, p->entries, p->values);
    placed_system placed = placed_open(ctx, p);
    own_factors own =
        own_factors_open(&placed, SINTER_PRECONDITIONER_ILU, FEWEST_ILU_CALLS, &sides->factor);
    sides->apply = sides->factor;
    sides->factor.microseconds = own_refresh_microseconds(&own, values, FEWEST_ILU_CALLS);
    sides->apply.microseconds = own_apply_microseconds(&own, FEWEST_ILU_CALLS);
    own_factors_close(&own);
    must(sinter_tensor_free(ctx, &values[0]));
    must(sinter_tensor_free(ctx, &values[1]));
    return placed;
}

static void measure(sinter_context *ctx, const model *kind, findings *f) {
    problem p = system_of_model(kind, SIDE);
    placed_system placed = measure_own(ctx, &p, &f->own);
    double *own_y = placed_take_y(&placed);
    f->agree = ilu_peer_measure(&placed, &p, own_y, &f->peer);
    f->rows = p.rows;
    free(own_y);
    placed_close(&placed);
    problem_free(&p);
}

/* Both cases come from one measurement, since the application is the check of the factors. */
static void compare(sinter_context *ctx, const model *kind) {
    findings f = {0};
    for (int applies = 0; applies < 2; ++applies) {
        if (!begin_case("%s %s %d", applies ? "apply" : "factor", kind->name, SIDE))
            continue;
        if (f.rows == 0)
            measure(ctx, kind, &f);
        report_factors(
            &(factor_row){.rows = f.rows,
                          .baseline = applies ? "cusparseSpSV" : "cusparseDcsrilu02",
                          .own = applies ? f.own.apply : f.own.factor,
                          .peer = applies ? f.peer.apply : f.peer.factor,
                          .failure = f.agree ? NULL : "Sinter and cuSPARSE differ in M x"});
    }
}

void bench_ilu(sinter_context *ctx) {
    compare(ctx, &model_poisson);
    compare(ctx, &model_box);
    compare(ctx, &model_convection);
}
