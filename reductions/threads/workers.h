/* The threads that help a context's caller. Each starts when a job first needs it. */
#ifndef SINTER_REDUCTIONS_THREADS_WORKERS_H
#define SINTER_REDUCTIONS_THREADS_WORKERS_H

#include "reductions/threads/team.h"

/* For a team of `threads`, of which the caller is one. NULL if there is no memory. */
worker_pool *workers_create(int threads);

/* Returns when the threads have ended. The pool may be NULL. */
void workers_destroy(worker_pool *pool);

/* Runs each share once, on the caller and on fewer than `threads` workers. It cannot fail: the
   caller does the shares of workers that are late or could not start. */
void workers_run(worker_pool *pool, int threads, int64_t shares, team_work work, const void *job);

#endif
