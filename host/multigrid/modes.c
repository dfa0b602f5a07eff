#include "host/multigrid/modes.h"

#include "device/bsr/formulas/values.h"
#include "host/core/view.h"
#include "host/multigrid/stages.h"
#include "host/transfer/transfer.h"
#include "reductions/threads/team.h"

#include <inttypes.h>
#include <string.h>

_Static_assert(SINTER_MAX_MODES == BSR_MAX_BLOCK, "a coarse node has a row for each mode");

static sinter_status check_near_null(const sinter_context *ctx, const sinter_solver_setup *setup) {
    const sinter_tensor *table = setup->near_null;
    view checked;
    TRY(view_check(ctx, "setup->near_null", table, &checked));
    if (table->dtype != setup->dtype)
        return REFUSE("setup->near_null is %s, but the matrix is %s",
                      sinter_dtype_name(table->dtype), sinter_dtype_name(setup->dtype));
    if (table->rank < 1 || table->rank > 2 || table->shape[0] != setup->rows ||
        (table->rank == 2 && (table->shape[1] < 1 || table->shape[1] > SINTER_MAX_MODES)))
        return REFUSE("setup->near_null must have the matrix's %" PRId64
                      " rows, and a column for each of 1 to %d vectors",
                      setup->rows, SINTER_MAX_MODES);
    return SINTER_OK;
}

static sinter_status check_coordinates(const sinter_context *ctx,
                                       const sinter_solver_setup *setup) {
    const sinter_tensor *table = setup->coordinates;
    view checked;
    TRY(view_check(ctx, "setup->coordinates", table, &checked));
    TRY(type_check("setup->coordinates", table->dtype, 1U << SINTER_F32 | 1U << SINTER_F64));
    if (table->rank != 2 || table->shape[1] < 2 || table->shape[1] > 3)
        return REFUSE("setup->coordinates must have a row for each node, and 2 or 3 columns");
    if (checked.count != setup->rows)
        return REFUSE(
            "setup->coordinates has %" PRId64 " nodes in %" PRId64
            " dimensions, but the matrix has %" PRId64
            " rows. If a node's unknowns are not its displacements, give near-null vectors",
            table->shape[0], table->shape[1], setup->rows);
    if (setup->block_size != 0 && setup->block_size != table->shape[1])
        return REFUSE("setup->block_size is %d, but setup->coordinates has %" PRId64 " dimensions",
                      setup->block_size, table->shape[1]);
    return SINTER_OK;
}

sinter_status modes_check(const sinter_context *ctx, const sinter_solver_setup *setup) {
    if (setup->near_null && setup->coordinates)
        return REFUSE("setup has both near_null and coordinates");
    return setup->near_null     ? check_near_null(ctx, setup)
           : setup->coordinates ? check_coordinates(ctx, setup)
                                : SINTER_OK;
}

static sinter_status choose_units(rank_group *ranks, node_modes *modes, import_plan plan,
                                  const char *name) {
    sinter_context *ctx = modes->memory.ctx;
    uint32_t peaks[SINTER_MAX_MODES][2] = {{0}}, *on_device;
    TRY(shelf_take(&modes->memory, 1, sizeof peaks, &on_device));
    TRY(store_words(ctx, peaks, on_device, sizeof peaks));
    plan.frame.pass = MEASURE_MODE;
    for (plan.mode = 0; plan.mode < modes->count; ++plan.mode) {
        plan.frame.peaks = on_device + 2 * plan.mode;
        TRY(submit_import_pass(ctx, &plan));
    }
    TRY(raise_peaks(ctx, ranks, 2 * modes->count, on_device));
    TRY(download_bytes(ctx, on_device, peaks, sizeof peaks));
    for (int mode = 0; mode < modes->count; ++mode) {
        const double peak = size_of_rough_bits(peaks[mode][0]);
        if (!isfinite(peak))
            return REFUSE("setup->%s holds NaN or Inf", name);
        modes->given.units[mode] = power_of_two(-binary_exponent(peak));
    }
    return SINTER_OK;
}

/* The rank that has the very first node tells the others. */
static sinter_status find_origin(const sinter_solver_setup *setup, double *origin) {
    const sinter_csr *a = setup->matrix;
    const sinter_tensor *table = setup->coordinates;
    const bool has_it = setup->rows > 0 && (!a->part || a->part->columns.items.first == 0);
    int64_t bits[3] = {0};
    for (int axis = 0; has_it && axis < table->shape[1]; ++axis) {
        const size_t bytes = sinter_dtype_size(table->dtype);
        union {
            float narrow;
            double wide;
        } read;
        TRY(download_bytes(a->child.ctx,
                           (const char *)table->data + axis * table->strides[1] * (int64_t)bytes,
                           &read, bytes));
        double value = read.wide;
        if (table->dtype == SINTER_F32)
            IN_IEEE_MODE(value = read.narrow);
        memcpy(&bits[axis], &value, sizeof value);
    }
    TRY(ranks_add(csr_ranks(a), 3, bits));
    memcpy(origin, bits, sizeof bits);
    return SINTER_OK;
}

mode_shape modes_shape(const sinter_solver_setup *setup) {
    const sinter_tensor *table = setup->near_null;
    const int axes = setup->coordinates ? (int)setup->coordinates->shape[1] : 0;
    if (axes > 0)
        return (mode_shape){axes, axes * (axes + 1) / 2, true};
    return (mode_shape){setup->block_size,
                        !table             ? 0
                        : table->rank == 2 ? (int)table->shape[1]
                                           : 1,
                        false};
}

sinter_status modes_copy(sinter_context *ctx, const sinter_solver_setup *setup, mode_shape shape,
                         node_modes *modes) {
    const sinter_tensor *table = shape.are_rigid ? setup->coordinates : setup->near_null;
    rank_group *ranks = csr_ranks(setup->matrix);
    modes->memory.ctx = ctx;
    modes->block = shape.block;
    if (shape.count == 0 || (setup->rows == 0 && !ranks) || !ctx->backend->runs)
        return SINTER_OK;
    const bool is_complex = dtype_is_complex(setup->dtype);
    modes->count = shape.count;
    TRY(shelf_take(&modes->memory, setup->rows * modes->count, number_bytes(is_complex, false),
                   &modes->given.values));
    import_plan plan = {.frame = {shape.are_rigid ? MAKE_RIGID_MODES : COPY_MODES,
                                  {is_complex, modes->block, modes->count},
                                  .items = setup->rows},
                        .modes = modes->given.values};
    if (shape.are_rigid)
        TRY(find_origin(setup, plan.origin));
    if (setup->rows > 0) {
        plan.table = table->data;
        plan.strides[0] = table->strides[0];
        plan.strides[1] = table->rank == 2 ? table->strides[1] : 0;
        plan.table_is_single = table->dtype == SINTER_F32 || table->dtype == SINTER_C64;
        TRY(submit_import_pass(ctx, &plan));
    }
    return choose_units(ranks, modes, plan, shape.are_rigid ? "coordinates" : "near_null");
}
