#include "host/core/trace.h"

#if SINTER_HAS_CUDA

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

static nvtxDomainHandle_t domain;
static pthread_once_t domain_once = PTHREAD_ONCE_INIT;

static void create_domain(void) {
    domain = nvtxDomainCreateA("sinter");
}

void trace_push(const char *name) {
    pthread_once(&domain_once, create_domain);
    const nvtxEventAttributes_t range = {.version = NVTX_VERSION,
                                         .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                         .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                         .message.ascii = name};
    nvtxDomainRangePushEx(domain, &range);
}

void trace_pop(void) {
    nvtxDomainRangePop(domain);
}

#else /* NVTX comes with the CUDA toolkit. */

void trace_push(const char *name) {
    (void)name;
}

void trace_pop(void) {}

#endif
