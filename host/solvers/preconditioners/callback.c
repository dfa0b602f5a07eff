/* The caller's preconditioner. It is made for A as given, so it gets a residual without the weights
   that a method may have put on the rows. */
#include "host/solvers/preconditioner.h"
#include "host/solvers/steps.h"

typedef struct callback {
    preconditioner base;
    sinter_tensor unweighed;
} callback;

static sinter_status set_up(preconditioner *m) {
    return m->needs.weighs_rows ? pool_take_vector(&m->memory, &((callback *)m)->unweighed)
                                : SINTER_OK;
}

static sinter_status apply(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    const linear_system *system = m->system;
    const linear_callback call = {system->setup.precondition, system->setup.precondition_user,
                                  false, m->needs.gain_exponent};
    if (!m->needs.weighs_rows)
        return step_call_back(system->run, &call, x, y);
    const sinter_tensor *unweighed = &((const callback *)m)->unweighed;
    TRY(step(system->run, &functor_divide, NULL, VECTORS(x, &system->weights, unweighed)));
    return step_call_back(system->run, &call, unweighed, y);
}

const preconditioner_kind callback_preconditioner = {"callback", sizeof(callback), .set_up = set_up,
                                                     .apply = apply};
