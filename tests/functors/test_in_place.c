/* A user's functor with the very same view as an input and an output, in each kind of kernel. */
#include "tests/support/placed.h"

#include <stdlib.h>

/* It reads x again after it has assigned y. */
SINTER_FUNCTOR(running_sums, types(F32), sites(site), reads(x), writes(y), sums(gain),
               state(real so_far), op(site->so_far += x; y = site->so_far; add_value(gain, y - x);))

static void assert_running_sums(sinter_context *ctx, int site, int64_t stride, int shift) {
    const int length = site * (20000 / site);
    float *values = must_allocate(length, sizeof *values);
    for (int i = 0; i < length; ++i)
        values[i] = (float)(i % 7);
    placed x = place_raw(ctx, SINTER_F32, spaced(length, stride, shift), values);
    double gain, wanted_gain = 0, so_far = 0;
    OK(running_sums(ctx, site, &x.view, &x.view, &gain));
    fetch_raw(&x, values);
    for (int i = 0; i < length; ++i) {
        so_far = (i % site ? so_far : 0) + i % 7;
        wanted_gain += so_far - i % 7;
        REQUIRE(values[i] == so_far, "element %d, in sites of %d", i, site);
    }
    cr_assert_eq(gain, wanted_gain);
    discard(&x);
    free(values);
}

BACKEND_TEST(in_place, sites_of_any_length) {
    static const int sites[] = {1, 3, 12, 3000}; /* the last passes a stage and a CPU's window */
    for (size_t s = 0; s < COUNT_OF(sites); ++s) {
        assert_running_sums(ctx, sites[s], 1, 0);
        assert_running_sums(ctx, sites[s], 1, 1);
        assert_running_sums(ctx, sites[s], -2, 0);
    }
}
