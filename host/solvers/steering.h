/* A solver on ranks records nothing: the host takes each step. Its control lives in host memory,
   where the finish hooks run after each gather, so all ranks make the same decisions.

   A step that fails on one rank alone returns SINTER_OK all the same. The rank goes on, so that it
   sends every message that the others wait for, and its next gather ends the solve on all. */
#ifndef HOST_SOLVERS_STEERING_H
#define HOST_SOLVERS_STEERING_H

#include "host/graph/submit.h"
#include "host/ranks/reductions.h"
#include "host/solvers/krylov.h"

/* Whether a callback has made collective calls in this solve. */
typedef enum callback_habit { NOT_CALLED_YET, KEEPS_TO_ITSELF, TALKS } callback_habit;

typedef struct steering {
    sinter_status failure; /* the first of this rank's own in this solve */
    char message[sizeof(block_record)];
    gathering room;   /* its own, because a callback may make collective calls meanwhile */
    global_sums sums; /* under way in that room, if they have a functor */
    callback_habit operator_habit, preconditioner_habit;
} steering;

sinter_status steering_open(krylov *solver);
void steering_close(krylov *solver);
void steering_begin_solve(steering *host);

/* Takes the status of local work. On ranks it is put off, and else returned. */
sinter_status steering_defer(const krylov *solver, sinter_status status);

/* What was put off, with its message as the thread's latest again. */
sinter_status steering_failure(const krylov *solver);

/* These do nothing if the solver's skip flag is set. */
sinter_status steer_fused(const krylov *solver, const fused_call *call, bool overlaps);
sinter_status steer_block_dot(const krylov *solver, const block_call *call, double *result);
sinter_status steer_block_axpy(const krylov *solver, const block_call *call, sinter_scalar alpha,
                               const double *a);
sinter_status steer_callback(const krylov *solver, const callback_plan *plan, bool is_operator);
sinter_status steer_product(const krylov *solver, const sinter_tensor *x, const sinter_tensor *y,
                            bool subtracts);

/* Ends the gather of an overlapping steer_fused, if there is one. */
sinter_status steer_await_sums(const krylov *solver);

#endif
