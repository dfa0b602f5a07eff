#include "bindings/sundials/versions.h"

#if SUNDIALS_VERSION_MAJOR >= 7

/* SUNDIALS installs these for its own modules, and has no public way to raise an error. */
#include <sundials/priv/sundials_context_impl.h>
#include <sundials/priv/sundials_errors_impl.h>

communicator communicator_of(const sinter_context *ctx) {
#if SUNDIALS_MPI_ENABLED
    const SUNComm *comm = sinter_context_communicator(ctx);
    return comm ? *comm : SUN_COMM_NULL;
#else
    (void)ctx;
    return SUN_COMM_NULL;
#endif
}

void call_error_handlers(SUNContext sunctx, const char *call, int flag) {
    if (!sunctx)
        return;
    SUNHandleErrWithMsg(__LINE__, call, "libsinter_sundials", sinter_last_error(), flag, sunctx);
    /* Clears it, as the integrators do. Until then N_VCloneVectorArray would fail, on which SPGMR
       crashes. */
    (void)SUNContext_GetLastError(sunctx);
}

#else

communicator communicator_of(const sinter_context *ctx) {
    return sinter_context_communicator(ctx);
}

void call_error_handlers(SUNContext sunctx, const char *call, int flag) {
    (void)sunctx, (void)call, (void)flag;
}

#endif
