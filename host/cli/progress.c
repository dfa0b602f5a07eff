#include "host/cli/progress.h"

#include "host/cli/ranks.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

/* Each update of the line costs a wait, so short iterations get fewer of them. */
enum { LARGE_MATRIX_ENTRIES = 10000000, PROGRESS_EVERY_LARGE = 10, PROGRESS_EVERY = 100 };

/* Between two attempts, a call of the monitor follows each piece of news from the set-up, and must
   not write over it. */
static bool has_setup_news;

static bool is_watched(void) {
    return own_rank() == 0 && isatty(STDERR_FILENO);
}

static int show_setup(void *user, const char *stage, double fraction) {
    (void)user;
    fprintf(stderr, ERASE_LINE "set-up: %s, %d%%", stage, (int)(100 * fraction));
    has_setup_news = true;
    return 0;
}

static int show_iteration(void *user, int64_t iterations, double relative_residual) {
    (void)user;
    if (!has_setup_news)
        fprintf(stderr, ERASE_LINE "iteration %" PRId64 ", relative residual %.2e", iterations,
                relative_residual);
    has_setup_news = false;
    return 0;
}

void progress_watch_setup(sinter_solver_setup *setup) {
    if (is_watched())
        setup->progress = show_setup;
}

void progress_watch_solve(int64_t matrix_entries, sinter_solve_options *limits) {
    if (!is_watched())
        return;
    limits->monitor = show_iteration;
    limits->monitor_every =
        matrix_entries >= LARGE_MATRIX_ENTRIES ? PROGRESS_EVERY_LARGE : PROGRESS_EVERY;
}

void progress_erase(void) {
    if (is_watched())
        fputs(ERASE_LINE, stderr);
    has_setup_news = false;
}
