/* Checks the arguments of an einsum. */
#include "host/core/overlap.h"
#include "host/core/scalar.h"
#include "host/einsum/plan.h"

#define TEN_NAMES(tens)                                                                     \
    "inputs[" tens "0]", "inputs[" tens "1]", "inputs[" tens "2]", "inputs[" tens "3]",     \
        "inputs[" tens "4]", "inputs[" tens "5]", "inputs[" tens "6]", "inputs[" tens "7]", \
        "inputs[" tens "8]", "inputs[" tens "9]"
static const char *const input_names[] = {TEN_NAMES(""), TEN_NAMES("1"), TEN_NAMES("2"),
                                          "inputs[30]", "inputs[31]"};
_Static_assert(sizeof input_names / sizeof *input_names == MOST_INPUTS, "each input has a name");

static sinter_status check_list(int count, const sinter_tensor *const *inputs) {
    if (count < 1 || count > MOST_INPUTS)
        return REFUSE("count is %d, but must be from 1 to %d", count, MOST_INPUTS);
    return inputs ? SINTER_OK : REFUSE("inputs is NULL");
}

sinter_status einsum_call_measure(int count, const sinter_tensor *const *inputs,
                                  const sinter_tensor *output, einsum_call *call) {
    TRY(check_list(count, inputs));
    call->count = count;
    for (int t = 0; t < count; ++t)
        TRY(view_measure(input_names[t], inputs[t], &call->views[t]));
    return view_measure("output", output, &call->views[count]);
}

sinter_status einsum_call_check(const sinter_context *ctx, sinter_scalar alpha, int count,
                                const sinter_tensor *const *inputs, sinter_scalar beta,
                                const sinter_tensor *output, einsum_call *call) {
    TRY(check_list(count, inputs));
    call->count = count;
    view *written = &call->views[count];
    TRY(view_check(ctx, "output", output, written));
    for (int t = 0; t < count; ++t) {
        TRY(view_check(ctx, input_names[t], inputs[t], &call->views[t]));
        TRY(view_check_apart(&call->views[t], written));
    }
    call->alpha = scalar_open(alpha);
    call->beta = scalar_open(beta);
    TRY(call_check_scalar(ctx, "alpha", &call->alpha, written));
    return call_check_scalar(ctx, "beta", &call->beta, written);
}
