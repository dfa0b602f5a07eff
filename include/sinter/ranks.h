/* Contexts that span several ranks. sinter/mpi.h makes one from an MPI communicator.

   Each rank holds a part of every vector, which may be empty, and the parts follow each other in
   rank order. Whole-tensor reductions, functors with sums, block dots, products and updates of a
   partitioned matrix, and the calls of solvers and preconditioners are then *collective*: all ranks
   make them, in the same order and with the same types. They wait, even for a result in device
   memory, and give every rank the same bits, which no partition changes in a sum. If one fails on
   any rank it fails on all, with the first such rank's status and message; the others may have
   updated their vectors by then. Every other call is local. Such a context cannot record graphs. */
#ifndef SINTER_RANKS_H
#define SINTER_RANKS_H

#include <sinter/sparse.h>

/* What goes to one other rank, or comes from it. It is never empty, and has under 2^31 bytes. */
typedef struct sinter_message {
    int rank;
    void *data;
    size_t bytes;
} sinter_message;

/* What a callback returns, having done nothing, on a thread that may not communicate. */
#define SINTER_RANKS_WRONG_THREAD (-32768)

/* How ranks talk. Each callback returns 0 on success, and must not use the context. At most one
   gather or reduction, and one exchange, are under way at a time, and their buffers stay until they
   finish. */
typedef struct sinter_ranks {
    size_t size; /* set by SINTER_RANKS_INIT */
    int rank, count;
    int local_rank; /* among those on its machine: "cuda" and "auto" take this GPU, modulo their
                       count */
    int threads;    /* for "cpu" and "auto"; 0 for the default count */
    void *user;
    /* Brings each rank's `mine` to every rank's `all`, in rank order. Both are in host memory. If
       `overlaps` is 0, finish_gather follows at once. All ranks pass the same `bytes` and
       `overlaps`. */
    int (*start_gather)(void *user, const void *mine, void *all, size_t bytes, int overlaps);
    int (*finish_gather)(void *user);
    /* Only for partitioned matrices, and else both may be NULL. Between two ranks, at most one
       message goes each way. A rank that has no message takes no part. */
    int (*start_exchange)(void *user, int receive_count, const sinter_message *receives,
                          int send_count, const sinter_message *sends);
    int (*finish_exchange)(void *user);
    /* If nonzero, a GPU's products exchange memory from cudaMalloc, and else pinned host memory. */
    int exchanges_device_memory;
    void (*release)(void *user); /* when the context is destroyed; may be NULL */
    void *communicator;          /* Sinter only hands it back, to libraries that are built on it */
    /* Replaces every rank's `record`, which is in host memory, by what sinter_merge_records makes
       of them all. `bytes` and `overlaps` are as in a gather. Both may be NULL, and then gathers do
       their work, at a cost that grows with the count of ranks. */
    int (*start_reduce)(void *user, void *record, size_t bytes, int overlaps);
    int (*finish_reduce)(void *user);
} sinter_ranks;

#define SINTER_RANKS_INIT \
    { sizeof(sinter_ranks), 0, 1, 0, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL }

/* Merges the whole records of two adjacent spans of ranks into `later`, that of the higher ranks.
   Both are aligned to 8 bytes. It is associative but not commutative, and any thread may call it.
 */
SINTER_API void sinter_merge_records(const void *earlier, void *later);

/* sinter_context_create for one of several ranks. Collective, unless the size, rank, count or
   callbacks of `ranks` are wrong. If it fails, `release` is not called. */
SINTER_API sinter_status sinter_context_create_rank(const char *device, const sinter_ranks *ranks,
                                                    sinter_context **ctx);

/* 0 and 1 for a context without ranks. */
SINTER_API int sinter_context_rank(const sinter_context *ctx);
SINTER_API int sinter_context_rank_count(const sinter_context *ctx);

/* The `communicator` of its ranks, or NULL. On a context from sinter/mpi.h it points to an MPI_Comm
   with the same ranks, on which Sinter sends nothing, and which lives as long as the context. */
SINTER_API void *sinter_context_communicator(const sinter_context *ctx);

/* Shares the outcome of local work: SINTER_OK if every rank passes that, and else the first failing
   rank's `status`, with its sinter_last_error() as everyone's. Collective. Without ranks it returns
   `status`. */
SINTER_API sinter_status sinter_agree(sinter_context *ctx, sinter_status status);

/* While `is_local` is nonzero, whole-tensor reductions, functors with sums and block dots cover
   this rank's part alone, and are as on a context without ranks. Products and solvers stay
   collective, and a solver's own sums span all ranks. Local, and never waits. */
SINTER_API sinter_status sinter_set_local_sums(sinter_context *ctx, int is_local);

/* Replaces each of `count` doubles in host memory by its sum over the ranks, in one reduction for
   up to 64 of them. Collective, also while sums are local. Without ranks the values stay. */
SINTER_API sinter_status sinter_sum_over_ranks(sinter_context *ctx, int count, double *values);

/* A square matrix whose rows are partitioned as vectors are. `host` has this rank's rows, with
   offsets from `index_base`; `cols` and the columns count over all ranks. It is copied and checked
   as by sinter_csr_create, and messages count rows within their rank. Products and solvers take it
   like any matrix, and a product has the bits that one rank would give. Collective, and waits. */
SINTER_API sinter_status sinter_csr_create_partitioned(sinter_context *ctx,
                                                       const sinter_csr_arrays *host,
                                                       sinter_csr **matrix);

#endif
