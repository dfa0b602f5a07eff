/* A cycle of algebraic multigrid. Its hierarchy is of A as given, so it gets a residual without the
   weights that a method may have put on the rows. */
#include "host/multigrid/hierarchy.h"
#include "host/ranks/counts.h"
#include "host/solvers/preconditioner.h"

_Static_assert(SINTER_MAX_LEVELS <= RECORD_WORDS, "a record holds a count for each level");

typedef struct multigrid {
    preconditioner base;
    hierarchy levels;
    bool is_built, is_refreshed;
    int64_t first_iterations; /* of its first solve, or 0 */
    bool has_aged;
} multigrid;

static sinter_status set_up(preconditioner *m) {
    const linear_system *system = m->system;
    m->is_inexact = !system_is_single(system);
    ((multigrid *)m)->levels.aim =
        (hierarchy_aim){.matrix = system->setup.matrix,
                        .rows = system->setup.matrix->part ? system->size.rows : system->setup.rows,
                        .modes = &system->modes,
                        .is_sorted = system->facts.is_sorted,
                        .is_definite = m->needs.is_definite};
    return SINTER_OK;
}

static sinter_status add_up_levels(rank_group *ranks, sinter_hierarchy *sizes) {
    int64_t peaks[] = {sizes->levels, sizes->block_size};
    TRY(ranks_raise(ranks, 2, peaks));
    sizes->levels = (int)peaks[0];
    sizes->block_size = (int)peaks[1];
    TRY(ranks_add(ranks, 1, &sizes->bytes));
    TRY(ranks_add(ranks, sizes->levels, sizes->rows));
    return ranks_add(ranks, sizes->levels, sizes->entries);
}

static sinter_status refresh(preconditioner *m) {
    multigrid *own = (multigrid *)m;
    const linear_system *system = m->system;
    own->is_refreshed = own->is_built;
    own->levels.aim.is_hermitian = system->is_hermitian;
    own->levels.aim.centre = system->operator_exponent;
    own->levels.aim.gain = preconditioner_gain(m) / system->centre;
    TRY(own->is_built ? hierarchy_refresh(&own->levels)
                      : hierarchy_build(system->run->ctx, &own->levels));
    own->is_built = true;
    m->levels = hierarchy_describe(&own->levels);
    return add_up_levels(system->run->ctx->ranks, &m->levels);
}

static void learn(preconditioner *m, int64_t iterations) {
    multigrid *own = (multigrid *)m;
    if (own->first_iterations == 0 && !own->is_refreshed)
        own->first_iterations = iterations;
    own->has_aged = own->is_refreshed && iterations > 2 * own->first_iterations + 30;
}

/* Values that were still zeros, say, have left no aggregates to keep. */
static bool is_outdated(const preconditioner *m) {
    const multigrid *own = (const multigrid *)m;
    return own->has_aged ||
           (preconditioner_has_new_values(m) &&
            (m->levels.levels == 1 || own->levels.aim.is_hermitian != m->system->is_hermitian));
}

static sinter_status apply(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    return hierarchy_cycle(&((const multigrid *)m)->levels, x,
                           m->needs.weighs_rows ? m->system->weights.data : NULL, y,
                           m->system->run->skip);
}

static void release(preconditioner *m) {
    hierarchy_release(&((multigrid *)m)->levels);
}

const preconditioner_kind multigrid_preconditioner = {"amg",
                                                      sizeof(multigrid),
                                                      .title = "multigrid",
                                                      .matrix_need =
                                                          "multigrid needs a matrix to coarsen",
                                                      .set_up = set_up,
                                                      .refresh = refresh,
                                                      .apply = apply,
                                                      .learn = learn,
                                                      .is_outdated = is_outdated,
                                                      .release = release};
