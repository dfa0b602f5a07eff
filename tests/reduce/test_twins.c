/* A user's functor has the bits of the built-in one with the same text. */
#include "tests/reduce/trial.h"
#include "tests/reference/twins.h"

BACKEND_TEST(twins, have_the_bits_of_the_built_in_functors) {
    static const char *const names[] = {"axpy_sqnorm", "heavy_quark_residual"};
    sinter_context *cpu = open_backend("cpu:1");
    for (size_t n = 0; n < COUNT_OF(names); ++n) {
        const functor_row twin = twin_of(names[n]);
        FOR_EACH_FLOAT_TYPE(dtype) {
            for (trial_layout layout = DENSE; layout < TRIAL_LAYOUTS; ++layout) {
                trial own = {&twin,          dtype, 12012, 12, layout, .on_device = layout % 2,
                             .cancels = true};
                trial built_in = own;
                built_in.row = functor_named(names[n]);
                trial_run(ctx, &own);
                trial_run(cpu, &built_in);
                cr_assert_eq(trial_hash(&own, 0), trial_hash(&built_in, 0), "%s", trial_name(&own));
                trial_free(&own);
                trial_free(&built_in);
            }
        }
    }
    sinter_context_destroy(cpu);
}
