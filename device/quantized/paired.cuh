// Hopper's kernel for long products. Its tile is the largest that the registers hold, so each byte
// that passes through shared memory serves the most sums. A block's two groups each take half of
// the rows, and the two blocks of a cluster fetch b only once.
#ifndef SINTER_DEVICE_QUANTIZED_PAIRED_CUH
#define SINTER_DEVICE_QUANTIZED_PAIRED_CUH

#include "device/quantized/block.cuh"

namespace sinter {

using PairedTile = Tile<128, 256, 2>;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

template <bool IN_HALVES> struct PairedRoles {
    using T = PairedTile;
    // The tensor cores would idle while both groups load terms, so the fetching group's other warps
    // do that.
    static constexpr int CLERKS = GROUP_THREADS - WARP;
    static constexpr int TERMS_BARRIER = 1, LEAD_BARRIER = 2;
    static constexpr int LEAD_STEPS = 3; // the ring must hold them all
    const Block<T, IN_HALVES> &block;

    // Once in each tile. After it, this tile's terms are there, and nobody reads the last tile's.
    static __device__ __forceinline__ void meet_over_terms() {
        meet_at(TERMS_BARRIER, T::WORKERS + CLERKS);
    }

    __device__ __forceinline__ void load_terms() const {
        const auto &ring = block.ring;
        const stage_plan &stage = block.plan.stage;
        await_previous_kernel();
        for (uint32_t task = ring.cluster, set = 0; task < block.launch.tiling.tasks;
             task += ring.clusters, set ^= 1) {
            auto &terms = block.shared.terms[set];
            const Corner corner = ring.corner_of(task);
#pragma unroll 1
            for (int i = threadIdx.x - T::WORKERS - WARP; i < T::COLUMNS; i += CLERKS)
                terms.template share<T::COLUMNS>(
                    stage, terms.template load<T::COLUMNS>(stage, corner, i, [] {}), i);
            meet_over_terms();
        }
    }

    // The first group takes a tile's last steps before the second does. So each begins to finish
    // its rows while the other multiplies.
    template <bool A_IS_SIGNED, bool B_IS_SIGNED, int SUMS>
    __device__ __forceinline__ void multiply(uint32_t (&sums)[SUMS], int group,
                                             Cursor &cursor) const {
        const auto take_steps = [&](int begin, int end, auto hand_over) {
            block.ring.template multiply<A_IS_SIGNED, B_IS_SIGNED, SLAB_DEPTH>(
                sums, group * WGMMA_ROWS, begin, end, cursor, hand_over);
        };
        const int steps = block.launch.steps;
        leave_unset(sums);
        take_steps(0, steps - LEAD_STEPS, [] { meet_over_terms(); });
        if (group == 1)
            meet_at(LEAD_BARRIER, T::WORKERS);
        take_steps(steps - LEAD_STEPS, steps, [&] {
            if (group == 0)
                pass_by(LEAD_BARRIER, T::WORKERS);
        });
    }

    __device__ __forceinline__ void work() const {
        const auto &ring = block.ring;
        const int warp = own_warp(), group = warp / GROUP_WARPS;
        Cursor cursor;
        await_previous_kernel();
        for (uint32_t task = ring.cluster, set = 0; task < block.launch.tiling.tasks;
             task += ring.clusters, set ^= 1) {
            uint32_t sums[T::COLUMNS / 2];
            with_signs(block.plan,
                       [&](auto a, auto b) { multiply<a.value, b.value>(sums, group, cursor); });
            block.finish(block.shared.terms[set], warp, sums, ring.corner_of(task),
                         warp * BLOCK_ROWS);
        }
    }
};

#endif

#if defined __CUDA_ARCH__ && __CUDA_ARCH__ < 900
#define IN_CLUSTERS_OF(blocks)
#else
#define IN_CLUSTERS_OF(blocks) __cluster_dims__(blocks)
#endif

template <bool IN_HALVES, class T = PairedTile>
__global__ void IN_CLUSTERS_OF(T::BLOCKS) __launch_bounds__(T::THREADS, 1)
    paired_kernel(const __grid_constant__ Launch launch, const __grid_constant__ qgemm_plan plan) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(SLAB_ALIGNMENT) char memory[];
    const Block<T, IN_HALVES> block(launch, plan, memory);
    const PairedRoles<IN_HALVES> roles{block};
    block.ring.open(T::GROUPS, T::WORKERS);
    if (threadIdx.x >= T::WORKERS) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 56;");
        if (threadIdx.x >= T::WORKERS + WARP)
            roles.load_terms();
        else if (threadIdx.x == T::WORKERS)
            block.ring.fetch();
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 224;");
        roles.work();
    }
    meet_cluster(); // the other block may yet arrive at this one's barriers
#endif
}

} // namespace sinter

#endif
