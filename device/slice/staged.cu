// The copy through shared memory, for transposes, reversals and small steps.
//
// A block loads its tile's source runs as aligned chunks. Then each thread builds aligned chunks of
// the destination from single units of the stage. It keeps one place along the destination's runs,
// so the places of its units stay in registers while it goes from run to run.
#include "device/slice/units.cuh"

#include <cuda_pipeline_primitives.h>

namespace sinter {
namespace {

struct alignas(16) Run {
    int64_t global;
    int staged;
};

__device__ __forceinline__ void load_runs(const copy_plan &plan, const char *from, const Run *runs,
                                          char *stage) {
    const uint32_t chunks = plan.items.count * plan.run_chunks.value;
#pragma unroll 2
    for (uint32_t i = threadIdx.x; i < chunks; i += COPY_THREADS) {
        const uint32_t r = quotient(i, plan.run_chunks);
        const Run run = runs[r];
        const int first = (i - r * plan.run_chunks.value) * COPY_CHUNK - run.staged % COPY_CHUNK;
        const char *source = from + run.global + first;
        char *target = stage + run.staged + first;
        if (first >= plan.run_bytes)
            continue;
        if (source >= plan.low && source + COPY_CHUNK <= plan.high)
            __pipeline_memcpy_async(target, source, COPY_CHUNK);
        else
#pragma unroll 1
            for (int b = max(-first, 0); b < min(plan.run_bytes - first, COPY_CHUNK); ++b)
                target[b] = source[b];
    }
    __pipeline_commit();
}

template <class Unit> struct Writer {
    static constexpr int SIZE = sizeof(Unit), UNITS = COPY_CHUNK / SIZE;
    // Units have a place each, from a chunk before the run to a chunk after it. Lanes read them a
    // chunk apart, so the table is stored by columns.
    static constexpr int COLUMN = COPY_RUN_BYTES / COPY_CHUNK + 3, PLACES = UNITS * COLUMN;

    static __device__ __forceinline__ int slot(unsigned padded_position) {
        return padded_position % UNITS * COLUMN + padded_position / UNITS;
    }

    static __device__ __forceinline__ void fill_places(const copy_plan &plan, int *places) {
        for (int i = threadIdx.x; i < (plan.lanes.value + 1) * UNITS; i += COPY_THREADS)
            places[slot(i)] = (int)copy_locate(&plan, plan.along,
                                               min(max(i - UNITS, 0), (int)plan.along.count - 1))
                                  .from;
    }

    static __device__ __forceinline__ uint4 gather(const char *run, const int (&own)[UNITS]) {
        uint4 chunk;
        if constexpr (SIZE >= 4) {
            Unit units[UNITS];
#pragma unroll
            for (int u = 0; u < UNITS; ++u)
                units[u] = *reinterpret_cast<const Unit *>(run + own[u]);
            memcpy(&chunk, units, sizeof chunk);
        } else {
            const auto unit = [&](int u) -> uint32_t {
                return *reinterpret_cast<const Unit *>(run + own[u]);
            };
            const auto word = [&](int w) {
                if constexpr (SIZE == 2)
                    return __byte_perm(unit(2 * w), unit(2 * w + 1), 0x5410);
                else
                    return __byte_perm(__byte_perm(unit(4 * w), unit(4 * w + 1), 0x40),
                                       __byte_perm(unit(4 * w + 2), unit(4 * w + 3), 0x40), 0x5410);
            };
            chunk = {word(0), word(1), word(2), word(3)};
        }
        return chunk;
    }

    static __device__ __forceinline__ void write_runs(const copy_plan &plan, char *to,
                                                      const Run *runs, const int *places,
                                                      const char *stage) {
        const uint32_t first_run = quotient(threadIdx.x, plan.lanes), step = plan.runs_at_once;
        const int lane = threadIdx.x - first_run * plan.lanes.value;
        // Each quarter of a warp starts at another word of its chunks, and so in other banks.
        const int turn = SIZE <= 4 && plan.rotates ? threadIdx.x / 8 % 4 : 0;
        int own[UNITS], known_lead = -1;
#pragma unroll 1
        for (uint32_t r = first_run; r < plan.across.count && first_run < step; r += step) {
            const Run run = runs[r];
            const int lead = past_chunk(to + run.global), first = lane * COPY_CHUNK - lead;
            if (lead != known_lead) {
#pragma unroll
                for (int u = 0; u < UNITS; ++u)
                    own[u] = places[slot((first + COPY_CHUNK + (u * SIZE + 4 * turn) % COPY_CHUNK) /
                                         SIZE)];
                known_lead = lead;
            }
            uint4 chunk = gather(stage + run.staged, own);
            if (turn & 1)
                chunk = {chunk.w, chunk.x, chunk.y, chunk.z};
            if (turn & 2)
                chunk = {chunk.z, chunk.w, chunk.x, chunk.y};
            store_part<SIZE>(to + run.global + first, chunk, -first,
                             (int)plan.along.count * SIZE - first);
        }
    }
};

template <class Unit>
__global__ void __launch_bounds__(COPY_THREADS, 5)
    staged_kernel(const __grid_constant__ copy_plan plan) {
    // Out of line with the source, asynchronous copies would ask for many sectors twice.
    extern __shared__ __align__(128) uint4 memory[];
    __shared__ int places[Writer<Unit>::PLACES];
    await_previous_kernel();
    char *stage = reinterpret_cast<char *>(memory);
    Run *reads = reinterpret_cast<Run *>(stage + plan.stage_bytes),
        *writes = reads + plan.items.count;
    const copy_offsets tile = copy_locate(&plan, plan.tiles, blockIdx.x);
    const char *from = plan.from + tile.from + plan.run_low;
    const int origin = past_chunk(from);
    for (uint32_t r = threadIdx.x; r < plan.items.count; r += COPY_THREADS) {
        const copy_offsets at = copy_locate(&plan, plan.items, r);
        reads[r] = {at.from, origin + (int)at.to};
    }
    __syncthreads();
    load_runs(plan, from, reads, stage);

    Writer<Unit>::fill_places(plan, places);
    for (uint32_t r = threadIdx.x; r < plan.across.count; r += COPY_THREADS) {
        const copy_offsets at = copy_locate(&plan, plan.across, r);
        writes[r] = {at.to, origin - plan.run_low + (int)at.from};
    }
    __pipeline_wait_prior(0);
    __syncthreads();
    Writer<Unit>::write_runs(plan, plan.to + tile.to, writes, places, stage);
}

#define STAGED(T) launchable<staged_kernel<T>, MUCH_SHARED_MEMORY>
const gpu_kernel *const kernels[] = {EACH_UNIT(STAGED)};

} // namespace
} // namespace sinter

cudaError_t gpu_copy_staged(const gpu_queue *queue, const copy_plan *plan) {
    using namespace sinter;
    return launch_copy(queue, kernels[unit_index(plan)], plan,
                       plan->stage_bytes + (plan->items.count + plan->across.count) * sizeof(Run));
}
