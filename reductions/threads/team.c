#include "reductions/threads/team.h"

#include "reductions/counts.h"
#include "reductions/threads/workers.h"

enum {
    LEAST_SHARE_BYTES = 64 << 10, /* with less to do, waking a thread costs more than it saves */
    MOST_SHARE_BYTES = 2 << 20,   /* what a thread takes at a time from a long job */
    SHARES_TO_BALANCE = 8,        /* for each thread */
    MAX_SHARES = 1 << 20,         /* keeps share_start from overflowing */
};

/* Cores differ in speed, as when one's sibling is busy, so where a job allows it the quick ones get
   shares to take over. In a shorter job, looking for those would cost more than it saves. */
static int64_t count_shares(int threads, int64_t pieces, double bytes) {
    const double most = bytes / LEAST_SHARE_BYTES, balancing = (double)threads * SHARES_TO_BALANCE;
    const double wanted =
        most < balancing ? fmin(most, threads) : fmax(balancing, bytes / MOST_SHARE_BYTES);
    return (int64_t)fmin(wanted, (double)least_of(pieces, MAX_SHARES));
}

void team_run(const cpu_team *team, int64_t pieces, double bytes, team_work work, const void *job) {
    const int64_t shares = team->threads > 1 ? count_shares(team->threads, pieces, bytes) : 1;
    if (shares <= 1)
        work(job, 0, 1);
    else
        workers_run(team->workers, team->threads, shares, work, job);
}
