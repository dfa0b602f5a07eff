/* Makes the library's allocations and CUDA calls fail, and keeps a ledger of what they gave it. The
   tests' own calls are not affected: only the library's objects are linked with --wrap. */
#ifndef TESTS_FAULTS_FAULTS_H
#define TESTS_FAULTS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum fault_kind {
    FAILS_ONCE,  /* one call fails */
    LOSES_DEVICE /* a CUDA call fails as after a faulting kernel, and so do all later ones */
} fault_kind;

/* On this thread, `after` calls succeed before the fault. */
void fault_arm(fault_kind kind, int64_t after);
/* The name of the call that failed, or NULL if too few were made. A lost device stays lost. */
const char *fault_disarm(void);
void fault_regain_device(void);

/* How many things the library holds, and the call that gave the latest. */
int ledger_size(void);
const char *ledger_latest(void);
/* The call that gave `handle`, or "nothing". */
const char *ledger_source(uintptr_t handle);

/* Swaps CUDA and cuBLAS for pretend.c, so that the GPU's host code can be tested without a GPU. */
void pretend_to_have_a_gpu(void);
bool gpu_is_pretended(void);

/* For the wrappers. */

/* Counts a call, and says whether it must fail. */
bool fault_strikes(const char *name, bool uses_device);
bool device_is_lost(void);
void ledger_add(const char *name, uintptr_t handle);
bool ledger_remove(uintptr_t handle);

#endif
