#include "tests/faults/faults.h"

#include <pthread.h>
#include <stdlib.h>

static _Thread_local struct {
    bool is_armed, is_lost;
    fault_kind kind;
    int64_t calls_left;
    const char *victim;
} fault;

void fault_arm(fault_kind kind, int64_t after) {
    fault.is_armed = true;
    fault.kind = kind;
    fault.calls_left = after;
    fault.victim = NULL;
}

const char *fault_disarm(void) {
    fault.is_armed = false;
    return fault.victim;
}

void fault_regain_device(void) {
    fault.is_lost = false;
}

bool device_is_lost(void) {
    return fault.is_lost;
}

bool fault_strikes(const char *name, bool uses_device) {
    const bool counts = fault.is_armed && (uses_device || fault.kind == FAILS_ONCE);
    if (!counts || fault.calls_left-- != 0)
        return uses_device && fault.is_lost;
    fault.victim = name;
    fault.is_lost = fault.kind == LOSES_DEVICE;
    return true;
}

static bool is_pretended;

void pretend_to_have_a_gpu(void) {
    is_pretended = true;
}

bool gpu_is_pretended(void) {
    return is_pretended;
}

enum { MOST_HELD = 8192 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    const char *name;
    uintptr_t handle;
} held[MOST_HELD];
static int held_count;

void ledger_add(const char *name, uintptr_t handle) {
    pthread_mutex_lock(&lock);
    if (held_count == MOST_HELD)
        abort();
    held[held_count].name = name;
    held[held_count++].handle = handle;
    pthread_mutex_unlock(&lock);
}

bool ledger_remove(uintptr_t handle) {
    pthread_mutex_lock(&lock);
    int at = held_count - 1;
    while (at >= 0 && held[at].handle != handle)
        --at;
    if (at >= 0)
        held[at] = held[--held_count];
    pthread_mutex_unlock(&lock);
    return at >= 0;
}

const char *ledger_source(uintptr_t handle) {
    const char *name = "nothing";
    pthread_mutex_lock(&lock);
    for (int at = 0; at < held_count; ++at)
        if (held[at].handle == handle)
            name = held[at].name;
    pthread_mutex_unlock(&lock);
    return name;
}

int ledger_size(void) {
    return held_count;
}

const char *ledger_latest(void) {
    return held_count > 0 ? held[held_count - 1].name : "nothing";
}
