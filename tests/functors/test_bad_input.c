/* Bad calls of a user's functor are refused under its own name. */
#include "tests/support/placed.h"

SINTER_FUNCTOR(shift, types(F64), scalars(by), updates(x), sums(s), op(x += by; add_value(s, x);))

VALIDATION_TEST(bad_input, arguments) {
    placed x = place_doubles(ctx, 2, (double[]){1, 2});
    const sinter_scalar one = sinter_real(1);
    const sinter_tensor *const vectors[] = {&x.view};
    sinter_tensor narrow = sinter_vector(x.view.data, SINTER_F32, 2);
    double result = -1;
    REFUSED(shift(ctx, one, &narrow, &result), "shift: x is F32, which the functor's types clause");
    REFUSED(shift(ctx, sinter_complex(0, 1), &x.view, &result),
            "shift: by is complex but x is F64");
    REFUSED(shift(NULL, one, &x.view, &result), "shift: ctx is NULL");
    REFUSED(sinter_functor_run(ctx, NULL, 1, &one, vectors, &result), "functor is NULL");
    REFUSED(sinter_functor_run(ctx, &shift_functor, 2, &one, vectors, &result), "no sites clause");
    REFUSED(sinter_functor_run(ctx, &shift_functor, 1, NULL, vectors, &result), "scalars is NULL");
    REFUSED(sinter_functor_run(ctx, &shift_functor, 1, &one, NULL, &result), "vectors is NULL");
    REFUSED(sinter_functor_prepare(ctx, &shift_functor, SINTER_C64), "dtype is C64");
    REFUSED(sinter_functor_compile(&shift_functor, 9), "write 9.0 as 90");
    cr_assert_eq(result, -1);
    OK(sinter_functor_prepare(ctx, &shift_functor, SINTER_F64));
    OK(shift(ctx, one, &x.view, &result));
}

static void fusing_probe(const double *in, double *out) {
    volatile sinter_probe probe = shift_functor.probe; /* its target rules out inlining it here */
    probe(in, out);
    out[0] = fma(in[0], in[1], in[2]);
}

VALIDATION_TEST(bad_input, descriptors) {
    sinter_functor other = shift_functor;
    other.version = SINTER_FUNCTOR_VERSION + 1;
    REFUSED(sinter_functor_prepare(ctx, &other, SINTER_F64), "from the headers of a later Sinter");
    REFUSED(sinter_functor_prepare(ctx, &(sinter_functor){0}, SINTER_F64), "not made by");
    other = shift_functor;
    other.probe = fusing_probe;
    REFUSED(sinter_functor_prepare(ctx, &other, SINTER_F64), "a compiler that fuses a * b + c");
}
