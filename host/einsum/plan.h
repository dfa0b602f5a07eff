/* The inside of a sinter_einsum_plan. */
#ifndef HOST_EINSUM_PLAN_H
#define HOST_EINSUM_PLAN_H

#include "host/contract/contraction.h"
#include "host/einsum/order.h"

/* Where a step finds one of its tensors. The workspace holds a stack of intermediates at each end,
   and each product goes on the other stack than its factors, so no gap ever opens in either. What
   lies between them is the step's own workspace. */
typedef struct tensor_place {
    enum { AMONG_ARGUMENTS, FROM_START, FROM_END } kind;
    int64_t at; /* the argument's number, or bytes from that end of the workspace */
} tensor_place;

typedef struct einsum_step {
    tensor_place places[TENSORS];
    int64_t own_offset;
    sinter_contraction contraction;
} einsum_step;

struct sinter_einsum_plan {
    context_child child;
    int count, step_count;
    sinter_tensor layouts[MOST_INPUTS + 1];
    bool has_no_terms; /* an index has the extent 0 */
    int order[2 * (MOST_INPUTS - 1)];
    double operations;
    int64_t workspace_bytes;
    einsum_step steps[]; /* a single input has one too, which multiplies it by the number 1 */
};

/* The checked arguments of a call. The output follows the inputs. */
typedef struct einsum_call {
    int count;
    view views[MOST_INPUTS + 1];
    scalar_program alpha, beta;
} einsum_call;

/* plan.c. The caller frees the plan. */
sinter_status einsum_plan_make(sinter_context *ctx, const sinter_einsum_options *options,
                               const char *spec, const einsum_call *call,
                               sinter_einsum_plan **plan);

/* steps.c. Fills in the order, the steps and the workspace, for a tree that fits the limit. */
sinter_status einsum_plan_steps(sinter_context *ctx, const sinter_einsum_options *options,
                                const network *net, const order *tree, sinter_einsum_plan *plan);

/* call.c. The former leaves the data and the scalars alone. */
sinter_status einsum_call_measure(int count, const sinter_tensor *const *inputs,
                                  const sinter_tensor *output, einsum_call *call);
sinter_status einsum_call_check(const sinter_context *ctx, sinter_scalar alpha, int count,
                                const sinter_tensor *const *inputs, sinter_scalar beta,
                                const sinter_tensor *output, einsum_call *call);

/* run.c */
sinter_status einsum_run(sinter_context *ctx, const sinter_einsum_plan *plan,
                         const einsum_call *call);

#endif
