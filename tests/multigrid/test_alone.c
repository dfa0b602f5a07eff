/* sinter_precond: M on its own. */
#include "tests/multigrid/elasticity.h"
#include "tests/multigrid/graphs.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/solving.h"

#include <math.h>
#include <string.h>

/* The cycle runs in single precision, whatever A's type is. */
static const double ROUNDING = 2e-5;

typedef struct standalone {
    sinter_context *ctx;
    host_matrix a;
    sinter_csr *matrix;
    sinter_precond *m;
} standalone;

/* Takes over `a`. */
static standalone open_with(sinter_context *ctx, host_matrix a, sinter_solver_setup setup) {
    standalone own = {ctx, a, matrix_upload(ctx, &a, SINTER_I32), NULL};
    setup.matrix = own.matrix;
    OK(sinter_precond_create(ctx, &setup, &own.m));
    return own;
}

static void close_standalone(standalone *own) {
    sinter_precond_destroy(own->m);
    sinter_csr_destroy(own->matrix);
    matrix_free(&own->a);
}

static number *random_vector(const standalone *own, uint64_t seed) {
    return random_numbers(&(random_source){seed}, own->a.dtype, 0, own->a.rows);
}

static number *apply_between(const standalone *own, const number *x, arrangement from,
                             arrangement to) {
    placed in = place(own->ctx, own->a.dtype, from, x),
           out = place(own->ctx, own->a.dtype, to, NULL);
    OK(sinter_precond_apply(own->ctx, own->m, &in.view, &out.view));
    number *y = fetch(&out), *kept = fetch(&in);
    for (int64_t i = 0; i < own->a.rows; ++i)
        REQUIRE(kept[i] == round_to(own->a.dtype, x[i]), "x was changed");
    free(kept);
    discard(&in);
    discard(&out);
    return y;
}

static number *apply(const standalone *own, const number *x) {
    return apply_between(own, x, dense(own->a.rows), dense(own->a.rows));
}

static long double complex inner(const standalone *own, const number *x, const number *y) {
    long double complex sum = 0;
    for (int64_t i = 0; i < own->a.rows; ++i)
        sum += (long double complex)conj(x[i]) * y[i];
    return sum;
}

static long double length(const standalone *own, const number *x) {
    return sqrtl(creall(inner(own, x, x)));
}

/* Frees `got`. */
static bool has_bits(const standalone *own, number *got, const number *wanted) {
    const bool are_same = memcmp(got, wanted, (size_t)own->a.rows * sizeof *got) == 0;
    free(got);
    return are_same;
}

static void expect_linear(const standalone *own, const number *x, const number *y, const number *mx,
                          const number *my) {
    const number factor = round_to(own->a.dtype, -0.75 + 0.375 * I);
    number *mix = must_allocate(own->a.rows, sizeof *mix);
    for (int64_t i = 0; i < own->a.rows; ++i)
        mix[i] = factor * x[i] + y[i];
    number *gap = apply(own, mix);
    for (int64_t i = 0; i < own->a.rows; ++i)
        gap[i] -= factor * mx[i] + my[i];
    const long double off = length(own, gap) / (length(own, mx) + length(own, my));
    cr_expect_leq(off, ROUNDING, "%d rows: linear only to %Lg", (int)own->a.rows, off);
    free(mix);
    free(gap);
}

/* `sign` is that of M's eigenvalues. */
static void expect_hermitian_and_definite(standalone own, double sign) {
    number *x = random_vector(&own, 1), *y = random_vector(&own, 2);
    number *mx = apply(&own, x), *my = apply(&own, y);
    const long double xmx = sign * creall(inner(&own, x, mx)),
                      ymy = sign * creall(inner(&own, y, my));
    const long double off = cabsl(inner(&own, x, my) - inner(&own, mx, y)) / sqrtl(xmx * ymy);
    cr_expect(xmx > 0 && ymy > 0 && off <= ROUNDING / 10, "%d rows of %s: %Lg, %Lg, off by %Lg",
              (int)own.a.rows, sinter_dtype_name(own.a.dtype), xmx, ymy, off);
    expect_linear(&own, x, y, mx, my);
    free(x), free(y), free(mx), free(my);
    close_standalone(&own);
}

BACKEND_TEST(alone, is_linear_hermitian_and_definite) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const host_matrix matrices[] = {
            magnetic_matrix(dtype, 48, is_complex_type(dtype) ? 0.01 : 0),
            model_matrix(dtype, LAYERS, 12), elasticity_matrix(dtype, (solid){3, {4, 4, 4}}),
            network_with_hubs(dtype, 2000, 3, 0.01), full_matrix(dtype, 40)};
        for (size_t i = 0; i < COUNT_OF(matrices); ++i)
            expect_hermitian_and_definite(open_with(ctx, matrices[i], DEFAULT_SETUP), 1);
    }
}

BACKEND_TEST(alone, has_the_sign_of_a_except_for_minres) {
    for (int way = 0; way < 3; ++way) {
        host_matrix a = model_matrix(SINTER_F64, PLANE, 32);
        shift_diagonal(&a, way == 2 ? -0.3 : 0); /* which makes it indefinite */
        scale_matrix(&a, -1);
        expect_hermitian_and_definite(
            open_with(ctx, a, multigrid_setup(way ? SINTER_MINRES : SINTER_CG)), way ? 1 : -1);
    }
}

/* The norm of I - M A in A's energy, by the power method. Below 1, every eigenvalue of M A lies
   between 0 and 2, so M is definite and of the right size in every direction. */
static double contraction_of(standalone own) {
    number *error = random_vector(&own, 3);
    long double energy = 1, factor = 0;
    for (int step = 0; step < 12; ++step) {
        number *residual = product_of(&own.a, error), *correction = apply(&own, residual);
        const long double now = fabsl(creall(inner(&own, error, residual)));
        factor = sqrtl(now / energy), energy = now;
        for (int64_t i = 0; i < own.a.rows; ++i)
            error[i] -= correction[i];
        free(residual), free(correction);
    }
    free(error);
    close_standalone(&own);
    return (double)factor;
}

BACKEND_TEST(alone, is_near_the_inverse_in_any_units) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const double large = epsilon_of(dtype) > 1e-10 ? 1e25 : 1e200;
        const double units[] = {1, -3, large, 1 / large};
        for (size_t u = 0; u < COUNT_OF(units); ++u) {
            host_matrix a = model_matrix(dtype, PLANE, 40);
            vary_links(&a, 100);
            scale_matrix(&a, units[u]);
            const double factor = contraction_of(open_with(ctx, a, DEFAULT_SETUP));
            cr_expect_lt(factor, 0.8, "%s times %g: %g", sinter_dtype_name(dtype), units[u],
                         factor);
        }
    }
}

/* Single precision inside must not cut the range of a double. */
BACKEND_TEST(alone, takes_vectors_of_any_size) {
    standalone own = open_with(ctx, model_matrix(SINTER_F64, PLANE, 32), DEFAULT_SETUP);
    number *x = random_vector(&own, 1), *plain = apply(&own, x), *scaled = random_vector(&own, 1);
    const double units[] = {1e200, 1e-200, 1e-42, 0};
    for (size_t u = 0; u < COUNT_OF(units); ++u) {
        for (int64_t i = 0; i < own.a.rows; ++i)
            scaled[i] = x[i] * units[u];
        number *gap = apply(&own, scaled);
        for (int64_t i = 0; i < own.a.rows; ++i)
            gap[i] -= plain[i] * units[u];
        cr_expect_leq(length(&own, gap), ROUNDING * units[u] * length(&own, plain), "x times %g",
                      units[u]);
        free(gap);
    }
    free(x), free(plain), free(scaled);
    close_standalone(&own);
}

BACKEND_TEST(alone, takes_any_strides_and_remembers_nothing) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        standalone own = open_with(ctx, model_matrix(dtype, PLANE, 33), DEFAULT_SETUP);
        const int64_t n = own.a.rows;
        number *x = random_vector(&own, 1), *wanted = apply(&own, x);
        placed nan = place(ctx, dtype, dense(n), NULL), lost = place(ctx, dtype, dense(n), NULL);
        OK(sinter_precond_apply(ctx, own.m, &nan.view, &lost.view));
        cr_expect(
            has_bits(&own, apply_between(&own, x, spaced(n, -1, 1), spaced(n, 3, 0)), wanted));
        cr_expect(
            has_bits(&own, apply_between(&own, x, spaced(n, 1, 1), spaced(n, -2, 1)), wanted));
        cr_expect(has_bits(&own, apply_between(&own, x, spaced(n, 2, 0), spaced(n, 1, 1)), wanted));
        free(x), free(wanted);
        close_standalone(&own);
    }
}

BACKEND_TEST(alone, never_waits_or_allocates) {
    standalone own = open_with(ctx, model_matrix(SINTER_F64, PLANE, 48), DEFAULT_SETUP);
    placed x = place(ctx, SINTER_F64, dense(own.a.rows), NULL),
           y = place(ctx, SINTER_F64, dense(own.a.rows), NULL);
    tally events;
    tally_start(ctx, &events);
    OK(sinter_precond_apply(ctx, own.m, &x.view, &y.view));
    OK(sinter_set_listener(ctx, NULL, NULL));
    cr_expect(!events.heard[SINTER_EVENT_WAIT_BEGUN] &&
                  !events.heard[SINTER_EVENT_BUFFER_ALLOCATED],
              "%s", events.story);
    close_standalone(&own);
}

static void expect_graph_follows(sinter_context *ctx, sinter_solver_setup setup) {
    standalone own = open_with(ctx, model_matrix(SINTER_F64, PLANE, 48), setup);
    number *values = random_vector(&own, 1), *before = apply(&own, values);
    placed x = place(ctx, SINTER_F64, spaced(own.a.rows, 2, 0), values),
           y = place(ctx, SINTER_F64, dense(own.a.rows), NULL);
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, "M"));
    OK(sinter_precond_apply(ctx, own.m, &x.view, &y.view));
    OK(sinter_graph_end(ctx, &graph));

    vary_links(&own.a, 10);
    scale_matrix(&own.a, 1e40); /* a scale that the graph had fixed would show */
    update_values(ctx, own.matrix, &own.a);
    OK(sinter_graph_launch(ctx, graph));
    cr_expect(has_bits(&own, fetch(&y), before), "M changed before its refresh");

    OK(sinter_precond_refresh(ctx, own.m));
    number *after = apply(&own, values);
    const long double shrinkage = 1e40 * length(&own, after) / length(&own, before);
    cr_expect(shrinkage > 0.1 && shrinkage < 1, "%Lg", shrinkage);
    OK(sinter_graph_launch(ctx, graph));
    cr_expect(has_bits(&own, fetch(&y), after), "the graph missed the refresh");

    close_standalone(&own);
    OK(sinter_fill(ctx, sinter_real(0), &y.view));
    OK(sinter_graph_launch(ctx, graph));
    cr_expect(has_bits(&own, fetch(&y), after), "the graph did not keep M alive");
    sinter_graph_destroy(graph);
    discard(&x);
    discard(&y);
    cr_expect_eq(usage_of(ctx).bytes_in_use, 0);
    free(values), free(before), free(after);
}

BACKEND_TEST(alone, a_graph_follows_a_refresh_and_outlives_m) {
    expect_graph_follows(ctx, multigrid_setup(SINTER_CG));
    expect_graph_follows(ctx, setup_for(SINTER_CG, true));
}

BACKEND_TEST(alone, jacobi_divides_by_the_diagonal) {
    const double diagonal[] = {2, -4, 0x1p100};
    const number x[] = {1, 2, 3};
    for (int is_minres = 0; is_minres < 2; ++is_minres) {
        standalone own = open_with(ctx, diagonal_matrix(SINTER_F64, 3, diagonal),
                                   setup_for(is_minres ? SINTER_MINRES : SINTER_CG, true));
        number *y = apply(&own, x);
        cr_expect(y[0] == 0.5 && y[1] == (is_minres ? 0.5 : -0.5) && y[2] == 0x3p-100);
        free(y);
        close_standalone(&own);
    }
}

static int call_m(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    const standalone *own = user;
    (void)stream;
    return (int)sinter_precond_apply(own->ctx, own->m, x, y);
}

BACKEND_TEST(alone, serves_as_a_solvers_callback_after_its_matrix_is_destroyed) {
    const int64_t named = expect_easy(ctx, model_matrix(SINTER_F64, PLANE, 48), "named").iterations;
    standalone own = open_with(ctx, model_matrix(SINTER_F64, PLANE, 48), DEFAULT_SETUP);
    sinter_csr_destroy(own.matrix);
    own.matrix = NULL;
    OK(sinter_precond_refresh(ctx, own.m));
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.precondition = call_m;
    setup.precondition_user = &own;
    for (; setup.callbacks_are_recordable < 2; ++setup.callbacks_are_recordable) {
        linear_system system = open_system(ctx, &own.a, NULL, setup);
        system_solve(&system, SINTER_CONVERGED);
        cr_expect_leq(llabs(system.report.iterations - named), 1);
        system_close(&system);
    }
    close_standalone(&own);
}
