/* What runs a solver's steps. The steps and their loops are written once, against this table.

   The recorded executor turns them into a graph, whose loops and skip flags are on the device. The
   steered one, for ranks, takes each step from the host. */
#ifndef HOST_SOLVERS_EXECUTOR_H
#define HOST_SOLVERS_EXECUTOR_H

#include "host/graph/submit.h"
#include "host/reduce/block.h"
#include "host/reduce/fused.h"
#include "host/sparse/csr.h"

typedef struct executor executor;

/* Gives the executor some steps. */
typedef struct step_list {
    sinter_status (*submit)(void *argument);
    void *argument;
} step_list;

/* Steps that run again and again. */
typedef struct program {
    step_list steps;
    bool calls_back_each_time; /* its callbacks cannot be captured */
    sinter_graph *graph;       /* the recorded executor's */
} program;

typedef struct arnoldi_call {
    arnoldi_plan plan;            /* without its skip flag */
    const sinter_tensor *vectors; /* u, w and the basis */
    void *spare_numbers;          /* in the context's memory, if the state is not; else NULL */
} arnoldi_call;

typedef struct executor_table {
    /* Then state is in host memory, and the host reads the skip flags, also before a callback. */
    bool is_steered;
    void (*close)(executor *run);

    /* If it `overlaps`, its finish hook may wait for the next await_sums. Only callbacks and
       products may come between, and the loop's test, so they may run once too often. */
    sinter_status (*fused)(executor *run, const fused_call *call, bool overlaps);
    sinter_status (*await_sums)(executor *run);
    /* The same for a functor with sums, or for NULL, but the margins of `shared` then take its
       ghosts. They travel while the ranks add up, which saves a GPU a wait. */
    sinter_status (*fused_and_share)(executor *run, const fused_call *call,
                                     const sinter_tensor *shared);
    /* GMRES's passes over its basis. The first also advances its state. */
    sinter_status (*project)(executor *run, const arnoldi_call *call);
    sinter_status (*extend)(executor *run, const arnoldi_call *call);
    sinter_status (*block_axpy)(executor *run, const block_call *call, sinter_scalar alpha,
                                const double *a);
    /* Both vectors have the type and the length of `like`. The addresses are in state. */
    sinter_status (*copy)(executor *run, const sinter_tensor *like, const vector_address *from,
                          const vector_address *to);
    sinter_status (*multiply)(executor *run, const csr_call *call);
    sinter_status (*subtract)(executor *run, sinter_csr *a, csr_subtract_plan residual);
    sinter_status (*call_back)(executor *run, const callback_plan *plan, bool is_operator);
    /* Runs `body` until *stop is set, with that as its skip flag. A trip of a GPU's loop costs
       about two launches, so it may hold several `copies` of the body. */
    sinter_status (*loop)(executor *run, const int *stop, int copies, step_list body);

    sinter_status (*prepare)(executor *run, program *work);
    sinter_status (*launch)(executor *run, program *work);

    /* State is memory that finish hooks can reach. A store never waits. A load waits for all steps
       so far. */
    sinter_status (*take_state)(executor *run, int64_t count, size_t bytes, void **state);
    void (*free_state)(executor *run, void *state);
    sinter_status (*store)(executor *run, const void *host, void *state, size_t bytes);
    sinter_status (*load)(executor *run, const void *state, void *host, size_t bytes);

    /* Forgets all of the last solve. */
    void (*reset)(executor *run);
    /* Takes the status of work that only this rank has done, and may put a failure off. */
    sinter_status (*defer)(executor *run, sinter_status status);
    /* Gives all ranks the first failure that any has put off, or that `status` is. */
    sinter_status (*agree)(executor *run, sinter_status status);
} executor_table;

struct executor {
    const executor_table *table;
    sinter_context *ctx;
    const int *skip; /* the flag for the steps that it gets now, or NULL */
    void *control;   /* for their finish hooks */
    /* With a partitioned matrix, a solver's vectors have room for its ghosts: so many elements
       before their own, and after them. */
    int64_t margins[2];
};

sinter_status recorded_executor_open(sinter_context *ctx, executor **run);
/* `matrix` is the solver's, or NULL. */
sinter_status steered_executor_open(sinter_context *ctx, const sinter_csr *matrix, executor **run);

#endif
