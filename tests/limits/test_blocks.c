#include "tests/limits/contexts.h"

static double elements[SINTER_MAX_BLOCK];
static sinter_tensor block[SINTER_MAX_BLOCK];

/* Vector i is the one number i + 1. */
static void fill_block(void) {
    for (int i = 0; i < SINTER_MAX_BLOCK; ++i) {
        elements[i] = i + 1;
        block[i] = sinter_vector(&elements[i], SINTER_F64, 1);
    }
}

CPU_TEST(blocks, a_dot_takes_1024_vectors_on_either_side) {
    double down[SINTER_MAX_BLOCK] = {0}, across[SINTER_MAX_BLOCK] = {0};
    fill_block();
    OK(sinter_block_dot(ctx, SINTER_MAX_BLOCK, 1, block, &block[2], down));
    OK(sinter_block_dot(ctx, 1, SINTER_MAX_BLOCK, &block[2], block, across));
    for (int i = 0; i < SINTER_MAX_BLOCK; ++i)
        REQUIRE(down[i] == 3 * (i + 1) && across[i] == down[i], "entry %d is wrong", i);
}

CPU_TEST(blocks, an_update_takes_1024_vectors_and_an_alpha_of_3_operands) {
    double total = 0, two = 2;
    sinter_tensor y = sinter_vector(&total, SINTER_F64, 1);
    const sinter_scalar operand = sinter_real_at(&two);
    fill_block();
    OK(sinter_block_axpy(ctx, SINTER_MAX_BLOCK, 1,
                         sinter_mul(operand, sinter_mul(operand, operand)), elements, block, &y));
    cr_assert_eq(total, 8.0 * 1024 * 1025 * 2049 / 6);
}

CHECK_AND_CPU_TEST(blocks, an_update_refuses_1025_vectors) {
    const sinter_scalar one = sinter_real(1);
    fill_block();
    REFUSED(sinter_block_axpy(ctx, 1025, 1, one, elements, block, block),
            "nx is 1025, but must be 0 to 1024");
    REFUSED(sinter_block_axpy(ctx, 1, 1025, one, elements, block, block),
            "ny is 1025, but must be 0 to 1024");
}
