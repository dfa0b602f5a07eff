/* Which memory MPI is given, whatever Open MPI claims. The functions here that libsinter_mpi calls
   stand in for the real ones, so the tests need neither a GPU nor a CUDA-aware MPI. */
#include "tests/support/backends.h"

#include <sinter/mpi.h>

#include <dlfcn.h>

static struct { bool has_gpu, is_built_with_cuda, is_switched_on; } pretended;
static int asked_for_device_memory = -1;

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

sinter_status sinter_context_create_rank(const char *device, const sinter_ranks *ranks,
                                         sinter_context **ctx) {
    asked_for_device_memory = ranks->exchanges_device_memory;
    return REAL(sinter_context_create_rank)(device, ranks, ctx);
}

const char *sinter_context_device(const sinter_context *ctx) {
    return pretended.has_gpu ? "cuda:0" : REAL(sinter_context_device)(ctx);
}

int MPIX_Query_cuda_support(void) {
    return pretended.is_built_with_cuda;
}

int MPI_T_cvar_read(MPI_T_cvar_handle handle, void *buf) {
    const int code = PMPI_T_cvar_read(handle, buf);
    *(bool *)buf = pretended.is_switched_on;
    return code;
}

static sinter_status create_cuda_aware(void) {
    sinter_context *ctx = NULL;
    const sinter_status status = sinter_mpi_context_create_cuda_aware("cpu", MPI_COMM_WORLD, &ctx);
    cr_assert_eq(ctx != NULL, status == SINTER_OK);
    sinter_context_destroy(ctx);
    return status;
}

Test(cpu_cuda_aware, only_on_request) {
    sinter_context *ctx;
    MPI_Init(NULL, NULL);
    pretended.has_gpu = pretended.is_built_with_cuda = pretended.is_switched_on = true;
    OK(sinter_mpi_context_create("cpu", MPI_COMM_WORLD, &ctx));
    sinter_context_destroy(ctx);
    cr_assert_eq(asked_for_device_memory, 0);
    OK(create_cuda_aware());
    cr_assert_eq(asked_for_device_memory, 1);
    REFUSED(sinter_mpi_context_create_cuda_aware("cpu", MPI_COMM_WORLD, NULL),
            "sinter_mpi_context_create_cuda_aware: rank 0: ctx is NULL");
    MPI_Finalize();
}

#ifdef OPEN_MPI
Test(cpu_cuda_aware, is_refused_where_mpi_would_crash) {
    int before, after;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &before);
    OK(create_cuda_aware()); /* a CPU has no such memory to give */
    pretended.has_gpu = true;
    REFUSED(create_cuda_aware(), "not CUDA-aware");
    pretended.is_built_with_cuda = true;
    if (OMPI_MAJOR_VERSION < 5)
        REFUSED(create_cuda_aware(), "switched off");
    MPI_Query_thread(&after);
    cr_assert_eq(after, before, "asking changed MPI's thread level");
    MPI_Finalize();
}
#endif
