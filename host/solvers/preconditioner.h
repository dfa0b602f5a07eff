/* A preconditioner M, which is near the inverse of a method's operator. Each kind has a file in
   preconditioners/; jacobi.c is the one to learn from. */
#ifndef HOST_SOLVERS_PRECONDITIONER_H
#define HOST_SOLVERS_PRECONDITIONER_H

#include "host/solvers/system.h"

typedef struct preconditioner preconditioner;

/* What the method asks of M. */
typedef struct preconditioner_needs {
    bool is_hermitian;   /* the method takes A to be so too */
    bool is_definite;    /* whatever A is */
    bool weighs_rows;    /* the operator is A with the system's weights on its rows */
    bool evens_out_rows; /* the operator is A itself, though its rows' scales lie far apart */
    int gain_exponent;   /* for a kind whose size Sinter does not choose */
    bool has_true_size;  /* near the inverse itself, and not that times the system's centre */
} preconditioner_needs;

typedef struct preconditioner_kind {
    const char *name;
    size_t bytes; /* of its struct, which begins with a `preconditioner` */
    /* NULL, or what messages call a kind that is built from the matrix's entries. That takes time,
       so it is refreshed only if they have changed. It needs 32-bit counts. On ranks, its
       refresh is work for ranks_conclude, and its `apply` may fail on one alone. */
    const char *title;
    /* NULL, or why it cannot serve an operator that is a callback. */
    const char *matrix_need;
    /* May be NULL. Takes its memory from m->memory, and fills in the fields that methods read. */
    sinter_status (*set_up)(preconditioner *m);
    /* May be NULL. Follows the matrix's values: after set_up, and when they may have changed. */
    sinter_status (*refresh)(preconditioner *m);
    /* y = M x. May be NULL if M is always a diagonal or the identity. */
    sinter_status (*apply)(const preconditioner *m, const sinter_tensor *x, const sinter_tensor *y);
    /* Both may be NULL. See preconditioner_learn and preconditioner_is_outdated. */
    void (*learn)(preconditioner *m, int64_t iterations);
    bool (*is_outdated)(const preconditioner *m);
    /* May be NULL. Frees what is not in m->memory. */
    void (*release)(preconditioner *m);
} preconditioner_kind;

struct preconditioner {
    const preconditioner_kind *kind;
    const linear_system *system;
    preconditioner_needs needs;
    pool memory;
    /* A method may fuse these two cases into its own passes. */
    bool is_identity;
    const sinter_tensor *diagonal; /* or NULL */
    bool is_inexact;               /* it rounds more coarsely than the vectors' type */
    /* Of a kind with a title: the values that it follows, if it `is_current`. */
    bool is_current;
    uint64_t fingerprint;
    /* For reports. */
    sinter_hierarchy levels;
    sinter_factors factors;
    double setup_seconds; /* adds up until its owner takes it */
};

extern const preconditioner_kind no_preconditioner, jacobi_preconditioner, callback_preconditioner,
    multigrid_preconditioner, block_jacobi_preconditioner, ilu_preconditioner, ilut_preconditioner,
    lu_preconditioner;

/* `which` is not automatic. Destroy *m even if this fails. */
sinter_status preconditioner_create(sinter_preconditioner which, const linear_system *system,
                                    preconditioner_needs needs, preconditioner **m);
/* Like its making, this may be HALTED. */
sinter_status preconditioner_refresh(preconditioner *m);
bool preconditioner_has_new_values(const preconditioner *m);
/* M is to be near the inverse of A, times this. */
double preconditioner_gain(const preconditioner *m);
/* Tells it how many iterations an attempt has spent toward a tolerance. */
void preconditioner_learn(preconditioner *m, int64_t iterations);
/* Whether a new one would serve the matrix as it is now far better than a refresh. */
bool preconditioner_is_outdated(const preconditioner *m);
/* Points *x at M x: `room`, or if M is the identity, what it pointed at before. */
sinter_status preconditioner_apply(const preconditioner *m, const sinter_tensor **x,
                                   const sinter_tensor *room);
/* Accepts NULL. */
void preconditioner_destroy(preconditioner *m);

bool preconditioner_is_known(sinter_preconditioner which);
const char *preconditioner_matrix_need(sinter_preconditioner which);
const char *preconditioner_title(sinter_preconditioner which);

/* Whether each rank makes one from its own rows alone, so that the partition shows in the bits. */
bool preconditioner_is_of_blocks(const linear_system *system, sinter_preconditioner which);

/* Whether it is factored on the host. */
static inline bool preconditioner_is_pivoted(sinter_preconditioner which) {
    return which == SINTER_PRECONDITIONER_ILUT || which == SINTER_PRECONDITIONER_LU;
}

#endif
