#include "tests/reference/contraction.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LABELS = 128 };

static number input_at(const labelled_input *input, const int64_t *positions) {
    int64_t offset = 0;
    for (int axis = 0; axis < input->layout->rank; ++axis)
        if (input->layout->shape[axis] > 1)
            offset += positions[(int)input->labels[axis]] * input->layout->strides[axis];
    const number value = input->element(input->data, offset);
    return input->is_conjugated ? conj(value) : value;
}

number contracted_element(const labelled_input inputs[2], const sinter_tensor *c,
                          const char *c_labels, int64_t index, double *magnitude) {
    int64_t positions[LABELS] = {0}, extents[LABELS] = {0}, terms = 1;
    char summed[LABELS] = "";
    int count = 0;
    for (int axis = c->rank - 1; axis >= 0; index /= c->shape[axis--])
        positions[(int)c_labels[axis]] = index % c->shape[axis];
    for (int t = 0; t < 2; ++t)
        for (int axis = 0; axis < inputs[t].layout->rank; ++axis) {
            const char label = inputs[t].labels[axis];
            if (strchr(c_labels, label) ||
                (strchr(summed, label) && inputs[t].layout->shape[axis] == 1))
                continue;
            if (!strchr(summed, label))
                summed[count++] = label;
            extents[(int)label] = inputs[t].layout->shape[axis];
        }
    for (int i = 0; i < count; ++i)
        terms *= extents[(int)summed[i]];
    long double re = 0, im = 0;
    for (*magnitude = 0; terms > 0; --terms) {
        const number x = input_at(&inputs[0], positions), y = input_at(&inputs[1], positions);
        re += (long double)creal(x) * creal(y) - (long double)cimag(x) * cimag(y);
        im += (long double)creal(x) * cimag(y) + (long double)cimag(x) * creal(y);
        *magnitude += (fabs(creal(x)) + fabs(cimag(x))) * (fabs(creal(y)) + fabs(cimag(y)));
        for (int i = 0; i < count && ++positions[(int)summed[i]] == extents[(int)summed[i]]; ++i)
            positions[(int)summed[i]] = 0;
    }
    return make_number((double)re, (double)im);
}

/* The terms have random signs, so a sum's error stays near one rounding of their total size. That
   is tight enough to tell F32 from TF32. Tensor cores truncate their sums, which adds a bias for 16
   bits. */
double contraction_tolerance(sinter_dtype input_dtype, sinter_dtype dtype, number exact,
                             double magnitude, int64_t terms) {
    if (input_dtype >= SINTER_F32)
        return 6 * epsilon_of(dtype) * magnitude;
    const double of_sum = (6 + sqrt((double)terms) / 8) * FLT_EPSILON * magnitude;
    if (dtype == SINTER_F32)
        return of_sum;
    return of_sum + (dtype == SINTER_F16 ? 0x1p-11 : 0x1p-8) * cabs(exact) + 0x1p-24;
}
