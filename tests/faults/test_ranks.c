/* A fault on one rank ends the call on all, and leaves none waiting. */
#include "tests/faults/sweep.h"
#include "tests/ranks/team.h"
#include "tests/tour/tour.h"

#include <string.h>

enum { UNLUCKY_RANK = 1, VECTORS = 9, OWN_ROWS = 40 };

typedef struct outcome {
    attempt *tried;
    int step;
    const host_matrix *a;
    kit kits[TEAM_SIZE];
    sinter_status statuses[TEAM_SIZE];
} outcome;

static void arm(const member *self, const outcome *all) {
    if (self->rank == UNLUCKY_RANK)
        fault_arm(all->tried->kind, all->tried->after);
}

static void disarm(const member *self, outcome *all, sinter_status status) {
    all->statuses[self->rank] = status;
    if (self->rank == UNLUCKY_RANK)
        all->tried->victim = fault_disarm();
}

static sinter_status create(member *self, void *user) {
    arm(self, user);
    disarm(self, user, create_context(self, NULL));
    return SINTER_OK;
}

static void try_creating(const char *device, attempt *tried, void *user) {
    team crew;
    outcome all = {.tried = tried};
    (void)user;
    team_prepare(&crew, device);
    team_work(&crew, create, &all, SINTER_OK);
    for (int rank = 0; rank < TEAM_SIZE; ++rank)
        EXPECT(tried, all.statuses[rank] == all.statuses[UNLUCKY_RANK], "the ranks disagree");
    team_close(&crew);
}

Test(cpu_ranks, make_their_contexts) {
    sweep("cpu:1", try_creating, NULL);
}

#if SINTER_HAS_CUDA
Test(cpu_pretend_ranks, make_their_contexts) {
    pretend_to_have_a_gpu();
    sweep("cuda", try_creating, NULL);
}
#endif

enum { MAKE_MATRIX, MAKE_SOLVER, DOT, REDUCER, LONG_BLOCK, PRODUCT, SOLVE };

static sinter_status take_step(const member *self, outcome *all, int step) {
    kit *k = &all->kits[self->rank];
    sinter_tensor x[VECTORS], out = doubles(k->device->out, OWN_ROWS);
    for (int v = 0; v < VECTORS; ++v)
        x[v] = doubles(k->device->x + v * OWN_ROWS, OWN_ROWS);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    setup.matrix = k->matrix;
    setup.method = SINTER_PIPELINED_CG;
    setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
    options.tolerance = 0;
    options.max_iterations = 2;
    switch (step) {
    case MAKE_MATRIX:
        return create_rows(k->ctx, all->a, (part){self->rank * OWN_ROWS, OWN_ROWS}, SINTER_I32,
                           &k->matrix);
    case MAKE_SOLVER:
        return sinter_solver_create(k->ctx, &setup, &k->solver);
    case DOT:
        return sinter_dot(k->ctx, x, x + 1, k->device->results);
    case REDUCER:
        return sinter_sum(k->ctx, x, k->host->results);
    case LONG_BLOCK:
        return sinter_block_dot(k->ctx, VECTORS, VECTORS, x, x, k->host->spare);
    case PRODUCT:
        return sinter_csr_multiply_dot(k->ctx, k->matrix, x, &out, k->host->results);
    default: { /* the pretended GPU computes nothing, so it may well not converge */
        const sinter_status status = sinter_solve(k->ctx, k->solver, &options, x, &out, &report);
        return status == SINTER_NOT_CONVERGED ? SINTER_OK : status;
    }
    }
}

/* What fails after a call's last gather is known only to its rank, until they agree. */
static sinter_status fail_in_one_step(member *self, void *user) {
    outcome *all = user;
    kit *k = &all->kits[self->rank];
    sinter_status status = kit_open(k, self->ctx);
    for (int step = 0; step < all->step && step <= MAKE_SOLVER && status == SINTER_OK; ++step)
        status = take_step(self, all, step);
    if (status != SINTER_OK)
        return status;
    arm(self, all);
    disarm(self, all, take_step(self, all, all->step));
    status = sinter_agree(self->ctx, all->statuses[self->rank]);
    if (status != SINTER_OK && all->tried->kind == FAILS_ONCE)
        status = take_step(self, all, all->step);
    kit_close(k);
    return all->tried->kind == FAILS_ONCE ? status : SINTER_OK;
}

static void try_step(const char *device, attempt *tried, void *user) {
    team crew;
    outcome *all = user;
    all->tried = tried;
    team_open(&crew, device);
    team_work(&crew, fail_in_one_step, all, SINTER_OK);
    for (int rank = 0; rank < TEAM_SIZE; ++rank) {
        const sinter_status status = all->statuses[rank];
        EXPECT(tried, status == SINTER_OK || status == all->statuses[UNLUCKY_RANK],
               "the ranks disagree");
        EXPECT(tried,
               status == SINTER_OK || (tried->victim && (status == SINTER_OUT_OF_MEMORY ||
                                                         status == SINTER_DEVICE_ERROR)),
               sinter_status_name(status));
    }
    team_close(&crew);
}

static void sweep_step(const char *device, int step) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, TEAM_SIZE * OWN_ROWS, (stencil){-1, 4, -1, 0});
    sweep(device, try_step, &(outcome){.step = step, .a = &a});
    matrix_free(&a);
}

#define STEP_TEST(name, step)     \
    FAULT_TEST(ranks, name) {     \
        sweep_step(device, step); \
    }
STEP_TEST(make_a_matrix, MAKE_MATRIX)
STEP_TEST(make_a_solver, MAKE_SOLVER)
STEP_TEST(take_a_dot, DOT)
STEP_TEST(run_a_reducer, REDUCER)
STEP_TEST(take_a_long_block_dot, LONG_BLOCK)
STEP_TEST(multiply, PRODUCT)
STEP_TEST(solve, SOLVE)
