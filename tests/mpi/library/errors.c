#include "tests/mpi/library/errors.h"

#include <stdio.h>
#include <string.h>

void require_same_error(sinter_context *ctx, sinter_status got, sinter_status wanted) {
    REQUIRE(got == wanted, "%s, not %s (last error: %s)", sinter_status_name(got),
            sinter_status_name(wanted), sinter_last_error());
    const char *cause = sinter_last_error() + strcspn(sinter_last_error(), ":");
    require_same_on_all(cause, strlen(cause), sinter_last_error());
    placed one = place_doubles(ctx, 1, (double[]){1});
    double ranks = 0;
    OK(sinter_asum(ctx, &one.view, &ranks));
    REQUIRE(ranks == launch.ranks, "afterwards, a one from each rank adds up to %g", ranks);
    discard(&one);
}

void require_blame(const char *call, int culprit, const char *cause) {
    char start[96];
    const size_t length = (size_t)snprintf(start, sizeof start, "%s: rank %d: ", call, culprit);
    const char *message = sinter_last_error();
    REQUIRE(strncmp(message, start, length) == 0 && strstr(message + length, cause),
            "\"%s\" is not \"%s...%s...\"", message, start, cause);
}
