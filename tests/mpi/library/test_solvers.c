/* Solves across ranks. system_solve holds each residual against the oracle's. */
#include "tests/mpi/library/system.h"

#include <math.h>
#include <stdlib.h>

REPRODUCIBLE_CASE(every_method_converges_in_every_type) {
    int variant = 0;
    FOR_EVERY_METHOD(method) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            FOR_EACH_SPLIT(kind) {
                if (!is_sampled(variant++, 11))
                    continue;
                spread_system system = system_open(
                    ctx, example_for(method, dtype, kind == UNEVEN ? 3001 : 150), kind, method);
                if (variant % 2)
                    system.setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
                system_solve(&system, SINTER_CONVERGED);
                system_close(&system);
            }
        }
    }
}

/* Both callbacks call Sinter, and the product is collective. */
REPRODUCIBLE_CASE(callbacks_take_the_iterations_of_the_matrix_with_jacobi) {
    FOR_EVERY_METHOD(method) {
        int64_t iterations[2];
        for (int calls_back = 0; calls_back < 2; ++calls_back) {
            spread_system system = system_open(ctx, example_for(method, SINTER_C128, 90),
                                               method % 2 ? FIRST_EMPTY : SECOND_EMPTY, method);
            system.options.tolerance = 1e-5;
            system.setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
            if (calls_back) {
                use_product_callback(&system, false);
                use_preconditioner_callback(&system);
            }
            system_solve(&system, SINTER_CONVERGED);
            iterations[calls_back] = system.report.iterations;
            system_close(&system);
        }
        REQUIRE(iterations[0] == iterations[1],
                "%" PRId64 " iterations, but %" PRId64 " with callbacks", iterations[0],
                iterations[1]);
    }
}

static spread_system open_quick(sinter_context *ctx, sinter_method method, split kind) {
    spread_system system = system_open(ctx, example_for(method, SINTER_F64, 120), kind, method);
    system.setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
    system.options.tolerance = 1e-5;
    return system;
}

RANK_CASE(a_second_solve_allocates_nothing_and_repeats_the_first) {
    FOR_EVERY_METHOD(method) {
        spread_system system = open_quick(ctx, method, UNEVEN);
        const uint64_t hash = system_solve(&system, SINTER_CONVERGED);
        const int64_t before = usage_of(ctx).allocations;
        OK(try_solve(&system));
        const int64_t added = usage_of(ctx).allocations - before;
        REQUIRE(added == 0, "%" PRId64 " allocations", added);
        system.options.use_guess = 1;
        REQUIRE(system_solve(&system, SINTER_CONVERGED) == hash && system.report.iterations == 0,
                "x changed, or was no good as a guess");
        system_close(&system);
    }
}

REPRODUCIBLE_CASE(every_rank_gets_the_history) {
    enum { ROOM = 40 };
    FOR_EVERY_METHOD(method) {
        spread_system system = open_quick(ctx, method, FIRST_EMPTY);
        double history[ROOM] = {0};
        placed on_device = place_doubles(ctx, ROOM, history);
        system.options.history = launch.rank % 2 ? on_device.view.data : history;
        system.options.history_capacity = ROOM;
        system_solve(&system, SINTER_CONVERGED);
        if (launch.rank % 2)
            fetch_raw(&on_device, history);
        const int64_t last = system.report.iterations;
        REQUIRE(last + 1 < ROOM && history[0] == 1 && history[last + 1] == 0 &&
                    fabs(history[last] / system.report.relative_residual - 1) < 1e-6,
                "the history of %" PRId64 " iterations is wrong", last);
        require_same_on_all(history, sizeof history, "the history");
        record_bits(history, sizeof history);
        discard(&on_device);
        system_close(&system);
    }
}

typedef struct watcher {
    int64_t calls, stop_at;
} watcher;

static int watch(void *user, int64_t iterations, double relative_residual) {
    watcher *seen = user;
    REQUIRE(iterations == 2 * ++seen->calls && relative_residual > 0,
            "called after %" PRId64 " iterations with %g", iterations, relative_residual);
    return iterations == seen->stop_at;
}

RANK_CASE(one_ranks_monitor_changes_no_bit_and_can_stop_all) {
    FOR_EVERY_METHOD(method) {
        spread_system system = open_quick(ctx, method, EVEN);
        const uint64_t hash = system_solve(&system, SINTER_CONVERGED);
        const bool watches = launch.rank == (int)method % launch.ranks;
        watcher seen = {0};
        system.options.monitor = watches ? watch : NULL;
        system.options.monitor_user = &seen;
        system.options.monitor_every = 2;
        REQUIRE(system_solve(&system, SINTER_CONVERGED) == hash, "the monitor changed x");
        REQUIRE(seen.calls == watches * system.report.iterations / 2, "%" PRId64 " calls",
                seen.calls);
        seen = (watcher){.stop_at = 4};
        system_solve(&system, SINTER_STOPPED);
        REQUIRE(system.report.iterations == 4, "stopped after %" PRId64, system.report.iterations);
        system_close(&system);
    }
}

REPRODUCIBLE_CASE(a_zero_b_takes_no_iterations) {
    FOR_EVERY_METHOD(method) {
        spread_system system = system_open(ctx, graded_diagonal(method % 2 ? 2 : 0), EVEN, method);
        for (int64_t row = 0; row < system.a.rows; ++row)
            set_b(&system, row, 0);
        system_solve(&system, SINTER_CONVERGED);
        REQUIRE(system.report.iterations == 0, "%" PRId64 " iterations", system.report.iterations);
        system_close(&system);
    }
}

/* Only the rank with the last row can see the trouble. */
REPRODUCIBLE_CASE(hard_systems_end_alike_on_all_ranks) {
    FOR_EVERY_METHOD(method) {
        const bool is_cg = method == SINTER_CG || method == SINTER_PIPELINED_CG;
        spread_system system =
            system_open(ctx, diagonal_matrix(SINTER_F64, 3, (double[]){3, 1, -2}), EVEN, method);
        for (int64_t row = 0; row < 3; ++row)
            set_b(&system, row, row == 2 ? NAN : 1);
        system_solve(&system, SINTER_NOT_FINITE);
        set_b(&system, 2, 1);
        system_solve(&system, is_cg ? SINTER_INDEFINITE : SINTER_CONVERGED);
        system_close(&system);

        system =
            system_open(ctx, diagonal_matrix(SINTER_F64, 3, (double[]){1, 2, NAN}), EVEN, method);
        system_solve(&system, SINTER_NOT_FINITE);
        system_close(&system);
    }
}

REPRODUCIBLE_CASE(an_unreachable_tolerance_ends_at_rounding_level) {
    FOR_EVERY_METHOD(method) {
        if (!is_sampled(method, 4))
            continue;
        spread_system system =
            system_open(ctx, example_for(method, SINTER_F32, 120), UNEVEN, method);
        system.setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
        system.options.tolerance = 1e-30;
        system.options.max_iterations = 1000;
        system_solve(&system, SINTER_ROUNDING_LEVEL);
        REQUIRE(system.report.relative_residual < 1e-6, "%g", system.report.relative_residual);
        system_close(&system);
    }
}

static spread_system open_automatic(sinter_context *ctx, stencil weights, split kind) {
    spread_system system =
        system_open(ctx, tridiagonal_matrix(SINTER_F64, 24, weights), kind, SINTER_METHOD_AUTO);
    system.setup.max_factor_entries = 0; /* or a single rank would go on to complete LU */
    return system;
}

REPRODUCIBLE_CASE(the_defaults_change_their_method_on_all_ranks) {
    spread_system system = open_automatic(ctx, (stencil){-1, 0.9, -1, 0}, UNEVEN);
    system_solve(&system, SINTER_CONVERGED);
    REQUIRE(system.report.attempt_count == 2 && system.report.method == SINTER_MINRES,
            "not CG, then MINRES");
    system_solve(&system, SINTER_CONVERGED);
    REQUIRE(system.report.attempt_count == 1 && system.report.method == SINTER_MINRES,
            "it forgot what worked");
    system_close(&system);

    system = open_automatic(ctx, (stencil){-1, 0, 1, 0}, FIRST_EMPTY);
    system_solve(&system, SINTER_CONVERGED);
    REQUIRE(system.report.attempts[0].reason == SINTER_BREAKDOWN &&
                system.report.method == SINTER_GMRES,
            "not BiCGStab, then GMRES");
    system_close(&system);
}

/* Wherever the ranks' rows part, some of these entries have their mirror image on another rank. */
RANK_CASE(one_entry_that_differs_from_its_mirror_image_is_found) {
    for (int64_t row = 0; row < 11; ++row) {
        host_matrix a = tridiagonal_matrix(SINTER_F64, 12, (stencil){-1, 4, -1, 0});
        a.values[a.offsets[row + 1] - 1] = -1.001;
        spread_system system = system_open(ctx, a, EVEN, SINTER_METHOD_AUTO);
        sinter_solver_info info = SINTER_SOLVER_INFO_INIT;
        OK(sinter_solver_create(ctx, &system.setup, &system.solver));
        OK(sinter_solver_get_info(system.solver, &info));
        REQUIRE(info.method == SINTER_BICGSTAB && info.asymmetric_row == row &&
                    info.asymmetric_column == row + 1,
                "row %" PRId64 " was reported as %" PRId64, row, info.asymmetric_row);
        system_close(&system);
    }
}

REPRODUCIBLE_CASE(a_penalty_on_one_rank_hides_no_other_row) {
    FOR_EVERY_METHOD(method) {
        host_matrix a = tridiagonal_matrix(SINTER_F64, 20, (stencil){-1, 4, -1, 0});
        a.values[a.entries - 1] = 0x1p100;
        spread_system system = system_open(ctx, a, UNEVEN, method);
        set_b(&system, 19, 0x1p100);
        system_solve(&system, SINTER_CONVERGED);
        REQUIRE(system.report.iterations > 5, "%" PRId64 " iterations", system.report.iterations);
        system_close(&system);
    }
}
