/* Launches a reducer. Each word that is bound for host memory takes two slots of the mailbox. */
#include "device/reducers/launchers.h"
#include "host/cuda/state.h"

_Static_assert(2 * REDUCER_WORDS <= MAILBOX_SLOTS, "the mailbox holds an answer");

sinter_status cuda_reducer(sinter_context *ctx, const reducer_plan *plan) {
    const cuda_state *gpu = ctx->state;
    if (plan->args.order.outputs == 0)
        return SINTER_OK;
    reducer_args args = plan->args;
    int slots = 0;
    for (int w = 0; w < REDUCER_WORDS; ++w) {
        if (args.targets[w].to_host) {
            args.targets[w].data = (void *)&gpu->mailbox[slots];
            slots += 2;
        }
    }
    mailbox_clear(gpu, slots);
    TRY(cuda_check(gpu_reducer(&gpu->queue, plan, &args), "launching"));
    TRY(mailbox_await(ctx, slots));
    if (!mailbox_is_full(gpu, slots)) /* the launch was skipped */
        return SINTER_OK;
    for (int w = 0; w < REDUCER_WORDS; ++w) {
        const reducer_target *target = &plan->args.targets[w];
        const volatile uint64_t *halves = args.targets[w].data;
        if (target->to_host)
            store_bits(target->bytes, target->data, halves[0] | halves[1] << 32);
    }
    return SINTER_OK;
}
