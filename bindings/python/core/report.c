/* Sinter's reports as tuples, to whose fields _report.py gives names. */
#include "bindings/python/core/module.h"
#include "bindings/python/core/system.h"

#include <string.h>

static PyObject *hierarchy_to_python(const sinter_hierarchy *h) {
    if (h->levels == 0)
        return Py_NewRef(Py_None);
    return Py_BuildValue("NNiL", shape_to_python(h->levels, h->rows),
                         shape_to_python(h->levels, h->entries), h->block_size,
                         (long long)h->bytes);
}

static PyObject *row_to_python(int64_t row) {
    return row < 0 ? Py_NewRef(Py_None) : PyLong_FromLongLong(row);
}

static PyObject *factors_to_python(const sinter_factors *f) {
    if (f->preconditioner == SINTER_PRECONDITIONER_NONE)
        return Py_NewRef(Py_None);
    return Py_BuildValue("sLLLNd", sinter_preconditioner_name(f->preconditioner),
                         (long long)f->entries, (long long)f->bytes, (long long)f->failed_pivots,
                         row_to_python(f->failed_row), f->shift);
}

static PyObject *attempts_to_python(const sinter_solve_report *report) {
    PyObject *all = PyTuple_New(report->attempt_count);
    for (int i = 0; all && i < report->attempt_count; ++i) {
        const sinter_attempt *a = &report->attempts[i];
        PyObject *one = Py_BuildValue(
            "ssisLs", sinter_method_name(a->method), sinter_preconditioner_name(a->preconditioner),
            a->restart, sinter_reason_name(a->reason), (long long)a->iterations, a->why);
        if (!one || PyTuple_SetItem(all, i, one) != 0)
            Py_CLEAR(all);
    }
    return all;
}

static PyObject *report_to_python(const sinter_solve_report *r) {
    return Py_BuildValue(
        "sLddddssNNdddNNNN", sinter_reason_name(r->reason), (long long)r->iterations, r->residual,
        r->relative_residual, r->scaled_residual, r->tolerance, sinter_method_name(r->method),
        sinter_preconditioner_name(r->preconditioner), PyBool_FromLong(r->looks_singular),
        row_to_python(r->singular_row), r->setup_seconds, r->lu_entries, r->lu_work,
        PyBool_FromLong(r->lu_is_over_budget), attempts_to_python(r),
        hierarchy_to_python(&r->hierarchy), factors_to_python(&r->factors));
}

/* Reads the bytes that `solve` has returned. */
ENTRY_POINT(read_report) {
    sinter_solve_report report;
    char *bytes;
    Py_ssize_t length;
    if (!has_arguments(count, 1) || PyBytes_AsStringAndSize(args[0], &bytes, &length) != 0 ||
        !(length == sizeof report || REFUSE("these bytes are not a report")))
        return NULL;
    memcpy(&report, bytes, sizeof report);
    return report_to_python(&report);
}

static PyObject *describe_solver(const linear_system *self, call *c) {
    sinter_solver_info info = SINTER_SOLVER_INFO_INIT;
    if (!RUN_ON(c, self->home, sinter_solver_get_info(self->solver, &info)))
        return NULL;
    return Py_BuildValue("ssis", sinter_method_name(info.method),
                         sinter_preconditioner_name(info.preconditioner), info.restart, info.why);
}

static PyObject *describe_preconditioner(const linear_system *self, call *c) {
    sinter_precond_info info = SINTER_PRECOND_INFO_INIT;
    if (!RUN_ON(c, self->home, sinter_precond_get_info(self->precond, &info)))
        return NULL;
    return Py_BuildValue("sdNN", sinter_preconditioner_name(info.preconditioner),
                         info.setup_seconds, hierarchy_to_python(&info.hierarchy),
                         factors_to_python(&info.factors));
}

ENTRY_POINT(describe_system) {
    const linear_system *self = has_arguments(count, 1) ? system_from(args[0]) : NULL;
    call c = {0};
    return !self          ? NULL
           : self->solver ? describe_solver(self, &c)
                          : describe_preconditioner(self, &c);
}
