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
    if (!preconditioner_has_new_values(m) || m->system->setup.rows == 0 ||
        !m->system->run->ctx->backend->runs)
        return SINTER_OK;
    const double start = clock_seconds();
    m->is_current = false;
    TRY(m->kind->refresh(m));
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

sinter_status preconditioner_apply(const preconditioner *m, const sinter_tensor **x,
                                   const sinter_tensor *room) {
    const sinter_tensor *input = *x;
    if (m->is_identity)
        return SINTER_OK;
    *x = room;
    return m->diagonal
               ? step(m->system->run, &functor_multiply, NULL, VECTORS(m->diagonal, input, room))
               : m->kind->apply(m, input, room);
}

void preconditioner_destroy(preconditioner *m) {
    if (!m)
        return;
    if (m->kind->release)
        m->kind->release(m);
    pool_release(&m->memory);
    free(m);
}
