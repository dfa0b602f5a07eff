#include "tests/reference/slices.h"
#include "tests/support/layouts.h"

#include <stdlib.h>
#include <string.h>

static const int32_t digits[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};

BACKEND_TEST(slices, the_worked_cases) {
    static const struct {
        const char *text;
        int64_t extent, length; /* a scalar has the length -1 */
        int32_t values[10];
    } cases[] = {{"9:0:-3", 10, 3, {9, 6, 3}},
                 {"::-1", 10, 10, {9, 8, 7, 6, 5, 4, 3, 2, 1, 0}},
                 {"-1:2147483647:-1", 10, 0, {0}},
                 {"-9:-9:-1", 10, 0, {0}},
                 {"5:2", 10, 0, {0}},
                 {"-100:100:4", 10, 3, {0, 4, 8}},
                 {"::-9223372036854775808", 10, 1, {9}},
                 {"-1", 10, -1, {9}},
                 {"::-1", 0, 0, {0}}};
    for (size_t c = 0; c < COUNT_OF(cases); ++c) {
        const placed x = place_raw(ctx, SINTER_I32, dense(cases[c].extent), digits);
        placed out =
            place_raw(ctx, SINTER_I32, row_major(cases[c].length >= 0, &cases[c].length), NULL);
        const sinter_slice_spec spec = parsed(cases[c].text);
        int32_t got[10] = {0};
        OK(sinter_slice(ctx, &x.view, &spec, &out.view));
        fetch_raw(&out, got);
        cr_assert_arr_eq(got, cases[c].values, sizeof got, "%s", cases[c].text);
    }
}

VALIDATION_TEST(slices, bad_arguments_are_refused_by_name) {
    sinter_tensor x, out;
    OK(sinter_tensor_alloc(ctx, SINTER_I32, 1, (int64_t[]){10}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_I32, 1, (int64_t[]){4}, &out));
    sinter_slice_spec spec = parsed("10");
    REFUSED(sinter_slice(ctx, &x, &spec, &out),
            "sinter_slice: index 10 is out of range for axis 0");
    spec = parsed("::2");
    REFUSED(sinter_slice(ctx, &x, &spec, &out), "the slice is [5] but out is [4]");
    spec = parsed("None, :4");
    REFUSED(sinter_slice(ctx, &x, &spec, &out), "the slice is [1, 4] but out is [4]");
    spec = parsed(":4");
    OK(sinter_slice(ctx, &x, &spec, &out));
    REFUSED(sinter_slice(ctx, &x, &spec, NULL), "out is NULL");
    out.dtype = SINTER_U32;
    REFUSED(sinter_slice(ctx, &x, &spec, &out), "the slice is I32 but out is U32");
    out.dtype = SINTER_F32;
    x = sinter_vector(x.data, SINTER_C64, 4);
    REFUSED(sinter_copy(ctx, &x, &out), "from is C64 but to is F32");
    x.dtype = SINTER_F32;
    out.strides[0] = 0;
    REFUSED(sinter_copy(ctx, &x, &out), "to is written, but has stride 0 on axis 0 of extent 4");
}

static int64_t random_position(random_source *random, int64_t reach) {
    static const int64_t extremes[] = {INT64_MIN,     INT64_MIN + 1, INT64_MAX,
                                       INT64_MAX - 1, INT32_MAX,     INT32_MIN};
    return random_below(random, 12) ? random_below(random, 2 * reach + 1) - reach
                                    : extremes[random_below(random, COUNT_OF(extremes))];
}

static sinter_slice_spec random_spec(random_source *random, int rank) {
    sinter_slice_spec spec = {
        .count = (int)random_below(random, rank < SINTER_MAX_RANK ? rank + 2 : rank)};
    const int64_t rarity = 4 + rank;
    for (int e = 0; e < SINTER_MAX_RANK; ++e) {
        const bool shrinks = random_below(random, rarity) == 0;
        spec.begin[e] = random_position(random, shrinks ? 1 : 12);
        spec.end[e] = random_position(random, 12);
        spec.step[e] = random_position(random, 3);
        spec.step[e] += spec.step[e] == 0 && random_below(random, rarity);
        spec.begin_mask |= (uint32_t)(random_below(random, rarity) > 1) << e;
        spec.end_mask |= (uint32_t)(random_below(random, rarity) > 1) << e;
        spec.shrink_mask |= (uint32_t)shrinks << e;
        spec.ellipsis_mask |= (uint32_t)(random_below(random, rarity) == 0) << e;
        spec.new_axis_mask |= (uint32_t)(random_below(random, rarity) == 0) << e;
    }
    return spec;
}

static void assert_slice(sinter_context *ctx, random_source *random, const placed *x,
                         const char *elements, const sinter_slice_spec *spec,
                         const picked *wanted) {
    const size_t size = sinter_dtype_size(x->view.dtype);
    placed out = place_raw(ctx, x->view.dtype,
                           random_layout(random, wanted->rank, wanted->shape, false), NULL);
    char *got = must_allocate(wanted->count, size);
    OK(sinter_slice(ctx, &x->view, spec, &out.view));
    fetch_raw(&out, got);
    for (int64_t i = 0; i < wanted->count; ++i)
        REQUIRE(!memcmp(got + (size_t)i * size, elements + (size_t)wanted->indices[i] * size, size),
                "a wrong element");
    free(got);
    discard(&out);
}

BACKEND_TEST(slices, random_ones_agree_with_the_oracle) {
    random_source random = {53};
    int refused = 0, filled = 0;
    for (int round = 0; round < 420; ++round) {
        const sinter_dtype dtype = (sinter_dtype)(SINTER_I8 + round % SINTER_C128);
        int64_t shape[SINTER_MAX_RANK];
        const int rank =
            random_shape(&random, round % 5 ? 4 : SINTER_MAX_RANK, round % 3 ? 500 : 40000, shape);
        char *elements = random_bytes(&random, 40000 * (int64_t)sinter_dtype_size(dtype));
        placed x = place_raw(ctx, dtype,
                             round % 2 ? scattered(&random, rank, shape) : row_major(rank, shape),
                             elements);
        for (int trial = 0; trial < 2; ++trial) {
            const sinter_slice_spec spec = random_spec(&random, rank);
            const picked wanted = pick_slice(rank, shape, &spec);
            sinter_tensor view;
            REQUIRE((sinter_slice_view(&x.view, &spec, &view) == SINTER_OK) == wanted.is_valid,
                    "round %d", round);
            if (wanted.is_valid)
                assert_slice(ctx, &random, &x, elements, &spec, &wanted);
            refused += !wanted.is_valid;
            filled += wanted.is_valid && wanted.count > 1;
            free(wanted.indices);
        }
        free(elements);
        discard(&x);
    }
    cr_assert(refused > 50 && filled > 300, "%d refused, %d filled", refused, filled);
}

BACKEND_TEST(slices, a_view_feeds_a_reduction) {
    const placed x = place_doubles(ctx, 10, (double[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    const sinter_slice_spec spec = parsed("8:1:-3, None");
    sinter_tensor view;
    double squares, least;
    int64_t index;
    OK(sinter_slice_view(&x.view, &spec, &view));
    OK(sinter_sqnorm(ctx, &view, &squares));
    OK(sinter_min_loc(ctx, &view, &least, &index));
    cr_assert(squares == 64 + 25 + 4 && least == 2 && index == 2);
}
