/* Partitioned products and solves on a user's own hooks. */
#include "tests/ranks/team.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS = 500 };

typedef struct problem {
    team crew;
    host_matrix a;
    number *given;
    sinter_method method;
    struct share {
        part rows;
        sinter_csr *matrix;
        placed given, found;
        sinter_solve_report report;
    } shares[TEAM_SIZE];
} problem;

static sinter_status create_matrix(member *self, void *user) {
    problem *task = user;
    struct share *own = &task->shares[self->rank];
    return create_rows(self->ctx, &task->a, own->rows, SINTER_I32, &own->matrix);
}

static sinter_status multiply_given(member *self, void *user) {
    struct share *own = &((problem *)user)->shares[self->rank];
    return sinter_csr_multiply(self->ctx, own->matrix, &own->given.view, &own->found.view);
}

static sinter_status solve_for_given(member *self, void *user) {
    problem *task = user;
    struct share *own = &task->shares[self->rank];
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = own->matrix;
    setup.method = task->method;
    setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
    own->report = (sinter_solve_report)SINTER_SOLVE_REPORT_INIT;
    sinter_solver *solver = NULL;
    sinter_status status = sinter_solver_create(self->ctx, &setup, &solver);
    if (status == SINTER_OK)
        status =
            sinter_solve(self->ctx, solver, NULL, &own->given.view, &own->found.view, &own->report);
    sinter_solver_destroy(solver);
    return status;
}

/* On a prepared team. */
static void problem_open(problem *task) {
    random_source random = {3};
    task->a = definite_matrix(&random, SINTER_C128, ROWS, 1);
    task->given = random_numbers(&random, SINTER_C128, 0, ROWS);
    team_work(&task->crew, create_context, NULL, SINTER_OK);
    FOR_EACH_MEMBER(self, &task->crew) {
        const part rows = part_for(UNEVEN, ROWS, self->rank, TEAM_SIZE);
        task->shares[self->rank] = (struct share){
            rows,
            .given = place(self->ctx, SINTER_C128, dense(rows.count), task->given + rows.first),
            .found = place(self->ctx, SINTER_C128, dense(rows.count), NULL)};
    }
}

static void problem_close(problem *task) {
    team_close(&task->crew);
    matrix_free(&task->a);
    free(task->given);
}

static void fetch_found(const problem *task, number whole[ROWS]) {
    for (int rank = 0; rank < TEAM_SIZE; ++rank)
        fetch_raw(&task->shares[rank].found, whole + task->shares[rank].rows.first);
}

/* |y - A x| / |y| */
static double relative_miss(const host_matrix *a, const number *x, const number *y) {
    long double miss = 0, norm = 0;
    for (int64_t row = 0; row < ROWS; ++row) {
        miss = hypotl(miss, cabsl(y[row] - exact_row(a, row, x, &(double){0})));
        norm = hypotl(norm, cabs(y[row]));
    }
    return (double)(miss / norm);
}

typedef enum transport { PLAIN, WITH_DEVICE_MEMORY, WITHOUT_REDUCE_HOOKS } transport;

static void assert_product_and_solves(const char *device, transport kind) {
    const bool exchanges_device_memory = kind == WITH_DEVICE_MEMORY;
    problem task;
    team_prepare(&task.crew, device);
    if (kind == WITHOUT_REDUCE_HOOKS)
        team_omit_reduce_hooks(&task.crew);
    FOR_EACH_MEMBER(self, &task.crew) {
        self->hooks.exchanges_device_memory = exchanges_device_memory;
    }
    problem_open(&task);
    team_work(&task.crew, create_matrix, &task, SINTER_OK);

    member *last = &task.crew.members[TEAM_SIZE - 1];
    number found[ROWS];
    last->messages = last->device_messages = 0;
    team_work(&task.crew, multiply_given, &task, SINTER_OK);
    fetch_found(&task, found);
    cr_assert_lt(relative_miss(&task.a, task.given, found), 1e-15);
    cr_assert_eq(last->messages, 2, "the band reaches across the thin middle rank");
    cr_assert_eq(last->device_messages, exchanges_device_memory && is_gpu(last->ctx) ? 2 : 0);

    FOR_EVERY_METHOD(method) {
        task.method = method;
        last->overlapped_reductions = 0;
        team_work(&task.crew, solve_for_given, &task, SINTER_OK);
        fetch_found(&task, found);
        cr_assert_leq(relative_miss(&task.a, found, task.given), 1e-8, "method %d", method);
        const int64_t iterations = task.shares[0].report.iterations;
        for (int rank = 0; rank < TEAM_SIZE; ++rank)
            cr_assert(task.shares[rank].report.reason == SINTER_CONVERGED &&
                      task.shares[rank].report.iterations == iterations);
        cr_assert_eq(last->overlapped_reductions >= iterations,
                     method == SINTER_PIPELINED_CG && kind != WITHOUT_REDUCE_HOOKS);
    }
    problem_close(&task);
}

BACKEND_TEST(matrices, multiply_and_solve_through_host_memory) {
    assert_product_and_solves(is_gpu(ctx) ? "cuda" : "cpu", PLAIN);
}

BACKEND_TEST(matrices, multiply_and_solve_through_the_contexts_own_memory) {
    assert_product_and_solves(is_gpu(ctx) ? "cuda" : "cpu", WITH_DEVICE_MEMORY);
}

BACKEND_TEST(matrices, multiply_and_solve_with_gathers_alone) {
    assert_product_and_solves(is_gpu(ctx) ? "cuda" : "cpu", WITHOUT_REDUCE_HOOKS);
}

BACKEND_TEST(matrices, report_an_exchange_that_fails) {
    problem task = {.method = SINTER_PIPELINED_CG};
    team_prepare(&task.crew, is_gpu(ctx) ? "cuda" : "cpu");
    problem_open(&task);
    team_work(&task.crew, create_matrix, &task, SINTER_OK);
    for (hook failing = START_EXCHANGE; failing <= FINISH_EXCHANGE; ++failing) {
        FOR_EACH_MEMBER(self, &task.crew) {
            self->failing = failing;
        }
        team_work(&task.crew, multiply_given, &task, SINTER_RANK_ERROR);
        team_work(&task.crew, solve_for_given, &task, SINTER_RANK_ERROR);
    }
    /* The reductions still work, so they can spread one rank's failure. */
    task.crew.members[0].failing = task.crew.members[2].failing = NO_HOOK;
    team_work(&task.crew, solve_for_given, &task, SINTER_RANK_ERROR);
    task.crew.members[1].failing = NO_HOOK;
    team_work(&task.crew, solve_for_given, &task, SINTER_OK);
    cr_assert_eq(task.shares[1].report.reason, SINTER_CONVERGED);
    problem_close(&task);
}

Test(cpu_matrices, need_the_exchange_hooks) {
    problem task;
    team_prepare(&task.crew, "cpu");
    FOR_EACH_MEMBER(self, &task.crew) {
        self->hooks.start_exchange = NULL;
        self->hooks.finish_exchange = NULL;
    }
    problem_open(&task);
    team_work(&task.crew, create_matrix, &task, SINTER_INVALID_ARGUMENT);
    problem_close(&task);
}

Test(cpu_matrices, the_check_device_accepts_a_product_and_a_solve) {
    problem task = {.method = SINTER_CG};
    team_prepare(&task.crew, "check");
    problem_open(&task);
    team_work(&task.crew, create_matrix, &task, SINTER_OK);
    team_work(&task.crew, multiply_given, &task, SINTER_OK);
    team_work(&task.crew, solve_for_given, &task, SINTER_OK);
    --task.shares[1].found.view.shape[0];
    team_work(&task.crew, multiply_given, &task, SINTER_INVALID_ARGUMENT);
    team_work(&task.crew, solve_for_given, &task, SINTER_INVALID_ARGUMENT);
    problem_close(&task);
}
