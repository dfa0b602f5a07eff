/* reduce.stream: every reduction on vectors of about 1 GiB, against the memory floor. */
#include "perf/gpu/timing.h"
#include "perf/workload.h"

#include <string.h>

enum { VECTOR_BYTES = 1 << 30, PERIOD = WORKLOAD_SITE * 1021, CALLS = 4 };

void bench_reduce_stream(sinter_context *ctx) {
    static const struct {
        sinter_dtype dtype;
        const char *name;
    } types[] = {{SINTER_F32, "f32"}, {SINTER_C128, "c128"}};
    double rates[2] = {0, 0};
    FOR_EACH_FUNCTOR(row) {
        for (size_t t = 0; t < COUNT_OF(types) && row->results > 0; ++t) {
            if (!begin_case("%s %s", row->name, types[t].name))
                continue;
            const bool writes = strchr(row->vectors, 'u') != NULL;
            if (rates[writes] == 0)
                rates[writes] = floor_rate(ctx, writes);
            const int64_t length =
                VECTOR_BYTES / (int64_t)sinter_dtype_size(types[t].dtype) / PERIOD * PERIOD;
            workload work;
            workload_open(&work, ctx, row, types[t].dtype, length, PERIOD, 1, false);
            workload_check(&work, workload_call, &work, 0);
            const double bytes = workload_bytes(&work);
            report_case((measurement){device_microseconds(ctx, workload_call, &work, CALLS, true),
                                      bytes / rates[writes], writes ? "copy kernel" : "read kernel",
                                      bytes});
            workload_close(&work);
        }
    }
}
