/* Seeded systems with scaled rows, penalties and shifts. system_try recomputes both residuals, and
   a dense inverse says how far from the solution they allow x to be. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

enum { MOST_ROWS = 24 };

typedef long double complex wide;

typedef struct random_system {
    sinter_dtype dtype;
    int rows;
    number a[MOST_ROWS * MOST_ROWS], b[MOST_ROWS];
} random_system;

static double power_of_ten(random_source *random, int64_t most) {
    return pow(10, (double)(random_below(random, 2 * most + 1) - most));
}

static random_system make_system(random_source *random) {
    random_system s = {.dtype = (sinter_dtype)(SINTER_F32 + random_below(random, 4)),
                       .rows = 2 + (int)random_below(random, MOST_ROWS - 1)};
    const int n = s.rows;
    const bool is_hermitian = random_below(random, 2), scales_rows = random_below(random, 3) == 0;
    const double shift =
        random_below(random, 2) ? 3 * creal(random_number(random, SINTER_F64, 0)) : 0;
    const double penalty = pow(10, (double)random_below(random, scales_rows ? 16 : 31));
    for (int i = 0; i < n; ++i)
        for (int j = 0; j < i; ++j)
            if (j == i - 1 || random_below(random, n) < 2) {
                s.a[i * n + j] = random_number(random, s.dtype, 0);
                s.a[j * n + i] =
                    is_hermitian ? conj(s.a[i * n + j]) : random_number(random, s.dtype, 0);
            }
    for (int i = 0; i < n; ++i) {
        const bool is_held = random_below(random, 5) == 0;
        const double unit = scales_rows ? power_of_ten(random, 8) : 1;
        s.a[i * n + i] = is_held ? penalty : 2.5 + shift;
        s.b[i] = random_number(random, s.dtype, 0) *
                 (is_held ? penalty * (double)random_below(random, 2) : 1);
        s.b[i] = round_to(s.dtype, s.b[i] * unit);
        for (int j = 0; j < n; ++j)
            s.a[i * n + j] = round_to(s.dtype, s.a[i * n + j] * unit);
    }
    return s;
}

/* Gauss and Jordan's elimination on the scaled rows. Returns their condition number, in Frobenius
   norms. */
static long double solve_densely(const random_system *s, wide *x) {
    const int n = s->rows;
    wide m[MOST_ROWS][2 * MOST_ROWS + 1] = {0};
    long double norm = 0, inverse_norm = 0;
    for (int i = 0; i < n; ++i) {
        long double scale = 0;
        for (int j = 0; j < n; ++j)
            scale = fmaxl(scale, cabs(s->a[i * n + j]));
        for (int j = 0; j < n; ++j)
            norm = hypotl(norm, cabsl(m[i][j] = s->a[i * n + j] / scale));
        m[i][n + i] = 1;
        m[i][2 * n] = s->b[i] / scale;
    }
    for (int k = 0; k < n; ++k) {
        int pivot = k;
        for (int i = k; i < n; ++i)
            pivot = cabsl(m[i][k]) > cabsl(m[pivot][k]) ? i : pivot;
        const wide divisor = m[pivot][k];
        for (int j = 0; j <= 2 * n; ++j) {
            const wide moved = m[pivot][j] / divisor;
            m[pivot][j] = m[k][j];
            m[k][j] = moved;
        }
        for (int i = 0; i < n; ++i) {
            const wide factor = i == k ? 0 : m[i][k];
            for (int j = 0; j <= 2 * n; ++j)
                m[i][j] -= factor * m[k][j];
        }
    }
    for (int i = 0; i < n; ++i) {
        x[i] = m[i][2 * n];
        for (int j = 0; j < n; ++j)
            inverse_norm = hypotl(inverse_norm, cabsl(m[i][n + j]));
    }
    return norm * inverse_norm;
}

static long double relative_error(const linear_system *system, const wide *exact) {
    number *x = fetch(&system->x);
    long double error = 0, size = 0;
    for (int i = 0; i < system->a->rows; ++i) {
        error = hypotl(error, cabsl(x[i] - exact[i]));
        size = hypotl(size, cabsl(exact[i]));
    }
    free(x);
    return error > 0 ? error / size : 0;
}

BACKEND_TEST(random_systems, never_converge_falsely_and_the_defaults_solve_the_tame_ones) {
    const char *asked = getenv("SINTER_TEST_SYSTEMS");
    const long count = asked ? strtol(asked, NULL, 10) : 400;
    sinter_context *rival = open_backend("cpu:1");
    for (long seed = 0; seed < count; ++seed) {
        random_source random = {5000 + (uint64_t)seed};
        const random_system s = make_system(&random);
        host_matrix a = dense_matrix(s.dtype, s.rows, s.a);
        wide exact[MOST_ROWS];
        const long double condition = solve_densely(&s, exact);
        const bool is_default = seed % 2;
        const sinter_solver_setup setup =
            is_default ? DEFAULT_SETUP
                       : setup_for((sinter_method)(seed / 2 % SINTER_METHOD_AUTO),
                                   random_below(&random, 2));
        linear_system own = system_open_with(ctx, &a, s.b, setup),
                      other = system_open_with(rival, &a, s.b, setup);
        own.options.max_iterations = other.options.max_iterations = 1000;
        cr_assert_eq(system_try(&own), system_try(&other), "seed %ld", seed);
        const sinter_solve_report *report = &own.report;
        if (report->reason == SINTER_CONVERGED) {
            cr_assert_leq(relative_error(&own, exact), condition * report->tolerance, "seed %ld",
                          seed);
        } else {
            cr_assert(!is_default || 4 * condition * epsilon_of(s.dtype) > report->tolerance,
                      "seed %ld, of condition %Lg: %s", seed, condition, sinter_last_error());
            cr_assert(report->scaled_residual <= 1 ||
                          (is_a_cg(report->method) && report->reason == SINTER_ITERATION_LIMIT),
                      "seed %ld: %s", seed, sinter_last_error());
        }
        system_close(&own);
        system_close(&other);
        matrix_free(&a);
    }
    sinter_context_destroy(rival);
}
