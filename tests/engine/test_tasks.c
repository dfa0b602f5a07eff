/* However the shares of a job take turns, each task goes to exactly one. */
#include "reductions/threads/tasks.h"
#include "tests/support/placed.h"

enum { MOST_TASKS = 300, MOST_SHARES = 2 * MOST_HELPING_SHARES };

static void walk_in_random_turns(random_source *random, int64_t tasks, int64_t shares, bool helps) {
    task_board board = {.threads = MOST_SHARES};
    task_walk walks[MOST_SHARES];
    int times_run[MOST_TASKS] = {0};
    for (int64_t share = 0; share < shares; ++share)
        walks[share] = task_walk_begin(helps ? &board : NULL, tasks, share, shares);
    for (int64_t running = shares; running > 0;) {
        task_walk *walk = &walks[random_below(random, running)];
        const int64_t task = task_walk_next(walk);
        REQUIRE(task < tasks, "there is no task %d", (int)task);
        if (task < 0)
            *walk = walks[--running];
        else
            ++times_run[task];
    }
    for (int64_t task = 0; task < tasks; ++task)
        REQUIRE(times_run[task] == 1, "task %d ran %d times", (int)task, times_run[task]);
}

Test(cpu_tasks, each_runs_once) {
    random_source random = {7};
    for (int trial = 0; trial < 400; ++trial) {
        const int64_t tasks = random_below(&random, MOST_TASKS + 1);
        walk_in_random_turns(&random, tasks, 1 + random_below(&random, MOST_SHARES), trial % 2);
    }
}

Test(cpu_tasks, a_share_does_its_own_and_then_the_others) {
    const int64_t expected[] = {2, 3, 4, 5, 0, 1, -1};
    task_board board = {.threads = 3};
    task_walk walk = task_walk_begin(&board, 6, 1, 3);
    for (size_t i = 0; i < COUNT_OF(expected); ++i)
        cr_assert_eq(task_walk_next(&walk), expected[i]);
}
