#include "tests/support/layouts.h"

#include <stdlib.h>
#include <string.h>

static int64_t product_of(const int64_t *extents, int count) {
    int64_t product = 1;
    while (count-- > 0)
        product *= extents[count];
    return product;
}

/* On dense arrays, a take is three nested loops. With `spoils`, a few indices are out of range. */
static void try_gather(sinter_context *ctx, random_source *random, int64_t size, bool spoils) {
    const sinter_dtype dtype = (sinter_dtype)(SINTER_I8 + random_below(random, SINTER_C128));
    const bool wide = random_below(random, 2);
    int64_t x_shape[SINTER_MAX_RANK], y_shape[SINTER_MAX_RANK], index_shape[3];
    const int rank = random_shape(random, 4, size, x_shape),
              index_rank = (int)random_below(random, 4);
    if (rank == 0)
        return;
    const int axis = (int)random_below(random, rank), after = rank - axis - 1;
    for (int a = 0; a < index_rank; ++a)
        index_shape[a] = 1 + random_below(random, index_rank == 1 ? 2 * x_shape[axis] : 4);
    memcpy(y_shape, x_shape, (size_t)axis * sizeof *y_shape);
    memcpy(y_shape + axis, index_shape, (size_t)index_rank * sizeof *y_shape);
    memcpy(y_shape + axis + index_rank, x_shape + axis + 1, (size_t)after * sizeof *y_shape);
    const int64_t outer = product_of(x_shape, axis), extent = x_shape[axis],
                  picks = product_of(index_shape, index_rank),
                  row = product_of(x_shape + axis + 1, after) * (int64_t)sinter_dtype_size(dtype);

    int64_t *picked = calloc((size_t)picks, sizeof *picked);
    int32_t *narrow = calloc((size_t)picks, sizeof *narrow);
    const int64_t bad[] = {extent, -extent - 1, wide ? INT64_MIN : INT32_MIN,
                           wide ? INT64_MAX : INT32_MAX};
    for (int64_t p = 0; p < picks; ++p) {
        picked[p] = spoils && p % 5 == 0 ? bad[random_below(random, 4)]
                                         : random_below(random, 2 * extent) - extent;
        narrow[p] = (int32_t)picked[p];
    }
    char *data = random_bytes(random, outer * extent * row);
    placed x = place_raw(ctx, dtype, random_layout(random, rank, x_shape, false), data);
    placed indices = place_raw(ctx, wide ? SINTER_I64 : SINTER_I32,
                               random_layout(random, index_rank, index_shape, false),
                               wide ? (void *)picked : narrow);
    placed y =
        place_raw(ctx, dtype, random_layout(random, rank - 1 + index_rank, y_shape, false), NULL);
    OK(sinter_gather(ctx, random_below(random, 2) ? axis : axis - rank, &x.view, &indices.view,
                     &y.view));
    REQUIRE(sinter_synchronize(ctx) == (spoils ? SINTER_BAD_INDEX : SINTER_OK),
            "the wait's status");

    char *got = malloc((size_t)(outer * picks * row)), *zeros = calloc(1, (size_t)row);
    fetch_raw(&y, got);
    for (int64_t o = 0; o < outer; ++o)
        for (int64_t p = 0; p < picks; ++p) {
            const char *wanted = spoils && p % 5 == 0
                                     ? zeros
                                     : data + (o * extent + (picked[p] + extent) % extent) * row;
            REQUIRE(memcmp(got + (o * picks + p) * row, wanted, (size_t)row) == 0,
                    "%s, axis %d of %d: pick %ld of slab %ld", sinter_dtype_name(dtype), axis, rank,
                    (long)p, (long)o);
        }
    discard(&x), discard(&indices), discard(&y);
    free(picked), free(narrow), free(data), free(got), free(zeros);
}

BACKEND_TEST(gather, matches_take) {
    random_source random = {19};
    for (int trial = 0; trial < 400; ++trial)
        try_gather(ctx, &random, trial % 50 == 0 ? 100000 : 500, false);
}

BACKEND_TEST(gather, gives_zeros_for_bad_indices) {
    random_source random = {20};
    for (int trial = 0; trial < 100; ++trial)
        try_gather(ctx, &random, trial % 50 == 0 ? 100000 : 500, true);
}

typedef struct lookup {
    placed table, tokens, out;
} lookup;

static lookup open_lookup(sinter_context *ctx, int32_t second_token) {
    return (lookup){place_doubles(ctx, 3, (double[]){10, 20, 30}),
                    place_raw(ctx, SINTER_I32, dense(2), (int32_t[]){2, second_token}),
                    place_doubles(ctx, 2, (double[]){0, 0})};
}

static sinter_status look_up(sinter_context *ctx, lookup *on) {
    return sinter_gather(ctx, 0, &on->table.view, &on->tokens.view, &on->out.view);
}

BACKEND_TEST(gather, reports_a_bad_index_once_at_the_next_wait) {
    lookup on = open_lookup(ctx, 7);
    const char *words = "sinter_gather met the index 7 on an axis of extent 3";
    double got[2];
    OK(look_up(ctx, &on));
    OK(sinter_scale(ctx, sinter_real(2), &on.out.view));
    assert_refusal(sinter_download(ctx, &on.out.view, got), SINTER_BAD_INDEX, words, "download");
    cr_assert(got[0] == 60 && got[1] == 0);
    OK(sinter_synchronize(ctx));
    OK(look_up(ctx, &on));
    assert_refusal(sinter_sqnorm(ctx, &on.out.view, got), SINTER_BAD_INDEX, words, "sqnorm");
    cr_assert_eq(got[0], 900);
    OK(look_up(ctx, &on));
    assert_refusal(sinter_max(ctx, &on.out.view, got), SINTER_BAD_INDEX, words, "max");
    OK(sinter_synchronize(ctx));
}

BACKEND_TEST(gather, leaves_a_bad_index_to_the_solve_and_not_its_making) {
    lookup on = open_lookup(ctx, 7);
    placed x = place_doubles(ctx, 2, (double[]){0, 0});
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    arrays.rows = arrays.cols = arrays.entries = 2;
    arrays.row_offsets = arrays.columns = (int32_t[]){0, 1, 2};
    arrays.values = (double[]){2, 2};
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    sinter_solver *solver;
    OK(look_up(ctx, &on));
    OK(sinter_csr_create(ctx, &arrays, &setup.matrix));
    OK(sinter_solver_create(ctx, &setup, &solver));
    cr_assert_eq(sinter_solve(ctx, solver, NULL, &on.out.view, &x.view, &report), SINTER_BAD_INDEX);
    OK(sinter_solve(ctx, solver, NULL, &on.out.view, &x.view, &report));
}

BACKEND_TEST(gather, replays_on_new_indices) {
    lookup on = open_lookup(ctx, 0);
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(look_up(ctx, &on));
    OK(sinter_graph_end(ctx, &graph));
    for (int32_t token = 3; token >= -3; --token) {
        double got[2];
        OK(sinter_upload(ctx, (int32_t[]){2, token}, &on.tokens.view));
        OK(sinter_graph_launch(ctx, graph));
        cr_assert_eq(sinter_download(ctx, &on.out.view, got),
                     token == 3 ? SINTER_BAD_INDEX : SINTER_OK);
        cr_assert_eq(got[1], token == 3 ? 0 : 10 * (1 + (token + 3) % 3));
    }
}

VALIDATION_TEST(gather, refuses_bad_input) {
    sinter_tensor x, indices, y;
    OK(sinter_tensor_alloc(ctx, SINTER_I32, 2, (int64_t[]){5, 4}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_I32, 1, (int64_t[]){3}, &indices));
    OK(sinter_tensor_alloc(ctx, SINTER_I32, 2, (int64_t[]){3, 4}, &y));
    sinter_tensor floats = sinter_matrix(y.data, SINTER_F32, 3, 4, 4, 1), top = part_of(&x, ":3"),
                  none = part_of(&x, ":0"), column = part_of(&y, ":, 0"), no_y = part_of(&y, ":0"),
                  no_indices = part_of(&indices, ":0");
    REFUSED(sinter_gather(ctx, 2, &x, &indices, &y), "axis is 2, but x has rank 2");
    REFUSED(sinter_gather(ctx, -3, &x, &indices, &y), "axis is -3");
    REFUSED(sinter_gather(ctx, 0, &x, NULL, &y), "indices is NULL");
    REFUSED(sinter_gather(ctx, 0, &x, &floats, &y), "indices is F32");
    REFUSED(sinter_gather(ctx, 0, &x, &indices, &floats), "x is I32 but y is F32");
    REFUSED(sinter_gather(ctx, 0, &x, &indices, &column), "y is [3], x is [5, 4] and");
    REFUSED(sinter_gather(ctx, 1, &x, &indices, &y),
            "y is [3, 4], x is [5, 4] and indices is [3], so for axis 1, y must be [5, 3]");
    REFUSED(sinter_gather(ctx, 0, &x, &indices, &top), "overlaps x");
    REFUSED(sinter_gather(ctx, 0, &x, &column, &y), "overlaps indices");
    REFUSED(sinter_gather(ctx, 0, &none, &indices, &y), "no index is in range");
    OK(sinter_gather(ctx, 0, &none, &no_indices, &no_y));
}
