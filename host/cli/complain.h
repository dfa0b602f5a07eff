/* Error messages on standard error. */
#ifndef HOST_CLI_COMPLAIN_H
#define HOST_CLI_COMPLAIN_H

#include <sinter/status.h>

#include <stdbool.h>

/* Prints "sinter-solve: message". A rank other than 0 holds it back, in case an earlier one has
   failed too. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void voice_held_complaint(void);

/* Complains and yields false. A macro, so that analysers see the result. */
#define REJECT(...) (complain(__VA_ARGS__), false)

/* sinter_last_error(), less the name of the C function. */
const char *last_error_without_call(void);

/* Complains unless `status` is SINTER_OK. */
static inline bool succeeded(sinter_status status) {
    if (status != SINTER_OK)
        complain("%s", last_error_without_call());
    return status == SINTER_OK;
}

#endif
