#include "host/contract/types.h"

#define REFUSE_PAIR(first, second, rule, ...)                         \
    REFUSE("%s is %s but %s is %s: " rule, (first)->name,             \
           sinter_dtype_name((first)->tensor->dtype), (second)->name, \
           sinter_dtype_name((second)->tensor->dtype), __VA_ARGS__)

sinter_status check_product_types(int count, const view *views) {
    const view *widest = views, *output = &views[count];
    TRY(type_check(views->name, views->tensor->dtype, TYPES_FROM(SINTER_F16)));
    for (const view *input = views + 1; input < output; ++input) {
        if (part_dtype_of(input->tensor->dtype) != part_dtype_of(widest->tensor->dtype))
            return REFUSE_PAIR(widest, input, "%s",
                               "the only inputs that mix are F32 with C64, and F64 with C128");
        if (input->tensor->dtype > widest->tensor->dtype)
            widest = input;
    }
    const sinter_dtype product = widest->tensor->dtype, given = output->tensor->dtype;
    const bool may_widen = product < SINTER_F32;
    if (given != product && !(may_widen && given == SINTER_F32))
        return REFUSE_PAIR(widest, output, "%s must be %s%s", output->name,
                           sinter_dtype_name(product), may_widen ? " or F32" : "");
    return SINTER_OK;
}
