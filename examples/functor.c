/* Your own fused update and reduction: Newton's method for many square roots at once. Each step
   updates x and measures how far it moved, in one pass, on a GPU if there is one.

   cc -O2 functor.c $(pkg-config --cflags --libs sinter) -o functor */
#include <sinter/sinter.h>

#include <stdio.h>
#include <stdlib.h>

// clang-format off
SINTER_FUNCTOR(newton_step, types(F32, F64), reads(square), updates(x), maxima(change), sums(total),
    op(const real next = (x + square / x) / 2;
       keep_max(change, fabs(next - x));
       add_value(total, next);
       x = next;))
// clang-format on

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    const int64_t n = 4;
    const double squares[] = {2, 9, 10, 144};

    sinter_context *ctx;
    sinter_tensor square, x;
    check(sinter_context_create("auto", &ctx));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &n, &square));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &n, &x));
    check(sinter_upload(ctx, squares, &square));
    check(sinter_fill(ctx, sinter_real(1), &x));

    double result[2]; /* change, total */
    int steps = 0;
    do {
        check(newton_step(ctx, &square, &x, result));
        ++steps;
    } while (result[0] > 1e-12);

    printf("%s: converged after %d steps; the roots add up to %.17g\n", sinter_context_name(ctx),
           steps, result[1]);
    sinter_context_destroy(ctx);
    return EXIT_SUCCESS;
}
