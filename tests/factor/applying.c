#include "tests/factor/applying.h"

#include "tests/factor/oracle.h"

#include <math.h>

sinter_solver_setup setup_with(sinter_preconditioner kind, sinter_method method) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.method = method;
    setup.preconditioner = kind;
    setup.block_size = kind == BLOCK_JACOBI ? 2 : 0;
    return setup;
}

sinter_solver_setup setup_of(sinter_preconditioner kind) {
    return setup_with(kind, SINTER_METHOD_AUTO);
}

number *random_vector(const host_matrix *a) {
    return random_numbers(&(random_source){3}, a->dtype, 0, a->rows);
}

sinter_precond *precond_for(sinter_context *ctx, const host_matrix *a, sinter_solver_setup setup) {
    sinter_csr *copy = setup.matrix ? NULL : matrix_upload(ctx, a, SINTER_I32);
    sinter_precond *m = NULL;
    setup.matrix = copy ? copy : setup.matrix;
    OK(sinter_precond_create(ctx, &setup, &m));
    sinter_csr_destroy(copy);
    return m;
}

sinter_factors factors_of(const sinter_precond *m) {
    sinter_precond_info info = SINTER_PRECOND_INFO_INIT;
    OK(sinter_precond_get_info(m, &info));
    return info.factors;
}

number *apply(sinter_context *ctx, sinter_precond *m, const host_matrix *a, const number *x) {
    placed input = place(ctx, a->dtype, spaced(a->rows, a->rows % 2 ? 3 : -1, 0), x),
           output = place(ctx, a->dtype, spaced(a->rows, a->rows % 2 ? -1 : 2, 1), NULL);
    OK(sinter_precond_apply(ctx, m, &input.view, &output.view));
    number *y = fetch(&output), *kept = fetch(&input);
    REQUIRE(hash_of(a, kept) == hash_of(a, x), "x has changed");
    free(kept);
    discard(&input), discard(&output);
    return y;
}

number *apply_once(sinter_context *ctx, const host_matrix *a, sinter_solver_setup setup,
                   const number *x) {
    sinter_precond *m = precond_for(ctx, a, setup);
    number *y = apply(ctx, m, a, x);
    sinter_precond_destroy(m);
    return y;
}

void expect_near(const host_matrix *a, const number *got, const number *wanted, double epsilons,
                 const char *about) {
    double size = 0;
    for (int64_t row = 0; row < a->rows; ++row)
        size = isfinite(cabs(wanted[row])) ? fmax(size, cabs(wanted[row])) : size;
    for (int64_t row = 0; row < a->rows; ++row)
        REQUIRE(isfinite(cabs(wanted[row]))
                    ? cabs(got[row] - wanted[row]) <= epsilons * epsilon_of(a->dtype) * size
                    : !isfinite(cabs(got[row])),
                "%s in %s: element %d of %d is %.17g%+gi, not %.17g%+gi", about,
                sinter_dtype_name(a->dtype), (int)row, (int)a->rows, creal(got[row]),
                cimag(got[row]), creal(wanted[row]), cimag(wanted[row]));
}

uint64_t hash_of(const host_matrix *a, const number *values) {
    uint64_t hash = 0;
    for (int64_t row = 0; row < a->rows; ++row) {
        const double re = creal(values[row]), im = cimag(values[row]);
        hash = hash_bytes(hash, (double[]){isnan(re) ? NAN : re, isnan(im) ? NAN : im},
                          sizeof(number));
    }
    return hash;
}

void expect_same_bits(const sinter_context *ctx, const host_matrix *a, sinter_solver_setup setup,
                      const number *x, const number *y, const char *about) {
    static const char *const devices[] = {"cpu:1", "cpu:5"};
    for (size_t d = 0; d < (is_gpu(ctx) ? 1 : COUNT_OF(devices)); ++d) {
        sinter_context *rival = open_backend(devices[d]);
        number *other = apply_once(rival, a, setup, x);
        REQUIRE(hash_of(a, other) == hash_of(a, y),
                "%s, with %s on %d rows of %s: %s has other bits", about,
                sinter_preconditioner_name(setup.preconditioner), (int)a->rows,
                sinter_dtype_name(a->dtype), devices[d]);
        free(other);
        sinter_context_destroy(rival);
    }
}

void expect_oracle(sinter_context *ctx, sinter_precond *m, const host_matrix *a, int64_t block,
                   const char *about) {
    const sinter_preconditioner kind = factors_of(m).preconditioner;
    number *x = random_vector(a), *y = apply(ctx, m, a, x);
    number *wanted = kind == ILU ? oracle_ilu(a, factors_of(m).shift, x)
                                 : oracle_blocks(a, kind == BLOCK_JACOBI ? block : a->rows, x);
    expect_near(a, y, wanted, 256, about);
    free(x), free(y), free(wanted);
}
