/* Left inside the contraction, a sum over one input alone would be done again for each of the
   other's free indices. */
#include "host/contract/contraction.h"

#include <math.h>

enum {
    WORTH_A_LAUNCH = 1 << 20, /* in products */
};

/* Moves the input's own summed axes from `rest` to `sum`, whose result takes the input's place.
   Returns the result's bytes. */
static int64_t take_own_axes(contract_problem *rest, int input, contract_problem *sum) {
    const contract_type type = rest->stored_types[input];
    int64_t bytes = element_bytes_of(type);
    int kept = 0;
    *sum = (contract_problem){.type = type, .stored_types = {type, type, type}};
    for (int a = 0; a < rest->rank; ++a) {
        contract_axis axis = rest->axes[a];
        const bool is_own = axis.group == GROUP_K && axis.strides[!input] == 0;
        if (is_own || axis.strides[input] != 0) {
            sum->axes[sum->rank++] =
                (contract_axis){axis.extent, {axis.strides[input], 0, is_own ? 0 : bytes}, GROUP_K};
            move_axis(sum, sum->rank - 1, is_own ? GROUP_K : GROUP_M, false);
        }
        if (is_own)
            continue;
        if (axis.strides[input] != 0) {
            axis.strides[input] = bytes;
            bytes *= axis.extent;
        }
        rest->axes[kept++] = axis;
    }
    rest->rank = kept;
    return bytes;
}

/* Not in 16 bits, where the sum would be rounded on its way through the workspace. */
void plan_early_sums(sinter_contraction *contraction) {
    for (int input = TENSOR_A; input <= TENSOR_B && contraction->problem.type >= CONTRACT_F32;
         ++input) {
        contract_problem rest = contraction->problem, sum;
        const int64_t products = product_count(&rest);
        const int64_t bytes = take_own_axes(&rest, input, &sum);
        const int64_t offset =
            contraction->early_bytes > 0 ? contraction->early_bytes : WORKSPACE_ALIGNMENT;
        const int64_t marks = group_count(&sum, GROUP_M);
        const int64_t taken = offset - contraction->early_bytes +
                              divide_up(bytes + marks, WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
        const int64_t own_products = product_count(&sum);
        if (group_count(&sum, GROUP_K) < 2 || products < WORTH_A_LAUNCH ||
            products / own_products <= SKINNY_COLUMNS ||
            taken > contraction->setting.workspace_limit)
            continue;
        strategy_setting setting = contraction->setting;
        setting.workspace_limit -= taken;
        /* The first sum's own workspace comes after the second's result, which may take all there
         * is. */
        strategy_setting own = setting;
        own.workspace_limit -=
            input == TENSOR_A
                ? least_of(own.workspace_limit, tensor_bytes(&rest, TENSOR_B) + WORKSPACE_ALIGNMENT)
                : 0;
        early_sum *early = &contraction->early[input];
        early->is_used = strategy_make(&sum, &own, STRATEGY_SKINNY, &early->sum);
        if (!early->is_used)
            continue;
        early->offset = offset;
        early->marks_offset = offset + bytes;
        early->weight = ldexp(4, ilogb((double)group_count(&sum, GROUP_K)));
        early->problem = sum;
        contraction->early_bytes += taken;
        contraction->problem = rest;
        contraction->setting = setting;
    }
}
