/* A context with ranks refuses block Jacobi and the factorizations, and never chooses one. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"
#include "tests/ranks/team.h"

#include <string.h>

typedef struct job {
    host_matrix a;
    sinter_preconditioner kind;
    sinter_solve_report reports[TEAM_SIZE];
} job;

static sinter_status solve(member *self, void *user) {
    job *task = user;
    const part rows = part_for(EVEN, task->a.rows, self->rank, TEAM_SIZE);
    sinter_solver_setup setup = setup_of(task->kind);
    sinter_solver *solver = NULL;
    sinter_tensor b, x;
    task->reports[self->rank] = (sinter_solve_report)SINTER_SOLVE_REPORT_INIT;
    sinter_status status = create_rows(self->ctx, &task->a, rows, SINTER_I32, &setup.matrix);
    status = status ? status : sinter_solver_create(self->ctx, &setup, &solver);
    status = status ? status : sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &rows.count, &b);
    status = status ? status : sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &rows.count, &x);
    status = status ? status : sinter_fill(self->ctx, sinter_real(1), &b);
    return status ? status
                  : sinter_solve(self->ctx, solver, NULL, &b, &x, &task->reports[self->rank]);
}

/* Without ranks, the defaults start with complete LU on this matrix. */
BACKEND_TEST(ranks, refuse_factors_and_never_choose_them) {
    job task = {.a = saddle_matrix(SINTER_F64, 24)};
    team crew;
    team_open(&crew, is_gpu(ctx) ? "cuda:0" : "cpu:1");
    FOR_EACH_KIND(kind) {
        task.kind = kind;
        team_work(&crew, solve, &task, SINTER_INVALID_ARGUMENT);
        FOR_EACH_MEMBER(self, &crew) {
            cr_expect(strstr(self->error, "context with ranks"), "%s", self->error);
        }
    }
    task.kind = SINTER_PRECONDITIONER_AUTO;
    team_work(&crew, solve, &task, SINTER_OK);
    cr_expect(task.reports->factors.preconditioner == SINTER_PRECONDITIONER_NONE &&
              !task.reports->lu_is_over_budget);
    team_close(&crew);
    matrix_free(&task.a);
}
