/* What hypre needs around it: MPI if it was built with it, and a pool of memory on a GPU. */
#ifndef PERF_HYPRE_PLATFORM_H
#define PERF_HYPRE_PLATFORM_H

/* Starts hypre. Returns NULL, or why it cannot run here. */
const char *platform_start(void);

/* The wall clock, once the device and all ranks have finished. It is the same on all ranks. */
double platform_microseconds_when_idle(void);

/* Grows the device's pool beforehand, and returns its unused memory to the driver. */
void platform_reserve(double bytes);
void platform_release(void);

#endif
