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
    stand_in widened[TENSORS]; /* these offsets, like the next, are from the workspace's start */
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
    bool uses_number_one; /* see bytes_for_number_one */
    /* A single input that is neither summed nor conjugated, with its axes in the order of the
       step's c. Where alpha and beta allow it, a run is just a copy of that. */
    bool may_copy;
    sinter_tensor copy_source;
    struct replays *replays; /* or NULL if its runs are never worth a graph */
    einsum_step steps[];
};

/* The checked arguments of a call. The output follows the inputs. */
typedef struct einsum_call {
    int count;
    view views[MOST_INPUTS + 1];
    scalar_program alpha, beta;
} einsum_call;

/* plan.c */
sinter_status einsum_plan_make(sinter_context *ctx, const sinter_einsum_options *options,
                               const plan_request *request, sinter_einsum_plan **plan);
void einsum_plan_free(sinter_einsum_plan *plan);

/* steps.c */
int einsum_step_count(const network *net);
/* Fills in the order, the steps, and what they take, for a tree that fits the limit. */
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

/* submit.c. `workspace` may be NULL if the plan takes none. */
sinter_status einsum_submit(sinter_context *ctx, const sinter_einsum_plan *plan,
                            const einsum_call *call, char *workspace);

/* replays.c */
sinter_status replays_create(const sinter_context *ctx, sinter_einsum_plan *plan);
void replays_free(struct replays *kept);
/* As einsum_submit, but by one graph launch if the call has often been made before. */
sinter_status einsum_submit_or_replay(sinter_context *ctx, const sinter_einsum_plan *plan,
                                      const einsum_call *call, char *workspace);

#endif
