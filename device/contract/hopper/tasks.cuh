// What Hopper's kernels know of a contraction's tiles, beside the plan.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_TASKS_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_TASKS_CUH

#include "device/common/tile_order.cuh"
#include "device/contract/hopper/locator.cuh"
#include "reductions/gpu/primitives.cuh"

#include <type_traits>

namespace sinter::hopper {

// The offset of a row, a column or a step that lies past the end. Any sum with it is as large.
constexpr uint64_t ABSENT = UINT64_C(1) << 62;

__device__ __forceinline__ bool is_present(uint64_t address) {
    return address < ABSENT / 2;
}

// Calls `use` with the direction of an input as a constant.
template <class Use>
__device__ __forceinline__ void with_direction(const contract_plan &plan, int input, Use use) {
    plan.runs_along_k[input] ? use(std::true_type()) : use(std::false_type());
}

template <class Use>
__device__ __forceinline__ void with_directions(const contract_plan &plan, Use use) {
    with_direction(plan, TENSOR_A,
                   [&](auto a) { with_direction(plan, TENSOR_B, [&](auto b) { use(a, b); }); });
}

// A tile, and a part of its sum.
struct Task {
    TilePlace place; // whose batch also counts the splits
    uint32_t batch;
    int first_step, steps;
};

struct Tasks {
    static constexpr int BAND = 12; // so that the tiles of one wave are about a square
    TileOrder order;
    divisor batches;
    uint32_t count;
    int split_length;
    Locator lines[2], steps; // rows in a and c, columns in b and c, and steps in a and b

    explicit Tasks(const contract_plan &plan)
        : order(plan.row_tiles.value, plan.column_tiles.value, BAND),
          batches(divisor_of(plan.groups[GROUP_BATCH].count)), count((uint32_t)plan.tasks),
          split_length((int)plan.split_length), lines{Locator(plan, GROUP_M, TENSOR_A, TENSOR_C),
                                                      Locator(plan, GROUP_N, TENSOR_B, TENSOR_C)},
          steps(plan, GROUP_K, TENSOR_A, TENSOR_B) {}

    __device__ __forceinline__ Task operator[](uint32_t index) const {
        const TilePlace place = order.place(index);
        const uint32_t split = quotient(place.batch, batches);
        const int first = split * split_length;
        return {place, place.batch - split * batches.value, first,
                min(split_length, (int)steps.count - first)};
    }
};

// Where a batch begins in each tensor.
struct Starts {
    uint64_t of[TENSORS];
};

__device__ __forceinline__ Starts starts_of(const contract_plan &plan, uint32_t batch) {
    const tensor_offsets at = batch > 0 ? plan_locate(&plan, GROUP_BATCH, batch) : tensor_offsets{};
    Starts starts;
#pragma unroll
    for (int t = 0; t < TENSORS; ++t)
        starts.of[t] = reinterpret_cast<uint64_t>(plan.data[t]) + at.of[t];
    return starts;
}

} // namespace sinter::hopper

#endif
