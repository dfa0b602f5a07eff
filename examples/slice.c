/* Prepares an image for a network: crops it, flips it, and splits it into colour planes, all in one
   pass over memory. Views cost nothing, so only the copy does any work.

   cc slice.c $(pkg-config --cflags --libs sinter) -o slice */
#include <sinter/sinter.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEIGHT = 3, WIDTH = 8, CHANNELS = 3 };

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));

    uint8_t pixels[HEIGHT * WIDTH * CHANNELS];
    for (size_t i = 0; i < sizeof pixels; ++i)
        pixels[i] = (uint8_t)i;
    sinter_tensor image, view, planes;
    check(sinter_tensor_alloc(ctx, SINTER_U8, 3, (int64_t[]){HEIGHT, WIDTH, CHANNELS}, &image));
    check(sinter_upload(ctx, pixels, &image));

    sinter_slice_spec spec;
    check(sinter_slice_parse("1::-1, 1:5", &spec));
    check(sinter_slice_view(&image, &spec, &view));
    check(sinter_permute_view(&view, (int[]){2, 0, 1}, &view));
    check(sinter_tensor_alloc(ctx, SINTER_U8, view.rank, view.shape, &planes));
    check(sinter_copy(ctx, &view, &planes));

    /* A view feeds any other call. */
    uint8_t red[2 * 4];
    uint64_t total;
    check(sinter_slice_parse("0", &spec));
    check(sinter_slice_view(&planes, &spec, &view));
    check(sinter_sum(ctx, &view, &total));
    check(sinter_download(ctx, &view, red));
    printf("%" PRId64 " x %" PRId64 " x %" PRId64
           " planes; red starts %d %d %d %d, and sums to %" PRIu64 "\n",
           planes.shape[0], planes.shape[1], planes.shape[2], red[0], red[1], red[2], red[3],
           total);
    sinter_context_destroy(ctx);
    return 0;
}
