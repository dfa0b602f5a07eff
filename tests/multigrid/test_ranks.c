/* A context with ranks refuses multigrid, and never chooses it. */
#include "tests/multigrid/solving.h"
#include "tests/ranks/team.h"

#include <string.h>

typedef struct job {
    team crew;
    host_matrix a;
    struct share {
        part rows;
        sinter_csr *matrix;
        placed b, x;
        sinter_solve_report report;
    } shares[TEAM_SIZE];
    sinter_solver_setup setup;
} job;

static sinter_solver_setup own_setup(const member *self, const job *task) {
    sinter_solver_setup setup = task->setup;
    setup.matrix = task->shares[self->rank].matrix;
    return setup;
}

static sinter_status create_matrix(member *self, void *user) {
    job *task = user;
    struct share *own = &task->shares[self->rank];
    return create_rows(self->ctx, &task->a, own->rows, SINTER_I32, &own->matrix);
}

static sinter_status solve(member *self, void *user) {
    job *task = user;
    struct share *own = &task->shares[self->rank];
    const sinter_solver_setup setup = own_setup(self, task);
    sinter_solver *solver;
    const sinter_status status = sinter_solver_create(self->ctx, &setup, &solver);
    return status != SINTER_OK
               ? status
               : sinter_solve(self->ctx, solver, NULL, &own->b.view, &own->x.view, &own->report);
}

static sinter_status create_alone(member *self, void *user) {
    const sinter_solver_setup setup = own_setup(self, user);
    sinter_precond *m;
    return sinter_precond_create(self->ctx, &setup, &m);
}

static sinter_status update(member *self, void *user) {
    const job *task = user;
    return sinter_csr_update(self->ctx, task->shares[self->rank].matrix, task->a.values);
}

static void expect_refused(job *task, rank_work work, const char *words) {
    team_work(&task->crew, work, task, SINTER_INVALID_ARGUMENT);
    FOR_EACH_MEMBER(self, &task->crew) {
        cr_expect(strstr(self->error, words), "\"%s\" lacks \"%s\"", self->error, words);
    }
}

/* Without ranks, the defaults turn to multigrid on this matrix. */
BACKEND_TEST(ranks, refuse_multigrid_and_never_choose_it) {
    job task = {.a = model_matrix(SINTER_F64, JUMPS, 32), .setup = multigrid_setup(SINTER_CG)};
    number *b = random_numbers(&(random_source){1}, SINTER_F64, 0, task.a.rows);
    team_open(&task.crew, is_gpu(ctx) ? "cuda:0" : "cpu:1");
    FOR_EACH_MEMBER(self, &task.crew) {
        const part rows = part_for(EVEN, task.a.rows, self->rank, TEAM_SIZE);
        task.shares[self->rank] = (struct share){
            rows, .b = place(self->ctx, SINTER_F64, dense(rows.count), b + rows.first),
            .x = place(self->ctx, SINTER_F64, dense(rows.count), NULL),
            .report = SINTER_SOLVE_REPORT_INIT};
    }
    team_work(&task.crew, create_matrix, &task, SINTER_OK);
    expect_refused(&task, solve, "ranks");
    expect_refused(&task, create_alone, "ranks");
    expect_refused(&task, update, "partitioned");

    task.setup = DEFAULT_SETUP;
    team_work(&task.crew, solve, &task, SINTER_OK);
    const sinter_solve_report *report = &task.shares[0].report;
    cr_expect(report->attempt_count == 1 && report->preconditioner == SINTER_PRECONDITIONER_JACOBI);
    team_close(&task.crew);
    matrix_free(&task.a);
    free(b);
}
