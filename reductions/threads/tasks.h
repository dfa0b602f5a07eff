/* Tasks that each belong to a share of team_run, which finds their data in its own cache. A share
   that has finished takes on the tasks of others, so that one slow core does not hold up a job. */
#ifndef SINTER_REDUCTIONS_THREADS_TASKS_H
#define SINTER_REDUCTIONS_THREADS_TASKS_H

#include "reductions/threads/team.h"

#include <stdatomic.h>

enum { MOST_HELPING_SHARES = 64 }; /* with more, each keeps to its own tasks */

/* Starts zeroed but for `threads`. */
typedef struct task_board {
    int threads;
    struct {
        _Alignas(128) _Atomic int64_t taken; /* processors fetch cache lines in pairs */
    } shares[MOST_HELPING_SHARES];
} task_board;

typedef struct task_walk {
    task_board *board; /* or NULL, if no share is to help another */
    int64_t tasks, share, shares;
    int64_t taken;   /* without a board */
    int64_t emptied; /* shares, counting from its own */
} task_walk;

/* Where the shares outnumber the threads, team_run already gives the quick ones more. */
static inline task_walk task_walk_begin(task_board *board, int64_t tasks, int64_t share,
                                        int64_t shares) {
    const bool helps = board && shares <= board->threads && shares <= MOST_HELPING_SHARES;
    return (task_walk){helps ? board : NULL, tasks, share, shares, 0, 0};
}

/* Gives each task to one share, and -1 once none is left for this one. */
int64_t task_walk_next(task_walk *walk);

#endif
