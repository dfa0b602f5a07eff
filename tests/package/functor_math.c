/* A user's program. It prints a hash of what a functor gets from each call of math.h that glibc
   also has in a SIMD form, which no compiler option may change. */
#include <sinter/sinter.h>

#include <inttypes.h>
#include <stdio.h>

// clang-format off
#define EVERY_CALL(f)                                                                             \
    (exp2##f(x) - expm1##f(x) + log2##f(x) - log10##f(x) + log1p##f(x) - cbrt##f(x) + sin##f(x) - \
     cos##f(x / 2) + tan##f(x) + asin##f(x) - acos##f(x) + atan##f(x) - sinh##f(x) + cosh##f(x) + \
     asinh##f(x) - acosh##f(x + 1) + atanh##f(x) - erfc##f(x) + pow##f(x, x) - pow##f(x, 2) +     \
     hypot##f(x, 1) - atan2##f(x, 3))

SINTER_FUNCTOR(in_floats, types(F32), updates(x), op(x = EVERY_CALL(f);))
SINTER_FUNCTOR(in_doubles, types(F64), updates(x), op(x = EVERY_CALL();))
/* A functor's own names may be those of math.h. */
SINTER_FUNCTOR(one_call, types(F32), updates(erf), op(erf = sinf(erf);))
// clang-format on

enum { LENGTH = 1003 };

int main(void) {
    static float floats[2][LENGTH];
    static double doubles[LENGTH];
    const int64_t length = LENGTH;
    for (int i = 0; i < LENGTH; ++i)
        doubles[i] = floats[0][i] = floats[1][i] = (float)(i + 1) / 1024;

    void *const data[] = {floats[0], floats[1], doubles};
    sinter_status (*const calls[])(sinter_context *, sinter_tensor *) = {in_floats, one_call,
                                                                         in_doubles};
    sinter_context *ctx = NULL;
    uint64_t hash = 0;
    bool works = sinter_context_create("cpu:1", &ctx) == SINTER_OK;
    for (int c = 0; c < 3 && works; ++c) {
        const sinter_dtype dtype = data[c] == doubles ? SINTER_F64 : SINTER_F32;
        sinter_tensor x;
        works = sinter_tensor_alloc(ctx, dtype, 1, &length, &x) == SINTER_OK &&
                sinter_upload(ctx, data[c], &x) == SINTER_OK && calls[c](ctx, &x) == SINTER_OK &&
                sinter_download(ctx, &x, data[c]) == SINTER_OK;
        for (size_t i = 0; i < LENGTH * sinter_dtype_size(dtype); ++i)
            hash = hash * 1000003 + ((const unsigned char *)data[c])[i];
    }
    if (works)
        printf("%016" PRIx64 "\n", hash);
    else
        puts(sinter_last_error());
    sinter_context_destroy(ctx);
    return !works;
}
