#include "tests/support/stencil.h"

int stencil_apply(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    stencil *weights = user;
    const int step = x->dtype >= SINTER_C64 ? 2 : 1;
    const int64_t count = x->shape[0] * step;
    const bool is_double = x->dtype == SINTER_F64 || x->dtype == SINTER_C128;
    ++weights->calls;
#if SINTER_HAS_CUDA
    if (stream)
        return stencil_launch(weights, is_double, x->data, y->data, count, step, stream);
#endif
    for (int64_t i = 0; i < count; ++i)
        if (is_double)
            ((double *)y->data)[i] =
                STENCIL_AT(double, *weights, (const double *)x->data, i, count, step);
        else
            ((float *)y->data)[i] =
                STENCIL_AT(float, *weights, (const float *)x->data, i, count, step);
    return stream != NULL;
}
