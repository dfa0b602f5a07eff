#include "host/solvers/method.h"

static const krylov_method automatic = {.name = "auto"};
static const krylov_method *const methods[] = {
    [SINTER_CG] = &cg_method,         [SINTER_BICGSTAB] = &bicgstab_method,
    [SINTER_GMRES] = &gmres_method,   [SINTER_PIPELINED_CG] = &pipelined_cg_method,
    [SINTER_MINRES] = &minres_method, [SINTER_FGMRES] = &fgmres_method,
    [SINTER_METHOD_AUTO] = &automatic};

const krylov_method *method_of(sinter_method which) {
    return (size_t)which < sizeof methods / sizeof(krylov_method *) ? methods[which] : NULL;
}

bool method_may_restart(sinter_method which) {
    return which == SINTER_METHOD_AUTO || methods[which]->has_cycles;
}

const char *sinter_method_name(sinter_method method) {
    return method_of(method) ? methods[method]->name : "unknown";
}
