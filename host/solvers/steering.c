#include "host/solvers/steering.h"

#include "host/ranks/halo.h"
#include "reductions/cpu/team.h"

#include <stdio.h>
#include <stdlib.h>

sinter_status steering_open(krylov *solver) {
    solver->steering = calloc(1, sizeof *solver->steering);
    if (!solver->steering)
        return OUT_OF_HOST_MEMORY();
    if (solver->setup.matrix)
        ++solver->setup.matrix->references;
    return gathering_open(solver->ctx->ranks, &solver->steering->room);
}

void steering_close(krylov *solver) {
    if (solver->setup.matrix)
        csr_release(solver->setup.matrix);
    gathering_close(&solver->steering->room);
    free(solver->steering);
}

void steering_begin_solve(steering *host) {
    host->failure = SINTER_OK;
    host->sums.functor = NULL;
    host->operator_habit = host->preconditioner_habit = NOT_CALLED_YET;
}

sinter_status steering_defer(const krylov *solver, sinter_status status) {
    steering *host = solver->steering;
    if (!host)
        return status;
    if (host->failure == SINTER_OK && status != SINTER_OK) {
        host->failure = status;
        snprintf(host->message, sizeof host->message, "%s", sinter_last_error());
    }
    return SINTER_OK;
}

sinter_status steering_failure(const krylov *solver) {
    const steering *host = solver->steering;
    return host && host->failure != SINTER_OK ? sinter_fail(host->failure, host->message)
                                              : SINTER_OK;
}

static bool skips(const krylov *solver) {
    return solver->skip && *solver->skip;
}

/* A kernel cannot read the control. */
static sinter_scalar evaluated(sinter_scalar scalar) {
    const scalar_program program = scalar_open(scalar);
    sinter_c128 value;
    if (scalar_is_constant(&program))
        return scalar;
    IN_IEEE_MODE(value = scalar_evaluate(&program, true));
    return program.is_complex ? sinter_complex(value.re, value.im) : sinter_real(value.re);
}

sinter_status steer_fused(const krylov *solver, const fused_call *call, bool overlaps) {
    const sinter_signature *signature = &call->functor->signature;
    if (skips(solver))
        return SINTER_OK;
    sinter_scalar scalars[SINTER_MAX_SCALARS];
    for (int s = 0; s < signature->scalars; ++s)
        scalars[s] = evaluated(call->scalars[s]);
    fused_call known = *call;
    known.scalars = scalars;
    known.skip = NULL;
    if (signature->accumulators == 0)
        return steering_defer(solver, fused_run(solver->ctx, &known));
    if (!overlaps)
        return global_fused(solver->ctx, &known, steering_failure(solver));
    steering *host = solver->steering;
    host->sums =
        global_sums_start(solver->ctx, &known, steering_failure(solver), &host->room, true);
    return SINTER_OK;
}

sinter_status steer_await_sums(const krylov *solver) {
    const global_sums sums = solver->steering->sums;
    solver->steering->sums.functor = NULL;
    return sums.functor ? global_sums_finish(solver->ctx, &sums) : SINTER_OK;
}

static block_call live_part(const block_call *call) {
    return (block_call){*call->live, call->ny, call->x, call->y, .parts = call->parts};
}

sinter_status steer_block_dot(const krylov *solver, const block_call *call, double *result) {
    const block_call live = live_part(call);
    return skips(solver) ? SINTER_OK
                         : global_block_dot(solver->ctx, &live, result, steering_failure(solver));
}

sinter_status steer_block_axpy(const krylov *solver, const block_call *call, sinter_scalar alpha,
                               const double *a) {
    const block_call live = live_part(call);
    return skips(solver) ? SINTER_OK
                         : steering_defer(solver, block_axpy(solver->ctx, &live, alpha, a));
}

/* A callback that fails may leave out its collective calls, and then the others cannot go on. So
   the ranks agree after each call of one that makes any, and after a first call, to find out. */
sinter_status steer_callback(const krylov *solver, const callback_plan *plan, bool is_operator) {
    steering *host = solver->steering;
    const rank_group *ranks = solver->ctx->ranks;
    callback_habit *habit = is_operator ? &host->operator_habit : &host->preconditioner_habit;
    const int64_t gathers_before = ranks->gathers;
    if (skips(solver))
        return SINTER_OK;
    TRY(steering_defer(solver, submit_callback(solver->ctx, plan)));
    if (ranks->gathers > gathers_before)
        *habit = TALKS;
    if (*habit == KEEPS_TO_ITSELF)
        return SINTER_OK;
    if (*habit == NOT_CALLED_YET)
        *habit = KEEPS_TO_ITSELF;
    return ranks_agree_after_callback(solver->ctx, steering_failure(solver));
}

sinter_status steer_product(const krylov *solver, const sinter_tensor *x, const sinter_tensor *y,
                            bool subtracts) {
    sinter_csr *a = solver->setup.matrix;
    if (skips(solver))
        return SINTER_OK;
    return steering_defer(
        solver, a->halo     ? halo_multiply(a, x, y, subtracts)
                : subtracts ? csr_subtract(solver->ctx, a, x, y, NULL)
                            : csr_multiply(solver->ctx, &(csr_call){.a = a, .x = x, .y = y}));
}
