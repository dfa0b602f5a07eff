/* Attention scores for every head at once, and then each head's total: two einsums on the tensors
   as they lie, with no transposes.

   cc contract.c $(pkg-config --cflags --libs sinter) -o contract */
#include <sinter/sinter.h>

#include <stdio.h>
#include <stdlib.h>

enum { TOKENS = 128, HEADS = 4, WIDTH = 64 };

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));
    sinter_tensor queries, keys, scores, totals;
    check(sinter_tensor_alloc(ctx, SINTER_F32, 3, (int64_t[]){TOKENS, HEADS, WIDTH}, &queries));
    check(sinter_tensor_alloc(ctx, SINTER_F32, 3, (int64_t[]){TOKENS, HEADS, WIDTH}, &keys));
    check(sinter_tensor_alloc(ctx, SINTER_F32, 3, (int64_t[]){HEADS, TOKENS, TOKENS}, &scores));
    check(sinter_tensor_alloc(ctx, SINTER_F32, 1, (int64_t[]){HEADS}, &totals));
    check(sinter_fill(ctx, sinter_real(0.5), &queries));
    check(sinter_fill(ctx, sinter_real(0.75), &keys));

    const sinter_scalar zero = sinter_real(0);
    check(sinter_contract(ctx, "qhd,khd->hqk", sinter_real(0.125), &queries, &keys, zero, &scores));

    /* A plan does the same, takes options, and says what it will do. */
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    sinter_contraction_info info = SINTER_CONTRACTION_INFO_INIT;
    sinter_contraction *plan;
    options.workspace_limit = 0;
    check(sinter_contraction_create(ctx, &options, "hqk,hqk->h", &scores, &scores, &totals, &plan));
    check(sinter_contraction_get_info(plan, &info));
    check(sinter_contraction_run(ctx, plan, sinter_real(1), &scores, &scores, zero, &totals));

    float squares[HEADS];
    check(sinter_download(ctx, &totals, squares));
    printf("the squares of a head's scores sum to %g, by the kernel \"%s\"\n", squares[0],
           info.description);
    sinter_context_destroy(ctx);
    return 0;
}
