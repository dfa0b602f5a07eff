#include "tests/limits/contexts.h"

CPU_TEST(tensors, may_have_rank_32) {
    double elements[6] = {1, 2, 3, 4, 5, 6}, result = 0, row_sums[2] = {0};
    const sinter_tensor x = deepest_matrix(elements);
    OK(sinter_sqnorm(ctx, &x, &result));
    cr_assert_eq(result, 91);
    int axes[SINTER_MAX_RANK - 1];
    for (int axis = 1; axis < SINTER_MAX_RANK; ++axis)
        axes[axis - 1] = axis;
    sinter_tensor sums = sinter_vector(row_sums, SINTER_F64, 2);
    OK(sinter_sum_along(ctx, SINTER_MAX_RANK - 1, axes, &x, &sums));
    cr_assert(row_sums[0] == 6 && row_sums[1] == 15);
}

CHECK_TEST(tensors, may_fill_2_to_the_62_bytes) {
    double result;
    const sinter_tensor dense = sinter_vector(NULL, SINTER_F64, TWO_TO(59)),
                        sparse = sinter_matrix(NULL, SINTER_F64, 2, 2, 1 - TWO_TO(58), TWO_TO(58));
    OK(sinter_sqnorm(ctx, &dense, &result));
    OK(sinter_sqnorm(ctx, &sparse, &result));
}

CHECK_AND_CPU_TEST(tensors, one_element_past_2_to_the_62_bytes_is_refused) {
    double element = 0, result;
    const sinter_tensor dense = sinter_vector(&element, SINTER_F64, TWO_TO(59) + 1),
                        repeated = sinter_matrix(&element, SINTER_F64, 2, TWO_TO(58) + 1, 0, 0),
                        empty = sinter_matrix(NULL, SINTER_F64, 0, TWO_TO(59) + 1, 0, 0),
                        sparse = sinter_matrix(&element, SINTER_F64, 2, 2, -TWO_TO(58), TWO_TO(58));
    REFUSED(sinter_sqnorm(ctx, &dense, &result), "its size passes 2^62 bytes at axis 0");
    REFUSED(sinter_sqnorm(ctx, &repeated, &result), "its size passes 2^62 bytes at axis 1");
    REFUSED(sinter_sqnorm(ctx, &empty, &result), "its size passes 2^62 bytes at axis 1");
    REFUSED(sinter_sqnorm(ctx, &sparse, &result), "spans more than 2^62 bytes");
}

CHECK_AND_CPU_TEST(tensors, stay_inside_the_address_space) {
    double element = 0, result;
    const sinter_tensor x = {&element, SINTER_F64, 1, {2}, {-TWO_TO(58)}};
    REFUSED(sinter_sqnorm(ctx, &x, &result), "outside the address space");
}

Test(cpu_views, reach_rank_32_and_no_more) {
    double element = 0;
    int64_t ones[SINTER_MAX_RANK + 1];
    for (int axis = 0; axis <= SINTER_MAX_RANK; ++axis)
        ones[axis] = 1;
    const sinter_tensor x = sinter_vector(&element, SINTER_F64, 1);
    sinter_tensor broadcast, reshaped;
    OK(sinter_broadcast_view(&x, SINTER_MAX_RANK, ones, &broadcast));
    OK(sinter_reshape_view(&x, SINTER_MAX_RANK, ones, &reshaped));
    cr_assert(broadcast.rank == 32 && reshaped.rank == 32);
    REFUSED(sinter_broadcast_view(&x, 33, ones, &broadcast), "a rank is 0 to 32");
    REFUSED(sinter_reshape_view(&x, 33, ones, &reshaped), "0 to 32");
}

Test(cpu_views, broadcast_to_2_to_the_62_bytes_and_no_more) {
    double element = 0;
    const sinter_tensor x = sinter_vector(&element, SINTER_F64, 1);
    sinter_tensor view;
    OK(sinter_broadcast_view(&x, 1, (int64_t[]){TWO_TO(59)}, &view));
    cr_assert(view.shape[0] == TWO_TO(59) && view.strides[0] == 0);
    REFUSED(sinter_broadcast_view(&x, 1, (int64_t[]){TWO_TO(59) + 1}, &view), "2^62 bytes");
}

CPU_TEST(slices, may_have_32_entries) {
    double elements[6] = {1, 2, 3, 4, 5, 6}, picked[3] = {0};
    const sinter_tensor x = deepest_matrix(elements);
    sinter_tensor out = sinter_vector(picked, SINTER_F64, 3);
    sinter_slice_spec spec;
    OK(sinter_slice_parse("1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,::-1,",
                          &spec));
    cr_assert_eq(spec.count, 32);
    OK(sinter_slice(ctx, &x, &spec, &out));
    cr_assert(picked[0] == 6 && picked[1] == 5 && picked[2] == 4);
}
