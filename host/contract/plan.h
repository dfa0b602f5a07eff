/* The inside of a plan. */
#ifndef HOST_CONTRACT_PLAN_H
#define HOST_CONTRACT_PLAN_H

#include "host/contract/route.h"

/* An input with indices that only it has, which are summed first, into the workspace. The sum is a
   contraction with the number 1. device/contract/formulas/overflow.h mends those that overflow. */
typedef struct early_sum {
    bool is_used;
    int64_t offset, marks_offset;
    double weight; /* a power of two that brings any such sum into range */
    contract_problem problem;
    route sum;
} early_sum;

struct sinter_contraction {
    context_child child;
    sinter_tensor layouts[TENSORS];
    sinter_contraction_kernel wanted;
    contract_problem problem; /* what is left after the early sums */
    route_setting setting;    /* likewise */
    early_sum early[2];
    /* The workspace begins with the number 1, the flag of overflow, and the early sums with their
       marks. The routes' own part follows. */
    int64_t early_bytes;
    route chosen;
    double seconds;
    char description[160];
};

/* plan.c. Fills in a zeroed plan for checked views. */
sinter_status plan_make(sinter_context *ctx, const sinter_contraction_options *wishes,
                        labels *given, const view views[TENSORS], sinter_contraction *plan);
/* False if the plan's options rule it out, or it cannot run the problem. */
bool plan_try_route(const sinter_contraction *plan, route_kind kind, route *made);
/* Loads BLAS if the kind needs it. That is slow, so ask this last. */
sinter_status route_load(sinter_context *ctx, route_kind kind, bool *can_run);
void plan_adopt_route(sinter_contraction *plan, const route *made);
int64_t plan_workspace_bytes(const sinter_contraction *plan, const route *taken);

/* early_sum.c */
void plan_early_sums(sinter_contraction *plan);

/* call.c */
typedef struct contract_call {
    view views[TENSORS];
    scalar_program alpha, beta;
} contract_call;

/* All that does not depend on the labels. */
sinter_status call_check(const sinter_context *ctx, sinter_scalar alpha, const sinter_tensor *a,
                         const sinter_tensor *b, sinter_scalar beta, const sinter_tensor *c,
                         contract_call *call);
bool same_layout(const sinter_tensor *first, const sinter_tensor *second);
sinter_status call_check_plan(const sinter_context *ctx, const sinter_contraction *plan,
                              const contract_call *call);

/* run.c */
sinter_status plan_run(sinter_context *ctx, const sinter_contraction *plan, const route *taken,
                       const contract_call *call);

#endif
