#include "perf/bench.h"

#include "tests/reference/numbers.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("sinter-perf: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void must(sinter_status status) {
    if (status != SINTER_OK)
        give_up("%s", sinter_last_error());
}

void must_agree(double got, double expected, double tolerance) {
    if (!(fabs(got - expected) <= tolerance))
        give_up("wrong result: %.17g, where %.17g was expected", got, expected);
}

void json_begin(const char *device, const char *commit) {
    sinter_context *cpu;
    must(sinter_context_create("cpu", &cpu));
    printf("{\"device\": \"%s\", \"cpu\": \"%s\", \"commit\": \"%s\", \"results\": [", device,
           sinter_context_name(cpu), commit);
    sinter_context_destroy(cpu);
}

void json_add_case(const char *group, const char *name, measurement result, const char *details) {
    static const char *separator = "";
    printf("%s\n  {\"group\": \"%s\", \"case\": \"%s\", \"sinter_us\": %.3f, \"baseline\": \"%s\", "
           "\"baseline_us\": %.3f, \"bytes\": %.0f",
           separator, group, name, result.sinter_us, result.baseline, result.baseline_us,
           result.bytes);
    if (details)
        printf(", \"details\": %s", details);
    putchar('}');
    separator = ",";
}

void json_end(void) {
    puts("\n]}");
}

static int ascending(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return values[count / 2];
}

double now_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

double wall_microseconds(timed_call call, void *argument, int samples) {
    static int index; /* never starts over, so no call finds its buffers in the cache */
    const int warm_ups = samples / 4 + 1;
    double *times = must_allocate(warm_ups + samples, sizeof *times);
    for (int i = 0; i < warm_ups + samples; ++i) {
        const double start = now_microseconds();
        call(argument, index++);
        times[i] = now_microseconds() - start;
    }
    const double typical = median(times + warm_ups, samples);
    free(times);
    return typical;
}

double settled_microseconds(timed_call call, void *argument, double warm_up) {
    enum { BUDGET_MICROSECONDS = 6000 };
    for (const double start = now_microseconds(); now_microseconds() - start < warm_up;)
        call(argument, 0);
    const double rough = wall_microseconds(call, argument, 1);
    return wall_microseconds(call, argument, (int)fmin(101, fmax(3, BUDGET_MICROSECONDS / rough)));
}

void time_in_turns(timer time, timed_call own, void *own_argument, timed_call peer,
                   void *peer_argument, measurement *result) {
    enum { TURNS = 7 };
    double own_times[TURNS], peer_times[TURNS];
    for (int turn = 0; turn < TURNS; ++turn) {
        own_times[turn] = time(own, own_argument);
        peer_times[turn] = time(peer, peer_argument);
    }
    result->sinter_us = median(own_times, TURNS);
    result->baseline_us = median(peer_times, TURNS);
}
