// The kernel for row functors. A power of two of threads share a segment, and each loads its few
// runs of it at the start. The variables then stay in registers from step to step, so a row that
// one block can hold is read once. A long row takes several launches: see row_plan.h.
#ifndef SINTER_REDUCTIONS_GPU_ROWS_CUH
#define SINTER_REDUCTIONS_GPU_ROWS_CUH

#include "reductions/gpu/row_place.cuh"
#include "reductions/gpu/row_totals.cuh"

namespace sinter {

template <class F, bool ALIGNED> struct RowThread {
    using Facts = RowFacts<F>;
    using Values = typename F::values;
    using Real = typename Arithmetic<typename F::element>::real;
    static constexpr int RUN = RowPlace<F, ALIGNED>::RUN, RUNS = RowPlace<F, ALIGNED>::RUNS;

    const row_args &args;
    const row_launch &launch;
    const RowPlace<F, ALIGNED> &place;
    const typename F::element *scalars; // set after the loads, which then need not wait for them
    Runs<F, RUN> runs[RUNS];
    Values assigned[RUNS][RUN]; // by the ops so far
    Values of_row = {};
    Real totals[at_least_one(Facts::TOTALS)] = {};

    __device__ __forceinline__ RowThread(const row_launch &launch,
                                         const RowPlace<F, ALIGNED> &place)
        : args(place.args), launch(launch), place(place) {}

    __device__ __forceinline__ bool is_last_sweep() const {
        return !launch.is_long || launch.known_totals == Facts::TOTALS;
    }

    __device__ __forceinline__ void load() {
        for_each_vector<Facts::LOADED>([&](auto v) {
            if (place.repeats(v)) {
                if (place.has_run(0))
                    runs[0][v].repeat(place.single_value(v));
#pragma unroll
                for (int k = 1; k < RUNS; ++k)
                    runs[k][v] = runs[0][v];
            } else {
#pragma unroll
                for (int k = 0; k < RUNS; ++k)
                    if (place.has_run(k))
                        place.template load<Reuse::NONE>(v, k, runs[k][v]);
            }
        });
        for_each_vector<Facts::ROW_LOADED>(
            [&](auto v) { F::at(of_row, v) = place.single_value(v); });
    }

    // Runs step S on run k. Every step loads the columns' inputs, and the compiler drops the loads
    // that it has no use for, so those hold no registers in between.
    template <int S>
    __device__ __forceinline__ void run_step(int k, Values (&values)[RUN],
                                             Real (&terms)[RUN][SINTER_MAX_STEP_TOTALS]) {
        for_each_vector<Facts::PER_COLUMN>([&](auto v) {
            if (place.repeats(v))
                runs[k][v].repeat(place.single_value(v));
            else
                place.template load<Reuse::LIKELY>(v, k, runs[k][v]);
        });
#pragma unroll
        for (int e = 0; e < RUN; ++e) {
            values[e] = of_row;
            runs[k].template get<Facts::LOADED | Facts::PER_COLUMN>(e, values[e]);
            if constexpr (Facts::template FOLLOWS_AN_OP<S>)
                for_each_vector<Facts::ASSIGNED>(
                    [&](auto v) { F::at(values[e], v) = F::at(assigned[k][e], v); });
            if (e == 0 || e < place.elements_in(k))
                F::hook(Facts::template NUMBER<S>, scalars, totals, &values[e], terms[e], place.row,
                        place.first_column + k * place.run_pitch + e, args.columns);
        }
    }

    // The last op stores each run at once, which frees its registers.
    template <int S, bool STORES> __device__ __forceinline__ void op() {
#pragma unroll
        for (int k = 0; k < RUNS; ++k) {
            if (!place.has_run(k))
                break;
            Values values[RUN];
            Real no_terms[RUN][SINTER_MAX_STEP_TOTALS];
            run_step<S>(k, values, no_terms);
#pragma unroll
            for (int e = 0; e < RUN; ++e)
                assigned[k][e] = values[e];
            if (STORES && (S == Facts::STEPS - 1 || is_last_sweep())) {
                Runs<F, RUN> written;
                written.template put<Facts::STORED>(values);
                for_each_vector<Facts::STORED>([&](auto v) { place.store(v, k, written[v]); });
            }
        }
    }

    template <int S> __device__ __forceinline__ void row_op() {
        Real no_terms[SINTER_MAX_STEP_TOTALS];
        F::hook(Facts::template NUMBER<S>, scalars, totals, &of_row, no_terms, place.row,
                (int64_t)0, args.columns);
    }

    // False if this sweep of a long row ends here.
    template <int S> __device__ __forceinline__ bool find_totals(Real *shared) {
        constexpr auto KIND = (sinter_combine)Facts::template KIND<S>;
        constexpr int FIRST = Facts::template FIRST_TOTAL<S>;
        constexpr int COUNT = Facts::template FIRST_TOTAL<S + 1> - FIRST;
        Real *found = totals + FIRST;
        if (FIRST < launch.known_totals) {
#pragma unroll
            for (int t = 0; t < COUNT; ++t)
                found[t] = static_cast<Real *>(args.totals)[place.row * Facts::TOTALS + FIRST + t];
            return true;
        }

        RowTotals<Real, KIND, COUNT, RUN, RUNS> own;
#pragma unroll
        for (int k = 0; k < RUNS; ++k) {
            if (!place.has_run(k))
                break;
            Values values[RUN];
            Real terms[RUN][SINTER_MAX_STEP_TOTALS];
#pragma unroll
            for (int i = 0; i < RUN * COUNT; ++i)
                terms[i / COUNT][i % COUNT] = (Real)sinter_identity(KIND).hi;
            run_step<S>(k, values, terms);
            own.add_run(k, terms);
        }
        own.across_segment(1 << launch.lane_bits, shared, found);
        if (launch.is_long) {
#pragma unroll
            for (int t = 0; t < COUNT && place.leads; ++t)
                static_cast<Real *>(
                    args.partials)[row_partial_index(&args, place.row, t) + place.segment] =
                    found[t];
            return false;
        }
        if (launch.segments > 1)
            own.across_block(launch.lane_bits, launch.segments, shared, found);
#pragma unroll
        for (int t = 0; t < COUNT; ++t)
            found[t] += ROW_NO_NEGATIVE_ZERO;
        return true;
    }

    __device__ __forceinline__ void store_row() {
        if (!place.leads || place.segment != 0)
            return;
        Values values[1] = {of_row};
        Runs<F, 1> written;
        written.template put<Facts::ROW_STORED>(values);
        for_each_vector<Facts::ROW_STORED>([&](auto v) {
            if (args.vectors[v])
                written[v].scatter(place.starts[v], [](int) { return 0; });
        });
    }

    template <int S = 0> __device__ __forceinline__ void run_steps(Real *shared) {
        if constexpr (S == Facts::STEPS) {
            if constexpr (Facts::LAST_OP < 0 && Facts::STORED != 0) // the empty step at the end
                op<S, true>();
            store_row();
        } else {
            if constexpr (Facts::template KIND<S> == SINTER_STEP_0OP)
                op<S, S == Facts::LAST_OP>();
            else if constexpr (Facts::template KIND<S> == SINTER_STEP_0ROW_OP)
                row_op<S>();
            else if (!find_totals<S>(shared))
                return;
            run_steps<S + 1>(shared);
        }
    }
};

template <class F, bool ALIGNED>
__global__ void __launch_bounds__(ROW_MAX_THREADS)
    rows_kernel(const __grid_constant__ row_args args, const __grid_constant__ row_launch launch,
                const __grid_constant__ Scalars<F> programs,
                const __grid_constant__ LayoutOf<F::signature().vectors> layout) {
    extern __shared__ int4 row_totals[];
    const RowPlace<F, ALIGNED> place(args, launch, layout);
    await_previous_kernel();
    RowThread<F, ALIGNED> thread(launch, place);
    thread.load();
    if (ALIGNED && launch.rows_ahead > 0 && place.row + launch.rows_ahead < args.rows)
        for_each_vector<RowFacts<F>::LOADED>(
            [&](auto v) { place.prefetch(v, launch.rows_ahead * layout.strides[v][0]); });
    const ScalarValues<F> scalars(programs);
    thread.scalars = scalars.at;
    thread.run_steps(reinterpret_cast<typename RowThread<F, ALIGNED>::Real *>(row_totals));
}

} // namespace sinter

#endif
