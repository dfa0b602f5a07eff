/* The passes that round a level's matrix and find its smoother, in their order. An item is a row.

   The smoother is Jacobi, with each row's bound in the diagonal's place. The bound is the sum of
   |a_ij| c_j / c_i, and by Gershgorin's theorem, any positive c keeps the spectrum within 1. Two
   are tried: the sizes of the modes, which suit a Laplacian whatever its degrees, and the gauges,
   which do not mind the units of the unknowns. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_SMOOTHER_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_SMOOTHER_H

#include "device/multigrid/formulas/pass.h"

SINTER_INLINE wide exact_element(const smoother_plan *plan, pass_item item, int32_t entry, int c) {
    return load_any(item.kind.is_complex, plan->exact.is_single, plan->exact.values,
                    element_at(item, entry, c));
}

/* Chooses the exponent that brings a row's size between 1 and 4, and scales the modes to match. */
SINTER_INLINE void scale_finest_row(const smoother_plan *plan, pass_item item, double size) {
    enum { LIMIT = 400 }; /* squares of the modes must not overflow */
    const level_kind kind = item.kind;
    const int exponent =
        size > 0 ? clamp_exponent(-((binary_exponent(size) - plan->scaling.centre) >> 1), LIMIT)
                 : 0;
    plan->scaling.exponents[item.index] = (int16_t)exponent;
    for (int mode = 0; mode < kind.modes; ++mode) {
        const int64_t at = (int64_t)item.index * kind.modes + mode;
        const wide value = plan->given.values
                               ? wide_times(wide_load(kind.is_complex, plan->given.values, at),
                                            plan->given.units[mode])
                               : wide_of(mode == item.index % kind.block);
        wide_store(kind.is_complex, plan->rows.modes, at,
                   wide_times(value, power_of_two(-plan->scaling.column_power * exponent)));
    }
}

/* A row's size is that of its diagonal, unless that is far below its largest entry. */
SINTER_INLINE void measure_row(const smoother_plan *plan, pass_item item) {
    const level_kind kind = item.kind;
    const int32_t row = item.index, node = row / kind.block;
    const index_range entries = entries_of_row(&plan->exact, item);
    uint64_t largest_bits = 0;
    int32_t own = -1;
    FOR_OWN_ENTRIES (entry, entries, item.share) {
        own = plan->exact.pattern.columns[entry] == node ? entry : own;
        for (int c = 0; c < kind.block; ++c) {
            const uint64_t bits =
                size_bits(wide_modulus(kind.is_complex, exact_element(plan, item, entry, c)));
            largest_bits = bits > largest_bits ? bits : largest_bits;
        }
    }
    const double largest = size_of_bits(share_max(item.share, largest_bits));
    own = share_max(item.share, own);
    if (!is_leader(item))
        return;
    const wide diagonal = own < 0 ? wide_of(0) : exact_element(plan, item, own, row % kind.block);
    const double modulus = wide_modulus(kind.is_complex, diagonal);
    const double size = modulus >= largest / 1024 ? modulus : largest;
    if (plan->scaling.exponents)
        scale_finest_row(plan, item, size);
    const double left = scaling_of_row(&plan->scaling, row);
    const double right = scaling_of_column(&plan->scaling, row), scaled = fabs(size * left * right);
    narrow_store(kind.is_complex, plan->rows.diagonal, row,
                 narrowed(wide_times(wide_times(diagonal, left), right)));
    plan->rows.gauges[row] = scaled > plan->negligible ? 1 / sqrtf((float)scaled) : 0;
    double mode_size = 0;
    for (int mode = 0; mode < kind.modes; ++mode) {
        const wide value =
            wide_load(kind.is_complex, plan->rows.modes, (int64_t)row * kind.modes + mode);
        mode_size = larger(wide_modulus(kind.is_complex, value), mode_size);
    }
    plan->mode_sizes[row] = mode_size;
}

SINTER_INLINE void round_row(const smoother_plan *plan, pass_item item) {
    const index_range entries = entries_of_row(&plan->a, item);
    const double left = scaling_of_row(&plan->scaling, item.index);
    FOR_OWN_ENTRIES (entry, entries, item.share)
        for (int c = 0; c < item.kind.block; ++c) {
            const double right = scaling_of_column(
                &plan->scaling, plan->a.pattern.columns[entry] * item.kind.block + c);
            const wide value = wide_times(exact_element(plan, item, entry, c), left);
            narrow_store(item.kind.is_complex, plan->a.values, element_at(item, entry, c),
                         narrowed(wide_times(value, right)));
        }
}

/* Both bounds, over the row's size. Where a mode vanishes, the gauges stand in for it. */
SINTER_INLINE void bound_row(const smoother_plan *plan, pass_item item) {
    const index_range entries = entries_of_row(&plan->a, item);
    const double gauge = plan->rows.gauges[item.index], own_mode = plan->mode_sizes[item.index];
    const double over_mode = own_mode > 0 ? gauge * gauge / own_mode : 0;
    uint64_t by_modes = 0, by_gauges = 0;
    float top = 0;
    FOR_OWN_ENTRIES (entry, entries, item.share)
        for (int c = 0; c < item.kind.block; ++c) {
            const int32_t column = plan->a.pattern.columns[entry] * item.kind.block + c;
            const double size = narrow_modulus(
                item.kind.is_complex,
                narrow_load(item.kind.is_complex, plan->a.values, element_at(item, entry, c)));
            const double gauges = gauge * plan->rows.gauges[column];
            const double modes = over_mode * plan->mode_sizes[column];
            by_modes += to_fixed(size * (modes > 0 ? modes : gauges));
            by_gauges += to_fixed(size * gauges);
            const float link =
                column == item.index ? 0 : (float)(size * (modes < gauges ? modes : gauges));
            top = link > top ? link : top;
        }
    const double bounds[ROW_BOUNDS] = {from_fixed(share_sum(item.share, by_modes)),
                                       from_fixed(share_sum(item.share, by_gauges)),
                                       share_max(item.share, top)};
    for (int which = 0; which < ROW_BOUNDS && is_leader(item); ++which)
        plan->bounds[ROW_BOUNDS * (int64_t)item.index + which] = (float)bounds[which];
    offer_peak(item, 0, bounds[0]);
    offer_peak(item, 1, bounds[1]);
}

/* A flow weakens the coarse diagonals, and what they lose turns the spectrum toward the imaginary
   axis. This gives the best weight for an eigenvalue of `own` + i (the rest of the bound). */
SINTER_INLINE double bound_with_flow(double own, double bound) {
    const double rest = bound - own;
    return own > 0 ? larger(own + rest * rest / own, bound) : bound;
}

/* Takes the bounds whose largest is less. The best weight for the usual Laplacians is 1 / (diagonal
   + the largest other entry), and no sweep goes much further. It solves a lone diagonal exactly.

   A row that its diagonal rules, such as an identity row or a penalty row, needs no coarse level.
 */
SINTER_INLINE void weigh_row(const smoother_plan *plan, pass_item item) {
    const level_kind kind = item.kind;
    const int32_t row = item.index;
    const float *bounds = plan->bounds + ROW_BOUNDS * (int64_t)row;
    const double gauge = plan->rows.gauges[row], over_size = gauge * gauge;
    const double bound = larger(bounds[plan->peaks[1] < plan->peaks[0]], 1);
    const wide diagonal = load_widened(kind.is_complex, plan->rows.diagonal, row);
    const double own = wide_modulus(kind.is_complex, diagonal) * over_size;
    const double least = plan->has_flow ? bound_with_flow(own, bound) : bound;
    const double divisor = larger(SWEEP_OMEGA * (own + 0.8 * bounds[2]), least);
    const wide turn = plan->is_definite ? wide_of(1) : turn_to_positive(kind.is_complex, diagonal);
    narrow_store(kind.is_complex, plan->weights, row,
                 narrowed(wide_times(turn, over_size / divisor)));
    const bool is_ruled = bounds[0] < (1 + plan->ruled_share) * own;
    if (gauge > 0 && plan->mode_sizes[row] > 0 && !is_ruled)
        return;
    plan->rows.gauges[row] = 0;
    for (int mode = 0; mode < kind.modes; ++mode)
        wide_store(kind.is_complex, plan->rows.modes, (int64_t)row * kind.modes + mode, wide_of(0));
}

#endif
