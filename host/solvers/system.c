#include "host/solvers/system.h"

#include "host/solvers/preconditioner.h"
#include "host/solvers/steps.h"
#include "host/sparse/part.h"

#include "device/solvers/formulas/scaling.def"

#include <float.h>
#include <inttypes.h>

bool system_is_single(const linear_system *system) {
    return system->setup.dtype == SINTER_F32 || system->setup.dtype == SINTER_C64;
}

double system_epsilon(const linear_system *system) {
    return system_is_single(system) ? FLT_EPSILON : DBL_EPSILON;
}

int system_clamp_exponent(const linear_system *system, int exponent) {
    const int limit = (system_is_single(system) ? FLT_MAX_EXP : DBL_MAX_EXP) - 2;
    return exponent > limit ? limit : exponent < -limit ? -limit : exponent;
}

bool system_is_open(const linear_system *system) {
    const sinter_solver_setup *setup = &system->setup;
    return setup->preconditioner == SINTER_PRECONDITIONER_AUTO &&
           setup->method == SINTER_METHOD_AUTO && setup->matrix && system->size.fits;
}

bool system_admits_multigrid(const linear_system *system) {
    return system->setup.preconditioner == SINTER_PRECONDITIONER_AMG || system_is_open(system);
}

/* Block Jacobi loses nothing between ranks that start at its blocks, as long as it can scale each
   row by all of its entries. */
static sinter_status prepare_to_factor(sinter_context *ctx, linear_system *system) {
    const sinter_solver_setup *setup = &system->setup;
    const bool has_blocks = setup->preconditioner == SINTER_PRECONDITIONER_BLOCK_JACOBI;
    void *memory;
    TRY(pool_take_host(&system->memory, sizeof *system->factored, &memory));
    system->factored = memory;
    *system->factored =
        (factored_rows){setup->matrix, !has_blocks && system->size.entries <= MOST_GATHERED_ENTRIES,
                        .block = has_blocks ? system->size.modes.block : 1, has_blocks};
    if (!system_is_open(system) && !preconditioner_is_pivoted(setup->preconditioner))
        return SINTER_OK;
    TRY(pool_take_host(&system->memory, sizeof *system->factoring, &memory));
    system->factoring = memory;
    factoring_open(ctx, setup, system->factored, system->factoring);
    return SINTER_OK;
}

sinter_status system_open(sinter_context *ctx, linear_system *system) {
    if (system->setup.matrix)
        ++system->setup.matrix->references;
    TRY(ctx->ranks ? steered_executor_open(ctx, system->setup.matrix, &system->run)
                   : recorded_executor_open(ctx, &system->run));
    system->memory = (pool){system->run, system->setup.dtype, system->setup.rows, NULL};
    TRY(pool_take_vector(&system->memory, &system->weights));
    void *findings;
    TRY(pool_take_buffer(&system->memory, 1, sizeof *system->findings, &findings));
    system->findings = findings;
    if (system_admits_multigrid(system))
        TRY(modes_copy(ctx, &system->setup, system->size.modes, &system->modes));
    system->setup.near_null = system->setup.coordinates = NULL; /* the caller may free them */
    const sinter_preconditioner kind = system->setup.preconditioner;
    const bool factors = preconditioner_title(kind) && kind != SINTER_PRECONDITIONER_AMG;
    return system_is_open(system) || factors ? prepare_to_factor(ctx, system) : SINTER_OK;
}

sinter_status system_take_work_vectors(linear_system *system) {
    sinter_tensor *const vectors[] = {&system->x, &system->best, &system->correction, &system->r,
                                      &system->q};
    for (size_t v = 0; v < sizeof vectors / sizeof(sinter_tensor *); ++v)
        TRY(pool_take_vector(&system->memory, vectors[v]));
    return SINTER_OK;
}

void system_close(linear_system *system) {
    (void)shelf_clear(&system->modes.memory, SINTER_OK);
    if (system->factoring)
        factoring_close(system->factoring);
    if (system->factored)
        factored_rows_close(system->factored);
    pool_release(&system->memory);
    if (system->run)
        system->run->table->close(system->run);
    if (system->setup.matrix)
        csr_release(system->setup.matrix);
}

/* On ranks, another rank may have wrapped what this one has copied. */
bool system_may_change(const linear_system *system) {
    const sinter_csr *a = system->setup.matrix;
    return a && (!a->owns_values || a->updates != system->surveyed_updates ||
                 (system->run->ctx->ranks && !a->part));
}

static sinter_status check_diagonal(const linear_system *system) {
    const sinter_solver_setup *setup = &system->setup;
    const csr_facts *facts = &system->facts;
    if (setup->preconditioner != SINTER_PRECONDITIONER_JACOBI || setup->method == SINTER_MINRES ||
        facts->zero_diagonal_row < 0 || !facts->is_finite)
        return SINTER_OK;
    return ranks_agree(system->run->ctx,
                       facts->own_zero_diagonal_row < 0
                           ? SINTER_OK
                           : REFUSE("Jacobi divides by the diagonal, which is zero in row %" PRId64
                                    " (counted from 0)",
                                    facts->own_zero_diagonal_row));
}

static int exponent_of(double scale) {
    return isnormal(scale) ? ilogb(scale) : isfinite(scale) ? DBL_MIN_EXP : 0;
}

static sinter_status survey_matrix(linear_system *system, bool is_first) {
    const csr_facts before = system->facts;
    csr_facts *facts = &system->facts;
    const bool compares = is_first || system->setup.method == SINTER_METHOD_AUTO ||
                          preconditioner_title(system->setup.preconditioner);
    system->surveyed_updates = -1;
    TRY(csr_find_facts(system->setup.matrix, compares, &system->weights, system->findings, facts));
    if (!compares) {
        facts->asymmetric_row = before.asymmetric_row;
        facts->asymmetric_column = before.asymmetric_column;
    }
    system->is_hermitian = facts->asymmetric_row < 0;
    const int least = exponent_of(facts->least_scale), largest = exponent_of(facts->largest_scale);
    const int centre = system_clamp_exponent(system, least + (largest - least) / 2);
    if (is_first || centre != system->operator_exponent)
        system->preconditioner_exponent = system->setup.precondition ? -centre : 0;
    system->operator_exponent = centre;
    system->centre = ldexp(1, centre);
    TRY(check_diagonal(system));
    TRY(step(system->run, &functor_weights_of_scales, SCALARS(sinter_real(system->centre)),
             VECTORS(&system->weights)));
    system->surveyed_updates = system->setup.matrix->updates;
    return SINTER_OK;
}

sinter_status system_survey(linear_system *system, bool is_first) {
    if (system->setup.matrix)
        return survey_matrix(system, is_first);
    system->facts = (csr_facts){1, 1, true, false, false, -1, -1, -1, -1, true, 0};
    system->is_hermitian = true;
    system->centre = 1;
    return step_fill(system->run, 1, &system->weights);
}

sinter_status system_reweigh(const linear_system *system, sinter_scalar centre) {
    if (!system->setup.matrix)
        return SINTER_OK;
    TRY(csr_copy_scales(system->setup.matrix, &system->weights, system->findings));
    return step(system->run, &functor_weights_of_scales, SCALARS(centre),
                VECTORS(&system->weights));
}
