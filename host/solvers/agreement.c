#include "host/solvers/agreement.h"

#include "host/core/hash.h"
#include "host/multigrid/hierarchy.h"
#include "host/ranks/counts.h"
#include "host/solvers/method.h"
#include "host/solvers/setup.h"
#include "host/sparse/part.h"

#include <stdlib.h>

typedef struct setting {
    const char *name;
    int64_t value;
} setting;

enum { MOST_SETTINGS = 16 };

/* Stands for a setting on which a rank has no opinion. */
#define ANY_VALUE INT64_MIN

/* Of a setting in which some ranks differ. */
static sinter_status name_the_difference(rank_group *ranks, const setting *own) {
    int64_t *values;
    sinter_status status = ranks_gather(ranks, &own->value, sizeof own->value, &values);
    for (int rank = 0, first = 0; rank < ranks->hooks.count && status == SINTER_OK; ++rank)
        if (values[first] == ANY_VALUE)
            first = rank;
        else if (values[rank] != ANY_VALUE && values[rank] != values[first])
            status =
                FAIL(SINTER_RANK_ERROR, "ranks %d and %d differ in %s", first, rank, own->name);
    free(values);
    return status;
}

/* Each setting takes the value that all have given, if any has. */
static sinter_status compare(rank_group *ranks, setting *settings, int count) {
    int64_t peaks[MOST_SETTINGS][2]; /* the largest, and the least with its bits flipped */
    for (int s = 0; s < count; ++s) {
        peaks[s][0] = settings[s].value;
        peaks[s][1] = settings[s].value == ANY_VALUE ? ANY_VALUE : ~settings[s].value;
    }
    TRY(ranks_raise(ranks, 2 * count, (int64_t *)peaks));
    for (int s = 0; s < count; ++s) {
        if (peaks[s][0] != ANY_VALUE && peaks[s][0] != ~peaks[s][1])
            return name_the_difference(ranks, &settings[s]);
        settings[s].value = peaks[s][0];
    }
    return SINTER_OK;
}

static int64_t operator_number(const sinter_csr *matrix) {
    return matrix && matrix->part ? matrix->part->serial : -(matrix != NULL);
}

static int64_t pair_number(double first, double second) {
    const double both[] = {first + 0, second + 0};
    return (int64_t)(hash_bytes((const char *)both, sizeof both) >> 1);
}

static sinter_status measure(rank_group *ranks, const sinter_solver_setup *setup,
                             system_size *size) {
    const sinter_csr *a = setup->matrix;
    int64_t counts[] = {setup->rows, a ? a->arrays.entries : 0, a && !hierarchy_fits(a)};
    TRY(ranks_add(ranks, 3, counts));
    size->rows = counts[0];
    size->entries = counts[1];
    size->fits = counts[2] == 0 && (!a || !a->part || size->rows <= BSR_MAX_ENTRIES);
    return SINTER_OK;
}

/* A rank without rows need not describe its nodes, and the blocks of an ordinary matrix are each
   rank's own affair. */
static sinter_status compare_setups(rank_group *ranks, const sinter_solver_setup *setup,
                                    mode_shape *modes) {
    enum { ARE_RIGID, NODE_SIZE, MODE_COUNT };
    const mode_shape own = modes_shape(setup);
    const bool is_partitioned = setup->matrix && setup->matrix->part,
               counts = is_partitioned && setup->rows > 0;
    setting settings[] = {
        [ARE_RIGID] = {"whether they give setup->coordinates", counts ? own.are_rigid : ANY_VALUE},
        [NODE_SIZE] = {"the size of a node", counts ? own.block : ANY_VALUE},
        [MODE_COUNT] = {"the columns of setup->near_null", counts ? own.count : ANY_VALUE},
        {"setup->method", setup->method},
        {"setup->preconditioner", setup->preconditioner},
        {"setup->restart", method_may_restart(setup->method) ? setup->restart : 0},
        {"the operator's type", setup->dtype},
        {"the operator", operator_number(setup->matrix)},
        {"setup->max_factor_entries or setup->max_factor_work",
         pair_number(setup->max_factor_entries, setup->max_factor_work)},
        {"setup->drop_tolerance or setup->fill_ratio",
         pair_number(setup->drop_tolerance, setup->fill_ratio)}};
    enum { COUNT = sizeof settings / sizeof *settings };
    _Static_assert((int)COUNT <= MOST_SETTINGS, "compare has no room for them");
    TRY(compare(ranks, settings, COUNT));
    *modes = settings[ARE_RIGID].value == ANY_VALUE
                 ? own
                 : (mode_shape){.block = (int)settings[NODE_SIZE].value,
                                .count = (int)settings[MODE_COUNT].value,
                                .are_rigid = settings[ARE_RIGID].value != 0};
    return SINTER_OK;
}

sinter_status agree_on_system(sinter_context *ctx, sinter_status checked, linear_system *system) {
    if (checked != SINTER_OK)
        return ranks_agree(ctx, checked);
    TRY(compare_setups(ctx->ranks, &system->setup, &system->size.modes));
    TRY(measure(ctx->ranks, &system->setup, &system->size));
    TRY(setup_check_size(&system->setup, &system->size));
    system->serial = ctx->ranks ? ++ctx->ranks->objects : 0;
    return SINTER_OK;
}

/* Adding 0 makes the two zeros alike. */
static int64_t bits_of(double tolerance) {
    return (int64_t)bits_of_double(tolerance + 0);
}

sinter_status agree_on_options(sinter_context *ctx, int64_t serial, sinter_solve_options *options) {
    setting settings[] = {
        {"the solver", serial},
        {"options->tolerance", bits_of(options->tolerance)},
        {"options->absolute_tolerance", bits_of(options->absolute_tolerance)},
        {"options->max_iterations", options->max_iterations},
        {"options->use_guess", options->use_guess != 0},
        {"options->monitor_every", options->monitor ? options->monitor_every : ANY_VALUE}};
    enum { COUNT = sizeof settings / sizeof *settings };
    _Static_assert((int)COUNT <= MOST_SETTINGS, "compare has no room for them");
    TRY(compare(ctx->ranks, settings, COUNT));
    options->monitor_every = settings[COUNT - 1].value == ANY_VALUE ? 0 : settings[COUNT - 1].value;
    return SINTER_OK;
}
