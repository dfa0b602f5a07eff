/* The scalars and the decisions of a solve. They live in the back end's memory, and the finish
   hooks of the methods' functors advance them, so a solve needs no launch or wait for them.

   A solve is two loops. The inner one iterates until `stop`. The outer one then brings x up to
   date, recomputes the residual, and either starts again from it or sets `done`. */
#ifndef SINTER_REDUCTIONS_KRYLOV_CONTROL_H
#define SINTER_REDUCTIONS_KRYLOV_CONTROL_H

#include "device/common/control.h"

typedef enum krylov_stop {
    KRYLOV_RUNNING = 0,
    KRYLOV_UNSTARTED,
    KRYLOV_PAUSED,         /* for the monitor; it can go on where it was */
    KRYLOV_SMALL_RESIDUAL, /* by the recurrence */
    KRYLOV_CYCLE_END,      /* in GMRES and pipelined CG */
    KRYLOV_RESTART,        /* BiCGStab needs one, whether or not it has gained */
    /* These are final unless the true residual is small. */
    KRYLOV_ITERATION_LIMIT,
    KRYLOV_HALTED, /* by the monitor */
    KRYLOV_INDEFINITE,
    KRYLOV_BREAKDOWN,
    KRYLOV_NOT_FINITE,
    KRYLOV_STAGNATION,
    KRYLOV_CONVERGED
} krylov_stop;

typedef struct cg_state {
    double pq[2], last_pq; /* <p, A p>, written by the product */
    double rz, least_rz;   /* <r, M r>, and its least size since the start */
    double alpha, beta;    /* x still lacks alpha p */
    bool defers_rz;        /* M is the caller's, so <r, M r> comes when the next iteration begins */
} cg_state;

typedef struct bicgstab_state {
    sinter_c128 rho, alpha, omega, beta;
    double shadow_norm, v_norm;
    double gain; /* the most that A M has stretched a direction */
    double least_residual;
} bicgstab_state;

typedef struct gmres_state {
    int restart, parts; /* the latter counts the doubles in an entry of `dots` and `y` */
    int live;           /* the basis vectors that block calls take */
    double scale;       /* turns r into the next basis vector */
    double largest;     /* entry of the Hessenberg matrix in this cycle */
    double *dots[2], *y;
    struct gmres_rotation *rotations;
    sinter_c128 *triangle, *rhs; /* the rotated least-squares problem; columns are packed */
    char *basis;
    int64_t pitch;       /* of the basis, in bytes */
    vector_address slot; /* where the next basis vector goes */
} gmres_state;

typedef struct krylov_control {
    int stop;  /* a krylov_stop, and the skip flag of the inner loop's launches */
    int done;  /* the skip flag of the outer loop's; a pause sets it too */
    int steps; /* since the last start */
    int false_alarms, idle_cycles;
    int suspicions; /* iterations with a sign of a singular matrix */
    int64_t iterations, pause_at, max_iterations, history_capacity;
    double *history;
    double residual, target;      /* by the recurrence */
    double b_norm, true_residual; /* written by norm2 */
    double epsilon;               /* of the vectors */
    union {
        cg_state cg;
        bicgstab_state bicgstab;
        gmres_state gmres;
    };
    double tolerance, absolute_tolerance, best_residual;
    vector_address b, r;
} krylov_control;

SINTER_INLINE bool krylov_is_finite(double value) {
    return fabs(value) < HUGE_VAL;
}

SINTER_INLINE void krylov_record(krylov_control *solve, double residual) {
    solve->residual = residual;
    if (solve->iterations < solve->history_capacity)
        solve->history[solve->iterations] =
            solve->b_norm == 0 ? 0 : sinter_canonical(residual / solve->b_norm);
}

/* `verdict` is the method's own. */
SINTER_INLINE krylov_stop krylov_next(const krylov_control *solve, krylov_stop verdict) {
    if (solve->iterations >= solve->max_iterations && verdict <= KRYLOV_RESTART)
        return KRYLOV_ITERATION_LIMIT;
    return verdict == KRYLOV_RUNNING && solve->iterations >= solve->pause_at ? KRYLOV_PAUSED
                                                                             : verdict;
}

SINTER_INLINE void krylov_end_iteration(krylov_control *solve, double residual,
                                        krylov_stop verdict) {
    ++solve->iterations;
    solve->steps += solve->steps < INT32_MAX;
    const krylov_stop stop = !krylov_is_finite(residual) ? KRYLOV_NOT_FINITE
                             : residual <= solve->target ? KRYLOV_SMALL_RESIDUAL
                                                         : krylov_next(solve, verdict);
    krylov_record(solve, residual);
    solve->stop = (int)stop;
    solve->done = stop == KRYLOV_PAUSED;
}

/* After a false alarm, the true residual must fall by a tenth, or it has reached rounding level. A
   cycle may gain far less, and is given up only if several in a row gain nothing. */
SINTER_INLINE bool krylov_stagnates(krylov_control *solve) {
    enum { PATIENCE = 3 };
    const bool is_cycle = solve->stop == KRYLOV_CYCLE_END;
    if (solve->stop == KRYLOV_RESTART)
        return false;
    if (solve->true_residual < (is_cycle ? 0.9999 : 0.9) * solve->best_residual) {
        solve->best_residual = solve->true_residual;
        solve->idle_cycles = 0;
        return false;
    }
    return ++*(is_cycle ? &solve->idle_cycles : &solve->false_alarms) >= PATIENCE;
}

/* Judges the recomputed residual, and ends the solve or starts from it. */
SINTER_INLINE void krylov_start(krylov_control *solve, krylov_stop verdict) {
    const double threshold = fmax(solve->tolerance * solve->b_norm, solve->absolute_tolerance);
    /* After a near miss, aim well past the threshold. Below rounding level the recurrence says
       nothing, so an unreachable tolerance ends there. */
    const double aim = solve->stop == KRYLOV_SMALL_RESIDUAL
                           ? fmin(threshold, solve->true_residual / 4)
                           : threshold;
    solve->target = fmax(aim, fmin(solve->epsilon * solve->b_norm, solve->true_residual) / 16);
    solve->steps = 0;
    if (solve->stop == KRYLOV_UNSTARTED)
        krylov_record(solve, solve->true_residual);
    solve->residual = solve->true_residual;
    const bool is_finite =
        krylov_is_finite(solve->true_residual) && krylov_is_finite(solve->b_norm);
    /* With b = 0 the answer is x = 0, whatever the guess. */
    if (solve->b_norm == 0 || (is_finite && solve->true_residual <= threshold))
        solve->stop = KRYLOV_CONVERGED;
    else if (!is_finite)
        solve->stop = KRYLOV_NOT_FINITE;
    else if (solve->stop < KRYLOV_ITERATION_LIMIT)
        solve->stop =
            (int)(krylov_stagnates(solve) ? KRYLOV_STAGNATION : krylov_next(solve, verdict));
    solve->done = solve->stop != KRYLOV_RUNNING;
}

#endif
