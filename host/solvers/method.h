/* A Krylov method. It only gives steps to the executor, and its finish hooks advance its state.
   Each has a file in methods/, and a row in method.c. */
#ifndef HOST_SOLVERS_METHOD_H
#define HOST_SOLVERS_METHOD_H

#include "device/solvers/formulas/control.h"
#include "host/solvers/operator.h"
#include "host/solvers/preconditioner.h"

/* What a method works with: it solves A x = r, from x = 0. Its own struct begins with this. */
typedef struct krylov {
    executor *run;
    linear_operator a;
    const preconditioner *m;
    const sinter_tensor *x, *r, *q; /* a check zeroes x, and overwrites q */
    const sinter_tensor *weights;   /* of the rows, for the scaled residual */
    bool weighs;                    /* whether that is needed */
    int restart;
    pool *memory;
    /* Its state, which begins with a krylov_control: where the hooks find it, and on the host as
       each solve begins with it. */
    void *state, *first_state;
} krylov;

typedef struct krylov_method {
    const char *name;
    size_t bytes, state_bytes;        /* of its own struct, and of its state */
    bool needs_hermitian;             /* A and M, so its rows cannot be scaled */
    bool needs_definite_m;            /* even where A is indefinite */
    bool has_cycles, always_improves; /* see krylov_rules */
    /* Takes its memory, and fills in what of `first_state` is not zero. */
    sinter_status (*prepare)(krylov *method);
    /* From a new r. */
    sinter_status (*start)(const krylov *method);
    /* Its last finish hook calls krylov_end_iteration. */
    sinter_status (*iterate)(const krylov *method);
    /* May be NULL. Submits the whole inner loop as one operation, if it can. */
    sinter_status (*iterate_at_once)(const krylov *method, bool *submitted);
    /* May be NULL. Brings x up to date before a check. */
    sinter_status (*settle)(const krylov *method);
} krylov_method;

#define STATE_FITS_A_STORE(type) \
    _Static_assert(sizeof(type) <= sizeof(((short_store_plan *)0)->words), "one store sets it")

extern const krylov_method cg_method, pipelined_cg_method, minres_method, bicgstab_method,
    gmres_method, fgmres_method;

/* NULL if `which` is no method. The automatic one has only a name. */
const krylov_method *method_of(sinter_method which);

/* Whether the setup's `restart` matters to it. */
bool method_may_restart(sinter_method which);

#endif
