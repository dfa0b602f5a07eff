/* sinter_einsum, with the shape and the type that NumPy would give its output. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

#include <string.h>

enum { LETTERS = 128 };

/* What a spec says of its inputs' axes. Of a wrong spec it makes what it can: Sinter refuses that,
   and says why. */
typedef struct extents {
    int64_t of_letter[LETTERS];
    int uses[LETTERS];
    int ellipsis_rank;
    int64_t of_ellipsis[SINTER_MAX_RANK]; /* from its last axis backwards */
} extents;

static bool is_letter(char c) {
    return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z');
}

static void meet(int64_t *extent, bool is_first, int64_t found) {
    if (is_first || *extent == 1)
        *extent = found;
}

/* Returns the end of this input's term. */
static const char *measure_term(const char *term, const sinter_tensor *input, extents *self) {
    const char *end = term + strcspn(term, ",-");
    int unnamed = input->rank, axis = 0;
    for (const char *at = term; at < end; ++at)
        unnamed -= is_letter(*at);
    for (const char *at = term; at < end && axis < input->rank; ++at) {
        if (is_letter(*at))
            meet(&self->of_letter[(int)*at], self->uses[(int)*at]++ == 0, input->shape[axis++]);
        if (*at != '.' || unnamed <= 0)
            continue;
        for (int i = 0; i < unnamed; ++i)
            meet(&self->of_ellipsis[i], i >= self->ellipsis_rank,
                 input->shape[axis + unnamed - 1 - i]);
        self->ellipsis_rank = unnamed > self->ellipsis_rank ? unnamed : self->ellipsis_rank;
        axis += unnamed;
        unnamed = 0;
    }
    return end;
}

static void add_axis(sinter_tensor *output, int64_t extent) {
    if (output->rank < SINTER_MAX_RANK)
        output->shape[output->rank++] = extent;
}

static void add_ellipsis(sinter_tensor *output, extents *found) {
    while (found->ellipsis_rank > 0)
        add_axis(output, found->of_ellipsis[--found->ellipsis_rank]);
}

/* Sets only the output's rank and shape. */
static void find_shape(const char *spec, int count, const sinter_tensor *inputs,
                       sinter_tensor *output) {
    extents found = {0};
    const char *at = spec;
    for (int i = 0; i < count; ++i) {
        at = measure_term(at, &inputs[i], &found);
        at += *at == ',';
    }
    output->rank = 0;
    at = strchr(at, '>');
    if (!at) {
        add_ellipsis(output, &found);
        for (int letter = 'A'; letter <= 'z'; ++letter)
            if (found.uses[letter] == 1)
                add_axis(output, found.of_letter[letter]);
    }
    for (; at && *at; ++at) {
        if (*at == '.')
            add_ellipsis(output, &found);
        else if (is_letter(*at))
            add_axis(output, found.of_letter[(int)*at]);
    }
}

typedef struct network {
    const char *spec;
    int count;
    sinter_tensor inputs[SINTER_EINSUM_MAX_INPUTS], output;
    const sinter_tensor *pointers[SINTER_EINSUM_MAX_INPUTS];
    sinter_scalar alpha, beta;
} network;

/* Sinter itself mixes real inputs with complex ones of their precision, if one is complex. */
static bool convert_inputs(call *c, network *n, element_type type) {
    const element_type part = type == SINTER_C64 ? SINTER_F32 : SINTER_F64;
    bool has_complex = false, is_ok = true;
    for (int i = 0; i < n->count; ++i)
        has_complex |= is_complex(n->inputs[i].dtype);
    for (int i = 0; is_ok && i < n->count; ++i)
        is_ok = call_convert(c, &n->inputs[i],
                             has_complex && !is_complex(n->inputs[i].dtype) ? part : type);
    return is_ok;
}

/* As in NumPy, a wider `out` widens the arithmetic. 16-bit inputs are summed in F32 anyway. */
static element_type type_beside(promotion types, element_type out) {
    const element_type own = promoted(types);
    if (out == SINTER_F32 && sinter_dtype_size(stored_as(own)) == 2)
        return own;
    promotion_add(&types, out);
    return promoted(types);
}

static bool einsum(call *c, PyObject *spec, PyObject *operands, PyObject *alpha, PyObject *beta,
                   PyObject *out) {
    network n;
    const Py_ssize_t count = PyTuple_Size(operands);
    if (count < 0 || !PyArg_Parse(spec, "s;einsum's first argument must be a string", &n.spec))
        return false;
    if (count < 1 || count > SINTER_EINSUM_MAX_INPUTS)
        return REFUSE("einsum takes 1 to %d operands, but got %zd", SINTER_EINSUM_MAX_INPUTS,
                      count);
    promotion types = {0};
    for (n.count = 0; n.count < count; ++n.count) {
        n.pointers[n.count] = &n.inputs[n.count];
        const element_type type =
            call_read(c, PyTuple_GetItem(operands, n.count), n.count ? "an operand" : "the first",
                      &n.inputs[n.count]);
        if (!type)
            return false;
        promotion_add(&types, type);
    }
    n.beta = sinter_real(0);
    if (!call_read_scalar(c, alpha, &types, &n.alpha) ||
        (beta != Py_None && !call_read_scalar(c, beta, &types, &n.beta)))
        return false;
    element_type type = promoted(types);
    if (out != Py_None) {
        const element_type given = call_write(c, out, &n.output);
        if (!given)
            return false;
        call_add_result(c, out, false);
        type = type_beside(types, given);
    } else if (beta != Py_None) {
        return REFUSE("beta multiplies out, which is not given");
    } else {
        sinter_tensor wanted;
        find_shape(n.spec, n.count, n.inputs, &wanted);
        if (!call_result(c, out, type, wanted.rank, wanted.shape, &n.output))
            return false;
    }
    return convert_inputs(c, &n, type) &&
           RUN(c, sinter_einsum(c->ctx, n.spec, n.alpha, n.count, n.pointers, n.beta, &n.output));
}

ENTRY_POINT(einsum) {
    call c = {0};
    return call_finish(&c, has_arguments(count, 5) &&
                               einsum(&c, args[0], args[1], args[2], args[3], args[4]));
}
