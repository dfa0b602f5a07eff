#include "host/solvers/check.h"

#include "host/solvers/steps.h"

#include "device/solvers/formulas/check.def"

#define FACTOR(factor) sinter_real_at(&(factor).halves[0]), sinter_real_at(&(factor).halves[1])

/* q holds the residual, and the correction each row's terms. */
static sinter_status hand_over(const linear_system *system, const krylov_control *control) {
    system->run->skip = &control->skips_start;
    return step(system->run, &functor_check_hand_over,
                SCALARS(FACTOR(control->to_method), sinter_real_at(&control->mask_allowance),
                        sinter_real_at(&control->weighs_rows)),
                VECTORS(&system->q, &system->correction, &system->weights, &system->r));
}

sinter_status check_b(const linear_system *system, krylov_control *control,
                      const sinter_tensor *b) {
    krylov_findings *found = &control->found;
    TRY(step_reduce(system->run, &functor_check_units, VECTORS(b, &system->weights),
                    found->b_peaks));
    TRY(step(
        system->run, &functor_check_zero,
        SCALARS(FACTOR(found->to_check), sinter_real_at(&found->plain_factor)),
        VECTORS(b, &system->weights, &system->q, &system->x, &system->best, &system->correction)));
    return hand_over(system, control);
}

sinter_status check_correct_x(const linear_system *system, const krylov_control *control) {
    return step(system->run, &functor_check_correct, SCALARS(FACTOR(control->from_method)),
                VECTORS(&system->correction, &system->x));
}

/* With a matrix it is exact but for one rounding. A callback's product is as given. */
static sinter_status recompute_residual(const linear_system *system,
                                        const krylov_control *control) {
    executor *run = system->run;
    const sinter_solver_setup *setup = &system->setup;
    const sinter_tensor *x = &system->x, *q = &system->q, *terms = &system->correction;
    TRY(run->table->copy(run, x, &control->rules.b, &control->rules.b_copy));
    if (setup->matrix)
        return run->table->subtract(run, setup->matrix,
                                    (csr_subtract_plan){.skip = run->skip,
                                                        .x = x->data,
                                                        .y = q->data,
                                                        .terms = terms->data,
                                                        .exponent_at = &control->found.exponent});
    TRY(step_call_back(run, &(linear_callback){setup->apply, setup->apply_user, true, 0}, x, q));
    return step(
        run, &functor_check_difference,
        SCALARS(FACTOR(control->found.to_check), sinter_real_at(&control->facts.operator_norm)),
        VECTORS(x, q, terms));
}

sinter_status check_x(const linear_system *system, krylov_control *control) {
    executor *run = system->run;
    TRY(recompute_residual(system, control));
    TRY(step(run, &functor_check_measure,
             SCALARS(sinter_real_at(&control->found.plain_factor),
                     sinter_real_at(&control->rules.allowance)),
             VECTORS(&system->q, &system->correction, &system->weights)));
    TRY(hand_over(system, control));
    run->skip = &control->is_paused; /* the judge may just have set `done` */
    return step(run, &functor_check_keep, SCALARS(sinter_real_at(&control->keeps_x)),
                VECTORS(&system->x, &system->best, &system->correction));
}
