/* A product that is cut into blocks for OpenBLAS, in each way that its matrices can lie. */
#include "tests/contract/trial.h"
#include "tests/support/backends.h"

static void check_product(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                          const char *spec, const char *extents) {
    trial t = trial_of(ctx, random, dtype, spec, extents, true);
    const sinter_contraction *plan = trial_plan(&t, SINTER_KERNEL_BLAS, -1);
    if (plan)
        trial_run(&t, plan);
    trial_close(&t);
}

Test(cpu_blas_blocks, cover_the_product) {
    static const char *const devices[] = {"cpu:2", "cpu:6", "cpu:7", "cpu:100"};
    static const char *const specs[] = {"bik,bkj->bij", "bki,bkj->bij", "bik,bjk->bij",
                                        "bki,bjk->bji", "bki*,bjk*->bij"};
    static const char *const extents[] = {"b=1 i=131 j=149 k=97", "b=3 i=19 j=301 k=110",
                                          "b=1 i=1500 j=5 k=200", "b=17 i=70 j=90 k=85"};
    random_source random = {17};
    for (size_t d = 0; d < COUNT_OF(devices); ++d) {
        sinter_context *ctx = open_backend(devices[d]);
        for (size_t s = 0; s < COUNT_OF(specs); ++s)
            for (size_t e = 0; e < COUNT_OF(extents); ++e)
                check_product(ctx, &random, (sinter_dtype)(SINTER_F32 + (d + s + e) % 4), specs[s],
                              extents[e]);
        sinter_context_destroy(ctx);
    }
}
