/* The operations of multigrid. docs/multigrid.md has the mathematics.

   Set-up is a series of passes, in four families. A pass is a function of one item, and stands in
   the family's header beside this one. The hierarchy is narrow, which is single precision, but the
   products that lead from level to level are wide. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_PLAN_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_PLAN_H

#include "device/bsr/formulas/plan.h"
#include "device/sparse/formulas/csr.h"

/* A node is `block` adjacent rows. A mode is a near-null vector. */
typedef struct level_kind {
    bool is_complex;
    int block, modes;
} level_kind;

/* The start of each family's plan. */
typedef struct pass_frame {
    int pass;
    level_kind kind;
    int64_t items;
    bsr_pattern walked; /* the rows that the items read, if they share those among lanes */
    int lines;          /* items to each of those rows */
    uint32_t *peaks;    /* NULL, or two that rise to the largest that the items offer */
} pass_frame;

// NOLINTNEXTLINE(bugprone-macro-parentheses): an enumerator
#define PASS_ENUMERATOR(NAME, function) NAME,

/* ---- Import: from the caller's arrays to blocks and modes ---- */

#define IMPORT_PASSES(X)                  \
    X(SAMPLE_ROWS, sample_row)            \
    X(LABEL_ROWS, label_row)              \
    X(NARROW_COLUMNS, narrow_column)      \
    X(GATHER_BLOCKS, gather_blocks)       \
    X(COPY_MODES, copy_modes)             \
    X(MAKE_RIGID_MODES, make_rigid_modes) \
    X(MEASURE_MODE, measure_mode)
typedef enum import_pass { IMPORT_PASSES(PASS_ENUMERATOR) } import_pass;

/* The bits of a row's votes. Bit b, from 2 on, stands for blocks of b. */
enum { VOTE_NEGATIVE_DIAGONAL, VOTE_SCALED_ROWS };

typedef struct import_plan {
    pass_frame frame;
    csr_view matrix;
    bool is_sorted;     /* its columns rise in every row */
    uint32_t questions; /* the votes that are wanted, beside that on the sign */
    uint32_t *votes;    /* of each sampled row */
    /* A sample is one of all ranks' rows, and only a rank's `own` vote. See label_of. */
    int32_t all_rows, *labels;
    index_range own;
    int32_t *node_of;  /* each row */
    bsr_pattern nodes; /* a row for each node, with the matrix's own columns */
    bsr_matrix blocks;
    const void *table; /* the caller's vectors or coordinates */
    int64_t strides[2];
    bool table_is_single;
    double origin[3]; /* the coordinates of the very first node */
    void *modes;
    int mode;
} import_plan;

/* ---- The smoother: a weight for each row ---- */

#define SMOOTHER_PASSES(X)       \
    X(MEASURE_ROWS, measure_row) \
    X(ROUND_ROWS, round_row)     \
    X(BOUND_ROWS, bound_row)     \
    X(WEIGH_ROWS, weigh_row)
typedef enum smoother_pass { SMOOTHER_PASSES(PASS_ENUMERATOR) } smoother_pass;

/* The caller's near-null vectors, wide and row by row. Without any, each unknown of a node has a
   constant mode. */
typedef struct given_modes {
    void *values;
    double units[BSR_MAX_BLOCK]; /* bring the largest entry of each near 1 */
} given_modes;

/* What set-up knows of a level's rows while it works on that level. */
typedef struct row_facts {
    void *modes;    /* wide, and row by row */
    void *diagonal; /* narrow */
    float
        *gauges; /* about 1 / sqrt(diagonal). 0 marks an idle row, which is left to the smoother. */
} row_facts;

/* A sweep is x += omega weights (b - A x). Any omega below 2 converges. */
#define SWEEP_OMEGA 1.9F

enum { ROW_BOUNDS = 3 };

typedef struct smoother_plan {
    pass_frame frame;
    bsr_matrix exact, a;
    bsr_scaling scaling; /* of `exact`. The finest level has one, and `given` modes. */
    given_modes given;
    row_facts rows;
    double *mode_sizes; /* scratch for each row */
    float *bounds;      /* for each row: both, and its largest entry off the diagonal */
    uint32_t *peaks;    /* the largest of each of the two */
    void *weights;
    double negligible;  /* a row whose entries are all below this is rounding */
    double ruled_share; /* a diagonal rules its row if the rest is below this share of it */
    bool has_flow;      /* a coarse level of an unsymmetric scalar equation */
    bool is_definite;   /* the weights are positive, whatever the diagonal */
} smoother_plan;

/* ---- Aggregation ---- */

/* These two take turns until an election is over, and have fewer nodes to visit each time. */
#define ELECTION_PASSES(X) X(SPREAD_KEYS, spread_keys) X(ELECT_ROOTS, elect_root)
#define WHOLE_GRAPH_PASSES(X)          \
    X(MEASURE_LINKS, measure_links)    \
    X(MARK_LINKS, mark_links)          \
    X(COUNT_LINKS, count_links)        \
    X(LIST_LINKS, list_links)          \
    X(OPEN_ELECTION, open_election)    \
    X(JOIN_ROOTS, join_root)           \
    X(JOIN_NEIGHBOURS, join_neighbour) \
    X(FLAG_ROOTS, flag_root)           \
    X(NUMBER_OWNERS, number_owner)
#define AGGREGATION_PASSES(X) WHOLE_GRAPH_PASSES(X) ELECTION_PASSES(X)
typedef enum aggregation_pass { AGGREGATION_PASSES(PASS_ENUMERATOR) } aggregation_pass;

/* Bits that an entry of A may have. */
enum { LINK_BINDS = 1, LINK_SMOOTHS = 2 };

typedef struct aggregation_plan {
    pass_frame frame;
    bsr_matrix a;
    bsr_matrix mirrors; /* the same, but with the rows of a rank's ghosts filled in */
    int32_t *labels;    /* see label_of */
    row_facts rows;
    bool is_hermitian;
    float strong_share; /* a link is strong from this share of the strongest */
    int32_t hub_length; /* a longer row is a hub, whose row of P is not smoothed */
    float *links;       /* the strength of each entry */
    float *tops;        /* each node's strongest */
    double *levels;     /* the root of that, in units that all nodes share */
    uint8_t *marks;
    int mark;
    bsr_pattern graph; /* each node itself, and then its entries with that mark */
    int least_neighbours;
    uint32_t *keys, *reach;
    int32_t *owners, *next_owners; /* its root's label, and in the end its aggregate; or -1 */
    int32_t *numbers;
} aggregation_plan;

/* ---- The prolongator P ---- */

#define PROLONGATOR_PASSES(X)         \
    X(SUM_GRAM, sum_gram)             \
    X(FACTOR_GRAM, factor_gram)       \
    X(ORTHONORMALIZE, orthonormalize) \
    X(SMOOTH_ROWS, smooth_row)
typedef enum prolongator_pass { PROLONGATOR_PASSES(PASS_ENUMERATOR) } prolongator_pass;

typedef struct prolongator_plan {
    pass_frame frame;
    bsr_matrix a, p;
    row_facts rows;
    const void *weights;
    const uint8_t *marks;
    int32_t hub_length;
    const int32_t *owners;
    bsr_pattern members; /* of each aggregate */
    void *coarse_modes;
    void *tentative; /* narrow: P before smoothing, which has one block in a row */
    double damping;  /* of the step that smooths it, over each row's bound */
} prolongator_plan;

/* ---- The cycle ---- */

/* All that a recorded cycle needs of the values, beside its matrices. The cycle works on its input
   over the largest entry of that, so that floats can hold it. */
typedef struct cycle_units {
    double gain; /* of M as a whole */
    double unit;
    uint32_t peak;   /* 0 between cycles */
    float omegas[3]; /* of the finest level's sweep, and of the two on each other level */
} cycle_units;

/* The caller's vector, where a cycle begins or ends. */
typedef struct cycle_port {
    vector_address vector;
    bool is_single;
    const int16_t *exponents;
    int power;          /* the vector is multiplied by 2^(power exponents[i]) */
    cycle_units *units; /* NULL in a step that has no port */
} cycle_port;

/* Ranks must agree on the peak between the two halves of an entry. */
typedef enum entry_halves { ENTRY_PEAK = 1, ENTRY_ROWS = 2, ENTRY_WHOLE = 3 } entry_halves;

/* b takes the port's vector, and x = omega weights b. */
typedef struct cycle_entry_plan {
    const int *skip;
    entry_halves halves;
    bool is_complex;
    int64_t rows;
    cycle_port port;
    const void *divisors; /* NULL, or like the port's vector, which is first divided by them */
    const void *weights;
    const float *omega;
    void *b, *x;
} cycle_entry_plan;

typedef enum cycle_step {
    STEP_RESIDUAL, /* y = b - A x */
    STEP_SMOOTH,   /* y = x + omega weights (b - A x) */
    STEP_LEAVE,    /* the same, but the port takes it */
    STEP_RESTRICT, /* y = A x;  guess = omega weights y */
    STEP_CORRECT   /* y += A x */
} cycle_step;

typedef struct cycle_step_plan {
    const int *skip;
    cycle_step step;
    bsr_matrix a;
    int lanes; /* see cycle.h */
    const void *x, *b, *weights;
    const void *own_x; /* where the rows' own elements begin: on a rank, after some ghosts */
    const float *omega;
    void *y, *guess;
    cycle_port port;
} cycle_step_plan;

enum { COARSEST_ROWS = 128 };

typedef struct dense_inverse_plan {
    bsr_matrix exact;
    bsr_scaling scaling;
    void *inverse; /* wide, and column by column */
    double least_pivot;
    bool is_definite;
} dense_inverse_plan;

/* y = inverse b, or the port takes that. */
typedef struct dense_solve_plan {
    const int *skip;
    bool is_complex;
    int rows;
    const void *inverse, *b;
    void *y;
    cycle_port port;
} dense_solve_plan;

/* See host/backend/operations.h. */
#define MULTIGRID_OPERATIONS(PLAIN, HOSTED)   \
    PLAIN(import_pass, import_plan)           \
    PLAIN(smoother_pass, smoother_plan)       \
    PLAIN(aggregation_pass, aggregation_plan) \
    PLAIN(prolongator_pass, prolongator_plan) \
    PLAIN(dense_inverse, dense_inverse_plan)  \
    PLAIN(cycle_entry, cycle_entry_plan)      \
    PLAIN(cycle_step, cycle_step_plan)        \
    PLAIN(dense_solve, dense_solve_plan)

#endif
