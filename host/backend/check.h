/* The "check" back end. It runs nothing. Its buffers are reserved addresses with no memory behind
   them, so that they are as distinct as real ones, and a stray access would fault. */
#ifndef HOST_BACKEND_CHECK_H
#define HOST_BACKEND_CHECK_H

#include "host/core/context.h"

/* Fills in a blank context. */
sinter_status check_open(sinter_context *ctx);

#endif
