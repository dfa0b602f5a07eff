/* Block dots against exact sums over the whole vectors. */
#include "tests/mpi/library/launch.h"
#include "tests/reference/functors.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_VECTORS = 20, MOST_SUMS = 2 * 9 * 11 };

typedef struct block_case {
    int nx, ny, parts;
    int64_t length, stride;
} block_case;

static void require_pair(const block_case *c, sinter_dtype dtype, const number *x, const number *y,
                         const double *got) {
    const functor_row *cdot = functor_named("cdot");
    exact_sums sums = {.dtype = dtype};
    for (int64_t i = 0; i < c->length; ++i) {
        const number values[ROW_VECTORS] = {x[i], y[i]};
        cdot->add_element(&sums, values, values);
    }
    for (int r = 0; r < c->parts; ++r) {
        const double expected = exact_result(&sums, r, 1);
        REQUIRE(fabs(got[r] - expected) <= DBL_EPSILON / 2 * fabs(expected) +
                                               64 * DBL_EPSILON * DBL_EPSILON * sums.magnitude[r],
                "part %d of a sum is %.17g, not %.17g", r, got[r], expected);
    }
}

static void require_oracle(sinter_context *ctx, const block_case *c, sinter_dtype dtype,
                           split kind) {
    describe("%s, %d x %d x %d sums, split %d", sinter_dtype_name(dtype), c->nx, c->ny, c->parts,
             kind);
    const int vectors = c->nx + c->ny, count = c->nx * c->ny * c->parts;
    const part own = own_part(kind, c->length);
    random_source random = {(uint64_t)count + kind};
    number *whole[MOST_VECTORS] = {0};
    placed data[MOST_VECTORS];
    sinter_tensor views[MOST_VECTORS];
    /* The last rank is always contiguous, so that ranks take different paths. */
    const int64_t stride = launch.rank > 0 && launch.rank == launch.ranks - 1 ? 1 : c->stride;
    for (int v = 0; v < vectors; ++v) {
        whole[v] = random_numbers(&random, dtype, 10, c->length);
        data[v] = place(ctx, dtype, spaced(own.count, stride, 0), whole[v] + own.first);
        views[v] = data[v].view;
    }
    const bool on_device = (launch.rank + (int)kind) % 2;
    placed result = place_doubles(ctx, count, NULL);
    double got[MOST_SUMS] = {0};
    OK((c->parts == 2 ? sinter_block_cdot : sinter_block_dot)(
        ctx, c->nx, c->ny, views, views + c->nx, on_device ? result.view.data : got));
    if (on_device)
        fetch_raw(&result, got);
    for (int i = 0; i < c->nx; ++i)
        for (int j = 0; j < c->ny; ++j)
            require_pair(c, dtype, whole[i], whole[c->nx + j], got + (i * c->ny + j) * c->parts);
    require_same_on_all(got, sizeof got, "the sums");
    record_bits(got, sizeof got);
    discard(&result);
    for (int v = 0; v < vectors; ++v) {
        discard(&data[v]);
        free(whole[v]);
    }
}

/* 64 sums are the most that one gather takes. */
REPRODUCIBLE_CASE(block_dots_match_the_oracle) {
    static const block_case blocks[] = {{1, 1, 2, 9001, 1}, {3, 2, 1, 700, 1}, {17, 1, 2, 300, 1},
                                        {8, 8, 1, 90, 1},   {13, 5, 1, 90, 1}, {9, 11, 2, 70, 1},
                                        {2, 3, 2, 500, -2}, {11, 6, 1, 50, 3}};
    int variant = 0;
    for (size_t b = 0; b < COUNT_OF(blocks); ++b) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            FOR_EACH_SPLIT(kind) {
                if (is_sampled(variant++, 11))
                    require_oracle(ctx, &blocks[b], dtype, kind);
            }
        }
    }
}
