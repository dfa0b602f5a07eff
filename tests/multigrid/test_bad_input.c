/* What is refused, and by which name. */
#include "tests/multigrid/solving.h"
#include "tests/support/layouts.h"

#include <math.h>

enum { SIDE = 18, ROWS = SIDE * SIDE };

static sinter_solver_setup sound_setup(sinter_context *ctx) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, SIDE);
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
    matrix_free(&a);
    return setup;
}

static sinter_tensor table_of(sinter_context *ctx, sinter_dtype dtype, int64_t rows,
                              int64_t columns) {
    sinter_tensor table;
    OK(sinter_tensor_alloc(ctx, dtype, columns < 0 ? 1 : 2, (int64_t[]){rows, columns}, &table));
    return table;
}

static sinter_tensor vector_of(sinter_context *ctx, sinter_dtype dtype, int64_t length) {
    return table_of(ctx, dtype, length, -1);
}

/* By a preconditioner, and by a solver, even one that might never build the hierarchy. */
static void expect_refused(sinter_context *ctx, sinter_solver_setup setup, const char *words) {
    const int64_t held = usage_of(ctx).bytes_in_use;
    sinter_solver *solver = NULL;
    sinter_precond *m = NULL;
    REFUSED(sinter_precond_create(ctx, &setup, &m), words);
    REFUSED(sinter_solver_create(ctx, &setup, &solver), words);
    setup.method = SINTER_METHOD_AUTO;
    setup.preconditioner = SINTER_PRECONDITIONER_AUTO;
    REFUSED(sinter_solver_create(ctx, &setup, &solver), words);
    cr_expect(!solver && !m && usage_of(ctx).bytes_in_use == held, "%s", words);
}

VALIDATION_TEST(multigrid_input, block_sizes) {
    static const int sizes[] = {-1, 5, SINTER_MAX_MODES + 1}; /* the last divides the rows */
    sinter_solver_setup setup = sound_setup(ctx);
    for (size_t s = 0; s < COUNT_OF(sizes); ++s) {
        setup.block_size = sizes[s];
        expect_refused(ctx, setup, "block_size");
    }
}

VALIDATION_TEST(multigrid_input, near_null_vectors) {
    sinter_tensor cube;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 3, (int64_t[]){ROWS, 1, 1}, &cube));
    const sinter_tensor tables[] = {vector_of(ctx, SINTER_F64, ROWS - 1),
                                    table_of(ctx, SINTER_F64, 2, ROWS),
                                    table_of(ctx, SINTER_F64, ROWS, 0),
                                    table_of(ctx, SINTER_F64, ROWS, SINTER_MAX_MODES + 1),
                                    table_of(ctx, SINTER_F32, ROWS, 2),
                                    table_of(ctx, SINTER_C128, ROWS, 2),
                                    cube};
    sinter_solver_setup setup = sound_setup(ctx);
    for (size_t t = 0; t < COUNT_OF(tables); ++t) {
        setup.near_null = &tables[t];
        expect_refused(ctx, setup, "near_null");
    }
}

VALIDATION_TEST(multigrid_input, coordinates) {
    const sinter_tensor tables[] = {
        vector_of(ctx, SINTER_F64, ROWS),       table_of(ctx, SINTER_F64, ROWS, 1),
        table_of(ctx, SINTER_F64, ROWS / 4, 4), table_of(ctx, SINTER_F64, ROWS / 3 + 1, 3),
        table_of(ctx, SINTER_F64, 3, ROWS / 3), table_of(ctx, SINTER_F64, 0, 3),
        table_of(ctx, SINTER_I32, ROWS / 3, 3), table_of(ctx, SINTER_C128, ROWS / 3, 3)};
    sinter_solver_setup setup = sound_setup(ctx);
    for (size_t t = 0; t < COUNT_OF(tables); ++t) {
        setup.coordinates = &tables[t];
        expect_refused(ctx, setup, "coordinates");
    }
    const sinter_tensor points = table_of(ctx, SINTER_F64, ROWS / 3, 3),
                        vector = vector_of(ctx, SINTER_F64, ROWS);
    setup.coordinates = &points;
    setup.block_size = 2;
    expect_refused(ctx, setup, "coordinates");
    setup.block_size = 0;
    setup.near_null = &vector;
    expect_refused(ctx, setup, "near_null");
}

BACKEND_TEST(multigrid_input, nan_or_inf_in_a_table) {
    number *values = constant_vector(ROWS, 1);
    for (int way = 0; way < 4; ++way) {
        const bool are_points = way % 2;
        values[ROWS - 2] = way < 2 ? NAN : -INFINITY;
        const placed table =
            place(ctx, SINTER_F64,
                  are_points ? row_major(2, (int64_t[]){ROWS / 2, 2}) : dense(ROWS), values);
        sinter_solver_setup setup = sound_setup(ctx);
        *(are_points ? &setup.coordinates : &setup.near_null) = &table.view;
        expect_refused(ctx, setup, are_points ? "coordinates" : "near_null");
    }
    free(values);
}

static int do_nothing(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    (void)user, (void)x, (void)y, (void)stream;
    return 0;
}

VALIDATION_TEST(multigrid_input, setups_without_a_square_matrix) {
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    expect_refused(ctx, setup, "matrix");
    host_matrix wide = matrix_begin(SINTER_F64, 2, 3, 0);
    setup.matrix = matrix_upload(ctx, &wide, SINTER_I32);
    matrix_free(&wide);
    expect_refused(ctx, setup, "square");

    sinter_solver *solver;
    sinter_precond *m;
    setup.matrix = NULL;
    setup.apply = do_nothing;
    setup.rows = ROWS;
    REFUSED(sinter_solver_create(ctx, &setup, &solver), "matrix");
    REFUSED(sinter_precond_create(ctx, &setup, &m), "matrix");
}

VALIDATION_TEST(multigrid_input, calls_on_a_preconditioner) {
    sinter_solver_setup setup = sound_setup(ctx);
    sinter_precond *m;
    REFUSED(sinter_precond_create(ctx, NULL, &m), "setup");
    REFUSED(sinter_precond_create(ctx, &setup, NULL), "NULL");
    OK(sinter_precond_create(ctx, &setup, &m));
    setup.preconditioner = SINTER_PRECONDITIONER_NONE;
    REFUSED(sinter_precond_create(ctx, &setup, &m), "preconditioner");

    sinter_tensor x = vector_of(ctx, SINTER_F64, ROWS), y = vector_of(ctx, SINTER_F64, ROWS),
                  shorter = vector_of(ctx, SINTER_F64, ROWS - 1),
                  single = vector_of(ctx, SINTER_F32, ROWS);
    REFUSED(sinter_precond_apply(ctx, NULL, &x, &y), "NULL");
    REFUSED(sinter_precond_apply(ctx, m, NULL, &y), "NULL");
    REFUSED(sinter_precond_apply(ctx, m, &x, NULL), "NULL");
    REFUSED(sinter_precond_apply(ctx, m, &shorter, &y), "323");
    REFUSED(sinter_precond_apply(ctx, m, &x, &shorter), "323");
    REFUSED(sinter_precond_apply(ctx, m, &x, &single), sinter_dtype_name(SINTER_F32));
    REFUSED(sinter_precond_apply(ctx, m, &x, &x), "overlap");
    OK(sinter_precond_apply(ctx, m, &x, &y));

    sinter_precond_info info = SINTER_PRECOND_INFO_INIT;
    REFUSED(sinter_precond_refresh(ctx, NULL), "NULL");
    REFUSED(sinter_precond_get_info(NULL, &info), "NULL");
    REFUSED(sinter_precond_get_info(m, NULL), "NULL");
    REFUSED(sinter_precond_get_info(m, &(sinter_precond_info){0}), "SINTER_PRECOND_INFO_INIT");
    sinter_precond_destroy(NULL);
}

VALIDATION_TEST(multigrid_input, updates_and_refreshes) {
    static const double values[5 * ROWS] = {1};
    const sinter_solver_setup setup = sound_setup(ctx);
    sinter_solver *solver;
    sinter_precond *m;
    OK(sinter_solver_create(ctx, &setup, &solver));
    OK(sinter_precond_create(ctx, &setup, &m));
    REFUSED(sinter_csr_update(ctx, NULL, values), "NULL");
    REFUSED(sinter_solver_refresh(ctx, NULL), "NULL");

    sinter_context *other = open_backend("cpu:1");
    sinter_tensor x = vector_of(other, SINTER_F64, ROWS), y = vector_of(other, SINTER_F64, ROWS);
    REFUSED(sinter_csr_update(other, setup.matrix, values), "another context");
    REFUSED(sinter_solver_refresh(other, solver), "another context");
    REFUSED(sinter_precond_refresh(other, m), "another context");
    REFUSED(sinter_precond_apply(other, m, &x, &y), "another context");
    sinter_context_destroy(other);

    OK(sinter_graph_begin(ctx, NULL));
    REFUSED(sinter_csr_update(ctx, setup.matrix, values), "record");
    REFUSED(sinter_solver_refresh(ctx, solver), "record");
    REFUSED(sinter_precond_refresh(ctx, m), "record");
    REFUSED(sinter_precond_create(ctx, &setup, &m), "record");
    OK(sinter_graph_end(ctx, NULL));
    OK(sinter_solver_refresh(ctx, solver));
    OK(sinter_precond_refresh(ctx, m));
}

BACKEND_TEST(multigrid_input, missing_values) {
    REFUSED(sinter_csr_update(ctx, sound_setup(ctx).matrix, NULL), "values");
}
