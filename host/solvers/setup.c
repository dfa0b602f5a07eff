#include "host/solvers/setup.h"

#include "host/core/overlap.h"
#include "host/core/sized.h"
#include "host/solvers/method.h"

#include <sinter/block.h>

#include <inttypes.h>

/* Also fills in the type and the length of a matrix. */
static sinter_status check_operator(const sinter_context *ctx, sinter_solver_setup *setup) {
    if (!setup->matrix == !setup->apply)
        return REFUSE(setup->matrix ? "setup has both a matrix and an apply callback"
                                    : "setup->matrix is NULL, and so is setup->apply");
    if (setup->apply) {
        int type;
        int64_t count;
        TRY(element_type_of("setup->dtype", setup->dtype, &type));
        if (setup->rows < (ctx->ranks ? 0 : 1))
            return REFUSE("setup->rows is %" PRId64 ", but must be the length of apply's vectors",
                          setup->rows);
        return shape_check("setup->rows", setup->dtype, 1, &setup->rows, &count);
    }
    TRY(csr_check_handle(ctx, "setup->matrix", setup->matrix));
    const csr_view *a = &setup->matrix->arrays;
    if (a->rows != csr_columns(setup->matrix))
        return REFUSE("the matrix is [%" PRId64 ", %" PRId64 "], but must be square", a->rows,
                      a->cols);
    setup->dtype = setup->matrix->dtype;
    setup->rows = a->rows;
    return SINTER_OK;
}

/* An automatic one becomes the callback, if there is one. */
static sinter_status check_preconditioner(sinter_solver_setup *setup) {
    if (setup->preconditioner == SINTER_PRECONDITIONER_AUTO && setup->precondition)
        setup->preconditioner = SINTER_PRECONDITIONER_CALLBACK;
    if (!preconditioner_is_known(setup->preconditioner))
        return REFUSE("setup->preconditioner is %d, which is no preconditioner",
                      (int)setup->preconditioner);
    if ((setup->preconditioner == SINTER_PRECONDITIONER_CALLBACK) != (setup->precondition != NULL))
        return REFUSE("setup->precondition is %s, but setup->preconditioner is "
                      "%sSINTER_PRECONDITIONER_CALLBACK",
                      setup->precondition ? "set" : "NULL", setup->precondition ? "not " : "");
    const char *matrix_need = preconditioner_matrix_need(setup->preconditioner);
    if (matrix_need && !setup->matrix)
        return REFUSE("%s: with setup->apply, use a callback", matrix_need);
    return SINTER_OK;
}

static sinter_status check_blocks_divide(int block, int64_t rows) {
    return block == 0 || rows % block == 0
               ? SINTER_OK
               : REFUSE("setup->block_size is %d, which does not divide the %" PRId64 " rows",
                        block, rows);
}

static sinter_status check_block_size(const sinter_solver_setup *setup) {
    if (setup->preconditioner == SINTER_PRECONDITIONER_BLOCK_JACOBI) {
        if (setup->block_size < 1 || setup->block_size > SINTER_MAX_JACOBI_BLOCK)
            return REFUSE("setup->block_size is %d, but block Jacobi needs 1 to %d",
                          setup->block_size, SINTER_MAX_JACOBI_BLOCK);
    } else if (setup->block_size < 0 || setup->block_size > SINTER_MAX_MODES) {
        return REFUSE("setup->block_size is %d, but must be 0 to %d", setup->block_size,
                      SINTER_MAX_MODES);
    }
    return setup->matrix && setup->matrix->part
               ? SINTER_OK
               : check_blocks_divide(setup->block_size, setup->rows);
}

static sinter_status check_factor_settings(const sinter_solver_setup *setup) {
    if (!(setup->drop_tolerance >= 0 && setup->drop_tolerance <= 1))
        return REFUSE("setup->drop_tolerance is %g, but must be 0 to 1", setup->drop_tolerance);
    if (!(setup->fill_ratio >= 1))
        return REFUSE("setup->fill_ratio is %g, but must be at least 1", setup->fill_ratio);
    if (!(setup->max_factor_entries >= 0))
        return REFUSE("setup->max_factor_entries is %g, but must be at least 0",
                      setup->max_factor_entries);
    if (!(setup->max_factor_work >= 0))
        return REFUSE("setup->max_factor_work is %g, but must be at least 0",
                      setup->max_factor_work);
    return SINTER_OK;
}

sinter_status setup_read(const sinter_context *ctx, const sinter_solver_setup *given,
                         sinter_solver_setup *setup) {
    TRY(sized_read("setup", given, &solver_setup_layout, setup));
    TRY(check_operator(ctx, setup));
    if (!method_of(setup->method))
        return REFUSE("setup->method is %d, which is no method", (int)setup->method);
    if (method_may_restart(setup->method) &&
        (setup->restart < 1 || setup->restart > SINTER_MAX_BLOCK))
        return REFUSE("setup->restart is %d, but must be 1 to %d", setup->restart,
                      SINTER_MAX_BLOCK);
    TRY(check_preconditioner(setup));
    TRY(check_block_size(setup));
    TRY(check_factor_settings(setup));
    return modes_check(ctx, setup);
}

sinter_status setup_check_size(const sinter_solver_setup *setup, const system_size *size) {
    const char *title = preconditioner_title(setup->preconditioner);
    if (title && !size->fits)
        return REFUSE("the matrix has %" PRId64 " rows and %" PRId64
                      " entries, but %s takes at most %d of each%s",
                      size->rows, size->entries, title, BSR_MAX_ENTRIES,
                      setup->matrix->part ? ", with the entries counted on each rank" : "");
    return setup->matrix && setup->matrix->part ? check_blocks_divide(size->modes.block, size->rows)
                                                : SINTER_OK;
}

sinter_status setup_check_vectors(const sinter_context *ctx, const sinter_solver_setup *setup,
                                  const char *input_name, const sinter_tensor *read, view *input,
                                  const char *output_name, const sinter_tensor *written,
                                  view *output) {
    const char *owner = setup->matrix ? csr_title(setup->matrix) : "the operator";
    const vector_space space = {setup->dtype, setup->rows, owner, setup->rows, setup->rows};
    TRY(vector_check(ctx, input_name, read, space, input));
    TRY(vector_check(ctx, output_name, written, space, output));
    TRY(view_check_output(input, output));
    return setup->matrix ? csr_check_apart(setup->matrix, output) : SINTER_OK;
}
