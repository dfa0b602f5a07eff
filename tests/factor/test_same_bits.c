/* Whole solves give the bits that one CPU thread does. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"

#include <inttypes.h>

/* Before a refresh and after it. Frees `a`. */
static uint64_t add_solves(uint64_t hash, sinter_context *ctx, host_matrix a,
                           sinter_solver_setup setup) {
    setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
    linear_system system = open_system(ctx, &a, NULL, setup);
    system.options.tolerance = 1000 * epsilon_of(a.dtype);
    for (int step = 0; step < 2; ++step) {
        const uint64_t of_x = system_solve(&system, SINTER_CONVERGED);
        const sinter_solve_report *report = &system.report;
        REQUIRE(report->factors.entries > 0, "no factors had a part in it");
        const uint64_t seen[] = {of_x, (uint64_t)report->iterations,
                                 (uint64_t)report->factors.entries};
        hash = hash_bytes(hash, seen, sizeof seen);
        for (int64_t k = 0; k < a.entries; ++k)
            a.values[k] = round_to(a.dtype, 1.375 * a.values[k]);
        update_values(ctx, setup.matrix, &a);
    }
    system_close(&system);
    matrix_free(&a);
    return hash;
}

/* The inputs are exact, so they do not depend on libm. */
static uint64_t hash_of_samples(sinter_context *ctx) {
    uint64_t hash = 0;
    FOR_EACH_FLOAT_TYPE(dtype) {
        FOR_EACH_KIND(kind) {
            hash = add_solves(hash, ctx, dominant_model(dtype, POISSON, 10), setup_of(kind));
            hash = add_solves(hash, ctx, definite_matrix(&(random_source){1}, dtype, 300, 1),
                              setup_with(kind, SINTER_CG));
        }
        hash = add_solves(hash, ctx, saddle_matrix(dtype, 200), DEFAULT_SETUP);
    }
    return hash;
}

BACKEND_TEST(same_bits, as_recorded) {
    const uint64_t hash = hash_of_samples(ctx);
    cr_expect_eq(hash, UINT64_C(0x71c8dd93b4f8108e), "the hash is now %#" PRIx64, hash);
}

/* Its fronts are large enough to be shared among threads, and it has to pivot. */
BACKEND_TEST(same_bits, of_complete_lu_with_large_fronts) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = helmholtz_matrix(dtype, 15, 4.25);
        number *x = random_vector(&a), *y = apply_once(ctx, &a, setup_of(LU), x);
        expect_same_bits(ctx, &a, setup_of(LU), x, y, "large fronts");
        free(x), free(y);
        matrix_free(&a);
    }
}
