#include "host/core/switches.h"

#include <stdlib.h>
#include <string.h>

bool switch_is_on(const char *name) {
    const char *value = getenv(name);
    return value && strcmp(value, "1") == 0;
}

bool portable_path_is_forced(void) {
    return switch_is_on("SINTER_PORTABLE");
}
