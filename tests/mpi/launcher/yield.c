/* Preloaded into MPICH's ranks, which spin on this function of UCX while they wait, and have no
   setting against it. With more ranks than cores, each message would cost a slice of time. */
#include <dlfcn.h>
#include <sched.h>

typedef unsigned progress(void *worker);

__attribute__((visibility("default"))) unsigned ucp_worker_progress(void *worker) {
    static _Thread_local progress *real;
    if (!real)
        real = __extension__(progress *) dlsym(RTLD_NEXT, __func__);
    const unsigned events = real(worker);
    if (events == 0)
        sched_yield();
    return events;
}
