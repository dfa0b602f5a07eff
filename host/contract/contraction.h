/* The inside of a sinter_contraction. The API calls it a plan, but here that word is for the data
   of one operation, and a contraction may submit several. */
#ifndef HOST_CONTRACT_CONTRACTION_H
#define HOST_CONTRACT_CONTRACTION_H

#include "host/contract/strategy.h"

/* An input with indices that only it has, which are summed first, into the workspace. The sum is a
   contraction with the number 1. device/contract/formulas/overflow.h mends those that overflow. */
typedef struct early_sum {
    bool is_used;
    int64_t offset, marks_offset;
    double weight; /* a power of two that brings any such sum into range */
    contract_problem problem;
    strategy sum;
} early_sum;

/* One by parts, one by BLAS, and one that suits every call. */
enum { MOST_STRATEGIES = 3 };

struct sinter_contraction {
    context_child child;
    sinter_tensor layouts[TENSORS];
    sinter_contraction_kernel wanted;
    contract_problem problem; /* what is left after the early sums */
    strategy_setting setting; /* likewise */
    early_sum early[2];
    /* The workspace begins with the number 1, the flag of overflow, and the early sums with their
       marks. The strategies' own part follows. */
    int64_t early_bytes;
    /* A run takes the first that suits its scalars and addresses. So the first is the plan's
       choice, and any others are its fallbacks. There are none if c is empty. */
    int strategy_count;
    strategy strategies[MOST_STRATEGIES];
    double seconds;
    char description[384];
};

/* contraction.c. Fills in a zeroed one for checked views. */
sinter_status contraction_make(sinter_context *ctx, const sinter_contraction_options *wishes,
                               labels *given, const view views[TENSORS],
                               sinter_contraction *contraction);
/* Enough for any run. */
int64_t contraction_workspace_bytes(const sinter_contraction *contraction);

/* selection.c. The candidates are each kind of strategy, and then each kind by parts. */
enum { CANDIDATES = 2 * STRATEGY_KINDS };
sinter_contraction_kernel kernel_of(strategy_kind kind);
/* Returns its estimate, or infinity if the options rule it out or it cannot run the problem. */
double contraction_try(const sinter_contraction *contraction, int candidate, strategy *made);
/* Loads BLAS if the kind needs it. That is slow, so ask this last. */
sinter_status strategy_load(sinter_context *ctx, strategy_kind kind, bool *can_run);
/* Makes that the choice, and prepares all else that a run can need. */
sinter_status contraction_adopt(sinter_context *ctx, sinter_contraction *contraction,
                                const strategy *made);
/* Adopts the candidate with the least estimate. */
sinter_status contraction_choose(sinter_context *ctx, sinter_contraction *contraction);

/* blas_kernels.c */
sinter_status ask_for_blas_kernels(sinter_context *ctx, strategy *made);
/* The answer that suits `plan`, which is the strategy's with its data and scalars. */
blas_kernel blas_kernel_for(const strategy *taken, const blas_plan *plan);

/* description.c */
void contraction_describe(sinter_contraction *contraction);

/* early_sum.c */
void plan_early_sums(sinter_contraction *contraction);

/* call.c */
typedef struct contract_call {
    view views[TENSORS];
    scalar_program alpha, beta;
    char *workspace; /* if the caller has taken the context's */
} contract_call;

/* All that does not depend on the labels. */
sinter_status call_check(const sinter_context *ctx, sinter_scalar alpha, const sinter_tensor *a,
                         const sinter_tensor *b, sinter_scalar beta, const sinter_tensor *c,
                         contract_call *call);
sinter_status call_check_scalar(const sinter_context *ctx, const char *name,
                                const scalar_program *scalar, const view *c);
sinter_status call_check_layout(const view *given, const sinter_tensor *planned);
bool same_layout(const sinter_tensor *first, const sinter_tensor *second);
sinter_status call_check_contraction(const sinter_context *ctx,
                                     const sinter_contraction *contraction,
                                     const contract_call *call);

/* run.c */
sinter_status contraction_run(sinter_context *ctx, const sinter_contraction *contraction,
                              const contract_call *call);
/* Copies a tensor's data into its stand-in, or back out of it. */
sinter_status submit_stand_in(sinter_context *ctx, const stand_in *copy, void *data,
                              char *workspace, bool goes_in);
/* The strategy that would run the call, or NULL if none can. */
const strategy *strategy_for(const sinter_contraction *contraction, const contract_call *call);

#endif
