/* One fused call: r -= alpha q and |r|^2, in a single pass, on a GPU if there is one.

   cc first.c $(pkg-config --cflags --libs sinter) -o first */
#include <sinter/sinter.h>

#include <stdio.h>
#include <stdlib.h>

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    const int64_t n = 4;
    const double alpha = 0.5, q_values[] = {1, 2, 3, 4};
    double r_values[] = {1, 2, 3, 4};

    sinter_context *ctx;
    sinter_tensor q, r;
    check(sinter_context_create("auto", &ctx));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &n, &q));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &n, &r));
    check(sinter_upload(ctx, q_values, &q));
    check(sinter_upload(ctx, r_values, &r));

    double rr;
    check(sinter_axpy_sqnorm(ctx, sinter_real(-alpha), &q, &r, &rr)); /* r -= alpha q; rr = |r|^2 */

    check(sinter_download(ctx, &r, r_values));
    printf("%s: r[3] = %g, |r|^2 = %g\n", sinter_context_name(ctx), r_values[3], rr);
    sinter_context_destroy(ctx); /* frees q and r too */
    return EXIT_SUCCESS;
}
