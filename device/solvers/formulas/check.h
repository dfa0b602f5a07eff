/* The judge of a solve. From the recomputed residual it decides whether x has converged, whether it
   is the best so far, and whether the method resumes, starts again or gives up. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_CHECK_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_CHECK_H

#include "device/solvers/formulas/control.h"

/* The norms of a residual. Those "beyond" leave out the rows that are within their rounding. */
typedef struct check_norms {
    double plain, scaled, plain_beyond, scaled_beyond;
    double terms; /* scaled */
} check_norms;

SINTER_INLINE krylov_factor check_power_of_two(int exponent) {
    const krylov_factor factor = {{ldexp(1.0, exponent / 2), ldexp(1.0, exponent - exponent / 2)}};
    return factor;
}

SINTER_INLINE int check_exponent_of(double value) {
    return value > 0 && krylov_is_finite(value) ? ilogb(value) : 0;
}

/* Chooses the units of the checks from the largest entry of b, and the root of the largest of the
   scaled b. Squares of floats are summed as doubles, so they need no factor of their own. */
SINTER_INLINE void check_choose_units(krylov_control *solve, double largest, double scaled_root) {
    krylov_findings *found = &solve->found;
    found->exponent = -2 * check_exponent_of(scaled_root);
    found->to_check = check_power_of_two(found->exponent);
    found->plain_exponent =
        krylov_is_single(solve) ? 0 : -check_exponent_of(largest) - found->exponent;
    found->plain_factor = ldexp(1.0, found->plain_exponent);
}

/* Whether A x cancels half of x's digits. */
SINTER_INLINE bool check_is_huge(const krylov_control *solve, const krylov_quality *x) {
    return x->noise > sqrt(solve->rules.epsilon);
}

/* Whether the best x has a backward error of a few ε, and does not owe that to its size. */
SINTER_INLINE bool check_is_at_rounding_level(const krylov_control *solve) {
    const krylov_quality *x = &solve->found.best;
    return x->scaled <= 4 * x->noise && !x->has_grown &&
           !(solve->found.looks_singular && check_is_huge(solve, x));
}

/* Along a null direction x grows and gains nothing, until its size against the residual of before
   means a condition number of 1e12, or of 1 / ε in single precision. In a method that merely
   diverges, the residual grows with x. */
SINTER_INLINE bool check_has_grown(const krylov_control *solve, const krylov_quality *x) {
    const krylov_quality *before = &solve->found.landmark;
    const double epsilon = solve->rules.epsilon;
    return x->noise > 100 * before->noise &&
           x->noise >= fmin(1.0, 1e12 * epsilon) * before->scaled &&
           x->scaled * sqrt(epsilon) <= x->noise;
}

SINTER_INLINE void check_watch_growth(krylov_control *solve, krylov_quality *x) {
    krylov_findings *found = &solve->found;
    x->has_grown = check_has_grown(solve, x) && !solve->facts.is_nonsingular;
    found->looks_singular &= !solve->facts.is_nonsingular;
    if (!x->has_grown && 2 * x->scaled <= found->landmark.scaled) {
        found->landmark = *x;
        found->looks_singular &= check_is_huge(solve, x);
    }
    found->looks_singular |= x->has_grown || solve->facts.is_singular ||
                             (solve->met_null_direction && solve->facts.trusts_null_directions);
}

/* A far larger x is not worth a gain in the third digit, nor any if it has grown along a null
   direction that is known to be there. Once the scaled test is met, the plain one decides. */
SINTER_INLINE bool check_is_better(const krylov_control *solve, const krylov_quality *x) {
    const krylov_quality *best = &solve->found.best;
    if (x->has_grown && solve->facts.is_singular)
        return false;
    if (fmax(x->scaled, best->scaled) <= solve->rules.tolerance)
        return x->plain < best->plain;
    return x->scaled < (x->noise > 100 * best->noise ? 0.99 : 1) * best->scaled;
}

/* The true value of what the method estimates. */
SINTER_INLINE double check_own_norm(const krylov_control *solve, const check_norms *norms) {
    if (solve->masks)
        return solve->rules.weighs ? norms->scaled_beyond : norms->plain_beyond;
    return solve->rules.weighs ? norms->scaled : norms->plain;
}

/* Counts the restarts in a row that have gained too little: a tenth where the estimate was wrong,
   and next to nothing in a cycle. */
SINTER_INLINE bool check_restarts_are_idle(krylov_control *solve, const krylov_quality *x,
                                           const check_norms *norms, bool has_drifted) {
    const double needed = has_drifted ? 0.9 : 0.9999;
    const bool lacks_only_plain = x->scaled <= solve->rules.tolerance;
    const double now = lacks_only_plain ? norms->plain_beyond : check_own_norm(solve, norms);
    double *least = lacks_only_plain ? &solve->least_beyond : &solve->least_scaled;
    if (now < needed * *least) {
        *least = now;
        solve->idle_checks = 0;
        return false;
    }
    const bool is_all_rounding = has_drifted && !lacks_only_plain && x->scaled <= x->noise;
    return ++solve->idle_checks >= (is_all_rounding || solve->met_null_direction ? 1 : 3);
}

/* KRYLOV_RUNNING to resume, KRYLOV_RESTART, or a final reason. x is finite, and not good enough. */
SINTER_INLINE krylov_stop check_verdict(krylov_control *solve, const krylov_quality *x,
                                        const check_norms *norms, bool has_drifted) {
    const krylov_rules *rules = &solve->rules;
    const krylov_findings *found = &solve->found;
    const krylov_stop stop = (krylov_stop)solve->stop;
    const bool is_a_judgment = stop >= KRYLOV_DIVERGED && solve->steps > 0;
    if (stop >= KRYLOV_ITERATION_LIMIT && !(rules->is_fixed_count && is_a_judgment))
        return stop;
    if (found->iterations >= rules->max_iterations)
        return KRYLOV_ITERATION_LIMIT;
    solve->empty_starts = solve->steps == 0 ? solve->empty_starts + 1 : 0;
    if (solve->empty_starts > 3)
        return KRYLOV_BREAKDOWN;
    if (rules->is_fixed_count || stop == KRYLOV_UNSTARTED)
        return KRYLOV_RESTART;
    /* Below ε times its start, a recurrence says nothing more. */
    const bool resumes = stop <= KRYLOV_SMALL_RESIDUAL && solve->can_resume && !rules->has_cycles &&
                         !has_drifted && solve->estimate > rules->epsilon * solve->start;
    const bool gives_up =
        (x->has_grown && x->noise >= 16 * found->landmark.scaled) ||
        (found->looks_singular && has_drifted && x->scaled > 100 * found->best.scaled) ||
        found->iterations - solve->marked_at >= rules->patience ||
        found->iterations >= rules->deadline ||
        (!resumes && stop != KRYLOV_RESTART &&
         check_restarts_are_idle(solve, x, norms, has_drifted));
    if (!gives_up)
        return resumes ? KRYLOV_RUNNING : KRYLOV_RESTART;
    return x->scaled > 100 * found->best.scaled && !found->looks_singular ? KRYLOV_DIVERGED
                                                                          : KRYLOV_STAGNATION;
}

/* The method gets the residual in units of its own. Rows at rounding level are masked once only the
   plain test is unmet, since they would drown the large rows that are still to be mended. Before
   that they are masked if the scaled norm hardly sees them, since a large row's rounding would rule
   the method's own sums. */
SINTER_INLINE void check_restart(krylov_control *solve, const check_norms *norms) {
    const krylov_rules *rules = &solve->rules;
    const krylov_findings *found = &solve->found;
    solve->masks = norms->scaled <= rules->tolerance && norms->scaled_beyond > 0;
    const bool loses_nothing = rules->weighs && norms->scaled_beyond > 0.9999 * norms->scaled;
    solve->mask_allowance = solve->masks || loses_nothing ? rules->allowance : 0;
    solve->weighs_rows = rules->weighs_rows;
    solve->start = solve->estimate = check_own_norm(solve, norms);
    const double b_plain = found->b_plain / found->plain_factor;
    const double b_own = rules->weighs ? found->b_scaled : b_plain;
    const int exponent =
        solve->facts.level - check_exponent_of(solve->start) - check_exponent_of(b_own);
    solve->to_method = check_power_of_two(exponent);
    solve->from_method = check_power_of_two(rules->gain_exponent - exponent - found->exponent);
    solve->estimate_unit = ldexp(1 / b_own, -exponent);
    solve->progress_unit =
        rules->weighs_rows ? solve->estimate_unit : ldexp(1 / b_plain, -exponent);
    solve->steps = 0;
}

/* Sets the estimate at which x should pass, if all its norms fall alike. The test that the method
   can see comes first. After a near miss it aims past the tolerance, the more so on a restart. */
SINTER_INLINE void check_aim(krylov_control *solve, const krylov_quality *x,
                             const check_norms *norms, bool resumes) {
    const krylov_rules *rules = &solve->rules;
    const double seen = rules->weighs ? norms->scaled : norms->plain_beyond;
    const double unmet = seen > rules->tolerance ? seen : fmax(norms->scaled, norms->plain_beyond);
    double share = fmax(rules->tolerance / unmet, rules->absolute_tolerance / x->residual);
    if (solve->stop == KRYLOV_SMALL_RESIDUAL)
        share = resumes ? 0.8 * share : fmin(share, 0.25);
    if (!solve->masks && !rules->is_fixed_count)
        share = fmax(share, fmin(x->noise / x->scaled, 1.0) / 16);
    solve->target = fmax(share * fmin(solve->estimate, check_own_norm(solve, norms)),
                         rules->epsilon * solve->start / 16);
}

/* Whether the x of a solve that ends so is its answer, even if an earlier one measured better. */
SINTER_INLINE bool check_last_is_best(const krylov_control *solve, const krylov_quality *x,
                                      krylov_stop verdict, bool has_drifted) {
    if (verdict == KRYLOV_CONVERGED || verdict == KRYLOV_HALTED || solve->rules.is_fixed_count)
        return verdict != KRYLOV_NOT_FINITE;
    return verdict == KRYLOV_ITERATION_LIMIT && solve->rules.always_improves && !has_drifted &&
           !solve->found.looks_singular && x->scaled <= 1e4 * solve->found.best.scaled;
}

SINTER_INLINE void check_set_flags(krylov_control *solve, krylov_stop verdict) {
    solve->done = verdict >= KRYLOV_ITERATION_LIMIT;
    solve->stop = solve->done ? (int)verdict : KRYLOV_RUNNING;
    solve->skips_start = verdict != KRYLOV_RESTART;
    /* The caller's x must outlast a callback that fails later on. */
    solve->skips_delivery = !solve->done || krylov_is_failure(verdict) || solve->offers_last;
    uintptr_t *missed = solve->rules.missed;
    if (solve->done && missed && krylov_has_missed(solve))
        *missed =
            *missed && *missed != solve->rules.mark ? KRYLOV_SEVERAL_MISSED : solve->rules.mark;
}

/* A residual below 1e-140 of b always passes, since its squares would soon underflow. */
SINTER_INLINE bool check_passes(const krylov_rules *rules, const krylov_quality *x,
                                const check_norms *norms) {
    const double tolerance = fmax(rules->tolerance, 1e-140);
    return (x->residual <= rules->absolute_tolerance && rules->absolute_tolerance > 0) ||
           (x->scaled <= tolerance && norms->plain_beyond <= tolerance);
}

/* Whether x passes only by its size, because A is singular but for the rounding of its entries.
   That is so if x is huge and has grown, or if the rounding of A x alone would be about as large as
   b. */
SINTER_INLINE bool check_is_fluke(const krylov_control *solve, const krylov_quality *x) {
    const krylov_rules *rules = &solve->rules;
    const bool is_small_anyway =
        x->residual <= rules->absolute_tolerance && rules->absolute_tolerance > 0;
    return !rules->is_fixed_count && !solve->facts.is_nonsingular && krylov_is_finite(x->noise) &&
           ((x->has_grown && check_is_huge(solve, x)) || (8 * x->noise >= 1 && !is_small_anyway));
}

/* `norms` are relative to b. */
SINTER_INLINE void check_judge(krylov_control *solve, const check_norms *norms, double residual) {
    const krylov_rules *rules = &solve->rules;
    krylov_findings *found = &solve->found;
    krylov_quality x = {residual, norms->plain, norms->scaled, rules->epsilon * norms->terms,
                        false};
    const bool is_unstarted = solve->stop == KRYLOV_UNSTARTED;
    const bool is_first = is_unstarted && found->iterations == 0;
    if (is_first) {
        found->best = found->landmark = x;
        krylov_record(solve, rules->weighs_rows ? x.scaled : x.plain);
    }
    const bool is_finite = krylov_is_finite(x.plain + x.scaled);
    if (is_finite)
        check_watch_growth(solve, &x);
    const bool has_drifted = !is_unstarted && check_own_norm(solve, norms) > 1.5 * solve->estimate;
    const bool passes = is_finite && check_passes(rules, &x, norms),
               is_fluke = passes && check_is_fluke(solve, &x);
    found->looks_singular |= is_fluke;
    const krylov_stop verdict = !is_finite ? KRYLOV_NOT_FINITE
                                : is_fluke ? KRYLOV_STAGNATION
                                : passes   ? KRYLOV_CONVERGED
                                           : check_verdict(solve, &x, norms, has_drifted);
    const bool is_better = is_unstarted || (!is_fluke && check_is_better(solve, &x));
    const bool is_answer = check_last_is_best(solve, &x, verdict, has_drifted);
    solve->last = x;
    solve->offers_last = is_answer && !is_better && verdict == KRYLOV_ITERATION_LIMIT &&
                         solve->facts.is_unprobed && !rules->is_fixed_count && !rules->missed;
    solve->keeps_x = is_better || (is_answer && !solve->offers_last);
    if (solve->keeps_x != 0)
        found->best = x;
    if (verdict == KRYLOV_RESTART)
        check_restart(solve, norms);
    if (verdict < KRYLOV_ITERATION_LIMIT)
        check_aim(solve, &x, norms, verdict == KRYLOV_RUNNING);
    if (is_unstarted) {
        solve->least_scaled = solve->start;
        solve->least_beyond = HUGE_VAL;
        solve->began_at = solve->marked_at = found->iterations;
    }
    if (is_unstarted || has_drifted)
        solve->mark = solve->estimate;
    solve->checked = solve->estimate;
    solve->checked_at = found->iterations;
    solve->pending = 0;
    solve->met_null_direction = false;
    check_set_flags(solve, verdict);
}

/* Takes the sums of squares. `faint` is the plain one of its least terms, times 2^1200, since the
   absolute tolerance may lie any way below b. Terms that overflow excuse nothing. */
SINTER_INLINE void check_take_sums(krylov_control *solve, double plain, double faint, double scaled,
                                   double plain_beyond, double scaled_beyond, double terms) {
    const krylov_findings *found = &solve->found;
    const double norm = plain < 0x1p-800 ? sqrt(faint) * 0x1p-600 : sqrt(plain);
    const check_norms norms = {
        norm / found->b_plain, sqrt(scaled) / found->b_scaled,
        sqrt(krylov_is_finite(terms) ? plain_beyond : plain) / found->b_plain,
        sqrt(scaled_beyond) / found->b_scaled, sqrt(terms) / found->b_scaled};
    check_judge(solve, &norms, ldexp(norm, -found->exponent - found->plain_exponent));
}

/* The residual of x = 0 is b. With b = 0 that x is the answer, whatever the guess. */
SINTER_INLINE void check_take_b(krylov_control *solve, double plain, double scaled) {
    krylov_findings *found = &solve->found;
    if (found->b_peaks[0] == 0) {
        krylov_record(solve, 0);
        check_set_flags(solve, KRYLOV_CONVERGED);
        return;
    }
    found->b_plain = sqrt(plain);
    found->b_scaled = sqrt(scaled);
    if (!solve->rules.has_guess)
        check_take_sums(solve, plain, 0, scaled, plain, scaled, scaled);
}

#endif
