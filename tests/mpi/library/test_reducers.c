/* Whole-tensor reducers against the oracle on all ranks' elements. */
#include "tests/mpi/library/launch.h"
#include "tests/reducers/inputs.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 3, RESULT_BYTES = 16 };

typedef unsigned char answer[RESULT_BYTES];

/* Each result goes to the host or the device, as `own_random` has it. */
static void reduce_into(sinter_context *ctx, reducer_id id, const sinter_tensor *x,
                        random_source *own_random, answer *answers) {
    const int count = result_count(id);
    placed on_device[MOST_RESULTS];
    void *results[MOST_RESULTS] = {0};
    for (int r = 0; r < count; ++r) {
        results[r] = answers[r];
        if (random_below(own_random, 3) == 0) {
            on_device[r] = place_raw(ctx, result_type(id, x->dtype, r), dense(1), NULL);
            results[r] = on_device[r].view.data;
        }
    }
    OK(reduce_whole(ctx, id, x, results));
    for (int r = 0; r < count; ++r)
        if (results[r] != answers[r]) {
            fetch_raw(&on_device[r], answers[r]);
            discard(&on_device[r]);
        }
}

static void require_oracle(sinter_context *ctx, reducer_id id, sinter_dtype dtype, split kind,
                           uint64_t seed) {
    random_source random = {seed}, own_random = {seed * MOST_RANKS + (uint64_t)launch.rank};
    const flavour taste = (flavour)random_below(&random, 3);
    const int64_t rows = 1 + random_below(&random, random_below(&random, 8) ? 60 : 3000),
                  length = rows * COLUMNS;
    describe("%s of %s, split %d, flavour %d, %" PRId64 " elements", reducer_name(id),
             sinter_dtype_name(dtype), kind, taste, length);
    const size_t size = sinter_dtype_size(dtype);
    char *whole = must_allocate(length, size);
    draw_elements(&random, id, dtype, taste, length, whole);

    const part own = own_part(kind, rows);
    const arrangement where = random_below(&own_random, 2)
                                  ? scattered(&own_random, 2, (int64_t[]){own.count, COLUMNS})
                                  : dense(own.count * COLUMNS);
    placed x = place_raw(ctx, dtype, where, whole + (size_t)own.first * COLUMNS * size);
    _Alignas(RESULT_BYTES) answer answers[MOST_RESULTS] = {{0}};
    reduce_into(ctx, id, &x.view, &own_random, answers);
    for (int r = 0; r < result_count(id); ++r) {
        uint64_t bits;
        memcpy(&bits, answers[r], sizeof bits);
        REQUIRE(reducer_agrees(id, dtype, whole, length, r, result_type(id, dtype, r), answers[r]),
                "result %d is wrong: its bits are %#" PRIx64, r, bits);
    }
    require_same_on_all(answers, sizeof answers, "the results");
    if (taste != SPECIAL) /* devices make different NaNs */
        record_bits(answers, sizeof answers);
    discard(&x);
    free(whole);
}

REPRODUCIBLE_CASE(every_reducer_matches_the_oracle) {
    int variant = 0;
    FOR_EACH_REDUCER(id) {
        FOR_EACH_TYPE(dtype) {
            FOR_EACH_SPLIT(kind) {
                if (reducer_takes(id, dtype) && is_sampled(++variant, 6))
                    require_oracle(ctx, id, dtype, kind, (uint64_t)variant);
            }
        }
    }
}

RANK_CASE(ranks_may_want_different_results) {
    placed x = place_doubles(ctx, 2, (double[]){launch.rank, -launch.rank - 1});
    const bool wants_value = launch.rank % 2;
    double least = 0;
    int64_t index = 0;
    OK(sinter_min_loc(ctx, &x.view, wants_value ? &least : NULL, wants_value ? NULL : &index));
    REQUIRE(wants_value ? least == -launch.ranks : index == 2 * launch.ranks - 1, "%g at %" PRId64,
            least, index);
    discard(&x);
}
