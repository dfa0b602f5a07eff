/* The scalars of a solve. They live in the back end's memory, and the finish hooks of functors
   advance them, so a solve needs no launch or wait for its decisions.

   A solve is two loops. In the inner one, a method iterates toward a correction of x until `stop`
   is set. The outer one then adds that correction to x and checks x on its recomputed residual
   (check.h). Only a check ends a solve. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_CONTROL_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_CONTROL_H

#include "reductions/layout.h"

#include <float.h>

typedef enum krylov_stop {
    KRYLOV_RUNNING = 0,
    KRYLOV_PAUSED, /* for the monitor alone */
    KRYLOV_UNSTARTED,
    KRYLOV_REVIEW,         /* progress has slowed, so x is worth a look */
    KRYLOV_SMALL_RESIDUAL, /* by the method's estimate */
    KRYLOV_CYCLE_END,      /* the method starts again, and should have gained something */
    KRYLOV_RESTART,        /* the method starts again, whether or not it has gained */
    /* These are final, unless the check finds that x has converged. */
    KRYLOV_ITERATION_LIMIT,
    KRYLOV_HALTED,   /* by the monitor */
    KRYLOV_TOO_SLOW, /* by the forecast */
    KRYLOV_INDEFINITE,
    KRYLOV_BREAKDOWN,
    KRYLOV_NOT_FINITE,
    KRYLOV_DIVERGED,
    KRYLOV_STAGNATION,
    KRYLOV_CONVERGED
} krylov_stop;

/* What the host knows of A and M, which new values can change. No hook changes it. */
typedef struct krylov_facts {
    double centre;               /* of the rows' scales: see linear_system */
    double operator_norm;        /* of an operator that has no matrix, or 0 while it is unknown */
    int level;                   /* the method gets a residual whose norm is about 2^level */
    bool trusts_null_directions; /* those that the method meets are A's, and not M's */
    bool is_nonsingular;         /* as complete LU has found, so x may be as large as it likes */
    bool is_singular;            /* as complete LU has found, in this attempt or an earlier one */
    bool is_unprobed;            /* it has callbacks, of which nothing is known yet */
} krylov_facts;

#define KRYLOV_SEVERAL_MISSED UINTPTR_MAX

/* What the caller asked for, and how this attempt goes about it. No hook changes it. */
typedef struct krylov_rules {
    double tolerance, absolute_tolerance;
    int64_t max_iterations, pause_at, history_capacity;
    int64_t patience;   /* iterations in which the residual must halve */
    int64_t deadline;   /* the iteration at which a stronger method is to take over */
    int64_t price;      /* it gives way if it seems to need more iterations than this; or 0 */
    int64_t most_spent; /* and once it has taken this many; or 0 */
    double *history;
    /* Where a recorded solve leaves its solver's mark if it misses. NULL in a plain solve. */
    uintptr_t *missed, mark;
    double epsilon;    /* of the vectors */
    double allowance;  /* the share of a row's terms that counts as their rounding */
    int gain_exponent; /* the method's operator is A times 2^gain_exponent */
    bool is_fixed_count, has_guess, has_monitor;
    bool weighs;              /* the method's estimate is of the scaled residual */
    bool weighs_rows;         /* and its very equations are scaled */
    bool has_cycles;          /* a check always costs the method a restart */
    bool always_improves;     /* in a norm of its own, which the residual may not show */
    vector_address b, b_copy; /* the caller's, and where a check wants it */
} krylov_rules;

/* A power of two as two factors, since one may lie outside the range of the vectors' type. */
typedef struct krylov_factor {
    double halves[2];
} krylov_factor;

/* What a check has measured of an x. */
typedef struct krylov_quality {
    double residual;      /* |b - A x| */
    double plain, scaled; /* relative to b, as given and with each row divided by its scale */
    double noise;         /* the scaled residual that an error of ε in every term would give */
    bool has_grown;       /* along a null direction */
} krylov_quality;

/* What outlasts an attempt. */
typedef struct krylov_findings {
    int64_t iterations;
    int exponent;       /* a check's residual is 2^exponent (b - A x) */
    int plain_exponent; /* it takes that many more before its plain norm is summed */
    krylov_factor to_check;
    double plain_factor;
    double b_peaks[2];        /* the results of check_units */
    double b_plain, b_scaled; /* the norms of b, in those units */
    krylov_quality best;
    krylov_quality landmark; /* of the last x that halved the scaled residual without growing */
    bool looks_singular;
} krylov_findings;

/* Progress in stretches of iterations, each measured by its least estimate. */
typedef struct krylov_forecast {
    int64_t stretch_began_at;
    double least, least_before; /* of this stretch and the last; 0 until there is one */
    double iterations_left;     /* as last foreseen */
} krylov_forecast;

/* Each method's state begins with this. Residuals in it are relative to b. */
typedef struct krylov_control {
    krylov_facts facts; /* first, since a recorded solve leaves them as they are */
    /* The skip flags: of the inner loop, where it is a krylov_stop; of the outer one; of the
       method's start; of the check's last step; and of the copy to the caller's x. */
    int stop, done, skips_start, is_paused, skips_delivery;
    int steps; /* since the method's start */
    double estimate, target;
    double progress;                     /* what the history and the monitor hear */
    double estimate_unit, progress_unit; /* turn the method's norms into those */
    double pending; /* the multiple of its direction that the method has yet to add to x */
    double mark;    /* the estimate when it last halved */
    double checked; /* the estimate at the last check */
    int64_t began_at, marked_at, checked_at; /* iterations; the first is this attempt's */
    bool can_resume;                         /* after a check, where it was */
    bool met_null_direction;                 /* since the last check */

    krylov_forecast forecast;

    /* For check.h alone. */
    bool masks;
    int idle_checks, empty_starts;
    double start, least_scaled, least_beyond;
    double keeps_x, weighs_rows, mask_allowance; /* the scalars of its functors */
    krylov_factor to_method, from_method;

    /* At the iteration limit: x is the answer if the callbacks prove to be Hermitian. A recorded
       solve cannot ask, and takes the word of the caller, who has named the method. */
    bool offers_last;
    krylov_quality last;

    krylov_rules rules;
    krylov_findings found;
} krylov_control;

SINTER_INLINE bool krylov_is_finite(double value) {
    return fabs(value) < HUGE_VAL;
}

/* Whether another attempt might follow this end. */
SINTER_INLINE bool krylov_is_failure(krylov_stop stop) {
    return stop > KRYLOV_HALTED && stop < KRYLOV_CONVERGED;
}

/* Whether a solve that has ended so is SINTER_NOT_CONVERGED. */
SINTER_INLINE bool krylov_has_missed(const krylov_control *solve) {
    return solve->rules.is_fixed_count ? solve->stop == KRYLOV_NOT_FINITE
                                       : solve->stop == KRYLOV_ITERATION_LIMIT ||
                                             krylov_is_failure((krylov_stop)solve->stop);
}

SINTER_INLINE bool krylov_is_single(const krylov_control *solve) {
    return solve->rules.epsilon > DBL_EPSILON;
}

SINTER_INLINE bool krylov_sign_changed(double before, double now) {
    return (before > 0 && now < 0) || (before < 0 && now > 0);
}

/* Takes how much A M has stretched a vector. Callbacks may be in units that the method's sums
   cannot hold, and then it gives up, so that the host probes them. */
SINTER_INLINE bool krylov_stops_for_units(krylov_control *solve, double stretch) {
    const double limit = krylov_is_single(solve) ? 0x1p64 : 0x1p256;
    if (!solve->facts.is_unprobed || solve->steps > 0 || (stretch < limit && stretch * limit > 1))
        return false;
    solve->stop = KRYLOV_STAGNATION;
    return true;
}

SINTER_INLINE void krylov_record(krylov_control *solve, double progress) {
    solve->progress = progress;
    if (solve->found.iterations < solve->rules.history_capacity)
        solve->rules.history[solve->found.iterations] = sinter_canonical(progress);
}

/* A check costs a few iterations, so one is asked for only when a large gain is in danger, or at
   growing intervals while nothing is gained. */
SINTER_INLINE bool krylov_wants_review(krylov_control *solve, double estimate, int64_t iterations) {
    if (estimate <= solve->mark / 2) {
        solve->mark = estimate;
        solve->marked_at = iterations;
        return false;
    }
    if (solve->rules.is_fixed_count || solve->rules.has_cycles)
        return false;
    const int64_t idle =
        iterations - (solve->marked_at > solve->checked_at ? solve->marked_at : solve->checked_at);
    const int64_t age = iterations - solve->began_at;
    if (solve->marked_at > solve->checked_at && 100 * solve->mark <= solve->checked)
        return estimate > 8 * solve->mark || (idle >= 10 && 4 * idle >= age);
    return idle >= 100 && 2 * idle >= age;
}

/* A logarithm to base 2, but for a constant, that is straight between powers of two. Libraries' own
   differ in the last bit. */
SINTER_INLINE double krylov_digits(double value) {
    int exponent;
    const double fraction = frexp(value, &exponent);
    return exponent + 2 * fraction;
}

/* Goes by the gain from one stretch to the next. No decision comes before a quarter of the price
   has been spent, since many solves start slowly, nor when too few iterations are left to another.
 */
SINTER_INLINE bool krylov_is_too_slow(krylov_control *solve, double estimate, int64_t iterations) {
    krylov_forecast *forecast = &solve->forecast;
    const bool leaves_enough = solve->rules.max_iterations - iterations >= 40;
    if (solve->rules.most_spent > 0 && iterations - solve->began_at >= solve->rules.most_spent)
        return leaves_enough;
    if (solve->rules.price == 0)
        return false;
    if (forecast->least == 0) {
        forecast->stretch_began_at = iterations - 1;
        forecast->least = estimate;
    }
    forecast->least = fmin(forecast->least, estimate);
    const int64_t length = iterations - forecast->stretch_began_at;
    if (8 * length < solve->rules.price || 4 * length < iterations - solve->began_at)
        return false;
    const double now = forecast->least, before = forecast->least_before;
    forecast->least_before = now;
    forecast->least = 0;
    if (before == 0)
        return false;
    const double gain = krylov_digits(before) - krylov_digits(now);
    forecast->iterations_left =
        gain > 0 ? (krylov_digits(now) - krylov_digits(solve->target)) / gain * (double)length
                 : HUGE_VAL;
    return leaves_enough && forecast->iterations_left > (double)solve->rules.price;
}

/* `plain` and `scaled` are the norms of the method's residual, without and with the rows' weights.
   `verdict` is the method's own. */
SINTER_INLINE void krylov_end_iteration(krylov_control *solve, double plain, double scaled,
                                        krylov_stop verdict) {
    const krylov_rules *rules = &solve->rules;
    const int64_t iterations = ++solve->found.iterations;
    const double estimate = (rules->weighs ? scaled : plain) * solve->estimate_unit;
    const bool wants_review =
        krylov_wants_review(solve, estimate, iterations) || iterations == rules->deadline;
    const bool is_last = iterations >= rules->max_iterations;
    krylov_stop stop = verdict == KRYLOV_RUNNING && wants_review ? KRYLOV_REVIEW : verdict;
    if (!krylov_is_finite(estimate))
        stop = KRYLOV_NOT_FINITE;
    else if (is_last && stop < KRYLOV_ITERATION_LIMIT)
        stop = KRYLOV_ITERATION_LIMIT;
    else if (estimate <= solve->target)
        stop = KRYLOV_SMALL_RESIDUAL;
    else if (stop < KRYLOV_ITERATION_LIMIT && krylov_is_too_slow(solve, estimate, iterations))
        stop = KRYLOV_TOO_SLOW;
    solve->steps += solve->steps < INT32_MAX;
    solve->estimate = estimate;
    solve->can_resume = verdict == KRYLOV_RUNNING || verdict == KRYLOV_REVIEW;
    krylov_record(solve, plain * solve->progress_unit);
    /* A pause comes before any check that is due, so that it changes nothing. */
    if (iterations >= rules->pause_at && stop < KRYLOV_ITERATION_LIMIT) {
        solve->done = solve->skips_start = solve->is_paused = true;
        stop = stop == KRYLOV_RUNNING ? KRYLOV_PAUSED : stop;
    }
    solve->stop = (int)stop;
}

/* GMRES and MINRES solve with a triangle R. As its columns come, they also solve R* y = d, choosing
   each d of modulus 1 so that y grows. |y| for a column, and R's largest entry, then estimate the
   condition number so far. */
SINTER_INLINE double krylov_condition(double y, double largest, int column) {
    return largest * y / sqrt(column + 1.0);
}

/* Ends the cycle if R is singular to rounding, since its last column's step would be noise. */
SINTER_INLINE bool krylov_meets_null_direction(krylov_control *solve, double condition) {
    if (4 * solve->rules.epsilon * condition < 1)
        return false;
    solve->stop = solve->steps == 0 ? KRYLOV_BREAKDOWN : KRYLOV_CYCLE_END;
    solve->met_null_direction = true;
    return true;
}

#endif
