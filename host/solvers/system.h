/* The system that a solver was made for: what is known of it, and the vectors that all attempts
   share. */
#ifndef HOST_SOLVERS_SYSTEM_H
#define HOST_SOLVERS_SYSTEM_H

#include "host/multigrid/modes.h"
#include "host/solvers/factoring.h"
#include "host/solvers/pool.h"
#include "host/sparse/survey.h"

/* Of all ranks. */
typedef struct system_size {
    int64_t rows, entries;
    bool fits; /* the indices of multigrid and of the factorizations */
    mode_shape modes;
} system_size;

typedef struct linear_system {
    executor *run;
    sinter_solver_setup setup; /* with `dtype` and `rows` filled in */
    system_size size;
    int64_t serial; /* by which ranks know that they mean the same one */
    pool memory;

    /* x is the solver's own, so that one recording serves any caller's vectors. A method solves for
       the `correction` of x, from the residual r. q takes products. */
    sinter_tensor x, best, correction, r, q;
    sinter_tensor weights; /* `centre` over each row's scale; ones without a matrix */
    survey_findings *findings;
    node_modes modes; /* for multigrid */
    /* Each is NULL unless the setup names a kind that needs it, or leaves the choice open. */
    factored_rows *factored;
    factoring *factoring;

    int64_t surveyed_updates; /* the matrix's count of them, or -1 if the last survey failed */
    csr_facts facts;          /* without a matrix, those of a Hermitian one whose scales are 1 */
    bool is_hermitian;        /* as far as is known */
    double centre;            /* a power of two amid the rows' scales */
    /* About how many binary digits A and the caller's preconditioner add to a vector. */
    int operator_exponent, preconditioner_exponent;
    /* These stay 0 until a probe. */
    bool is_probed;
    bool has_lopsided_preconditioner; /* the caller's is not Hermitian, or not a linear map */
    double operator_norm;             /* without a matrix */
} linear_system;

/* `system` starts zeroed but for what agree_on_system leaves. Close it even if this fails. On ranks
   it is work for ranks_conclude. */
sinter_status system_open(sinter_context *ctx, linear_system *system);
/* A preconditioner on its own needs only the weights. */
sinter_status system_take_work_vectors(linear_system *system);
void system_close(linear_system *system);

/* Whether the setup names neither a method nor a preconditioner, and any kind could serve. */
bool system_is_open(const linear_system *system);
/* Whether it is open, or the setup names multigrid. */
bool system_admits_multigrid(const linear_system *system);

/* Whether the matrix's values may have changed since the last survey. */
bool system_may_change(const linear_system *system);

/* Finds the facts and the weights. With a matrix it waits, and is collective. */
sinter_status system_survey(linear_system *system, bool is_first);

/* Finds only the weights again, with no wait. With stale ones, a wrong x could pass the check. */
sinter_status system_reweigh(const linear_system *system, sinter_scalar centre);

/* probe.c. Calls the callbacks a few times, starting from b, to find what a survey would. It waits,
   is collective, and overwrites `correction`, r and q. */
sinter_status system_probe(linear_system *system, const sinter_tensor *b);

static inline bool system_has_callbacks(const linear_system *system) {
    return system->setup.apply || system->setup.precondition;
}

static inline bool system_is_recordable(const linear_system *system) {
    return !system_has_callbacks(system) || system->setup.callbacks_are_recordable;
}

static inline bool system_is_unprobed(const linear_system *system) {
    return system_has_callbacks(system) && !system->is_probed;
}

/* Whether A and M are Hermitian, as far as is known. */
static inline bool system_suits_cg(const linear_system *system) {
    return system->is_hermitian && !system->has_lopsided_preconditioner;
}

/* Whether its diagonal could be that of a definite matrix. */
static inline bool system_may_be_definite(const linear_system *system) {
    return system->facts.zero_diagonal_row < 0 && !system->facts.has_mixed_signs;
}

bool system_is_single(const linear_system *system);
double system_epsilon(const linear_system *system);

/* The nearest exponent whose power of two, and its inverse, are normal numbers of the type. */
int system_clamp_exponent(const linear_system *system, int exponent);

#endif
