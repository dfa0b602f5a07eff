/* A user's program. It prints a hash of all that its functors compute on the device that
   $SINTER_DEVICE names, from formulas that a careless compiler would change. */
#include <sinter/sinter.h>

#include <inttypes.h>
#include <stdio.h>

// clang-format off
SINTER_FUNCTOR(fragile, types(F32, F64), scalars(a), reads(x), updates(y), sums(xy, lost, nans),
    op(y = a * x + y / 3;
       add_dot(xy, x, y);
       add_value(lost, ((x + 1e9) - 1e9) - x + sqrt(fabs(y)) * 1e-9);
       const real quotient = (x - x) / (y - y);
       add_value(nans, isnan(quotient) ? 1 : 0);
       y = x > 0.9 ? y * (real)1e-39 * (real)(sizeof y == 8 ? 1e-270 : 1) : y;))

SINTER_FUNCTOR(by_sites, types(C64, C128), sites(n), scalars(a), reads(x), updates(y),
    complex_sums(xy), maxima(largest), state(element product),
    pre(site->product = a;),
    op(y = divide(mul(a, x), y); site->product = mul(site->product, y); add_cdot(xy, x, y);),
    post(keep_max(largest, modulus(site->product));))

SINTER_FUNCTOR(elementary, types(F32, F64), reads(x), writes(y), sums(smooth, nans, signs),
    op(add_value(smooth, real_tanh(3 * x) - real_erf(3 * x));
       add_value(smooth, fmax(real_log(x), -9) + fmin(real_rsqrt(x), 9));
       add_value(nans, isnan(real_exp(real_log(x))) ? 1 : 0);
       add_value(signs, copysign(1, fmin(0 * x, 0)) + copysign(2, real_erf(0 * x)));
       y = real_exp(x * (sizeof x == 8 ? 760 : 110));))
// clang-format on

enum { PARTS = 6000 };
static uint64_t hash;

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        printf("%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

static void add_to_hash(const void *bytes, size_t count) {
    for (size_t i = 0; i < count; ++i)
        hash = hash * 1000003 + ((const unsigned char *)bytes)[i];
}

/* Whole numbers over 2^21, which any arithmetic gets right. */
static sinter_tensor make_vector(sinter_context *ctx, sinter_dtype dtype, int64_t seed) {
    static float narrow[PARTS];
    static double wide[PARTS];
    for (int64_t i = 0; i < PARTS; ++i)
        wide[i] = narrow[i] = (float)((i + 1) * seed % (1 << 21) * 2 + 1 - (1 << 21)) / (1 << 21);
    const int64_t length = dtype >= SINTER_C64 ? PARTS / 2 : PARTS;
    sinter_tensor vector;
    check(sinter_tensor_alloc(ctx, dtype, 1, &length, &vector));
    check(sinter_upload(
        ctx, dtype == SINTER_F32 || dtype == SINTER_C64 ? (void *)narrow : (void *)wide, &vector));
    return vector;
}

int main(void) {
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));
    for (int type = SINTER_F32; type <= SINTER_C128; ++type) {
        const sinter_tensor x = make_vector(ctx, (sinter_dtype)type, 1299709);
        sinter_tensor y = make_vector(ctx, (sinter_dtype)type, 15485863);
        static double result[3], after[PARTS];
        check(type < SINTER_C64 ? fragile(ctx, sinter_real(0.3), &x, &y, result)
                                : by_sites(ctx, 3, sinter_complex(0.3, -0.7), &x, &y, result));
        check(sinter_download(ctx, &y, after));
        add_to_hash(result, sizeof result);
        add_to_hash(after, (size_t)y.shape[0] * sinter_dtype_size(y.dtype));
        if (type < SINTER_C64) {
            check(elementary(ctx, &x, &y, result));
            check(sinter_download(ctx, &y, after));
            add_to_hash(result, sizeof result);
            add_to_hash(after, (size_t)y.shape[0] * sinter_dtype_size(y.dtype));
        }
    }
    printf("%016" PRIx64 "\n", hash);
    sinter_context_destroy(ctx);
    return EXIT_SUCCESS;
}
