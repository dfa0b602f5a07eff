#include "host/cli/modes.h"

#include "host/cli/complain.h"
#include "host/cli/ranks.h"

#include <sinter/matrix_market.h>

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

/* For rank 0. */
static bool read_modes(const options *chosen, const problem *task, sinter_tensor *file) {
    if (chosen->block_size && task->all_rows % chosen->block_size != 0)
        return REJECT("--block-size %" PRId64 " does not divide the matrix's %" PRId64 " rows",
                      chosen->block_size, task->all_rows);
    if (chosen->coordinates)
        return succeeded(
                   sinter_mtx_read_columns(chosen->coordinates, SINTER_MTX_ANY_LENGTH, file)) &&
               check_coordinates(chosen, task, file);
    return !chosen->near_null ||
           (succeeded(sinter_mtx_read_columns(chosen->near_null, task->all_rows, file)) &&
            check_near_null(chosen, task, file));
}

/* `table` is the rank's own rows of the file's, column by column, and in host memory. */
static bool deal_modes(const options *chosen, const problem *task, const sinter_tensor *file,
                       sinter_tensor *table) {
    const int64_t columns = largest_of_all(file->shape[1]);
    const sinter_dtype dtype =
        largest_of_all(file->dtype == SINTER_C128) ? SINTER_C128 : SINTER_F64;
    const int64_t rows = chosen->coordinates ? task->a.rows / columns : task->a.rows;
    const size_t bytes = sinter_dtype_size(dtype);
    *table =
        sinter_matrix(malloc((size_t)(rows * columns + 1) * bytes), dtype, rows, columns, 1, rows);
    if (!all_succeeded(table->data || REJECT("out of memory for the nodes' table")) || !table->data)
        return false;
    for (int64_t column = 0; column < columns; ++column)
        deal_from_first(
            file->data ? (char *)file->data + (size_t)(column * file->shape[0]) * bytes : NULL,
            (char *)table->data + (size_t)(column * rows) * bytes, (size_t)rows * bytes);
    return true;
}

static bool upload_columns(sinter_context *ctx, const sinter_tensor *table, sinter_dtype dtype,
                           sinter_tensor *modes) {
    const int64_t rows = table->shape[0], columns = table->shape[1], count = rows * columns;
    const void *values = table->data;
    double *promoted = NULL;
    sinter_tensor flat;
    const bool is_done = (table->dtype == dtype || promote_to_complex(&values, count, &promoted)) &&
                         succeeded(sinter_tensor_alloc(ctx, dtype, 1, &count, &flat)) &&
                         succeeded(sinter_upload(ctx, values, &flat));
    free(promoted);
    if (is_done)
        *modes = sinter_matrix(flat.data, dtype, rows, columns, 1, rows);
    return is_done;
}

bool modes_load(sinter_context *ctx, const options *chosen, const problem *task,
                sinter_tensor *modes) {
    sinter_tensor file = {0}, table = {0};
    const bool is_loaded =
        all_succeeded(own_rank() > 0 || read_modes(chosen, task, &file)) &&
        ((!chosen->coordinates && !chosen->near_null) ||
         (deal_modes(chosen, task, &file, &table) &&
          all_succeeded(upload_columns(ctx, &table,
                                       chosen->coordinates ? SINTER_F64 : task->a.dtype, modes))));
    sinter_mtx_free_vector(&file);
    free(table.data);
    return is_loaded;
}
