#include "host/solvers/preconditioners/factored.h"

#include "host/ranks/counts.h"

#include <stdlib.h>

sinter_status factored_follow(const preconditioner *m) {
    const linear_system *system = m->system;
    return factored_rows_follow(system->factored, system->facts.fingerprint, &system->weights);
}

sinter_status factored_adopt(preconditioner *m, const factors *fresh, int64_t more_bytes) {
    const factored_rows *rows = m->system->factored;
    const sinter_tensor scales =
        sinter_vector(fresh->row_scales, rows->weights.dtype, rows->matrix.rows);
    m->factors = fresh->summary;
    m->factors.bytes = fresh->memory.bytes + more_bytes;
    return m->needs.weighs_rows ? step(m->system->run, &functor_divide, NULL,
                                       VECTORS(&scales, &rows->weights, &scales))
                                : SINTER_OK;
}

typedef struct rank_summary {
    sinter_factors factors;
    int64_t rows;
} rank_summary;

sinter_status factored_summarize(preconditioner *m, sinter_preconditioner which) {
    rank_group *ranks = m->system->run->ctx->ranks;
    const factored_rows *rows = m->system->factored;
    sinter_factors *whole = &m->factors;
    whole->preconditioner = which;
    if (!ranks)
        return SINTER_OK;
    rank_summary own = {*whole, rows->matrix.rows}, *all;
    own.factors.bytes += rows->memory.bytes + rows->moved.memory.bytes;
    const sinter_status status = ranks_gather(ranks, &own, sizeof own, &all);
    *whole = (sinter_factors){which, .failed_row = -1};
    for (int64_t rank = 0, first_row = 0; rank < ranks->hooks.count && status == SINTER_OK;
         first_row += all[rank++].rows) {
        const sinter_factors *part = &all[rank].factors;
        if (all[rank].rows == 0)
            continue;
        whole->entries += part->entries;
        whole->bytes += part->bytes;
        whole->failed_pivots += part->failed_pivots;
        whole->shift = fmax(whole->shift, part->shift);
        if (whole->failed_row < 0 && part->failed_row >= 0)
            whole->failed_row = first_row + part->failed_row;
    }
    free(all);
    return status;
}

static sinter_tensor vector_of(const factored_rows *rows, vector_address address) {
    sinter_tensor vector = sinter_vector(address.data, rows->weights.dtype, rows->matrix.rows);
    vector.strides[0] = address.stride;
    return vector;
}

sinter_status factored_apply(const preconditioner *m, factored_solve solve, const sinter_tensor *x,
                             const sinter_tensor *y) {
    const factored_rows *rows = m->system->factored;
    const moved_matrix *moved = &rows->moved;
    vector_address input = address_of(x);
    sinter_status status = moved_vector(moved, moved->input, &input);
    const sinter_tensor from = vector_of(rows, input),
                        to = vector_of(rows, moved_result(moved, address_of(y)));
    if (status == SINTER_OK && rows->matrix.rows > 0)
        status = solve(m, &from, &to);
    GO_ON(status, moved_deliver(moved, address_of(y)));
    return status;
}
