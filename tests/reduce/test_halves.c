/* A call in a half type, or with inputs that broadcast, gives what the same call gives on dense F32
   copies, which test_oracle.c holds against the formulas. */
#include "tests/reference/functors.h"
#include "tests/support/operand.h"

#include <string.h>

static void compare(sinter_context *ctx, random_source *random, const functor_row *row,
                    sinter_dtype dtype, bool is_dense) {
    int64_t shape[SINTER_MAX_RANK];
    const int rank = random_shape(random, 3, 1 + random_below(random, 3000), shape);
    const int count = vector_count(row);
    operand tried[ROW_VECTORS];
    placed plain[ROW_VECTORS];
    sinter_tensor tried_views[ROW_VECTORS], plain_views[ROW_VECTORS];
    for (int v = 0; v < count; ++v) {
        const bool is_read_only = row->vectors[v] == 'r';
        arrangement where =
            is_dense ? row_major(rank, shape) : random_layout(random, rank, shape, is_read_only);
        const int repeated =
            v > 0 && is_read_only && !is_dense ? (int)random_below(random, 2 * rank) : rank;
        if (repeated < rank)
            where.view.strides[repeated] = 0;
        double *values = values_for(&where);
        for (int64_t i = 0; i < element_count(&where.view); ++i)
            values[i] = (one_in(random, 2) ? 1 : -1) * float_above(random, 0.5);
        tried[v] = operand_of(ctx, dtype, where, values);
        void *floats = elements_of(SINTER_F32, tried[v].at.count, values);
        plain[v] = place_raw(ctx, SINTER_F32, row_major(rank, shape), floats);
        free(floats);
        tried_views[v] = tried[v].at.view;
        plain_views[v] = plain[v].view;
        if (repeated < rank)
            tried_views[v].shape[repeated] = 1;
    }
    const sinter_scalar scalars[] = {sinter_real(0.3), sinter_real(-1.7), sinter_real(0.9)};
    const int64_t site = takes_site(row) ? shape[rank - 1] : 1;
    double got[ROW_RESULTS] = {0}, wanted[ROW_RESULTS] = {0};
    OK(row->call(ctx, site, scalars, tried_views, got));
    OK(row->call(ctx, site, scalars, plain_views, wanted));
    for (int r = 0; r < ROW_RESULTS; ++r)
        REQUIRE(got[r] == wanted[r], "%s in %s gives %a, not %a", row->name,
                sinter_dtype_name(dtype), got[r], wanted[r]);
    for (int v = 0; v < count; ++v) {
        number *floats = fetch(&plain[v]);
        for (int64_t i = 0; i < plain[v].count; ++i)
            tried[v].values[i] = creal(floats[i]);
        require_values(&tried[v].at, tried[v].values, row->name);
        discard(&plain[v]);
        free(floats);
        free(tried[v].values);
    }
}

BACKEND_TEST(halves, and_broadcasts_match_dense_floats) {
    random_source random = {16};
    FOR_EACH_FUNCTOR(row) {
        for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_F32; ++dtype)
            for (int round = dtype == SINTER_F32; round < 3; ++round)
                compare(ctx, &random, row, dtype, round == 0);
    }
}

/* Long enough that a GPU's blocks take several tiles each. */
BACKEND_TEST(halves, update_long_vectors) {
    enum { LENGTH = (1 << 22) + 4099, THREE = 0x4200 };
    sinter_tensor x;
    uint16_t *bits = must_allocate(LENGTH, sizeof *bits);
    double sum;
    OK(sinter_tensor_alloc(ctx, SINTER_F16, 1, &(int64_t){LENGTH}, &x));
    OK(sinter_fill(ctx, sinter_real(1), &x));
    OK(sinter_axpy(ctx, sinter_real(2), &x, &x));
    OK(sinter_asum(ctx, &x, &sum));
    OK(sinter_download(ctx, &x, bits));
    cr_assert_eq(sum, 3.0 * LENGTH);
    for (int i = 0; i < LENGTH; ++i)
        REQUIRE(bits[i] == THREE, "element %d is %#x", i, bits[i]);
    free(bits);
}

VALIDATION_TEST(halves, a_column_and_a_row_make_no_outer_product) {
    sinter_tensor square;
    OK(sinter_tensor_alloc(ctx, SINTER_F16, 2, (int64_t[]){4, 4}, &square));
    sinter_tensor row = sinter_vector(square.data, SINTER_F16, 4),
                  column = sinter_matrix(square.data, SINTER_F16, 4, 1, 4, 1);
    double result;
    REFUSED(sinter_dot(ctx, &column, &row, &result),
            "x is [4, 1] but y is [4], and y does not broadcast");
    REFUSED(sinter_axpy(ctx, sinter_real(1), &square, &row), "x is [4, 4] but y is [4]");
}
