// Which elements of which row a thread takes, and their way to and from memory.
#ifndef SINTER_REDUCTIONS_GPU_ROW_PLACE_CUH
#define SINTER_REDUCTIONS_GPU_ROW_PLACE_CUH

#include "reductions/gpu/runs.cuh"
#include "reductions/row_plan.h"

namespace sinter {

// What follows from the functor alone.
template <class F> struct RowFacts {
    static constexpr sinter_signature signature = F::signature();
    static constexpr sinter_row_signature rows = F::rows();
    static constexpr int VECTORS = signature.vectors, STEPS = rows.step_count, TOTALS = rows.totals;
    static constexpr unsigned PER_COLUMN = rows.column_mask, PER_ROW = rows.row_mask;
    static constexpr unsigned LOADED = signature.read_mask & ~PER_COLUMN & ~PER_ROW;
    static constexpr unsigned STORED = signature.write_mask & ~PER_ROW;
    static constexpr unsigned ROW_LOADED = signature.read_mask & PER_ROW;
    static constexpr unsigned ROW_STORED = signature.write_mask & PER_ROW;
    static constexpr unsigned ASSIGNED = assigned_mask(&signature, &rows);
    static constexpr int LAST_OP = last_op_before(&rows, STEPS);

    template <bool ALIGNED>
    static constexpr row_thread_load LOAD = row_thread_load_for(&signature, &rows, F::type,
                                                                ALIGNED);
    template <int S> static constexpr int NUMBER = rows.steps[S].number;
    template <int S> static constexpr int KIND = rows.steps[S].kind;
    template <int S> static constexpr int FIRST_TOTAL = totals_before(&rows, S);
    template <int S> static constexpr bool FOLLOWS_AN_OP = last_op_before(&rows, S) >= 0;
};

template <class F, bool ALIGNED> struct RowPlace {
    using Facts = RowFacts<F>;
    static constexpr int RUN = Facts::template LOAD<ALIGNED>.run;
    static constexpr int RUNS = Facts::template LOAD<ALIGNED>.elements / RUN;

    const row_args &args;
    int64_t row, first_column;
    unsigned segment;
    int left;      // the segment's columns from `first_column` on, which may be none or fewer
    int run_pitch; // from one of its runs to the next
    bool leads;    // it is the first thread of its segment
    char *starts[Facts::VECTORS]; // at `first_column`

    __device__ __forceinline__ RowPlace(const row_args &args, const row_launch &launch,
                                        const LayoutOf<Facts::VECTORS> &layout)
        : args(args) {
        // Every other sweep runs backward, and so starts with what the last one left in L2.
        const unsigned block = launch.is_backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
        const unsigned wanted =
            block * (blockDim.x >> launch.lane_bits) + (threadIdx.x >> launch.lane_bits);
        const unsigned piece = min(wanted, launch.pieces - 1);
        const unsigned own_row = launch.segments == 1 ? piece : piece / launch.segments;
        const int in_segment = (threadIdx.x & ((1 << launch.lane_bits) - 1)) * RUN;
        row = launch.first_row + own_row;
        segment = piece - own_row * launch.segments;
        first_column = (int64_t)segment * ROW_SEGMENT + in_segment;
        const int columns = segment + 1 < launch.segments ? ROW_SEGMENT : launch.last_columns;
        left = piece == wanted ? columns - in_segment : 0;
        run_pitch = RUN << launch.lane_bits;
        leads = piece == wanted && in_segment == 0;
        find_starts(layout);
    }

    __device__ __forceinline__ void find_starts(const LayoutOf<Facts::VECTORS> &layout) {
        int64_t offsets[Facts::VECTORS];
        if (layout.shape.rank > 1)
            layout_locate(&layout.shape, layout.strides, Facts::VECTORS, row, offsets);
        else
#pragma unroll
            for (int v = 0; v < Facts::VECTORS; ++v)
                offsets[v] = row * layout.strides[v][0];
        for_each_index<Facts::VECTORS>([&](auto v) {
            constexpr int BYTES = format_bytes(F::format(v.value));
            if constexpr (!(Facts::PER_ROW >> v.value & 1))
                offsets[v] += !ALIGNED     ? first_column * args.column_strides[v]
                              : repeats(v) ? 0
                                           : first_column;
            starts[v] = static_cast<char *>(args.vectors[v]) + offsets[v] * BYTES;
        });
    }

    // Whether it has one value all along the row. An output never has.
    __device__ __forceinline__ bool repeats(int v) const {
        return !(Facts::STORED >> v & 1) &&
               (ALIGNED ? (int)args.column_strides[v] : args.column_strides[v]) == 0;
    }

    __device__ __forceinline__ bool has_run(int k) const {
        return k * run_pitch < left;
    }

    // Of run k, if it has that one.
    __device__ __forceinline__ int elements_in(int k) const {
        return ALIGNED ? RUN : left - k * run_pitch;
    }

    // Of a vector that does not change along the row.
    template <int V> __device__ __forceinline__ auto single_value(Index<V> v) const {
        Run<F::format(V), 1> element;
        if constexpr (F::format(V) >= SINTER_FORMAT_0F16 && F::format(V) <= SINTER_FORMAT_0F64)
            if (!args.vectors[v])
                return (decltype(element.get(0)))args.stand_ins[v];
        element.gather(starts[v], [](int) { return 0; });
        return element.get(0);
    }

    template <Reuse REUSE, class Run>
    __device__ __forceinline__ void load(int v, int k, Run &run) const {
        if constexpr (ALIGNED)
            run.template load<REUSE>(starts[v], k * run_pitch);
        else // past the row's end it loads the last element again
            run.gather(starts[v], [&](int e) {
                return min(k * run_pitch + e, left - 1) * args.column_strides[v];
            });
    }

    // Its runs of a later row, whose rows are evenly spaced.
    template <int V>
    __device__ __forceinline__ void prefetch(Index<V> v, int64_t elements_ahead) const {
        constexpr int BYTES = format_bytes(F::format(V));
#pragma unroll
        for (int k = 0; k < RUNS; ++k)
            if (has_run(k) && !repeats(v))
                asm volatile("prefetch.global.L2 [%0];" ::"l"(
                    starts[v] + (elements_ahead + k * run_pitch) * BYTES));
    }

    template <class Run> __device__ __forceinline__ void store(int v, int k, Run &run) const {
        if constexpr (ALIGNED)
            run.store(starts[v], k * run_pitch);
        else
            run.scatter(
                starts[v], [&](int e) { return (k * run_pitch + e) * args.column_strides[v]; },
                elements_in(k));
    }
};

} // namespace sinter

#endif
