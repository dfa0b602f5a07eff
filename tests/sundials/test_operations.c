#include "tests/sundials/operations.h"

#include <nvector/nvector_manyvector.h>
#include <stdlib.h>

BACKEND_TEST(operations, match_the_serial_vector) {
    compare_with_serial(ctx, (comparison){1, 0, 1, .trials = 30});
    compare_with_serial(ctx, (comparison){7, 0, 7, .trials = 60});
    compare_with_serial(ctx, (comparison){1031, 0, 1031, .trials = 3});
}

BACKEND_TEST(operations, match_it_unfused_too) {
    compare_with_serial(ctx, (comparison){7, 0, 7, .trials = 10, .is_unfused = true});
}

BACKEND_TEST(operations, are_all_there_from_the_start) {
    N_Vector v = new_vector(ctx, 3, NULL), clone = N_VClone(v);
    void (*const *table)(void) = (void (*const *)(void))clone->ops;
    int missing = 0;
    for (size_t i = 0; i < sizeof *clone->ops / sizeof *table; ++i)
        missing += !table[i];
    cr_assert_eq(missing, is_gpu(ctx) && SUNDIALS_VERSION_MAJOR >= 7); /* the host's pointer */

    OK(N_VEnableFusedOps_Sinter(v, SUNFALSE));
    cr_assert(!v->ops->nvlinearcombination && clone->ops->nvlinearcombination);
    DESTROY(clone, v);
}

BACKEND_TEST(operations, never_read_an_output) {
    N_Vector x = new_vector(ctx, 2, (sunrealtype[]){1, 2}), z = N_VClone(x);
    N_VConst(NAN, z);
    N_VScale(2, x, z);
    cr_assert_eq(N_VL1Norm(z), 6);
    N_VConst(NAN, z);
    N_VLinearSum(2, x, 0, x, z);
    cr_assert_eq(N_VL1Norm(z), 6);
    N_VConst(NAN, z);
    N_VAddConst(x, 1, z);
    cr_assert_eq(N_VL1Norm(z), 5);
    N_VConst(NAN, z);
    SUCCEEDS(N_VLinearCombination(3, (sunrealtype[]){1, 1, 1}, (N_Vector[]){x, x, x}, z));
    cr_assert_eq(N_VL1Norm(z), 9);
    DESTROY(x, z);
}

BACKEND_TEST(operations, do_not_hide_a_nan) {
    N_Vector x = new_vector(ctx, 3, (sunrealtype[]){1, NAN, 2}),
             w = new_vector(ctx, 3, (sunrealtype[]){1, 0, 1}), z = N_VClone(x);
    cr_assert(isnan(N_VMaxNorm(x)) && isnan(N_VMin(x)) && isnan(N_VWrmsNorm(x, w)));
    cr_assert(isfinite(N_VWrmsNormMask(x, w, w)), "but a mask leaves it out");
    cr_assert_eq(N_VMinQuotient(x, w), 1, "and so does a denominator of 0");
    N_VLinearSum(0, x, 1, w, z);
    cr_assert(isnan(N_VL1Norm(z)));
    N_VScale(0, x, x);
    cr_assert(isnan(N_VL1Norm(x)));
    OK(N_VGetFailure_Sinter(x));
    DESTROY(x, w, z);
}

BACKEND_TEST(operations, take_an_empty_vector) {
    N_Vector v = new_vector(ctx, 0, NULL);
    N_VLinearSum(1, v, 2, v, v);
    N_VInv(v, v);
    N_VAddConst(v, 1, v);
    cr_assert(N_VDotProd(v, v) == 0 && N_VMaxNorm(v) == 0 && N_VWrmsNorm(v, v) == 0);
    cr_assert(N_VMin(v) == SUN_BIG_REAL && N_VMinQuotient(v, v) == SUN_BIG_REAL);
    cr_assert(N_VInvTest(v, v) && N_VConstrMask(v, v, v));
    OK(N_VGetFailure_Sinter(v));
    N_VDestroy(v);
}

BACKEND_TEST(operations, serve_a_many_vector) {
    const sunrealtype values[] = {3, -1, 4, 1, -5};
    N_Vector parts[] = {new_vector(ctx, 3, values), new_vector(NULL, 2, values + 3)};
    N_Vector many = N_VNew_ManyVector(2, parts, sundials()), twice = N_VClone(many);
    N_Vector serial = new_vector(NULL, 5, values);
    N_VLinearSum(1, many, 1, many, twice);
    cr_assert_eq(N_VGetLength(twice), 5);
    cr_assert_eq(N_VDotProd(twice, many), 2 * N_VDotProd(serial, serial));
    cr_assert_eq(N_VMin(twice), -10);
    cr_assert(
        is_close(N_VWrmsNorm(many, many), N_VWrmsNorm(serial, serial), 8 * SUN_UNIT_ROUNDOFF));
    DESTROY(twice, many, parts[0], parts[1], serial);
}
