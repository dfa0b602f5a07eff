/* Contractions and quantized products. */
#include "tests/limits/contexts.h"

#define INDICES_32 "abcdefghijklmnopqrstuvwxyzABCDEF"

static sinter_status contract(sinter_context *ctx, const char *spec, const sinter_tensor *a,
                              const sinter_tensor *b, sinter_tensor *c) {
    return sinter_contract(ctx, spec, sinter_real(1), a, b, sinter_real(0), c);
}

CPU_TEST(contractions, each_tensor_may_have_32_indices) {
    static const char *const specs[] = {INDICES_32 "," INDICES_32 "->" INDICES_32, "...,..."};
    for (int s = 0; s < 2; ++s) {
        double elements[6] = {1, 2, 3, 4, 5, 6}, squares[6] = {0};
        const sinter_tensor x = deepest_matrix(elements);
        sinter_tensor c = deepest_matrix(squares);
        OK(contract(ctx, specs[s], &x, &x, &c));
        cr_assert_arr_eq(squares, ((double[]){1, 4, 9, 16, 25, 36}), sizeof squares);
    }
}

CHECK_AND_CPU_TEST(contractions, an_output_of_33_axes_is_refused_however_it_is_spelt) {
    double elements[6] = {0}, results[6];
    const sinter_tensor a = deepest_matrix(elements), b = sinter_vector(elements, SINTER_F64, 1);
    sinter_tensor c = deepest_matrix(results);
    REFUSED(contract(ctx, INDICES_32 ",Z->" INDICES_32 "Z", &a, &b, &c),
            "more than 32 indices for c");
    REFUSED(contract(ctx, INDICES_32 ",Z", &a, &b, &c), "c would have more than 32 axes");
    REFUSED(contract(ctx, "...,Z", &a, &b, &c), "which is 33 axes, but it is [2, 1, ");
}

CHECK_TEST(contractions, may_have_2_to_the_62_products_and_no_more) {
    const sinter_tensor a = sinter_matrix(NULL, SINTER_F32, TWO_TO(20), TWO_TO(22), TWO_TO(22), 1);
    sinter_tensor b = sinter_matrix(NULL, SINTER_F32, TWO_TO(22), TWO_TO(20), TWO_TO(21), 1),
                  c = sinter_matrix(NULL, SINTER_F32, TWO_TO(20), TWO_TO(20), TWO_TO(21), 1);
    OK(contract(ctx, "ik,kj", &a, &b, &c));
    ++b.shape[1], ++c.shape[1];
    REFUSED(contract(ctx, "ik,kj", &a, &b, &c), "more than 2^62 products");
}

static sinter_status multiply_bytes(sinter_context *ctx, int64_t m, int64_t n) {
    const sinter_tensor a = sinter_matrix(NULL, SINTER_U8, m, 1, 1, 1),
                        b = sinter_matrix(NULL, SINTER_I8, 1, n, n, 1);
    sinter_tensor c = sinter_matrix(NULL, SINTER_I32, m, n, n, 1);
    return sinter_qgemm(ctx, NULL, &a, &b, &c);
}

CHECK_TEST(quantized, the_tiles_of_c_stay_below_2_to_the_31) {
    const int64_t rows = 16 * TWO_TO(16), columns = 32 * TWO_TO(15);
    OK(multiply_bytes(ctx, rows - 16, columns));
    REFUSED(multiply_bytes(ctx, rows - 15, columns),
            "tiles in c is 2147483648, but must be below 2^31");
}

CPU_TEST(quantized, a_product_may_have_rank_32) {
    uint8_t left[6] = {1, 2, 3, 4, 5, 6};
    int8_t right[3] = {1, 10, -100};
    int32_t sums[2] = {0};
    sinter_tensor a = deepest_matrix(NULL), c = a;
    const sinter_tensor b = sinter_matrix(right, SINTER_I8, 3, 1, 1, 1);
    a.data = left, a.dtype = SINTER_U8;
    c.data = sums, c.dtype = SINTER_I32, c.shape[SINTER_MAX_RANK - 1] = 1, c.strides[0] = 1;
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.b_zero_point = 1;
    OK(sinter_qgemm(ctx, &options, &a, &b, &c));
    cr_assert(sums[0] == -285 && sums[1] == -561);
}
