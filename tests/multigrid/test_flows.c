/* Convection that rules over diffusion, from the start or only after new values. */
#include "tests/multigrid/assembly.h"
#include "tests/multigrid/solving.h"

typedef struct flow {
    int64_t width, height;
    double diffusion, speed[2]; /* toward higher x and y */
} flow;

/* Upwinded, with the five-point pattern whatever the values. */
static host_matrix flow_matrix(flow given) {
    const int64_t extents[] = {given.width, given.height}, strides[] = {1, given.width};
    assembly parts = {.rows = given.width * given.height};
    for (int64_t row = 0; row < parts.rows; ++row)
        for (int axis = 0; axis < 2; ++axis) {
            const int64_t at = row / strides[axis] % extents[axis];
            assembly_add(&parts, row, row, 2 * given.diffusion + given.speed[axis]);
            if (at > 0)
                assembly_add(&parts, row, row - strides[axis],
                             -given.diffusion - given.speed[axis]);
            if (at + 1 < extents[axis])
                assembly_add(&parts, row, row + strides[axis], -given.diffusion);
        }
    return assembly_finish(&parts, SINTER_F64);
}

BACKEND_TEST(flows, along_the_grid_and_across_it) {
    const flow flows[] = {{150, 150, 1e-3, {1, 0}},
                          {150, 150, 1e-3, {1, 0.3}},
                          {100, 100, 0, {1, 1}},
                          {10000, 1, 0, {1, 0}}};
    for (size_t f = 0; f < COUNT_OF(flows); ++f) {
        host_matrix a = flow_matrix(flows[f]);
        solve_within(ctx, &a, NULL, multigrid_setup(SINTER_BICGSTAB), MOST_ITERATIONS, "a flow");
        matrix_free(&a);
    }
}

typedef struct alone {
    sinter_context *ctx;
    sinter_precond *m;
} alone;

static int apply_alone(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    (void)stream;
    const alone *own = user;
    return sinter_precond_apply(own->ctx, own->m, x, y) != SINTER_OK;
}

/* As in Newton's method from a fluid at rest. */
BACKEND_TEST(flows, that_begin_after_the_set_up) {
    host_matrix still = flow_matrix((flow){100, 100, 1, {0, 0}});
    host_matrix moving = flow_matrix((flow){100, 100, 1, {10, 10}});
    sinter_solver_setup setup = multigrid_setup(SINTER_BICGSTAB);
    sinter_precond *m;
    setup.matrix = matrix_upload(ctx, &still, SINTER_I32);
    OK(sinter_precond_create(ctx, &setup, &m));
    linear_system named = open_system(ctx, &moving, NULL, setup);
    update_values(ctx, setup.matrix, &moving);
    expect_solved(&named, MOST_ITERATIONS, "a solver");
    system_close(&named);

    OK(sinter_precond_refresh(ctx, m));
    sinter_solver_setup own = DEFAULT_SETUP;
    own.method = SINTER_BICGSTAB;
    own.precondition = apply_alone;
    own.precondition_user = &(alone){ctx, m};
    linear_system called = open_system(ctx, &moving, NULL, own);
    system_solve(&called, SINTER_CONVERGED);
    cr_expect_leq(called.report.iterations, MOST_ITERATIONS);
    system_close(&called);
    sinter_precond_destroy(m);
    matrix_free(&still);
    matrix_free(&moving);
}
