/* A fault on one rank, anywhere in the many steps that build or refresh a preconditioner, ends the
   call on all. Trying again then gives the very same solve. */
#include "tests/faults/sweep.h"
#include "tests/ranks/team.h"

enum { OWN_ROWS = 67, LARGE_TEAM = 6 };
enum { CREATE, SOLVE, UPDATE, SOLVE_AGAIN, STAGES };

typedef struct errand {
    sinter_solver_setup setup;
    int ranks, unlucky_rank;
    host_matrix a;
    attempt *tried;
    int failed_stages[LARGE_TEAM];
    double residuals[LARGE_TEAM];
} errand;

typedef struct holding {
    sinter_solver_setup setup;
    sinter_solver *solver;
    sinter_tensor b, x;
    double values[3 * (OWN_ROWS + 1)];
    sinter_solve_report report;
} holding;

static sinter_status take_stage(sinter_context *ctx, int stage, holding *own) {
    if (stage == CREATE)
        return sinter_solver_create(ctx, &own->setup, &own->solver);
    return stage == UPDATE ? sinter_csr_update(ctx, own->setup.matrix, own->values)
                           : sinter_solve(ctx, own->solver, NULL, &own->b, &own->x, &own->report);
}

static sinter_status prepare(const member *self, const errand *all, holding *own) {
    const part rows = {self->rank * OWN_ROWS, OWN_ROWS + (self->rank == all->ranks - 1)};
    const int64_t first = all->a.offsets[rows.first];
    for (int64_t k = first; k < all->a.offsets[rows.first + rows.count]; ++k)
        own->values[k - first] = creal(all->a.values[k]) * (k % 3 == 0 ? 1.25 : 1);
    sinter_status status = create_rows(self->ctx, &all->a, rows, SINTER_I32, &own->setup.matrix);
    status = status ? status : sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &rows.count, &own->b);
    status = status ? status : sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &rows.count, &own->x);
    return status ? status : sinter_fill(self->ctx, sinter_real(1), &own->b);
}

static sinter_status run_errand(member *self, void *user) {
    errand *all = user;
    holding own = {all->setup, .report = SINTER_SOLVE_REPORT_INIT};
    const bool is_unlucky = self->rank == all->unlucky_rank;
    sinter_status status = prepare(self, all, &own);
    all->failed_stages[self->rank] = STAGES;
    if (is_unlucky)
        fault_arm(all->tried->kind, all->tried->after);
    for (int stage = CREATE; stage < STAGES && status == SINTER_OK; ++stage)
        if (take_stage(self->ctx, stage, &own) != SINTER_OK) {
            all->failed_stages[self->rank] = stage;
            status = take_stage(self->ctx, stage, &own);
        }
    if (is_unlucky)
        all->tried->victim = fault_disarm();
    all->residuals[self->rank] = own.report.residual;
    return status;
}

static void try_errand(const char *device, attempt *tried, void *user) {
    errand *all = user;
    team crew;
    const double before = all->residuals[0];
    all->tried = tried;
    team_open_of(&crew, device, all->ranks);
    team_work(&crew, run_errand, all, SINTER_OK);
    for (int rank = 0; rank < all->ranks; ++rank) {
        EXPECT(tried, all->failed_stages[rank] == all->failed_stages[0], "the ranks disagree");
        EXPECT(tried, tried->victim || all->failed_stages[rank] == STAGES,
               "it failed without a fault");
        EXPECT(tried, tried->after == 0 || all->residuals[rank] == before, "the solve has changed");
    }
    team_close(&crew);
}

static void sweep_errand(sinter_preconditioner kind, int block_size, int ranks, int unlucky_rank) {
    errand all = {
        SINTER_SOLVER_SETUP_INIT, ranks, unlucky_rank,
        .a = tridiagonal_matrix(SINTER_F64, ranks * OWN_ROWS + 1, (stencil){-1, 2.5, -0.5, 0})};
    all.setup.preconditioner = kind;
    all.setup.block_size = block_size;
    sweep("cpu:1", try_errand, &all);
    matrix_free(&all.a);
}

Test(cpu_rank_setups, multigrid) {
    sweep_errand(SINTER_PRECONDITIONER_AMG, 1, TEAM_SIZE, 0);
}

Test(cpu_rank_setups, multigrid_whose_nodes_are_cut) {
    sweep_errand(SINTER_PRECONDITIONER_AMG, 2, TEAM_SIZE, 1);
}

Test(cpu_rank_setups, factors) {
    sweep_errand(SINTER_PRECONDITIONER_BLOCK_JACOBI, 2, TEAM_SIZE, 1);
    sweep_errand(SINTER_PRECONDITIONER_ILU, 0, TEAM_SIZE, 0);
    sweep_errand(SINTER_PRECONDITIONER_LU, 0, TEAM_SIZE, 0);
    sweep_errand(SINTER_PRECONDITIONER_LU, 0, TEAM_SIZE, 2);
}

Test(cpu_rank_setups, factors_whose_vectors_pass_through_a_tree) {
    sweep_errand(SINTER_PRECONDITIONER_ILU, 0, LARGE_TEAM, 4);
}
