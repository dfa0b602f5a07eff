/* Seeded sparse systems, whose rows and columns are permuted and scaled by powers of two. The
   oracle solves the system before that, where its condition number means something. */
#include "tests/factor/applying.h"
#include "tests/factor/oracle.h"
#include "tests/multigrid/assembly.h"

#include <math.h>

enum { MOST_ROWS = 60 };

/* Row or column i moves to places[i], and is multiplied by scales[i]. */
typedef struct disguise {
    int64_t places[MOST_ROWS];
    double scales[MOST_ROWS];
} disguise;

static disguise random_disguise(random_source *random, int64_t rows, int64_t spread) {
    disguise made = {{0}, {0}};
    for (int64_t i = 0; i < rows; ++i) {
        const int64_t other = random_below(random, i + 1);
        made.places[i] = made.places[other];
        made.places[other] = i;
        made.scales[i] = ldexp(1, (int)(random_below(random, 2 * spread + 1) - spread));
    }
    return made;
}

/* The diagonal only keeps it from being structurally singular, and does not dominate. */
static host_matrix random_matrix(random_source *random, sinter_dtype dtype) {
    assembly parts = {.rows = 1 + random_below(random, MOST_ROWS)};
    const int64_t others = random_below(random, 5 * parts.rows);
    for (int64_t row = 0; row < parts.rows; ++row)
        assembly_add(&parts, row, row, 1.5 + random_number(random, dtype, 0));
    for (int64_t k = 0; k < others; ++k) {
        const int64_t row = random_below(random, parts.rows),
                      column = random_below(random, parts.rows);
        assembly_add(&parts, row, column, random_number(random, dtype, 1));
    }
    return assembly_finish(&parts, dtype);
}

static host_matrix disguised(const host_matrix *a, const disguise *rows, const disguise *columns) {
    assembly parts = {.rows = a->rows};
    for (int64_t row = 0; row < a->rows; ++row)
        for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k)
            assembly_add(&parts, rows->places[row], columns->places[a->columns[k]],
                         a->values[k] * (rows->scales[row] * columns->scales[a->columns[k]]));
    return assembly_finish(&parts, a->dtype);
}

static double error_of(const linear_system *system, const disguise *columns, const number *exact) {
    number *x = fetch(&system->x);
    double error = 0, size = 0;
    for (int64_t j = 0; j < system->a->rows; ++j) {
        error = hypot(error, cabs(x[columns->places[j]] * columns->scales[j] - exact[j]));
        size = hypot(size, cabs(exact[j]));
    }
    free(x);
    return error / size;
}

/* Returns whether the system was tame enough that it had to be solved. */
static bool try_seed(sinter_context *ctx, sinter_context *rival, long seed) {
    static const sinter_preconditioner kinds[] = {SINTER_PRECONDITIONER_AUTO, LU, ILUT};
    random_source random = {9000 + (uint64_t)seed};
    const sinter_dtype dtype = (sinter_dtype)(SINTER_F32 + seed % 4);
    const int64_t spread = epsilon_of(dtype) > 1e-10 ? 12 : 40;
    host_matrix plain = random_matrix(&random, dtype);
    const disguise rows = random_disguise(&random, plain.rows, spread),
                   columns =
                       random_disguise(&random, plain.rows, spread * random_below(&random, 3) / 2);
    host_matrix a = disguised(&plain, &rows, &columns);
    number *plain_b = random_numbers(&random, dtype, 0, a.rows),
           *exact = oracle_blocks(&plain, a.rows, plain_b), b[MOST_ROWS];
    for (int64_t row = 0; row < a.rows; ++row)
        b[rows.places[row]] = plain_b[row] * rows.scales[row];
    const double condition = oracle_condition(&plain);
    const sinter_solver_setup setup = setup_of(kinds[seed % 3]);
    linear_system own = system_open_with(ctx, &a, b, setup),
                  other = system_open_with(rival, &a, b, setup);
    REQUIRE(system_try(&own) == system_try(&other), "seed %ld has other bits", seed);

    /* The test of convergence weighs each row by its largest entry, so scaled columns hide rows
       from it. Complete LU does not depend on that test for its accuracy. */
    const sinter_solve_report *report = &own.report;
    const bool is_tame = 4 * condition * epsilon_of(dtype) < report->tolerance;
    double least = INFINITY, most = 0;
    for (int64_t j = 0; j < a.rows; ++j)
        least = fmin(least, columns.scales[j]), most = fmax(most, columns.scales[j]);
    const double allowed = 4 * condition * report->tolerance *
                           (report->preconditioner == LU ? 1 : most / least),
                 error = error_of(&own, &columns, exact);
    if (is_tame || report->reason == SINTER_CONVERGED)
        cr_expect(
            report->reason == SINTER_CONVERGED && error <= allowed,
            "seed %ld, %d rows of %s with condition %.2g: %s with %s at %.2g, and an error of %.2g",
            seed, (int)a.rows, sinter_dtype_name(dtype), condition,
            sinter_reason_name(report->reason), sinter_preconditioner_name(report->preconditioner),
            report->scaled_residual, error);
    else if (report->preconditioner == LU && condition * epsilon_of(dtype) < 1e-3)
        cr_expect(error <= 8 * condition * epsilon_of(dtype),
                  "seed %ld, with condition %.2g, has an error of %.2g", seed, condition, error);
    system_close(&own), system_close(&other);
    free(plain_b), free(exact);
    matrix_free(&plain), matrix_free(&a);
    return is_tame;
}

BACKEND_TEST(random_systems, agree_with_a_dense_solve) {
    const char *asked = getenv("SINTER_TEST_SYSTEMS");
    const long count = asked ? strtol(asked, NULL, 10) : 400;
    sinter_context *rival = open_backend("cpu:1");
    long tame = 0;
    for (long seed = 0; seed < count; ++seed)
        tame += try_seed(ctx, rival, seed);
    cr_expect_geq(tame, count / 3);
    sinter_context_destroy(rival);
}
