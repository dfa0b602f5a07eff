/* A listener that counts events by kind. */
#ifndef TESTS_SUPPORT_TALLY_H
#define TESTS_SUPPORT_TALLY_H

#include "tests/support/backends.h"

typedef struct tally {
    int heard[SINTER_EVENT_HOST_PACED + 1];
    char story[2048]; /* "kind label node<predecessor; " for each event, as far as they fit */
} tally;

/* Clears the tally, and makes it the context's listener. */
void tally_start(sinter_context *ctx, tally *events);

#endif
