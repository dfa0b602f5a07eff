/* Several contexts whose threads crowd the cores. It is a program of its own, because Criterion
   does not run under ThreadSanitizer. */
#include "tests/threads/jobs.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Rounds of every width follow each other, and now and then the workers have time to fall asleep.
 */
static void *work_in_a_crowd(void *is_right) {
    sinter_context *ctx = NULL;
    bool right = sinter_context_create("cpu:4", &ctx) == SINTER_OK;
    for (int round = 0; right && round < 1000; ++round) {
        right = dot_is_right(ctx, 4500 * (1 + round % 5));
        if (round % 100 == 0)
            usleep(5000);
    }
    *(bool *)is_right = right && dot_is_right(ctx, 2 * LONG_DOT) && product_is_right(ctx, 1);
    sinter_context_destroy(ctx);
    return NULL;
}

int main(void) {
    enum { CALLERS = 4 };
    pthread_t callers[CALLERS];
    bool is_right[CALLERS];
    int started = 0, right = 0;
    while (started < CALLERS &&
           pthread_create(&callers[started], NULL, work_in_a_crowd, &is_right[started]) == 0)
        ++started;
    for (int c = 0; c < started; ++c) {
        pthread_join(callers[c], NULL);
        right += is_right[c];
    }
    printf("%d of %d callers got the right results.\n", right, CALLERS);
    return right == CALLERS ? EXIT_SUCCESS : EXIT_FAILURE;
}
