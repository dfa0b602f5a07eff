/* Sums of one rank's part, and the caller's own sums over the ranks. */
#include "tests/ranks/team.h"

#include <math.h>

enum { VALUES = 150 }; /* more than two records' worth */

BACKEND_TEST(local_sums, make_no_reduction) {
    team crew;
    team_open(&crew, is_gpu(ctx) ? "cuda" : "cpu");
    member *self = &crew.members[1]; /* alone, so a reduction would fail */
    const placed x = place_doubles(self->ctx, 3, (double[]){1, -4, 2});
    placed y = place_doubles(self->ctx, 3, NULL);
    host_matrix a = diagonal_matrix(SINTER_F64, 3, (double[]){1, 2, 3});
    const sinter_csr *own = matrix_upload(self->ctx, &a, SINTER_I32);
    double dot, block, least, weighted, product[2];
    int64_t index;
    OK(sinter_set_local_sums(self->ctx, 1));
    OK(sinter_dot(self->ctx, &x.view, &x.view, &dot));
    OK(sinter_block_dot(self->ctx, 1, 1, &x.view, &x.view, &block));
    OK(sinter_min_loc(self->ctx, &x.view, &least, &index));
    OK(sinter_wrms_norm(self->ctx, &x.view, &x.view, NULL, &weighted));
    OK(sinter_csr_multiply_dot(self->ctx, own, &x.view, &y.view, product));
    REFUSED(sinter_functor_run(self->ctx, NULL, 1, NULL, NULL, NULL), "NULL");
    cr_assert(dot == 21 && block == 21 && least == -4 && index == 1 && product[0] == 45);
    cr_assert_float_eq(weighted, sqrt(273.0 / 3), 1e-14);
    matrix_free(&a);
    team_close(&crew);
}

typedef struct sums {
    double values[TEAM_SIZE][VALUES];
    int counts[TEAM_SIZE];
} sums;

static sinter_status add_up(member *self, void *user) {
    sums *task = user;
    return sinter_sum_over_ranks(self->ctx, task->counts[self->rank], task->values[self->rank]);
}

BACKEND_TEST(local_sums, are_added_over_the_ranks_without_cancellation) {
    team crew;
    sums task = {.counts = {VALUES, VALUES, VALUES}};
    team_open(&crew, is_gpu(ctx) ? "cuda" : "cpu");
    for (int v = 0; v < VALUES; ++v) {
        task.values[0][v] = 1e20;
        task.values[1][v] = v;
        task.values[2][v] = -1e20;
    }
    task.values[1][7] = INFINITY;
    team_work(&crew, add_up, &task, SINTER_OK);
    for (int rank = 0; rank < TEAM_SIZE; ++rank)
        for (int v = 0; v < VALUES; ++v)
            REQUIRE(task.values[rank][v] == (v == 7 ? (double)INFINITY : v), "value %d", v);

    task.counts[1] = VALUES - 1;
    team_work(&crew, add_up, &task, SINTER_RANK_ERROR);
    task.counts[1] = -1;
    team_work(&crew, add_up, &task, SINTER_INVALID_ARGUMENT);
    cr_assert_eq(task.values[0][1], 1, "a refused call changed a value");
    team_close(&crew);

    OK(sinter_sum_over_ranks(ctx, 2, task.values[0]));
    cr_assert_eq(task.values[0][1], 1);
    REFUSED(sinter_sum_over_ranks(ctx, 1, NULL), "values");
}

/* Each rank has one row of [2 1 0; 1 2 1; 0 1 2], counted from 1, and x is all ones. */
static sinter_status solve_own_row(member *self, void *user) {
    const int32_t first = self->rank > 0 ? self->rank : 1, count = self->rank == 1 ? 3 : 2;
    const double stencil_row[] = {1, 2, 1};
    const sinter_csr_arrays row = {sizeof row,
                                   SINTER_F64,
                                   SINTER_I32,
                                   1,
                                   TEAM_SIZE,
                                   count,
                                   (int32_t[]){1, 1 + count},
                                   (int32_t[]){first, first + 1, first + 2},
                                   stencil_row + (self->rank == 0),
                                   1};
    placed *vectors = (placed *)user + 2 * (ptrdiff_t)self->rank;
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solver *solver;
    sinter_status status = sinter_csr_create_partitioned(self->ctx, &row, &setup.matrix);
    if (status == SINTER_OK)
        status = sinter_solver_create(self->ctx, &setup, &solver);
    return status != SINTER_OK
               ? status
               : sinter_solve(self->ctx, solver, NULL, &vectors[0].view, &vectors[1].view,
                              &(sinter_solve_report)SINTER_SOLVE_REPORT_INIT);
}

BACKEND_TEST(local_sums, leave_a_solve_collective) {
    team crew;
    placed vectors[TEAM_SIZE][2];
    team_open(&crew, is_gpu(ctx) ? "cuda" : "cpu");
    FOR_EACH_MEMBER(self, &crew) {
        vectors[self->rank][0] = place_doubles(self->ctx, 1, &(double){self->rank == 1 ? 4 : 3});
        vectors[self->rank][1] = place_doubles(self->ctx, 1, NULL);
        OK(sinter_set_local_sums(self->ctx, self->rank));
    }
    team_work(&crew, solve_own_row, vectors, SINTER_OK);
    for (int rank = 0; rank < TEAM_SIZE; ++rank) {
        double x;
        fetch_raw(&vectors[rank][1], &x);
        cr_assert_float_eq(x, 1, 1e-12);
    }
    team_close(&crew);
}
