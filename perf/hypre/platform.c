#include "perf/hypre/platform.h"

#include <_hypre_utilities.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef HYPRE_USING_CUDA
#include <cuda_runtime_api.h>

static cudaMemPool_t pool;

/* These are hypre's own stream-ordered allocator, which only some of its builds contain. With
   cudaMalloc, its set-up is far slower. */
static void allocate_in_order(void **data, size_t bytes) {
    if (cudaMallocAsync(data, bytes, NULL) != cudaSuccess)
        *data = NULL;
}

static void free_in_order(void *data) {
    cudaFreeAsync(data, NULL);
}

static bool start_device(void) {
    int device;
    uint64_t keep_everything = UINT64_MAX;
    if (cudaGetDevice(&device) != cudaSuccess ||
        cudaDeviceGetDefaultMemPool(&pool, device) != cudaSuccess ||
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything) !=
            cudaSuccess)
        return false;
    hypre_SetUserDeviceMalloc(allocate_in_order);
    hypre_SetUserDeviceMfree(free_in_order);
    HYPRE_SetMemoryLocation(HYPRE_MEMORY_DEVICE);
    HYPRE_SetExecutionPolicy(HYPRE_EXEC_DEVICE);
    HYPRE_SetSpGemmUseVendor(0); /* as hypre's own driver does on CUDA */
    HYPRE_SetUseGpuRand(1);
    return HYPRE_DeviceInitialize() == 0;
}

static void wait_for_device(void) {
    cudaDeviceSynchronize();
}

void platform_reserve(double bytes) {
    void *data;
    allocate_in_order(&data, (size_t)bytes);
    if (data)
        free_in_order(data);
    else
        cudaGetLastError(); /* the pool can still grow later, and hypre must not see this error */
    wait_for_device();
}

void platform_release(void) {
    wait_for_device();
    cudaMemPoolTrimTo(pool, 0);
}
#else
static bool start_device(void) {
    return true;
}

static void wait_for_device(void) {}

void platform_reserve(double bytes) {
    (void)bytes;
}

void platform_release(void) {}
#endif

#ifdef HYPRE_SEQUENTIAL
static bool start_mpi(void) {
    return true;
}

static double latest_of_all_ranks(double time) {
    return time;
}
#else
static double latest_of_all_ranks(double time) {
    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return time;
}

static void stop_mpi(void) {
    MPI_Finalize();
}

/* An MPI that cannot start ends its process, and would take the other groups' results along. */
static bool mpi_starts_in_a_child(void) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO); /* spares the JSON */
        _exit(MPI_Init(NULL, NULL) != MPI_SUCCESS || MPI_Finalize() != MPI_SUCCESS);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool start_mpi(void) {
    int is_running; /* for the other module, or for the ranks' benchmark */
    if (MPI_Initialized(&is_running) == MPI_SUCCESS && is_running)
        return true;
    /* One rank needs neither Open MPI's daemon nor a network. */
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self", 0);
    return mpi_starts_in_a_child() && MPI_Init(NULL, NULL) == MPI_SUCCESS && atexit(stop_mpi) == 0;
}
#endif

const char *platform_start(void) {
    if (!start_mpi())
        return "its MPI cannot start";
    if (HYPRE_Init() != 0 || !start_device())
        return "it cannot start on this device";
    return NULL;
}

double platform_microseconds_when_idle(void) {
    struct timespec now;
    wait_for_device();
    clock_gettime(CLOCK_MONOTONIC, &now);
    return latest_of_all_ranks((double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3);
}
