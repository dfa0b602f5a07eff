#include "host/solvers/upgrade.h"

#include "reductions/counts.h"

/* Building a hierarchy and solving with it, in iterations of the method with Jacobi. On a small
   matrix, it is launches that cost, and multigrid has many. */
static int64_t whole_price(const linear_system *system, sinter_method method) {
    const int64_t in_cg = least_of(150 + 400000000 / (system->size.entries + 1), 400);
    return method == SINTER_CG ? in_cg : in_cg * 3 / 5;
}

static int64_t solve_price(const linear_system *system, sinter_method method) {
    return whole_price(system, method) * 2 / 5;
}

/* An iteration with multigrid costs about this many with Jacobi. */
enum { CYCLE_PRICE = 4 };

/* Multigrid in the first rung's place, if that is a short recurrence with Jacobi and the diagonal
   suits it. The ladder's last resorts soon solve a small system. */
static choice candidate(const linear_system *system, const char *why) {
    enum { LEAST_ROWS = 4096 };
    const choice first = ladder_for(system).rungs[0];
    const bool suits = first.preconditioner == SINTER_PRECONDITIONER_JACOBI &&
                       first.method != SINTER_MINRES && system_admits_multigrid(system) &&
                       system->size.rows >= LEAST_ROWS && system->facts.is_finite &&
                       !system->facts.has_weak_entry;
    return suits ? choice_of(system, first.method, SINTER_PRECONDITIONER_AMG, why) : (choice){0};
}

static bool is_on_trial(const linear_system *system, const choice *chosen) {
    return chosen->preconditioner == SINTER_PRECONDITIONER_AMG &&
           system->setup.preconditioner == SINTER_PRECONDITIONER_AUTO;
}

bool upgrade_may_follow(const upgrade_record *record, const attempt *self) {
    const choice better = candidate(self->system, "");
    return better.why && !record->has_failed && !record->is_ruled_out &&
           self->chosen.method == better.method &&
           self->chosen.preconditioner == SINTER_PRECONDITIONER_JACOBI;
}

choice upgrade_at_start(const upgrade_record *record, const linear_system *system) {
    const choice better =
        candidate(system, record->is_adopted ? "it worked in an earlier solve"
                                             : "the earlier solves with Jacobi have cost more");
    const bool pays =
        better.why && !record->has_failed && record->cost_to_beat == 0 &&
        (record->is_adopted || record->missed_savings >= whole_price(system, better.method));
    return pays ? better : (choice){0};
}

patience upgrade_patience(const upgrade_record *record, const attempt *next,
                          const sinter_solve_options *options, patience limits) {
    enum { LEAST_TRIAL = 100, TOKEN_TRIAL = 8 };
    const linear_system *system = next->system;
    const sinter_method method = next->chosen.method;
    if (options->tolerance == 0 && options->absolute_tolerance == 0)
        return limits;
    if (is_on_trial(system, &next->chosen)) {
        const int64_t rival =
            record->jacobi_left > 0 ? record->jacobi_left : options->max_iterations;
        limits.price = next->m->levels.levels > 1 ? LEAST_TRIAL + rival / CYCLE_PRICE : TOKEN_TRIAL;
        limits.idle = method == SINTER_CG ? limits.idle : LEAST_TRIAL;
    } else if (upgrade_may_follow(record, next)) {
        const int64_t whole = whole_price(system, method);
        limits.most_spent = record->cost_to_beat;
        limits.price =
            record->cost_to_beat > 0
                ? 0
                : whole - least_of(record->missed_savings, whole - solve_price(system, method));
    }
    return limits;
}

/* A hierarchy that has served before may just have grown stale, so it gets another trial in a later
   solve. Forecasts overrate a slow start, so one that took long must beat a real run of Jacobi. */
static void judge_trial(upgrade_record *record, const krylov_control *control, bool goes_on) {
    enum { MANY_CYCLES = 80 };
    const int64_t cycles = control->found.iterations - control->began_at;
    const bool was_hopeless = control->stop == KRYLOV_ITERATION_LIMIT && control->rules.price > 0 &&
                              control->forecast.iterations_left > (double)control->rules.price;
    if (goes_on || was_hopeless) {
        *record = (upgrade_record){.has_failed = !record->is_adopted, .is_ruled_out = true};
        return;
    }
    record->is_adopted = true;
    if (cycles > MANY_CYCLES && !record->has_won_rematch && !control->rules.is_fixed_count)
        record->cost_to_beat = CYCLE_PRICE * cycles;
}

/* CG fails only on a matrix that multigrid cannot mend. */
static choice judge_jacobi(upgrade_record *record, const attempt *last,
                           const krylov_control *control, bool goes_on) {
    const linear_system *system = last->system;
    const int64_t savings = control->found.iterations - solve_price(system, last->chosen.method);
    if (record->cost_to_beat > 0) {
        record->has_won_rematch = control->stop != KRYLOV_CONVERGED;
        record->has_failed = !record->has_won_rematch;
        record->cost_to_beat = 0;
    } else if (control->stop == KRYLOV_TOO_SLOW) {
        record->jacobi_left = (int64_t)fmin(control->forecast.iterations_left,
                                            fmin((double)control->rules.max_iterations, 1e9));
    } else if (!goes_on && savings > 0) {
        record->missed_savings += savings;
    }
    if (control->stop == KRYLOV_TOO_SLOW)
        return candidate(system, "Jacobi was converging too slowly");
    return goes_on && last->chosen.method != SINTER_CG
               ? candidate(system, "the method failed with Jacobi")
               : (choice){0};
}

choice upgrade_after(upgrade_record *record, const attempt *last, const krylov_control *control,
                     bool goes_on) {
    if (is_on_trial(last->system, &last->chosen))
        judge_trial(record, control, goes_on);
    const bool was_watched = upgrade_may_follow(record, last) && !control->rules.is_fixed_count;
    return was_watched ? judge_jacobi(record, last, control, goes_on) : (choice){0};
}
