/* Block Jacobi: M holds the inverses of A's diagonal blocks. */
#include "device/factor/formulas/numbers.h"
#include "host/solvers/preconditioners/factored.h"

_Static_assert(SINTER_MAX_JACOBI_BLOCK == MAX_JACOBI_BLOCK, "the kernel has room for any block");

typedef struct block_jacobi {
    preconditioner base;
    block_inverse_plan plan;
} block_jacobi;

static sinter_status invert_blocks(preconditioner *m) {
    sinter_context *ctx = m->system->run->ctx;
    const factored_rows *rows = m->system->factored;
    block_inverse_plan *plan = &((block_jacobi *)m)->plan;
    const size_t bytes = csr_element_bytes(&rows->matrix);
    const int64_t entries = rows->matrix.rows * rows->block;
    void *findings = plan->findings, *inverses = plan->inverses;
    if (!inverses) {
        TRY(pool_take_buffer(&m->memory, 1, sizeof *plan->findings, &findings));
        TRY(pool_take_buffer(&m->memory, entries, bytes, &inverses));
    }
    *plan = (block_inverse_plan){rows->matrix, rows->block, m->needs.is_definite,
                                 .divisors = m->needs.weighs_rows ? rows->weights.data : NULL};
    plan->findings = findings;
    plan->inverses = inverses;
    plan->gain = preconditioner_gain(m);
    m->factors.entries = entries;
    m->factors.bytes = entries * (int64_t)bytes;
    TRY(findings_clear(ctx, plan->findings));
    TRY(submit_block_inverse(ctx, plan));
    return findings_read(ctx, plan->findings, &m->factors);
}

static sinter_status refresh(preconditioner *m) {
    TRY(factored_follow(m));
    if (m->system->factored->matrix.rows > 0)
        TRY(invert_blocks(m));
    return factored_summarize(m, SINTER_PRECONDITIONER_BLOCK_JACOBI);
}

static sinter_status solve(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    const block_inverse_plan *plan = &((const block_jacobi *)m)->plan;
    return submit_block_solve(m->system->run->ctx,
                              &(block_solve_plan){m->system->run->skip, plan->matrix.type,
                                                  plan->block, plan->matrix.rows, plan->inverses,
                                                  address_of(x), address_of(y)});
}

static sinter_status apply(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    return factored_apply(m, solve, x, y);
}

const preconditioner_kind block_jacobi_preconditioner = {
    "bjacobi",
    sizeof(block_jacobi),
    .title = "block Jacobi",
    .matrix_need = "block Jacobi needs a matrix for its blocks",
    .refresh = refresh,
    .apply = apply};
