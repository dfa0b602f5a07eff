/* Compiles with NVRTC, which is loaded only now: most programs never need it. */
#include "host/jit/builtins.h"
#include "host/jit/headers.h"
#include "host/jit/kernel.h"

#include <sinter/tensor.h>

#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#define EACH_CALL(M)     \
    M(CreateProgram)     \
    M(Version)           \
    M(DestroyProgram)    \
    M(AddNameExpression) \
    M(CompileProgram)    \
    M(GetProgramLogSize) M(GetProgramLog) M(GetCUBINSize) M(GetCUBIN) M(GetErrorString)

typedef struct compiler {
#define FIELD(name) __typeof__(nvrtc##name) *(name);
    EACH_CALL(FIELD)
} compiler;

static sinter_status load(compiler *nvrtc) {
    const char *given = secure_getenv("SINTER_NVRTC");
    const char *path = given && *given ? given : "libnvrtc.so." SINTER_NVRTC_MAJOR;
    void *library = dlopen(path, RTLD_LAZY | RTLD_NODELETE);
    bool found = library != NULL;
#define LOOK_UP(name) found = found && (*(void **)&nvrtc->name = dlsym(library, "nvrtc" #name));
    EACH_CALL(LOOK_UP)
    const sinter_status status =
        found
            ? SINTER_OK
            : FAIL(SINTER_NO_COMPILER,
                   "a functor needs NVRTC to run on a GPU, and it cannot be loaded (%s). Install "
                   "NVRTC from CUDA " SINTER_NVRTC_MAJOR " and put its folder in LD_LIBRARY_PATH, "
                   "or name the library in SINTER_NVRTC",
                   dlerror());
    int major, minor;
    if (found && nvrtc->Version(&major, &minor) == NVRTC_SUCCESS)
        load_builtins_beside(library, major, minor);
    if (library)
        dlclose(library);
    return status;
}

static sinter_status explain(const compiler *nvrtc, const kernel_request *request,
                             nvrtcProgram program, nvrtcResult result) {
    size_t size = 0;
    nvrtc->GetProgramLogSize(program, &size);
    char *log = calloc(size + 1, 1);
    if (!log || result == NVRTC_ERROR_OUT_OF_MEMORY) {
        free(log);
        return OUT_OF_HOST_MEMORY();
    }
    nvrtc->GetProgramLog(program, log);
    const bool blames_text = result == NVRTC_ERROR_COMPILATION;
    if (blames_text)
        error_record("the functor %s does not compile for the GPU in %s. There its statements are "
                     "C++, and see no function, variable, enum or typedef of the program. NVRTC "
                     "says:\n%s",
                     request->functor->name,
                     sinter_dtype_name((sinter_dtype)format_of_type(request->type)), log);
    else if (result == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE)
        error_record("NVRTC cannot use its libnvrtc-builtins, which belongs in the same folder as "
                     "libnvrtc. NVRTC says:\n%s",
                     log);
    else
        error_record("NVRTC cannot compile for compute capability %d (%s):\n%s",
                     request->capability, nvrtc->GetErrorString(result), log);
    free(log);
    return blames_text ? SINTER_COMPILE_ERROR : SINTER_NO_COMPILER;
}

static nvrtcResult build(const compiler *nvrtc, int capability, nvrtcProgram program,
                         kernel_image *image) {
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=sm_%d", capability);
    const char *const options[] = {architecture, KERNEL_OPTIONS};
    nvrtcResult result = nvrtc->AddNameExpression(program, "SINTER_KERNEL");
    if (!result)
        result = nvrtc->CompileProgram(program, sizeof options / sizeof *options, options);
    if (!result)
        result = nvrtc->GetCUBINSize(program, &image->size);
    if (result)
        return result;
    image->bytes = malloc(image->size);
    result = image->bytes ? nvrtc->GetCUBIN(program, image->bytes) : NVRTC_ERROR_OUT_OF_MEMORY;
    if (result)
        free(image->bytes);
    return result;
}

sinter_status nvrtc_compile(const kernel_request *request, const char *source,
                            kernel_image *image) {
    compiler nvrtc;
    TRY(load(&nvrtc));
    nvrtcProgram program = NULL;
    nvrtcResult result =
        nvrtc.CreateProgram(&program, source, request->functor->name, embedded_header_count,
                            embedded_header_texts, embedded_header_names);
    if (!result)
        result = build(&nvrtc, request->capability, program, image);
    const sinter_status status = result ? explain(&nvrtc, request, program, result) : SINTER_OK;
    nvrtc.DestroyProgram(&program);
    return status;
}
