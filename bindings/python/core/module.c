#include "bindings/python/core/module.h"

#include "bindings/python/core/contexts.h"
#include "bindings/python/core/libraries.h"

#define METHOD(name) {#name, (PyCFunction)(void (*)(void))core_##name, METH_FASTCALL, NULL},
static PyMethodDef methods[] = {ENTRY_POINTS(METHOD){0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "sinter_linalg._core",
                                 .m_doc = "The calls into libsinter.", .m_size = -1,
                                 .m_methods = methods};

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = contexts_start() && libraries_start() ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddStringConstant(module, "version", sinter_version()) != 0)
        Py_CLEAR(module);
    return module;
}
