#include "tests/sundials/support.h"

#include <stdlib.h>
#include <string.h>

SUNContext sundials(void) {
    static SUNContext context;
    if (context)
        return context;
#if SUNDIALS_VERSION_MAJOR >= 7
    SUCCEEDS(SUNContext_Create(SUN_COMM_NULL, &context));
    SUCCEEDS(SUNContext_ClearErrHandlers(context)); /* the first one prints */
#else
    SUCCEEDS(SUNContext_Create(NULL, &context));
#endif
    return context;
}

static bool is_serial(N_Vector v) {
    return N_VGetVectorID(v) == SUNDIALS_NVEC_SERIAL;
}

N_Vector new_vector(sinter_context *ctx, sunindextype length, const sunrealtype *values) {
    N_Vector v = ctx ? N_VNew_Sinter(ctx, length, sundials()) : N_VNew_Serial(length, sundials());
    REQUIRE(v, "%s", sinter_last_error());
    if (values)
        write_vector(v, values);
    return v;
}

sunindextype part_length(N_Vector v) {
    return is_serial(v) ? N_VGetLength(v)
                        : v->ops->nvgetlocallength(v); /* 6.4 deprecates the call */
}

sunrealtype *read_vector(N_Vector v) {
    sunrealtype *values = must_allocate(part_length(v), sizeof *values);
    if (is_serial(v))
        memcpy(values, N_VGetArrayPointer(v), (size_t)part_length(v) * sizeof *values);
    else
        OK(N_VCopyToHost_Sinter(v, values));
    return values;
}

void write_vector(N_Vector v, const sunrealtype *values) {
    if (is_serial(v))
        memcpy(N_VGetArrayPointer(v), values, (size_t)part_length(v) * sizeof *values);
    else
        OK(N_VCopyFromHost_Sinter(v, values));
}

void destroy_vectors(N_Vector *until_null) {
    while (*until_null)
        N_VDestroy(*until_null++);
}

bool is_close(double got, double wanted, double tolerance) {
    return got == wanted || (isnan(got) && isnan(wanted)) ||
           (isfinite(wanted) && fabs(got - wanted) <= tolerance * fabs(wanted));
}

void require_near(N_Vector got, N_Vector wanted, double tolerance) {
    sunrealtype *own = read_vector(got), *other = read_vector(wanted);
    const double limit = tolerance * N_VMaxNorm(wanted);
    for (sunindextype i = 0; i < part_length(got); ++i)
        REQUIRE(fabs(own[i] - other[i]) <= limit, "element %ld is %.17g, not %.17g", (long)i,
                own[i], other[i]);
    free(own);
    free(other);
}
