/* Each call of a solve's callback in turn fails on one rank, and the solve fails on all. */
#include "tests/mpi/library/errors.h"
#include "tests/mpi/library/system.h"

typedef enum failing_part {
    LOCAL_PRODUCT,
    PRECONDITIONER,
    AFTER_COLLECTIVE_PRODUCT,
    BEFORE_COLLECTIVE_PRODUCT,
    BEFORE_BLOCK_DOT_AND_PRODUCT
} failing_part;

static void require_failed_solves(sinter_context *ctx, sinter_method method, failing_part failing) {
    spread_system system = system_open(
        ctx, failing == LOCAL_PRODUCT ? graded_diagonal(4) : example_for(method, SINTER_F64, 4),
        EVEN, method);
    if (failing == PRECONDITIONER)
        use_preconditioner_callback(&system);
    else
        use_product_callback(&system, failing == LOCAL_PRODUCT);
    callback *faulty = failing == PRECONDITIONER ? &system.preconditioner : &system.product;
    faulty->takes_block_dot = failing == BEFORE_BLOCK_DOT_AND_PRODUCT;
    faulty->fails_late = failing == AFTER_COLLECTIVE_PRODUCT;
    const uint64_t hash = system_solve(&system, SINTER_CONVERGED);
    for (int call = 1, calls = faulty->calls; call <= calls; ++call) {
        const int culprit = call % launch.ranks;
        if (!is_sampled(call + (int)method, 4))
            continue;
        describe("method %d, part %d, call %d of %d fails on rank %d", method, failing, call, calls,
                 culprit);
        faulty->calls = 0;
        faulty->failing_call = launch.rank == culprit ? call : 0;
        require_same_error(ctx, try_solve(&system), SINTER_CALLBACK_ERROR);
        require_blame("sinter_solve", culprit, "");
    }
    faulty->failing_call = 0;
    REQUIRE(system_solve(&system, SINTER_CONVERGED) == hash, "a failure harmed the solver");
    system_close(&system);
}

RANK_CASE(a_local_product_that_fails_ends_the_solve_on_all) {
    FOR_EVERY_METHOD(method) {
        require_failed_solves(ctx, method, LOCAL_PRODUCT);
    }
}

RANK_CASE(a_preconditioner_that_fails_ends_the_solve_on_all) {
    FOR_EVERY_METHOD(method) {
        require_failed_solves(ctx, method, PRECONDITIONER);
    }
}

RANK_CASE(a_callback_may_fail_after_its_collective_call) {
    FOR_EVERY_METHOD(method) {
        require_failed_solves(ctx, method, AFTER_COLLECTIVE_PRODUCT);
    }
}

/* The other ranks make the call that the failing one leaves out. */
RANK_CASE(a_callback_may_fail_before_its_collective_call) {
    FOR_EVERY_METHOD(method) {
        require_failed_solves(ctx, method, BEFORE_COLLECTIVE_PRODUCT);
    }
}

RANK_CASE(a_callback_may_fail_before_several_collective_calls) {
    FOR_EVERY_METHOD(method) {
        if (is_sampled(method, 2))
            require_failed_solves(ctx, method, BEFORE_BLOCK_DOT_AND_PRODUCT);
    }
}
