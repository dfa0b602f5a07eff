/* How often a rank's host waits for its GPU. */
#include "tests/ranks/team.h"
#include "tests/support/tally.h"

enum { OWN_ROWS = 100, SHORT_SOLVE = 5, LONG_SOLVE = 15 };

typedef struct trial {
    host_matrix a;
    tally tallies[TEAM_SIZE];
    int extra_waits[TEAM_SIZE]; /* that the long solve takes more than the short one */
} trial;

static sinter_status count_waits(member *self, void *user) {
    trial *all = user;
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solver *solver;
    sinter_tensor b, x;
    const int *waits = &all->tallies[self->rank].heard[SINTER_EVENT_WAIT_BEGUN];
    setup.method = SINTER_CG;
    options.tolerance = 0;
    sinter_status status = create_rows(self->ctx, &all->a, (part){self->rank * OWN_ROWS, OWN_ROWS},
                                       SINTER_I32, &setup.matrix);
    status = status ? status : sinter_solver_create(self->ctx, &setup, &solver);
    status =
        status ? status : sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &(int64_t){OWN_ROWS}, &b);
    status =
        status ? status : sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &(int64_t){OWN_ROWS}, &x);
    status = status ? status : sinter_fill(self->ctx, sinter_real(1), &b);
    for (int solve = 0; solve < 2 && status == SINTER_OK; ++solve) {
        options.max_iterations = solve == 0 ? SHORT_SOLVE : LONG_SOLVE;
        const int before = *waits;
        status = sinter_solve(self->ctx, solver, &options, &b, &x, NULL);
        all->extra_waits[self->rank] = *waits - before - all->extra_waits[self->rank];
    }
    return status;
}

/* The ghosts leave with the second sum, and not in a wait of their own. */
GPU_TEST(waits, cg_has_one_for_each_reduction) {
    trial all = {.a =
                     tridiagonal_matrix(SINTER_F64, TEAM_SIZE * OWN_ROWS, (stencil){-1, 2, -1, 0})};
    team crew;
    team_open(&crew, sinter_context_device(ctx));
    FOR_EACH_MEMBER(self, &crew) {
        tally_start(self->ctx, &all.tallies[self->rank]);
    }
    team_work(&crew, count_waits, &all, SINTER_OK);
    for (int rank = 0; rank < TEAM_SIZE; ++rank)
        cr_expect_eq(all.extra_waits[rank], 2 * (LONG_SOLVE - SHORT_SOLVE), "%d waits",
                     all.extra_waits[rank]);
    team_close(&crew);
    matrix_free(&all.a);
}
