/* What MPI itself says of its support for GPU memory. */
#ifndef HOST_MPI_CUDA_SUPPORT_H
#define HOST_MPI_CUDA_SUPPORT_H

/* Why MPI would crash on a GPU's pointer, or NULL if it knows of no reason. NULL is no proof that
   it would not: most MPIs cannot be asked. */
const char *mpi_objection_to_gpu_memory(void);

#endif
