/* A solve: attempts, each from the best x so far, until one converges or none is left. */
#ifndef HOST_SOLVERS_DRIVER_H
#define HOST_SOLVERS_DRIVER_H

#include "host/solvers/climb.h"
#include "host/solvers/history.h"
#include "host/solvers/upgrade.h"

typedef struct driver {
    linear_system system;
    attempt current;
    choice worked; /* in the last solve that had to change its method; else its `why` is NULL */
    upgrade_record upgrade;
    climb_record climb;
    bool has_new_values; /* that the current attempt has yet to follow */
    /* The recorded solves, which point into the current attempt, so that it must stay. Nothing
       tells when a captured one is gone. */
    int64_t recordings;
    double setup_seconds; /* since the last report */
    history_buffer history;
} driver;

/* `self` starts zeroed but for its system's `setup` and `all_rows`. Collective. Close it even if
   this fails. */
sinter_status driver_open(sinter_context *ctx, driver *self);
void driver_close(driver *self);

choice driver_first_choice(const driver *self);

/* Does now what the next solve would do to follow the matrix. Collective. */
sinter_status driver_refresh(driver *self);

/* The arguments have been validated. A solve that `has_missed` is SINTER_OK here. */
sinter_status driver_solve(driver *self, const sinter_solve_options *options, bool history_on_host,
                           const sinter_tensor *b, const sinter_tensor *x,
                           sinter_solve_report *report, bool *has_missed);

/* Whether the host has no choice to make during a solve, so that one can be recorded. */
bool driver_has_one_attempt(const driver *self);

/* For such a driver, in a graph or a capture. The history is in the context's memory. */
sinter_status driver_record(driver *self, const sinter_solve_options *options,
                            const sinter_tensor *b, const sinter_tensor *x);

/* Of the latest solve of such a driver. Waits. */
sinter_status driver_read_report(driver *self, sinter_solve_report *report, bool *has_missed);

#endif
