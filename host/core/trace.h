/* NVTX ranges in the "sinter" domain. They do nothing unless a profiler is attached. */
#ifndef HOST_CORE_TRACE_H
#define HOST_CORE_TRACE_H

void trace_push(const char *name);
void trace_pop(void);

#endif
