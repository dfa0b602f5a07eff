/* A bare pointer into one of the context's buffers must have room there for all that it stands for.
 */
#include "tests/support/matrices.h"

#include <string.h>

enum { SLOTS = 4 };

typedef struct fixture {
    sinter_tensor slots;
    double *end; /* of the slots */
    placed x, y;
} fixture;

static const double marks[SLOTS] = {-1, -2, -3, -4};

static fixture set_up(sinter_context *ctx) {
    fixture f = {.x = place_doubles(ctx, 2, (double[]){1, 2}),
                 .y = place_doubles(ctx, 2, (double[]){3, 4})};
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){SLOTS}, &f.slots));
    OK(sinter_upload(ctx, marks, &f.slots));
    f.end = (double *)f.slots.data + SLOTS;
    return f;
}

static void assert_untouched(sinter_context *ctx, const fixture *f) {
    if (strcmp(sinter_context_device(ctx), "check") == 0)
        return;
    double slots[SLOTS], y[2];
    OK(sinter_download(ctx, &f->slots, slots));
    fetch_raw(&f->y, y);
    for (int i = 0; i < SLOTS; ++i)
        cr_assert_eq(slots[i], marks[i]);
    cr_assert(y[0] == 3 && y[1] == 4);
}

VALIDATION_TEST(bounds, of_sums) {
    fixture f = set_up(ctx);
    sinter_tensor *x = &f.x.view, *y = &f.y.view, pair[] = {*x, *y};
    REFUSED(sinter_axpy_cdot(ctx, sinter_real(1), x, y, x, f.end - 1),
            "sinter_axpy_cdot: result leaves its buffer: it spans bytes 24 to 40 of 32");
    REFUSED(sinter_block_dot(ctx, 2, 2, pair, pair, f.end - 3), "spans bytes 8 to 40 of 32");
    REFUSED(sinter_block_cdot(ctx, 2, 2, pair, pair, f.end - 4), "spans bytes 0 to 64 of 32");
    pair[0].strides[0] = 0; /* which goes pair by pair */
    REFUSED(sinter_block_dot(ctx, 2, 2, pair, pair, f.end - 3), "spans bytes 8 to 40 of 32");
    REFUSED(sinter_scalar_store(ctx, sinter_complex(1, 2), f.end - 1), "result leaves its buffer");
    assert_untouched(ctx, &f);
    OK(sinter_cdot(ctx, x, y, f.end - 2));
    OK(sinter_block_dot(ctx, 2, 2, pair, pair, f.end - 4));
}

VALIDATION_TEST(bounds, of_reducers) {
    fixture f = set_up(ctx);
    const sinter_tensor z = sinter_vector(f.x.view.data, SINTER_C128, 1);
    sinter_tensor narrow;
    double value;
    OK(sinter_tensor_alloc(ctx, SINTER_I32, 0, NULL, &narrow));
    REFUSED(sinter_sum(ctx, &z, f.end - 1), "leaves its buffer: it spans bytes 24 to 40 of 32");
    REFUSED(sinter_max_loc(ctx, &f.x.view, &value, narrow.data),
            "index leaves its buffer: it spans bytes 0 to 8 of 4");
    assert_untouched(ctx, &f);
}

VALIDATION_TEST(bounds, hold_for_the_address_at_the_end) {
    fixture f = set_up(ctx);
    sinter_tensor beyond = sinter_vector(f.end, SINTER_F64, 1), empty;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){0}, &empty));
    REFUSED(sinter_sqnorm(ctx, &f.x.view, f.end), "it spans bytes 32 to 40 of 32");
    REFUSED(sinter_sqnorm(ctx, &f.x.view, empty.data), "it spans bytes 0 to 8 of 0");
    REFUSED(sinter_fill(ctx, sinter_real(1), &beyond), "x leaves its buffer");
    beyond.shape[0] = 0;
    OK(sinter_fill(ctx, sinter_real(1), &beyond));
}

VALIDATION_TEST(bounds, of_scalars_and_coefficients) {
    fixture f = set_up(ctx);
    sinter_tensor z = sinter_vector(f.y.view.data, SINTER_C128, 1), both[] = {f.x.view, f.x.view};
    REFUSED(sinter_scale(ctx, sinter_complex_at(f.end - 1), &z),
            "a leaves its buffer: it spans bytes 24 to 40 of 32");
    REFUSED(sinter_block_axpy(ctx, 2, 1, sinter_real(1), f.end - 1, both, &f.y.view),
            "a leaves its buffer: it spans bytes 24 to 40 of 32");
    assert_untouched(ctx, &f);
}

VALIDATION_TEST(bounds, of_trips) {
    sinter_tensor narrow;
    OK(sinter_tensor_alloc(ctx, SINTER_I32, 0, NULL, &narrow));
    OK(sinter_graph_begin(ctx, NULL));
    REFUSED(sinter_loop_begin(ctx, sinter_real(1), sinter_real(0), 3, narrow.data),
            "trips leaves its buffer: it spans bytes 0 to 8 of 4");
    OK(sinter_graph_end(ctx, NULL));
}

VALIDATION_TEST(bounds, of_a_products_dot_and_a_history) {
    fixture f = set_up(ctx);
    host_matrix diagonal = diagonal_matrix(SINTER_F64, 2, (double[]){2, 3});
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solver *solver;
    setup.matrix = matrix_upload(ctx, &diagonal, SINTER_I32);
    REFUSED(sinter_csr_multiply_dot(ctx, setup.matrix, &f.x.view, &f.y.view, f.end - 1),
            "result leaves its buffer");
    OK(sinter_solver_create(ctx, &setup, &solver));
    options.history = f.slots.data;
    options.history_capacity = SLOTS + 1;
    REFUSED(sinter_solve(ctx, solver, &options, &f.x.view, &f.y.view,
                         &(sinter_solve_report)SINTER_SOLVE_REPORT_INIT),
            "options->history leaves its buffer: it spans bytes 0 to 40 of 32");
    assert_untouched(ctx, &f);
    matrix_free(&diagonal);
}

/* Only on the CPU can a tensor be the host's side. */
Test(cpu_bounds, of_host_memory_in_a_tensor) {
    sinter_context *ctx = open_backend("cpu:1");
    fixture f = set_up(ctx);
    REFUSED(sinter_download(ctx, &f.x.view, f.end - 1), "host leaves its buffer");
    REFUSED(sinter_upload(ctx, f.end - 1, &f.y.view), "host leaves its buffer");
    sinter_csr *matrix;
    const sinter_csr_arrays arrays = {sizeof arrays,     SINTER_F64,        SINTER_I32, 1, 2, 2,
                                      (int32_t[]){0, 2}, (int32_t[]){0, 1}, f.end - 1,  0};
    REFUSED(sinter_csr_create(ctx, &arrays, &matrix), "values leaves its buffer");
    assert_untouched(ctx, &f);
    sinter_context_destroy(ctx);
}
