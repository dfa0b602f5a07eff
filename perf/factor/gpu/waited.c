#include "perf/factor/gpu/waited.h"

enum { MOST_CALLS = 22, BUDGET_MICROSECONDS = 150000 };

static double time_when_idle(sinter_context *ctx) {
    must(sinter_synchronize(ctx));
    return now_microseconds();
}

double waited_microseconds(sinter_context *ctx, timed_call prepare, timed_call call, void *argument,
                           int fewest) {
    double times[MOST_CALLS], spent = 0;
    int calls = 0;
    for (bool goes_on = true; goes_on && calls < MOST_CALLS;) {
        if (prepare)
            prepare(argument, calls);
        const double start = time_when_idle(ctx);
        call(argument, calls);
        spent += times[calls++] = time_when_idle(ctx) - start;
        const bool lacks_a_middle = calls > 1 && calls % 2 == 1; /* without the warm-up */
        goes_on = calls < fewest || spent < BUDGET_MICROSECONDS || lacks_a_middle;
    }
    return calls == 1 ? times[0] : median(times + 1, calls - 1);
}
