#include "device/reducers/launchers.h"

#include "device/reducers/launch_shape.h"

enum {
    MAX_BLOCKS = 8192,   /* several waves on any card; past it, blocks take more outputs in turn */
    MAX_COLLECTORS = 32, /* they wait for the others, so they must never fill a GPU */
};

/* Each ends with a blank entry. */
extern const reducer_kernels reducer_arithmetic_kernels[], reducer_locating_kernels[];
static const reducer_kernels *const kernel_lists[] = {reducer_arithmetic_kernels,
                                                      reducer_locating_kernels, NULL};
static const reducer_kernels *kernels_for(reducer_variant variant) {
    for (size_t list = 0; kernel_lists[list]; ++list)
        for (const reducer_kernels *kernels = kernel_lists[list]; kernels->for_class[0]; ++kernels)
            if (kernels->variant ==
                REDUCER_VARIANT_ID(variant.fold, variant.width, variant.is_float))
                return kernels;
    return NULL;
}

/* Neighbouring threads take whichever are neighbours in memory: outputs, or one output's lanes. */
static reducer_stage plan_stage(int64_t outputs, int lanes, bool by_columns, int max_blocks) {
    const unsigned block_outputs = ORDER_LANES / (unsigned)lanes;
    return (reducer_stage){
        .blocks = (unsigned)least_of(divide_up(outputs, block_outputs), max_blocks),
        .lanes = (unsigned)lanes,
        .lane_shift = by_columns ? (unsigned)__builtin_ctz(block_outputs) : 0,
        .block_outputs = block_outputs,
        .output_shift = by_columns ? 0 : (unsigned)__builtin_ctz((unsigned)lanes)};
}

cudaError_t gpu_reducer(const gpu_queue *queue, const reducer_plan *plan,
                        const reducer_args *args) {
    const reducer_order *order = &args->order;
    const int64_t whole_packs = order->length / (ORDER_PACK_BYTES / args->method.variant.width);
    unsigned last_owner = (unsigned)(whole_packs % (order->parts * order->lanes));
    const reducer_kernels *kernels = kernels_for(args->method.variant);
    if (!kernels)
        return cudaErrorInvalidDeviceFunction;
    const bool has_one_axis = plan->reduced.shape.rank == 1;
    if (order->outputs == 1 && has_one_axis && plan->reduced.strides[0][0] == 1 &&
        (uintptr_t)args->x % ORDER_PACK_BYTES == 0)
        return gpu_launch(queue, kernels->for_class[REDUCER_FOR_VECTOR],
                          (unsigned)order->parts + (order->parts > 1), ORDER_LANES, 0,
                          (void *[]){(void *)args, &last_owner});

    reducer_launch_shape shape = {
        .stages = {plan_stage(order->outputs, order->lanes, plan->by_columns, MAX_BLOCKS),
                   plan_stage(order->outputs, order->part_lanes, false,
                              order->parts > 1 ? MAX_COLLECTORS : 0)},
        .last_owner = last_owner};
    shape.working_blocks = shape.stages[0].blocks * (unsigned)order->parts;
    void *arguments[] = {(void *)args, &shape, (void *)&plan->reduced, (void *)&plan->kept};
    return gpu_launch(
        queue, kernels->for_class[has_one_axis ? REDUCER_FOR_ONE_AXIS : REDUCER_FOR_SEVERAL_AXES],
        shape.working_blocks + shape.stages[1].blocks, ORDER_LANES, 0, arguments);
}
