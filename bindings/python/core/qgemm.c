/* The products of sinter/qgemm.h. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

#include <stdlib.h>
#include <string.h>

#define WEIGHTS_CAPSULE "sinter_linalg.weights"

typedef struct weights {
    context *home;
    sinter_qgemm_weights *packed;
    int64_t columns;
} weights;

static void free_weights(weights *self) {
    PyThreadState *thread = PyEval_SaveThread();
    if (self->packed && context_lock(self->home, NULL) == SINTER_OK) {
        sinter_qgemm_weights_destroy(self->packed);
        context_unlock(self->home);
    }
    PyEval_RestoreThread(thread);
    free(self);
}

static void drop_weights(PyObject *capsule) {
    free_weights(PyCapsule_GetPointer(capsule, WEIGHTS_CAPSULE));
}

static int64_t columns_of(const sinter_tensor *b) {
    return b->rank > 0 ? b->shape[b->rank - 1] : 1;
}

ENTRY_POINT(pack_weights) {
    weights *self = calloc(1, sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    call c = {0};
    sinter_tensor b;
    PyObject *handle = NULL;
    if (has_arguments(count, 1) && call_read(&c, args[0], "b", &b) &&
        (self->home = context_shared(c.place.gpu)) &&
        RUN_ON(&c, self->home, sinter_qgemm_pack(c.ctx, &b, &self->packed))) {
        self->columns = columns_of(&b);
        handle = PyCapsule_New(self, WEIGHTS_CAPSULE, drop_weights);
    }
    if (!handle)
        free_weights(self);
    call_drop(&c);
    return handle;
}

/* Each option is None, one number, or an array that the kernel reads. */
static bool is_number(PyObject *value) {
    if (PyLong_Check(value) || PyFloat_Check(value))
        return true;
    const library *owner = library_of(value);
    return !owner || (owner->is_numpy && !PySequence_Check(value));
}

static bool read_integers(call *c, PyObject *value, const char *name, int32_t *one,
                          sinter_tensor *view, const sinter_tensor **many) {
    return value != Py_None && is_number(value) ? !PyErr_Occurred() && read_int(value, one)
                                                : call_read_optional(c, value, name, view, many);
}

static bool read_scales(call *c, PyObject *value, const char *name, float *one, sinter_tensor *view,
                        const sinter_tensor **many) {
    if (value == Py_None || !is_number(value))
        return call_read_optional(c, value, name, view, many) &&
               (!*many || call_convert(c, view, SINTER_F32));
    double wide;
    if (PyErr_Occurred() || !read_double(value, &wide))
        return false;
    *one = (float)wide;
    return true;
}

enum {
    A,
    B,
    DTYPE,
    OUT,
    STAGE,
    A_ZERO_POINT,
    B_ZERO_POINT,
    C_ZERO_POINT,
    A_SCALE,
    SCALE,
    MULTIPLIER,
    SHIFT,
    BIAS,
    MIN,
    MAX,
    ARGUMENTS
};

/* `views` has room for one for each argument. */
static bool read_options(call *c, PyObject *const *args, sinter_tensor *views,
                         sinter_qgemm_options *o) {
    int stage;
    if (!read_int(args[STAGE], &stage))
        return false;
    o->stage = (sinter_stage)stage;
    return read_integers(c, args[A_ZERO_POINT], "a_zero_point", &o->a_zero_point,
                         &views[A_ZERO_POINT], &o->a_zero_points) &&
           read_integers(c, args[B_ZERO_POINT], "b_zero_point", &o->b_zero_point,
                         &views[B_ZERO_POINT], &o->b_zero_points) &&
           read_integers(c, args[MULTIPLIER], "multiplier", &o->multiplier, &views[MULTIPLIER],
                         &o->multipliers) &&
           read_integers(c, args[SHIFT], "shift", &o->shift, &views[SHIFT], &o->shifts) &&
           read_scales(c, args[A_SCALE], "a_scale", &o->a_scale, &views[A_SCALE], &o->a_scales) &&
           read_scales(c, args[SCALE], "scale", &o->scale, &views[SCALE], &o->scales) &&
           call_read_optional(c, args[BIAS], "bias", &views[BIAS], &o->bias) &&
           (!o->bias || o->bias->dtype != SINTER_F64 ||
            call_convert(c, &views[BIAS], SINTER_F32)) &&
           (args[C_ZERO_POINT] == Py_None || read_int(args[C_ZERO_POINT], &o->c_zero_point)) &&
           (args[MIN] == Py_None || read_double(args[MIN], &o->min)) &&
           (args[MAX] == Py_None || read_double(args[MAX], &o->max));
}

static bool multiply(call *c, PyObject *const *args) {
    const weights *packed = PyCapsule_IsValid(args[B], WEIGHTS_CAPSULE)
                                ? PyCapsule_GetPointer(args[B], WEIGHTS_CAPSULE)
                                : NULL;
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    sinter_tensor views[ARGUMENTS], *a = &views[A], *b = &views[B], *product = &views[OUT];
    if (!call_read(c, args[A], "a", a) || (!packed && !call_read(c, args[B], "b", b)) ||
        !read_options(c, args, views, &options))
        return false;
    if (packed && packed->home->device.gpu != c->place.gpu)
        return REFUSE("b was packed on %s, but a is on %s", device_name(packed->home->device).text,
                      device_name((device){c->place.gpu, 0}).text);
    element_type type = options.stage == SINTER_STAGE_NONE         ? SINTER_I32
                        : options.stage == SINTER_STAGE_DEQUANTIZE ? SINTER_F32
                                                                   : a->dtype;
    int64_t shape[SINTER_MAX_RANK];
    memcpy(shape, a->shape, (size_t)a->rank * sizeof *shape);
    if (a->rank > 0)
        shape[a->rank - 1] = packed ? packed->columns : columns_of(b);
    if (!type_from_python(args[DTYPE], &type) ||
        !(type != TYPE_BOOL || REFUSE("dtype must not be bool")) ||
        !call_result(c, args[OUT], type, a->rank, shape, product))
        return false;
    return packed ? RUN_ON(c, packed->home,
                           sinter_qgemm_packed(c->ctx, &options, a, packed->packed, product))
                  : RUN(c, sinter_qgemm(c->ctx, &options, a, b, product));
}

ENTRY_POINT(qgemm) {
    call c = {0};
    return call_finish(&c, has_arguments(count, ARGUMENTS) && multiply(&c, args));
}

ENTRY_POINT(multiplier_from_scale) {
    double scale;
    int32_t multiplier, shift;
    return has_arguments(count, 1) && read_double(args[0], &scale) &&
                   succeeded(sinter_multiplier_from_scale(scale, &multiplier, &shift))
               ? Py_BuildValue("ii", multiplier, shift)
               : NULL;
}
