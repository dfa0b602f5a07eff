#include "reductions/cpu/team.h"

enum {
    LEAST_SHARE_BYTES = 64 << 10,   /* with less to do, waking a thread costs more than it saves */
    BALANCED_SHARE_BYTES = 2 << 20, /* what a thread takes at a time from a long job */
    MAX_SHARES = 1 << 20,           /* keeps share_start from overflowing */
};

static int64_t shares_of(double bytes, int share_bytes, int64_t most) {
    return (int64_t)fmin(bytes / share_bytes, (double)(most < MAX_SHARES ? most : MAX_SHARES));
}

/* Always with the whole team: libgomp ends and restarts threads when a team's size changes. */
void team_run(const cpu_team *team, int64_t pieces, double bytes, team_work work, const void *job) {
    const int64_t balanced = shares_of(bytes, BALANCED_SHARE_BYTES, pieces);
    const int64_t fixed =
        shares_of(bytes, LEAST_SHARE_BYTES, pieces < team->threads ? pieces : team->threads);
    if (fixed <= 1) {
        work(job, 0, 1);
    } else if (balanced < 4 * team->threads) {
        /* A thread gets the same part in every call, and finds it in its own cache. */
#pragma omp parallel for schedule(static, 1) num_threads(team->threads)
        for (int64_t share = 0; share < fixed; ++share)
            IN_IEEE_MODE(work(job, share, fixed));
    } else {
        /* Cores do not get equal shares of the memory's bandwidth, so the quick ones take more. */
#pragma omp parallel for schedule(dynamic) num_threads(team->threads)
        for (int64_t share = 0; share < balanced; ++share)
            IN_IEEE_MODE(work(job, share, balanced));
    }
}
