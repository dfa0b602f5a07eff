/* reduce.cpu: F64 on all cores, against the OpenBLAS calls that do the same. */
#include "perf/workload.h"

#include <cblas.h>
#include <string.h>
#include <unistd.h>

enum { LENGTH = 1 << 25, PERIOD = 1 << 14, SAMPLES = 21, SETTLE_MICROSECONDS = 300000 };

static void call_openblas(void *argument, int index) {
    workload *work = argument;
    double *x = workload_vector(work, 0, index), *y = workload_vector(work, 1, index);
    if (strcmp(work->row->name, "axpy_sqnorm") == 0) {
        cblas_daxpy(LENGTH, work->a, x, 1, y, 1);
        x = y;
    } else if (strcmp(work->row->name, "cg_update") == 0) {
        double *r = workload_vector(work, 3, index);
        cblas_daxpy(LENGTH, work->a, x, 1, workload_vector(work, 2, index), 1);
        cblas_daxpy(LENGTH, -work->a, y, 1, r, 1);
        x = y = r;
    }
    *work->result = cblas_ddot(LENGTH, x, 1, y, 1);
}

/* Idle threads spin for a while: let the other library's fall asleep first. */
static double time_alone(timed_call call, void *work) {
    usleep(SETTLE_MICROSECONDS);
    return wall_microseconds(call, work, SAMPLES);
}

void bench_reduce_cpu(sinter_context *ctx) {
    static const char *const names[] = {"dot", "axpy_sqnorm", "cg_update"};
    for (size_t i = 0; i < COUNT_OF(names); ++i) {
        if (!begin_case("%s f64 %d", names[i], LENGTH))
            continue;
        workload work;
        workload_open(&work, ctx, functor_named(names[i]), SINTER_F64, LENGTH, PERIOD, 2, true);
        workload_check(&work, workload_call, &work, 0);
        workload_check(&work, call_openblas, &work, 1);
        measurement result = {.baseline = "OpenBLAS", .bytes = workload_bytes(&work)};
        time_in_turns(time_alone, workload_call, &work, call_openblas, &work, &result);
        report_case(result);
        workload_close(&work);
    }
}
