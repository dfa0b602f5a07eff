/* The copy between views, for the library's own use too. */
#ifndef HOST_SLICE_COPY_H
#define HOST_SLICE_COPY_H

#include "device/slice/formulas/plan.h"
#include "host/core/view.h"

/* sinter_copy, with the names that its messages use. */
sinter_status copy_checked(sinter_context *ctx, const char *from_name, const sinter_tensor *from,
                           const char *to_name, const sinter_tensor *to);

/* These two are for valid views that are not empty and do not overlap. */
sinter_status copy_apart(sinter_context *ctx, const sinter_tensor *from, const sinter_tensor *to);
void copy_plan_make(const sinter_tensor *from, const sinter_tensor *to, bool for_gpu,
                    copy_plan *plan);

#endif
