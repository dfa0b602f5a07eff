/* What callbacks show of themselves in a few steps of the power method. Only a solve that has
   failed pays for it. */
#include "host/solvers/steps.h"
#include "host/solvers/system.h"

static bool is_usable(double norm) {
    return isnormal(norm);
}

/* Gives `vector` the norm 1, if that `is_usable`. Its inverse may be out of the type's range. */
static sinter_status normalize(executor *run, const sinter_tensor *vector, double *norm) {
    TRY(step_reduce(run, &functor_norm2, VECTORS(vector), norm));
    for (int half = 0; half < 2 && is_usable(*norm); ++half)
        TRY(step(run, &functor_scale, SCALARS(sinter_real(1 / sqrt(*norm))), VECTORS(vector)));
    return SINTER_OK;
}

typedef struct glimpse {
    double norm; /* or less; 0 if nothing could be seen */
    bool is_hermitian;
} glimpse;

/* If the map is Hermitian, <v, A A v> is |A v|^2. */
static sinter_status look_at(const linear_system *system, const linear_callback *map,
                             const sinter_tensor *b, glimpse *seen) {
    enum { STEPS = 4 };
    executor *run = system->run;
    const sinter_tensor *const room[] = {&system->r, &system->q, &system->correction};
    double stretch, dot;
    *seen = (glimpse){0, true};
    TRY(step_assign(run, b, room[0]));
    TRY(normalize(run, room[0], &stretch));
    for (int k = 0; k < STEPS && is_usable(stretch); ++k) {
        const sinter_tensor *v = room[k % 3], *image = room[(k + 1) % 3],
                            *earlier = room[(k + 2) % 3];
        const double before = stretch;
        TRY(step_call_back(run, map, v, image));
        TRY(normalize(run, image, &stretch));
        if (!is_usable(stretch))
            break;
        seen->norm = fmax(seen->norm, stretch);
        if (k == 0)
            continue;
        TRY(step_reduce(run, &functor_dot, VECTORS(earlier, image), &dot));
        seen->is_hermitian &=
            fabs(dot * stretch - before) <= sqrt(system_epsilon(system)) * seen->norm;
    }
    return SINTER_OK;
}

static int exponent_of(const linear_system *system, const glimpse *seen, int otherwise) {
    return seen->norm > 0 ? system_clamp_exponent(system, ilogb(seen->norm)) : otherwise;
}

sinter_status system_probe(linear_system *system, const sinter_tensor *b) {
    const sinter_solver_setup *setup = &system->setup;
    glimpse seen;
    if (setup->precondition) {
        TRY(look_at(system,
                    &(linear_callback){setup->precondition, setup->precondition_user, false, 0}, b,
                    &seen));
        system->preconditioner_exponent =
            exponent_of(system, &seen, system->preconditioner_exponent);
        system->has_lopsided_preconditioner = !seen.is_hermitian;
    }
    if (setup->apply) {
        TRY(look_at(system, &(linear_callback){setup->apply, setup->apply_user, true, 0}, b,
                    &seen));
        system->operator_exponent = exponent_of(system, &seen, system->operator_exponent);
        system->operator_norm = seen.norm;
        system->is_hermitian = seen.is_hermitian;
    }
    system->is_probed = true;
    return SINTER_OK;
}
