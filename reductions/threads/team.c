#include "reductions/threads/team.h"

#include "reductions/threads/workers.h"

enum {
    LEAST_SHARE_BYTES = 64 << 10,   /* with less to do, waking a thread costs more than it saves */
    BALANCED_SHARE_BYTES = 2 << 20, /* what a thread takes at a time from a long job */
    MAX_SHARES = 1 << 20,           /* keeps share_start from overflowing */
};

static int64_t shares_of(double bytes, int share_bytes, int64_t most) {
    return (int64_t)fmin(bytes / share_bytes, (double)(most < MAX_SHARES ? most : MAX_SHARES));
}

void team_run(const cpu_team *team, int64_t pieces, double bytes, team_work work, const void *job) {
    const int64_t balanced = shares_of(bytes, BALANCED_SHARE_BYTES, pieces);
    const int64_t fixed =
        shares_of(bytes, LEAST_SHARE_BYTES, pieces < team->threads ? pieces : team->threads);
    /* Cores do not get equal shares of the memory's bandwidth, so in a long job the quick ones
       take more. */
    if (fixed <= 1)
        work(job, 0, 1);
    else
        workers_run(team->workers, team->threads, balanced < 4 * team->threads ? fixed : balanced,
                    work, job);
}
