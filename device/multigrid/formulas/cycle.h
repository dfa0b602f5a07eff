/* What a cycle does with each row.

   The order within a row of a product: its blocks are dealt in turn to some lanes. A lane keeps a
   sum of fused multiply-adds for each column of a block, and adds those from the left. The lanes
   then merge as a tree: lane i takes lane i + lanes / 2, and so on. Their number is the plan's, and
   follows from the matrix's counts alone. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_CYCLE_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_CYCLE_H

#include "device/bsr/formulas/values.h"
#include "device/multigrid/formulas/plan.h"

/* A lane gets about CYCLE_LANE_SHARE blocks. A row that would give each over CYCLE_LONG_SHARE has
   the most lanes instead. */
enum { CYCLE_MOST_LANES = 32, CYCLE_LANE_SHARE = 8, CYCLE_LONG_SHARE = 32 };

SINTER_INLINE double port_scale(const cycle_port *port, int64_t row) {
    return size_of_bits((uint64_t)(1023 + port->power * port->exponents[row]) << 52);
}

SINTER_INLINE wide entry_value(const cycle_entry_plan *plan, bool is_complex, int64_t row) {
    const cycle_port *port = &plan->port;
    const wide value =
        load_any(is_complex, port->is_single, port->vector.data, row * port->vector.stride);
    const double scale = port_scale(port, row);
    return wide_times(value,
                      plan->divisors
                          ? scale / load_any(is_complex, port->is_single, plan->divisors, row).re
                          : scale);
}

SINTER_INLINE uint32_t entry_peak(bool is_complex, wide value) {
    const uint32_t re = rough_bits(value.re), im = is_complex ? rough_bits(value.im) : 0;
    return re > im ? re : im;
}

/* Once the peak is known, the values are multiplied by this. */
SINTER_INLINE double entry_factor(const cycle_units *units) {
    return power_of_two(-binary_exponent(size_of_rough_bits(units->peak)));
}

SINTER_INLINE narrow entry_weight(const cycle_entry_plan *plan, bool is_complex, int64_t row) {
    return narrow_times(narrow_load(is_complex, plan->weights, row), *plan->omega);
}

SINTER_INLINE void enter_row(const cycle_entry_plan *plan, bool is_complex, int64_t row, wide value,
                             narrow weight) {
    const narrow b = narrowed(value);
    narrow_store(is_complex, plan->b, row, b);
    narrow_store(is_complex, plan->x, row, narrow_mul(is_complex, weight, b));
}

/* One thread calls each: with the entry's rows, and with those that leave. */
SINTER_INLINE void open_port(cycle_units *units) {
    units->unit = units->gain / entry_factor(units);
}

SINTER_INLINE void close_port(cycle_units *units) {
    units->peak = 0;
}

SINTER_INLINE void leave_row(const cycle_port *port, bool is_complex, int64_t row, narrow value) {
    const wide out =
        wide_times(wide_times(widened(value), port_scale(port, row)), port->units->unit);
    if (port->is_single)
        narrow_store(is_complex, port->vector.data, row * port->vector.stride, narrowed(out));
    else
        wide_store(is_complex, port->vector.data, row * port->vector.stride, out);
}

/* What a row's end needs besides its sum. A GPU asks for these first. */
typedef struct row_inputs {
    narrow b, own, weight;
    float omega;
} row_inputs;

SINTER_INLINE row_inputs load_row_inputs(const cycle_step_plan *plan, cycle_step step,
                                         bool is_complex, int64_t row) {
    const bool sweeps = step == STEP_SMOOTH || step == STEP_LEAVE;
    row_inputs in = {{0, 0}, {0, 0}, {0, 0}, 0};
    if (sweeps || step == STEP_RESIDUAL)
        in.b = narrow_load(is_complex, plan->b, row);
    if (sweeps || step == STEP_CORRECT)
        in.own = narrow_load(is_complex, sweeps ? plan->own_x : plan->y, row);
    if (sweeps || (step == STEP_RESTRICT && plan->weights)) {
        in.weight = narrow_load(is_complex, plan->weights, row);
        in.omega = *plan->omega;
    }
    return in;
}

SINTER_INLINE void finish_row(const cycle_step_plan *plan, cycle_step step, bool is_complex,
                              int64_t row, row_inputs in, narrow sum) {
    const narrow weight = narrow_times(in.weight, in.omega), residual = narrow_sub(in.b, sum);
    const narrow result = step == STEP_RESIDUAL   ? residual
                          : step == STEP_RESTRICT ? sum
                          : step == STEP_CORRECT  ? narrow_add(in.own, sum)
                                                 : narrow_mad(is_complex, weight, residual, in.own);
    if (step == STEP_RESTRICT)
        narrow_store(is_complex, plan->guess, row, narrow_mul(is_complex, weight, sum));
    if (step == STEP_LEAVE)
        leave_row(&plan->port, is_complex, row, result);
    else
        narrow_store(is_complex, plan->y, row, result);
}

/* A lane's part of one line of a node's blocks. */
SINTER_INLINE narrow sum_of_lane(const cycle_step_plan *plan, bool is_complex, int height,
                                 int width, index_range entries, int line, row_share share) {
    narrow parts[BSR_MAX_BLOCK] = {{0, 0}};
    FOR_OWN_ENTRIES (entry, entries, share) {
        const int64_t at = ((int64_t)entry * height + line) * width;
        const int64_t column = (int64_t)plan->a.pattern.columns[entry] * width;
        SINTER_UNROLL
        for (int c = 0; c < BSR_MAX_BLOCK; ++c)
            if (c < width)
                parts[c] = narrow_mad(is_complex, narrow_load(is_complex, plan->a.values, at + c),
                                      narrow_load(is_complex, plan->x, column + c), parts[c]);
    }
    SINTER_UNROLL
    for (int c = 1; c < BSR_MAX_BLOCK; ++c)
        if (c < width)
            parts[0] = narrow_add(parts[0], parts[c]);
    return parts[0];
}

#endif
