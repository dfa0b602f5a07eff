#include "host/solvers/preconditioner.h"

#include "host/core/clock.h"
#include "host/solvers/steps.h"

#include <stdlib.h>

static const preconditioner_kind automatic = {.name = "auto"};
static const preconditioner_kind *const kinds[] = {
    [SINTER_PRECONDITIONER_NONE] = &no_preconditioner,
    [SINTER_PRECONDITIONER_JACOBI] = &jacobi_preconditioner,
    [SINTER_PRECONDITIONER_CALLBACK] = &callback_preconditioner,
    [SINTER_PRECONDITIONER_AUTO] = &automatic,
    [SINTER_PRECONDITIONER_AMG] = &multigrid_preconditioner,
    [SINTER_PRECONDITIONER_BLOCK_JACOBI] = &block_jacobi_preconditioner,
    [SINTER_PRECONDITIONER_ILU] = &ilu_preconditioner,
    [SINTER_PRECONDITIONER_ILUT] = &ilut_preconditioner,
    [SINTER_PRECONDITIONER_LU] = &lu_preconditioner};

bool preconditioner_is_known(sinter_preconditioner which) {
    return (size_t)which < sizeof kinds / sizeof(preconditioner_kind *);
}

const char *preconditioner_matrix_need(sinter_preconditioner which) {
    return kinds[which]->matrix_need;
}

const char *preconditioner_title(sinter_preconditioner which) {
    return kinds[which]->title;
}

const char *sinter_preconditioner_name(sinter_preconditioner preconditioner) {
    return preconditioner_is_known(preconditioner) ? kinds[preconditioner]->name : "unknown";
}

sinter_status preconditioner_create(sinter_preconditioner which, const linear_system *system,
                                    preconditioner_needs needs, preconditioner **m) {
    *m = calloc(1, kinds[which]->bytes);
    if (!*m)
        return OUT_OF_HOST_MEMORY();
    **m = (preconditioner){kinds[which], system, needs, .memory = pool_like(&system->memory),
                           .factors = SINTER_FACTORS_INIT};
    if (kinds[which]->set_up)
        TRY(kinds[which]->set_up(*m));
    return preconditioner_refresh(*m);
}

bool preconditioner_has_new_values(const preconditioner *m) {
    return !m->is_current || m->fingerprint != m->system->facts.fingerprint;
}

sinter_status preconditioner_refresh(preconditioner *m) {
    if (!m->kind->title)
        return m->kind->refresh ? m->kind->refresh(m) : SINTER_OK;
    if (!preconditioner_has_new_values(m) || m->system->size.rows == 0 ||
        !m->system->run->ctx->backend->runs)
        return SINTER_OK;
    const double start = clock_seconds();
    sinter_context *ctx = m->system->run->ctx;
    const int64_t mark = ranks_mark(ctx);
    m->is_current = false;
    const sinter_status status = m->kind->refresh(m);
    TRY(status == HALTED ? status : ranks_conclude(ctx, mark, status));
    m->is_current = true;
    m->fingerprint = m->system->facts.fingerprint;
    m->setup_seconds += clock_seconds() - start;
    return SINTER_OK;
}

double preconditioner_gain(const preconditioner *m) {
    return m->needs.has_true_size ? 1 : m->system->centre;
}

void preconditioner_learn(preconditioner *m, int64_t iterations) {
    if (m->kind->learn)
        m->kind->learn(m, iterations);
}

bool preconditioner_is_outdated(const preconditioner *m) {
    return m->kind->is_outdated && m->kind->is_outdated(m);
}

/* These kinds launch kernels of their own, which cannot read a skip flag in host memory. */
static sinter_status apply_from_host(const preconditioner *m, const sinter_tensor *x,
                                     const sinter_tensor *y) {
    executor *run = m->system->run;
    const int *skip = run->skip;
    if (skip && *skip)
        return SINTER_OK;
    run->skip = NULL;
    const sinter_status status = m->kind->apply(m, x, y);
    run->skip = skip;
    return run->table->defer(run, status);
}

sinter_status preconditioner_apply(const preconditioner *m, const sinter_tensor **x,
                                   const sinter_tensor *room) {
    const sinter_tensor *input = *x;
    if (m->is_identity)
        return SINTER_OK;
    *x = room;
    if (m->kind->title && m->system->run->table->is_steered)
        return apply_from_host(m, input, room);
    return m->diagonal
               ? step(m->system->run, &functor_multiply, NULL, VECTORS(m->diagonal, input, room))
               : m->kind->apply(m, input, room);
}

bool preconditioner_is_of_blocks(const linear_system *system, sinter_preconditioner which) {
    const rank_group *ranks = system->run->ctx->ranks;
    if (!ranks || ranks->hooks.count == 1 || !preconditioner_title(which) ||
        which == SINTER_PRECONDITIONER_BLOCK_JACOBI)
        return false;
    return !system->setup.matrix->part ||
           (which != SINTER_PRECONDITIONER_AMG && !factored_rows_are_whole(system->factored));
}

void preconditioner_destroy(preconditioner *m) {
    if (!m)
        return;
    if (m->kind->release)
        m->kind->release(m);
    pool_release(&m->memory);
    free(m);
}
