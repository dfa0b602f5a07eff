#include "host/mpi/cuda_support.h"

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#include <stdbool.h>
#include <stddef.h>

#ifdef OMPI_HAVE_MPI_EXT_CUDA

static bool variable_is_false(const char *name) {
    MPI_T_cvar_handle handle;
    int index, count;
    if (MPI_T_cvar_get_index(name, &index) != MPI_SUCCESS ||
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS)
        return false;
    long long value = 0; /* room for a bool or an int */
    const bool was_read = count == 1 && MPI_T_cvar_read(handle, &value) == MPI_SUCCESS;
    MPI_T_cvar_handle_free(&handle);
    return was_read && value == 0;
}

static bool support_is_switched_off(void) {
    /* Open MPI takes this call's thread level as MPI's own, so it gets the one in force. */
    int level;
    if (MPI_Query_thread(&level) != MPI_SUCCESS || MPI_T_init_thread(level, &level) != MPI_SUCCESS)
        return false;
    const bool is_off = variable_is_false("opal_cuda_support");
    MPI_T_finalize();
    return is_off;
}

const char *mpi_objection_to_gpu_memory(void) {
    if (!MPIX_Query_cuda_support())
        return "Open MPI says that it is not CUDA-aware";
    /* Before version 5, that call tells only how Open MPI was built. */
    if (OMPI_MAJOR_VERSION < 5 && support_is_switched_off())
        return "Open MPI's CUDA support is switched off (opal_cuda_support)";
    return NULL;
}

#else

const char *mpi_objection_to_gpu_memory(void) {
    return NULL;
}

#endif
