/* Validation of scalars and of the place where a result goes. */
#ifndef HOST_CORE_SCALAR_H
#define HOST_CORE_SCALAR_H

#include "host/core/view.h"

#include <sinter/scalar.h>

scalar_program scalar_open(sinter_scalar scalar);

bool scalar_is_host_zero(const scalar_program *scalar);

/* Checks the operand count and where the operands are. */
sinter_status scalar_check(const sinter_context *ctx, const char *name,
                           const scalar_program *scalar);

/* The same, and that it is real if the view is. */
sinter_status scalar_check_for(const sinter_context *ctx, const char *name,
                               const scalar_program *scalar, const view *scaled);

/* Refuses an operand that lies in the view. */
sinter_status scalar_check_apart(const char *name, const scalar_program *scalar,
                                 const view *written);

/* Checks a `result` of `doubles` numbers, which none of the views may overlap. */
sinter_status result_check(const sinter_context *ctx, const double *result, int64_t doubles,
                           const view *views, int view_count, bool *on_host);

#endif
