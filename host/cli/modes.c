#include "host/cli/modes.h"

#include "host/cli/complain.h"

#include <sinter/matrix_market.h>
#include <sinter/ranks.h>

#include <inttypes.h>
#include <stdlib.h>

/* The library would refuse these too, but it knows neither the options nor the files. */

static bool check_coordinates(const options *chosen, const problem *task,
                              const sinter_tensor *file) {
    const int64_t nodes = file->shape[0], axes = file->shape[1];
    if (file->dtype != SINTER_F64)
        return REJECT("--coordinates %s is complex, but must be real", chosen->coordinates);
    if (axes != 2 && axes != 3)
        return REJECT("--coordinates %s is %" PRId64 " x %" PRId64
                      ", but needs a row for each node, and 2 or 3 columns%s",
                      chosen->coordinates, nodes, axes,
                      nodes == 2 || nodes == 3 ? ": transpose it" : "");
    if (chosen->block_size && chosen->block_size != axes)
        return REJECT("--block-size is %" PRId64 ", but --coordinates %s has %" PRId64
                      " columns: if the unknowns are not just displacements, use --near-null",
                      chosen->block_size, chosen->coordinates, axes);
    if (nodes * axes == task->all_rows)
        return true;
    return REJECT("--coordinates %s has %" PRId64 " nodes, which with %" PRId64
                  " unknowns each make %" PRId64 " rows, but the matrix has %" PRId64 ": %s",
                  chosen->coordinates, nodes, axes, nodes * axes, task->all_rows,
                  nodes == task->all_rows ? "one unknown at each node needs no coordinates"
                                          : "list just the matrix's nodes, in its order");
}

static bool check_near_null(const options *chosen, const problem *task, const sinter_tensor *file) {
    if (file->shape[1] > SINTER_MAX_MODES)
        return REJECT("--near-null %s has %" PRId64 " columns, but at most %d vectors are taken",
                      chosen->near_null, file->shape[1], SINTER_MAX_MODES);
    return file->dtype != SINTER_C128 || task->a.dtype == SINTER_C128 ||
           REJECT("--near-null %s is complex, but the system is real", chosen->near_null);
}

static bool upload_columns(sinter_context *ctx, const sinter_tensor *file, sinter_dtype dtype,
                           sinter_tensor *modes) {
    const int64_t rows = file->shape[0], columns = file->shape[1], count = rows * columns;
    const void *values = file->data;
    double *promoted = NULL;
    sinter_tensor flat;
    const bool is_done = (file->dtype == dtype || promote_to_complex(&values, count, &promoted)) &&
                         succeeded(sinter_tensor_alloc(ctx, dtype, 1, &count, &flat)) &&
                         succeeded(sinter_upload(ctx, values, &flat));
    free(promoted);
    if (is_done)
        *modes = sinter_matrix(flat.data, dtype, rows, columns, 1, rows);
    return is_done;
}

bool modes_load(sinter_context *ctx, const options *chosen, const problem *task,
                sinter_tensor *modes) {
    if (chosen->preconditioner == SINTER_PRECONDITIONER_BLOCK_JACOBI &&
        sinter_context_rank_count(ctx) > 1)
        return REJECT("block Jacobi does not work on several ranks");
    if (chosen->block_size && task->all_rows % chosen->block_size != 0)
        return REJECT("--block-size %" PRId64 " does not divide the matrix's %" PRId64 " rows",
                      chosen->block_size, task->all_rows);
    if (!chosen->coordinates && !chosen->near_null)
        return true;
    if (sinter_context_rank_count(ctx) > 1)
        return REJECT("%s is for multigrid, which does not run on several ranks",
                      chosen->coordinates ? "--coordinates" : "--near-null");
    sinter_tensor file = {0};
    const bool is_loaded =
        chosen->coordinates
            ? succeeded(
                  sinter_mtx_read_columns(chosen->coordinates, SINTER_MTX_ANY_LENGTH, &file)) &&
                  check_coordinates(chosen, task, &file) &&
                  upload_columns(ctx, &file, SINTER_F64, modes)
            : succeeded(sinter_mtx_read_columns(chosen->near_null, task->all_rows, &file)) &&
                  check_near_null(chosen, task, &file) &&
                  upload_columns(ctx, &file, task->a.dtype, modes);
    sinter_mtx_free_vector(&file);
    return is_loaded;
}
