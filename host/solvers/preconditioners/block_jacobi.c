/* Block Jacobi: M holds the inverses of A's diagonal blocks. */
#include "device/factor/formulas/numbers.h"
#include "host/factor/factors.h"
#include "host/solvers/preconditioner.h"

_Static_assert(SINTER_MAX_JACOBI_BLOCK == MAX_JACOBI_BLOCK, "the kernel has room for any block");

typedef struct block_jacobi {
    preconditioner base;
    block_inverse_plan plan;
} block_jacobi;

static sinter_status set_up(preconditioner *m) {
    const sinter_solver_setup *setup = &m->system->setup;
    block_inverse_plan *plan = &((block_jacobi *)m)->plan;
    const size_t bytes = sinter_dtype_size(setup->dtype);
    void *findings;
    *plan = (block_inverse_plan){setup->matrix->arrays, setup->block_size, m->needs.is_definite,
                                 .divisors = m->needs.weighs_rows ? m->system->weights.data : NULL};
    m->factors.preconditioner = SINTER_PRECONDITIONER_BLOCK_JACOBI;
    m->factors.entries = setup->rows * plan->block;
    m->factors.bytes = m->factors.entries * (int64_t)bytes;
    TRY(pool_take_buffer(&m->memory, 1, sizeof *plan->findings, &findings));
    plan->findings = findings;
    return pool_take_buffer(&m->memory, m->factors.entries, bytes, &plan->inverses);
}

static sinter_status refresh(preconditioner *m) {
    sinter_context *ctx = m->system->run->ctx;
    block_inverse_plan *plan = &((block_jacobi *)m)->plan;
    plan->gain = preconditioner_gain(m);
    TRY(findings_clear(ctx, plan->findings));
    TRY(submit_block_inverse(ctx, plan));
    return findings_read(ctx, plan->findings, &m->factors);
}

static sinter_status apply(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    const block_inverse_plan *plan = &((const block_jacobi *)m)->plan;
    return submit_block_solve(m->system->run->ctx,
                              &(block_solve_plan){m->system->run->skip, plan->matrix.type,
                                                  plan->block, plan->matrix.rows, plan->inverses,
                                                  address_of(x), address_of(y)});
}

const preconditioner_kind block_jacobi_preconditioner = {
    "bjacobi",
    sizeof(block_jacobi),
    .title = "block Jacobi",
    .matrix_need = "block Jacobi needs a matrix for its blocks",
    .set_up = set_up,
    .refresh = refresh,
    .apply = apply};
