/* Patterns for each path of a GPU's factorization and triangular solves. A triangle is solved by
   levels if it has fewer than 16 + rows / 32 of them, and otherwise as a chain. */
#include "tests/factor/applying.h"
#include "tests/factor/oracle.h"
#include "tests/factor/shapes.h"

#include <math.h>
#include <string.h>

/* M is applied twice, so that a result left from the first time would show. */
static void check_with(sinter_context *ctx, const host_matrix *a, sinter_preconditioner kind,
                       const number *x, const number *wanted, const char *about) {
    sinter_precond *m = precond_for(ctx, a, setup_of(kind));
    number *ones = constant_vector(a->rows, 1);
    free(apply(ctx, m, a, ones));
    number *y = apply(ctx, m, a, x);
    expect_near(a, y, wanted, 64, about);
    expect_same_bits(ctx, a, setup_of(kind), x, y, about);
    free(ones), free(y);
    sinter_precond_destroy(m);
}

/* These two free `a`. */
static void check_ilu(sinter_context *ctx, host_matrix a, const char *about) {
    number *x = random_vector(&a), *wanted = oracle_ilu(&a, 0, x);
    check_with(ctx, &a, ILU, x, wanted, about);
    free(x), free(wanted);
    matrix_free(&a);
}

static void check_lu(sinter_context *ctx, host_matrix a, const char *about) {
    number *wanted = random_vector(&a), *x = product_of(&a, wanted);
    check_with(ctx, &a, LU, x, wanted, about);
    free(x), free(wanted);
    matrix_free(&a);
}

BACKEND_TEST(shapes, wide_levels) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        check_ilu(ctx, dominant_model(dtype, POISSON, 13), "7 points");
        check_ilu(ctx, dominant_model(dtype, BOX, 14), "27 points");
        check_ilu(ctx, layered_matrix(dtype, (layers){1501, 2, 0, 3}), "two levels");
        check_ilu(ctx, band_matrix(dtype, (band){1000, 0, 0, 0}), "one level");
        check_ilu(ctx, band_matrix(dtype, (band){1000, 2, 2, 9}), "short chains side by side");
    }
}

BACKEND_TEST(shapes, chains) {
    static const band bands[] = {{700, 1, 0, 0},  {700, 0, 1, 0}, {700, 1, 1, 0},  {700, 1, 1, 101},
                                 {700, 1, 1, 64}, {700, 2, 3, 0}, {700, 9, 5, 150}};
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t b = 0; b < COUNT_OF(bands); ++b)
            check_ilu(ctx, band_matrix(dtype, bands[b]), "a band");
        check_ilu(ctx, dominant_model(dtype, PLANE, 31), "a plane, whose lines are chains");
        check_ilu(ctx, dominant_model(dtype, PLANE, 40), "a plane that reaches past a slice");
        check_ilu(ctx, layered_matrix(dtype, (layers){1, 600, 0, 30}), "a chain with gaps");
    }
}

BACKEND_TEST(shapes, rows_of_31_to_200_entries) {
    static const band bands[] = {
        {300, 31, 32, 0}, {300, 33, 63, 0}, {300, 64, 65, 0}, {300, 200, 3, 0}, {300, 3, 200, 0}};
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t b = 0; b < COUNT_OF(bands); ++b)
            check_ilu(ctx, band_matrix(dtype, bands[b]), "a wide band");
        check_ilu(ctx, layered_matrix(dtype, (layers){130, 4, 31, 200}), "long rows in levels");
        check_ilu(ctx, layered_matrix(dtype, (layers){70, 5, 0, 70}), "uneven rows in levels");
    }
}

/* Each average length has its own number of lanes for a row. */
BACKEND_TEST(shapes, levels_with_rows_of_each_average_length) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int64_t length = 1; length <= 32; length *= 2)
            check_ilu(ctx, layered_matrix(dtype, (layers){67, 6, length, length + 1}), "layers");
    }
}

BACKEND_TEST(shapes, hubs) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int64_t hub = 0; hub <= 2500; hub += 1250) {
            check_ilu(ctx, with_hub(band_matrix(dtype, (band){2501, 0, 0, 0}), hub, 1), "a star");
            check_ilu(ctx, with_hub(band_matrix(dtype, (band){2501, 1, 1, 0}), hub, 1),
                      "a chain's hub");
        }
    }
}

/* A GPU factors a matrix itself if no row has more than 1024 + entries / 64 entries. */
BACKEND_TEST(shapes, hubs_among_wide_levels) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        check_ilu(ctx, with_hub(with_hub(dominant_model(dtype, BOX, 16), 0, 2), 4095, 2),
                  "27 points");
        check_ilu(ctx, with_hub(with_hub(dominant_model(dtype, POISSON, 15), 1700, 3), 3374, 3),
                  "7 points");
    }
}

BACKEND_TEST(shapes, the_triangles_of_complete_lu) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        check_lu(ctx, band_matrix(dtype, (band){290, 290, 290, 0}), "a dense matrix");
        check_lu(ctx, with_rows_rotated(dominant_model(dtype, POISSON, 11), 500), "a grid");
        check_lu(ctx, band_matrix(dtype, (band){1000, 1, 1, 0}), "a chain");
        check_lu(ctx, with_hub(band_matrix(dtype, (band){2500, 0, 0, 0}), 7, 1), "a star");
    }
}

BACKEND_TEST(shapes, sizes_around_a_slice_and_a_block) {
    static const int64_t sizes[] = {0, 1, 2, 31, 32, 33, 63, 64, 65, 255, 256, 257, 511, 512, 513};
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t s = 0; s < COUNT_OF(sizes); ++s) {
            check_ilu(ctx, band_matrix(dtype, (band){sizes[s], 1, 2, 0}), "a chain");
            check_ilu(ctx, layered_matrix(dtype, (layers){sizes[s], 3, 1, 3}),
                      "levels of that size");
            check_lu(ctx, band_matrix(dtype, (band){sizes[s], 3, 3, 0}), "a band");
        }
    }
}

/* A GPU marks the results that it still awaits with the last of these. */
static number poison(sinter_dtype dtype, int which) {
    number all_bits_set;
    memset(&all_bits_set, 0xff, sizeof all_bits_set);
    return round_to(dtype, which == 0 ? INFINITY : which == 1 ? NAN : all_bits_set);
}

enum { POISONS = 3, POISONED_SHAPES = 4 };

static host_matrix shape_to_poison(sinter_dtype dtype, int which) {
    const band bands[] = {{600, 1, 1, 200}, {300, 40, 40, 100}, {600, 2, 2, 6}};
    return which < 3 ? band_matrix(dtype, bands[which])
                     : layered_matrix(dtype, (layers){50, 4, 31, 40});
}

BACKEND_TEST(shapes, nan_or_inf_in_x_reaches_just_the_rows_that_depend_on_it) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int trial = 0; trial < POISONS * POISONED_SHAPES; ++trial) {
            host_matrix a = shape_to_poison(dtype, trial / POISONS);
            number *x = random_vector(&a);
            x[0] = x[a.rows / 2] = poison(dtype, trial % POISONS);
            number *wanted = oracle_ilu(&a, 0, x);
            check_with(ctx, &a, ILU, x, wanted, "x is not finite");
            free(x), free(wanted);
            matrix_free(&a);
        }
    }
}

BACKEND_TEST(shapes, nan_or_inf_in_a_ends_alike_everywhere) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int trial = 0; trial < POISONS * POISONED_SHAPES; ++trial) {
            host_matrix a = shape_to_poison(dtype, trial / POISONS);
            number *x = random_vector(&a);
            a.values[0] = a.values[1] = a.values[a.offsets[a.rows / 2 + 1]] =
                poison(dtype, trial % POISONS);
            FOR_EACH_KIND(kind) {
                linear_system system = system_open_with(ctx, &a, x, setup_of(kind));
                system_solve(&system, SINTER_NOT_FINITE);
                system_close(&system);
            }
            number *y = apply_once(ctx, &a, setup_of(ILU), x);
            expect_same_bits(ctx, &a, setup_of(ILU), x, y, "A is not finite");
            free(x), free(y);
            matrix_free(&a);
        }
    }
}
