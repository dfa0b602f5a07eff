/* Plans that take one of Hopper's kernels whatever its estimate. */
#ifndef TESTS_ENGINE_FORCED_PLANS_H
#define TESTS_ENGINE_FORCED_PLANS_H

#include "host/contract/contraction.h"
#include "tests/support/backends.h"

/* Other cards have none of these kernels. */
#define NEEDS_HOPPER(ctx)              \
    if ((ctx)->hopper.processors == 0) \
    return

/* False if that kind does not take the problem. */
static inline bool force(sinter_context *ctx, sinter_contraction *plan, strategy_kind kind) {
    strategy made;
    if (plan->strategy_count == 0 || !strategy_make(&plan->problem, &plan->setting, kind, &made))
        return false;
    OK(contraction_adopt(ctx, plan, &made));
    return true;
}

#endif
