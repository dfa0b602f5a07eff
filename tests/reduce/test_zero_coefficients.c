/* A vector that a call only overwrites is not read when its coefficient is a host 0. */
#include "tests/reduce/exact_call.h"

#include <math.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

BACKEND_TEST(zero_coefficients, leave_fresh_vectors_unread) {
    static const struct {
        const char *name;
        int scalar;
        unsigned fresh;
    } cases[] = {{"scale", 0, 0x1},
                 {"axpby", 1, 0x2},
                 {"axpbypcz", 2, 0x4},
                 {"xpay_cdot", 0, 0x2},
                 {"scale_axpy_sqnorm", 0, 0x1},
                 {"pipelined_cg_update", 1, 0xe},
                 {"pipelined_pcg_update", 1, 0x3c}};
    for (size_t c = 0; c < COUNT_OF(cases); ++c)
        FOR_EACH_FLOAT_TYPE(dtype) {
            for (int stride = 1; stride <= 2; ++stride)
                assert_exact_call(ctx, &(exact_call){functor_named(cases[c].name), dtype,
                                                     spaced(1301, stride, 0),
                                                     .zero_scalars = 1U << cases[c].scalar,
                                                     .fresh_vectors = cases[c].fresh});
        }
}

/* Of z = 0 x + 0 y + c z, which stays NaN exactly if z is read. */
static bool reads_z(sinter_context *ctx, sinter_scalar c) {
    placed x = place_doubles(ctx, 1, (double[]){1}), z = place_doubles(ctx, 1, NULL);
    double got;
    OK(sinter_axpbypcz(ctx, sinter_real(0), sinter_real(0), c, &x.view, &x.view, &z.view));
    fetch_raw(&z, &got);
    return isnan(got);
}

BACKEND_TEST(zero_coefficients, are_host_numbers_of_either_sign) {
    const placed zero = place_doubles(ctx, 1, (double[]){0});
    cr_assert(!reads_z(ctx, sinter_real(-0.0)));
    cr_assert(!reads_z(ctx, sinter_mul(sinter_real(3), sinter_real(0))));
    cr_assert(reads_z(ctx, sinter_real_at(zero.view.data)));
    cr_assert(reads_z(ctx, sinter_mul(sinter_real(0), sinter_real_at(zero.view.data))));
}

BACKEND_TEST(zero_coefficients, do_not_hide_an_input) {
    placed x = place_doubles(ctx, 1, NULL), y = place_doubles(ctx, 1, (double[]){1});
    double got;
    OK(sinter_axpby(ctx, sinter_real(0), sinter_real(0), &x.view, &y.view));
    fetch_raw(&y, &got);
    cr_assert(isnan(got));
}

#ifdef __x86_64__
BACKEND_TEST(zero_coefficients, exclude_subnormals_in_a_program_that_flushes_them) {
    enum { DENORMALS_ARE_ZERO = 0x40 };
    placed x = place_doubles(ctx, 1, (double[]){0}), y = place_doubles(ctx, 1, (double[]){0x1p100});
    const sinter_scalar one = sinter_real(1), tiny = sinter_real(0x1p-1060);
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | DENORMALS_ARE_ZERO);
    const sinter_status status = sinter_axpby(ctx, one, tiny, &x.view, &y.view);
    _mm_setcsr(mode);
    OK(status);
    double got;
    fetch_raw(&y, &got);
    cr_assert_eq(got, 0x1p-960);
}
#endif
