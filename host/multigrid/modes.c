#include "host/multigrid/modes.h"

#include "device/bsr/formulas/values.h"
#include "host/bsr/bsr.h"
#include "host/core/view.h"
#include "host/graph/submit.h"
#include "host/transfer/transfer.h"

#include <inttypes.h>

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

static sinter_status choose_units(node_modes *modes, import_plan plan, const char *name) {
    sinter_context *ctx = modes->memory.ctx;
    uint32_t peaks[SINTER_MAX_MODES][2] = {{0}}, *on_device;
    TRY(shelf_take(&modes->memory, 1, sizeof peaks, &on_device));
    TRY(store_words(ctx, peaks, on_device, sizeof peaks));
    plan.frame.pass = MEASURE_MODE;
    for (plan.mode = 0; plan.mode < modes->count; ++plan.mode) {
        plan.frame.peaks = on_device + 2 * plan.mode;
        TRY(submit_import_pass(ctx, &plan));
    }
    TRY(download_bytes(ctx, on_device, peaks, sizeof peaks));
    for (int mode = 0; mode < modes->count; ++mode) {
        const double peak = size_of_rough_bits(peaks[mode][0]);
        if (!isfinite(peak))
            return REFUSE("setup->%s holds NaN or Inf", name);
        modes->given.units[mode] = power_of_two(-binary_exponent(peak));
    }
    return SINTER_OK;
}

sinter_status modes_copy(sinter_context *ctx, const sinter_solver_setup *setup, node_modes *modes) {
    const sinter_tensor *table = setup->near_null ? setup->near_null : setup->coordinates;
    modes->memory.ctx = ctx;
    modes->block = setup->coordinates ? (int)table->shape[1] : setup->block_size;
    if (!table || setup->rows == 0 || !ctx->backend->runs)
        return SINTER_OK;
    const bool is_complex = dtype_is_complex(setup->dtype);
    modes->count = setup->coordinates ? modes->block * (modes->block + 1) / 2
                   : table->rank == 2 ? (int)table->shape[1]
                                      : 1;
    TRY(shelf_take(&modes->memory, setup->rows * modes->count, number_bytes(is_complex, false),
                   &modes->given.values));
    const import_plan plan = {
        .frame = {setup->coordinates ? MAKE_RIGID_MODES : COPY_MODES,
                  {is_complex, modes->block, modes->count},
                  .items = setup->rows},
        .table = table->data,
        .strides = {table->strides[0], table->rank == 2 ? table->strides[1] : 0},
        .table_is_single = table->dtype == SINTER_F32 || table->dtype == SINTER_C64,
        .modes = modes->given.values};
    TRY(submit_import_pass(ctx, &plan));
    return choose_units(modes, plan, setup->coordinates ? "coordinates" : "near_null");
}
