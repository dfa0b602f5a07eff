/* From a device's name to an open context. */
#ifndef HOST_CONTEXT_DEVICE_CHOICE_H
#define HOST_CONTEXT_DEVICE_CHOICE_H

#include "host/core/context.h"

/* For a name without a number. */
typedef struct device_defaults {
    int gpu;     /* modulo the count of GPUs */
    int threads; /* 0: the default count */
} device_defaults;

sinter_status context_open(const char *device, device_defaults defaults, sinter_context **out);

#endif
