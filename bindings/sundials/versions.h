/* What differs between SUNDIALS 6 and 7, under one set of names. */
#ifndef BINDINGS_SUNDIALS_VERSIONS_H
#define BINDINGS_SUNDIALS_VERSIONS_H

#include <sinter/sundials.h>

/* An integrator takes a linear solver's flag for success unless it knows it, so these three are
   all that the binding gives for its own failures. */
#if SUNDIALS_VERSION_MAJOR >= 7
enum {
    FLAG_BAD_INPUT = SUN_ERR_ARG_INCOMPATIBLE,
    FLAG_OUT_OF_MEMORY = SUN_ERR_MEM_FAIL,
    FLAG_SINTER_FAILED = SUN_ERR_EXT_FAIL
};
typedef SUNComm communicator;
#else
enum {
    FLAG_BAD_INPUT = SUNLS_ILL_INPUT,
    FLAG_OUT_OF_MEMORY = SUNLS_MEM_FAIL,
    FLAG_SINTER_FAILED = SUNLS_PACKAGE_FAIL_UNREC
};
typedef void *communicator;
#endif

enum { FLAG_SUCCESS = 0 };

communicator communicator_of(const sinter_context *ctx);

/* Hands sinter_last_error() to the context's error handlers, which SUNDIALS 6 does not have. */
void call_error_handlers(SUNContext sunctx, const char *call, int flag);

#endif
