/* Stands between the library and CUDA, cuBLAS and NVRTC. */
#include "tests/faults/cuda_calls.h"
#include "tests/faults/faults.h"

#include <cublas_api.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From FINISHES on, a call takes effect even when it reports a failure, as CUDA's do when they pass
   on an earlier error. */
typedef enum effect {
    PLAIN,
    LOOKS_UP,
    MAKES,
    ALLOCATES, /* as MAKES, but it fails for want of memory */
    ENTERS,
    BEGINS_CAPTURE,
    FINISHES,
    FREES,
    FREES_THROUGH, /* a pointer to the handle */
    LEAVES,
    ENDS_CAPTURE
} effect;

enum { CURRENT_CONTEXT = 1, PRIMARY_CONTEXT }; /* in the ledger, in place of handles */

// clang-format off
#define WORDS(M)                                                                               \
    M(0), M(1), M(2), M(3), M(4), M(5), M(6), M(7), M(8), M(9), M(10), M(11), M(12), M(13),    \
    M(14), M(15), M(16), M(17), M(18), M(19), M(20), M(21), M(22)
// clang-format on
#define PARAMETER(i) word w##i
#define ARGUMENT(i) w##i
#define ELEMENT(i) arguments[i]
typedef int (*any_call)(WORDS(PARAMETER));

static int pass_on(call_id id, const word *arguments);

#define LINKED(name, effect, argument)                             \
    int wrapped_##name(WORDS(PARAMETER)) __asm__("__wrap_" #name); \
    int wrapped_##name(WORDS(PARAMETER)) {                         \
        return pass_on(CALL_##name, (word[]){WORDS(ARGUMENT)});    \
    }
#define LOOKED_UP LINKED
#include "tests/faults/cuda_calls.def"
#undef LINKED
#undef LOOKED_UP

static struct call {
    const char *name;
    effect effect;
    int argument;
    any_call wrapper;
    void (*_Atomic real)(void);
} calls[CALLS] = {
#define LINKED(name, effect, argument) \
    {#name, effect, argument, wrapped_##name, (void (*)(void))(name)},
#define LOOKED_UP(name, effect, argument) {#name, effect, argument, .wrapper = wrapped_##name},
#include "tests/faults/cuda_calls.def"
};

static bool begins_with(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* Swaps the function in *found for its wrapper. */
static void hand_over(const char *name, void **found) {
    for (struct call *call = calls; call < calls + CALLS; ++call)
        if (strcmp(call->name, name) == 0) {
            void (*real)(void);
            memcpy(&real, found, sizeof real);
            call->real = real;
            memcpy(found, &call->wrapper, sizeof *found);
            return;
        }
    if (begins_with(name, "cu") || begins_with(name, "nvrtc")) {
        fprintf(stderr, "cuda_calls.def lacks %s\n", name);
        abort();
    }
}

static int failure_of(const struct call *call) {
    if (begins_with(call->name, "nvrtc"))
        return NVRTC_ERROR_OUT_OF_MEMORY;
    if (begins_with(call->name, "cublas"))
        return call->effect == ALLOCATES && !device_is_lost() ? CUBLAS_STATUS_ALLOC_FAILED
                                                              : CUBLAS_STATUS_EXECUTION_FAILED;
    return device_is_lost()            ? cudaErrorIllegalAddress
           : call->effect == ALLOCATES ? cudaErrorMemoryAllocation
                                       : cudaErrorOperatingSystem;
}

static int perform(call_id id, const word *arguments) {
    const struct call *call = &calls[id];
    if (gpu_is_pretended() && !begins_with(call->name, "nvrtc"))
        return pretend_call(id, arguments, call->effect == MAKES || call->effect == ALLOCATES);
    return ((any_call)call->real)(WORDS(ELEMENT));
}

/* A capture makes a graph only if it succeeds. */
static void end_capture(uintptr_t stream, word *graph, bool succeeds) {
    const bool is_new = ledger_remove(stream + 1) && *graph;
    if (is_new && succeeds)
        ledger_add("cudaStreamEndCapture", (uintptr_t)*graph);
    else if (is_new && !gpu_is_pretended())
        cudaGraphDestroy(*graph);
    if (!succeeds)
        *graph = NULL;
}

static int pass_on(call_id id, const word *arguments) {
    const struct call *call = &calls[id];
    const bool fails = fault_strikes(call->name, !begins_with(call->name, "nvrtc"));
    if (fails && call->effect < FINISHES)
        return failure_of(call);
    word subject = arguments[call->argument];
    if (call->effect == FREES || call->effect == FREES_THROUGH)
        ledger_remove((uintptr_t)(call->effect == FREES ? subject : *(word *)subject));
    const int code = perform(id, arguments);
    if (call->effect == ENDS_CAPTURE)
        end_capture((uintptr_t)arguments[0], subject, !code && !fails);
    else if (call->effect == LEAVES)
        ledger_remove((uintptr_t)call->argument);
    else if (!code && call->effect == ENTERS)
        ledger_add(call->name, (uintptr_t)call->argument);
    else if (!code && call->effect == BEGINS_CAPTURE)
        ledger_add(call->name, (uintptr_t)subject + 1);
    else if (!code && (call->effect == MAKES || call->effect == ALLOCATES))
        ledger_add(call->name, (uintptr_t) * (word *)subject);
    else if (!code && call->effect == LOOKS_UP)
        hand_over(arguments[0], subject);
    return fails ? failure_of(call) : code;
}

/* cuBLAS is big, and with a pretended GPU none of it runs. */
void *wrapped_dlopen(const char *path, int flags) __asm__("__wrap_dlopen");
void *wrapped_dlopen(const char *path, int flags) {
    return dlopen(gpu_is_pretended() && strstr(path, "cublas") ? NULL : path, flags);
}

static const char *any_text(int code) {
    return code ? "a pretended failure" : "success";
}

void *wrapped_dlsym(void *library, const char *name) __asm__("__wrap_dlsym");
void *wrapped_dlsym(void *library, const char *name) {
    const bool is_pretended = gpu_is_pretended() && begins_with(name, "cublas");
    void *found = is_pretended ? __extension__(void *) any_text : dlsym(library, name);
    if (found && !strstr(name, "String"))
        hand_over(name, &found);
    return found;
}
