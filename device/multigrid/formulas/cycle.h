/* What a cycle does with each row.

   The order within a row of a product: its blocks are dealt in turn to some lanes, each of which
   adds its own with fused multiply-adds. The lanes then merge as a tree: lane i takes lane i +
   lanes / 2, and so on. Their number is the plan's, and follows from the matrix's counts alone. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_CYCLE_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_CYCLE_H

#include "device/bsr/formulas/values.h"
#include "device/multigrid/formulas/plan.h"

/* A lane gets about CYCLE_LANE_SHARE blocks. A row that would give each over CYCLE_LONG_SHARE has
   the most lanes instead. */
enum { CYCLE_MOST_LANES = 32, CYCLE_LANE_SHARE = 8, CYCLE_LONG_SHARE = 32 };

SINTER_INLINE double port_scale(const cycle_port *port, int64_t row) {
    return size_of_bits((uint64_t)(1023 + port->exponents[row]) << 52);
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

SINTER_INLINE void enter_row(const cycle_entry_plan *plan, bool is_complex, uint32_t peak,
                             int64_t row, wide value, narrow weight) {
    const int exponent = binary_exponent(size_of_rough_bits(peak));
    const narrow b = narrowed(wide_times(value, power_of_two(-exponent)));
    narrow_store(is_complex, plan->b, row, b);
    narrow_store(is_complex, plan->x, row,
                 narrow_mul(is_complex, narrow_times(weight, plan->omega), b));
    if (row == 0)
        plan->port.units->unit = power_of_two(exponent) * plan->port.units->gain;
}

/* To `y`, or through the port if there is one. */
SINTER_INLINE void deliver_row(const cycle_port *port, bool is_complex, void *y, int64_t row,
                               narrow value) {
    if (!port->units) {
        narrow_store(is_complex, y, row, value);
        return;
    }
    const wide out =
        wide_times(wide_times(widened(value), port_scale(port, row)), port->units->unit);
    if (port->is_single)
        narrow_store(is_complex, port->vector.data, row * port->vector.stride, narrowed(out));
    else
        wide_store(is_complex, port->vector.data, row * port->vector.stride, out);
    if (row == 0)
        port->units->peak = 0;
}

/* What a row's end needs besides its sum. A GPU asks for these first. */
typedef struct row_inputs {
    narrow b, own, weight;
} row_inputs;

SINTER_INLINE row_inputs load_row_inputs(const cycle_step_plan *plan, cycle_step step,
                                         bool is_complex, int64_t row) {
    row_inputs in = {{0, 0}, {0, 0}, {0, 0}};
    if (step == STEP_RESIDUAL || step == STEP_SMOOTH)
        in.b = narrow_load(is_complex, plan->b, row);
    if (step == STEP_SMOOTH || step == STEP_CORRECT)
        in.own = narrow_load(is_complex, step == STEP_SMOOTH ? plan->x : plan->y, row);
    if ((step == STEP_SMOOTH || step == STEP_RESTRICT) && plan->weights)
        in.weight = narrow_load(is_complex, plan->weights, row);
    return in;
}

SINTER_INLINE void finish_row(const cycle_step_plan *plan, cycle_step step, bool is_complex,
                              int64_t row, row_inputs in, narrow sum) {
    const narrow weight = narrow_times(in.weight, plan->omega), residual = narrow_sub(in.b, sum);
    if (step == STEP_SMOOTH) {
        deliver_row(&plan->port, is_complex, plan->y, row,
                    narrow_mad(is_complex, weight, residual, in.own));
        return;
    }
    if (step == STEP_RESTRICT)
        narrow_store(is_complex, plan->guess, row, narrow_mul(is_complex, weight, sum));
    narrow_store(is_complex, plan->y, row,
                 step == STEP_RESIDUAL   ? residual
                 : step == STEP_RESTRICT ? sum
                                         : narrow_add(in.own, sum));
}

/* Adds a line of a block, times its part of x. */
SINTER_INLINE narrow add_line(const cycle_step_plan *plan, bool is_complex, int width, int64_t line,
                              int32_t column, narrow sum) {
    for (int c = 0; c < width; ++c)
        sum = narrow_mad(is_complex, narrow_load(is_complex, plan->a.values, line * width + c),
                         narrow_load(is_complex, plan->x, (int64_t)column * width + c), sum);
    return sum;
}

#endif
