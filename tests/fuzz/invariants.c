#include "tests/fuzz/invariants.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void invariant_broken(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: broken invariant: %s\nlast error: %s\n", file, line, condition,
            sinter_last_error());
    abort();
}

void forget_last_error(void) {
    (void)sinter_fail(SINTER_OK, "");
}

sinter_status with_message(sinter_status status, const char *prefix) {
    const char *message = sinter_last_error();
    if (status != SINTER_OK)
        INVARIANT(strncmp(message, prefix, strlen(prefix)) == 0 && message[strlen(prefix)]);
    return status;
}

bool last_error_says(const char *words) {
    return strstr(sinter_last_error(), words) != NULL;
}
