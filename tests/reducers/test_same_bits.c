/* Floating sums and products have one order. The sums cancel to rounding noise, so that
   it shows. */
#include "tests/reducers/trial.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct recording {
    problem problem;
    uint64_t hash;
} recordings[] = {
    {{2, {402, 301}, 3}, 0xf1f82a94f9d0b8d2},   {{2, {3, 20002}, 2}, 0x798ca256283f278e},
    {{2, {18, 2302}, 2}, 0x1fdefbcd6eafbcf5},   {{2, {700, 22}, 2}, 0xfd6f3b9ab0b80eda},
    {{2, {1102, 35}, 1}, 0x2edb8e46b0059ec9},   {{2, {9002, 3}, 1}, 0xe6e3a6fdb67cfa04},
    {{3, {14, 17, 31}, 5}, 0x41fcce3b1fde688b},
};

static void assert_recording(sinter_context *ctx, const struct recording *recording,
                             storage where) {
    uint64_t hash = 0;
    for (reducer_id id = SUM; id <= PRODUCT; ++id)
        for (sinter_dtype dtype = SINTER_BF16; dtype <= SINTER_C128; ++dtype) {
            const uint64_t one =
                run_trial(ctx, (trial){id, dtype, recording->problem, CANCELLING, where, dtype});
            hash = hash_bytes(hash, &one, sizeof one);
        }
    cr_expect_eq(hash, recording->hash, "recording %d, storage %d, on %s: 0x%016" PRIx64,
                 (int)(recording - recordings), where, sinter_context_device(ctx), hash);
}

BACKEND_TEST(same_bits, as_recorded) {
    for (size_t r = 0; r < COUNT_OF(recordings); ++r)
        assert_recording(ctx, &recordings[r], ROW_MAJOR);
}

BACKEND_TEST(same_bits, with_any_strides) {
    for (size_t r = 0; r < COUNT_OF(recordings); ++r) {
        assert_recording(ctx, &recordings[r], COLUMN_MAJOR);
        assert_recording(ctx, &recordings[r], r % 2 ? MISALIGNED : SCATTERED);
    }
}

Test(cpu_same_bits, with_any_thread_count) {
    static const char *const devices[] = {"cpu:1", "cpu:3", "cpu:7"};
    for (size_t r = 0; r < COUNT_OF(recordings); ++r) {
        sinter_context *ctx = open_backend(devices[r % COUNT_OF(devices)]);
        assert_recording(ctx, &recordings[r], ROW_MAJOR);
        sinter_context_destroy(ctx);
    }
}

BACKEND_TEST(same_bits, a_sum_is_a_dot_with_ones) {
    static const int64_t lengths[] = {2, 1030, 70002, 1200002};
    random_source random = {1};
    FOR_EACH_FLOAT_TYPE(dtype) {
        placed one = place(ctx, dtype, dense(1), &(number){1});
        for (size_t l = 0; l < COUNT_OF(lengths) - (dtype != SINTER_F64); ++l) {
            void *elements = must_allocate(lengths[l], sinter_dtype_size(dtype));
            draw_elements(&random, SUM, dtype, CANCELLING, lengths[l], elements);
            placed x = place_raw(ctx, dtype, dense(lengths[l]), elements);
            sinter_tensor ones = sinter_vector(one.view.data, dtype, lengths[l]);
            ones.strides[0] = 0;
            double sum[2] = {0, 0}, dot[2];
            OK(sinter_sum(ctx, &x.view, sum));
            OK(sinter_cdot(ctx, &ones, &x.view, dot));
            cr_assert(sum[0] == dot[0] && sum[1] == dot[1], "%s, %" PRId64 ": %a %a, not %a %a",
                      sinter_dtype_name(dtype), lengths[l], sum[0], sum[1], dot[0], dot[1]);
            discard(&x);
            free(elements);
        }
    }
}
