#include "perf/gpu/uniform.h"

#include <math.h>
#include <stdlib.h>

static double uniform_at(int64_t index) {
    uint64_t bits = ((uint64_t)index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)(int32_t)(bits >> 40) * 0x1p-23 - 1;
}

sinter_tensor uniform_vector(sinter_context *ctx, sinter_dtype dtype, int64_t length) {
    enum { PIECE = 1 << 22 };
    sinter_tensor vector;
    must(sinter_tensor_alloc(ctx, dtype, 1, &length, &vector));
    const int64_t size = (int64_t)sinter_dtype_size(dtype);
    void *host = must_allocate(PIECE, (size_t)size);
    for (int64_t first = 0; first < length; first += PIECE) {
        const int64_t count = length - first < PIECE ? length - first : PIECE;
        for (int64_t i = 0; i < count; ++i) {
            if (dtype == SINTER_F32)
                ((float *)host)[i] = (float)uniform_at(first + i);
            else
                ((double *)host)[i] = uniform_at(first + i);
        }
        sinter_tensor piece = sinter_vector((char *)vector.data + first * size, dtype, count);
        must(sinter_upload(ctx, host, &piece));
    }
    free(host);
    return vector;
}

uniform_summary uniform_summarize(int64_t first, int64_t step, int64_t count) {
    uniform_summary summary = {0, -INFINITY, -1};
    for (int64_t i = 0; i < count; ++i) {
        const double value = uniform_at(first + i * step);
        summary.sum += value;
        if (value > summary.max) {
            summary.max = value;
            summary.max_index = i;
        }
    }
    return summary;
}
