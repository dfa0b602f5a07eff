/* sinter-solve is the only rank. */
#include "host/cli/ranks.h"

#include <string.h>

const char PROGRAM_NAME[] = "sinter-solve";

// NOLINTNEXTLINE(readability-non-const-parameter): MPI changes them
void ranks_start(int *argc, char ***argv) {
    (void)argc, (void)argv;
}

void ranks_stop(void) {}

int own_rank(void) {
    return 0;
}

bool all_succeeded(bool succeeded) {
    return succeeded;
}

int64_t largest_of_all(int64_t value) {
    return value;
}

sinter_status create_context(const options *chosen, sinter_context **ctx) {
    return sinter_context_create(chosen->device, ctx);
}

/* CG's work vectors take less than the first copy, which is freed before they exist. */
bool load_own_rows(const options *chosen, bool on_cpu, problem *task) {
    return problem_load(chosen, (poisson_share){0, 1, on_cpu ? 2 : 1}, task);
}

void collect_on_first(void *data, size_t bytes) {
    (void)data, (void)bytes;
}

void deal_from_first(const void *all, void *own, size_t bytes) {
    memcpy(own, all, bytes);
}
