/* libsinter_mpi: the hooks of sinter/ranks.h on a communicator. It uses only the public API. */
#include "host/mpi/cuda_support.h"

#include <sinter/mpi.h>

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns from the enclosing function if an MPI call fails. */
#define TRY_MPI(call)             \
    do {                          \
        const int code_ = (call); \
        if (code_ != MPI_SUCCESS) \
            return code_;         \
    } while (0)

/* A record is one element of a type of its own size, so that MPI never cuts it. */
enum { KEPT_TYPES = 8 };
typedef struct record_type {
    size_t bytes; /* 0 if there is no type yet */
    MPI_Datatype type;
} record_type;

typedef struct mpi_link {
    MPI_Comm comm;
    MPI_Comm lent; /* see sinter_context_communicator */
    bool allows_any_thread;
    pthread_t creator;
    MPI_Op merge;
    record_type types[KEPT_TYPES];
    int oldest_type;
    MPI_Request collective;
    int messages;
    MPI_Request exchange[]; /* two for each rank */
} mpi_link;

/* MPI allows these two questions on any thread. */
static int thread_level(void) {
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    return level;
}

static bool thread_may_call_mpi(void) {
    int is_main = 0;
    MPI_Is_thread_main(&is_main);
    return is_main || thread_level() >= MPI_THREAD_SERIALIZED;
}

/* thread_may_call_mpi, without asking MPI. Below MPI_THREAD_SERIALIZED, only the thread that
   started MPI can have made the link. */
static bool thread_may_use(const mpi_link *link) {
    return link->allows_any_thread || pthread_equal(pthread_self(), link->creator);
}

/* Open MPI's blocking gather is the quicker one. */
static int start_gather(void *user, const void *mine, void *all, size_t bytes, int overlaps) {
    mpi_link *link = user;
    const int count = (int)bytes;
    if (!thread_may_use(link))
        return SINTER_RANKS_WRONG_THREAD;
    return overlaps ? MPI_Iallgather(mine, count, MPI_BYTE, all, count, MPI_BYTE, link->comm,
                                     &link->collective)
                    : MPI_Allgather(mine, count, MPI_BYTE, all, count, MPI_BYTE, link->comm);
}

/* Without commutativity, MPI gives a user function the lower ranks' element first. */
static void merge_records(void *earlier, void *later, int *count, MPI_Datatype *type) {
    (void)type;
    if (*count > 0) /* an algorithm that deals the elements out gives most ranks none */
        sinter_merge_records(earlier, later);
}

static int find_record_type(mpi_link *link, size_t bytes, MPI_Datatype *type) {
    record_type *kept = link->types;
    while (kept < link->types + KEPT_TYPES && kept->bytes != bytes)
        ++kept;
    if (kept == link->types + KEPT_TYPES) {
        kept = &link->types[link->oldest_type];
        link->oldest_type = (link->oldest_type + 1) % KEPT_TYPES;
        if (kept->bytes > 0)
            MPI_Type_free(&kept->type);
        kept->bytes = 0;
        TRY_MPI(MPI_Type_contiguous((int)(bytes / sizeof(int64_t)), MPI_INT64_T, &kept->type));
        TRY_MPI(MPI_Type_commit(&kept->type));
        kept->bytes = bytes;
    }
    *type = kept->type;
    return MPI_SUCCESS;
}

static int start_reduce(void *user, void *record, size_t bytes, int overlaps) {
    mpi_link *link = user;
    MPI_Datatype type;
    if (!thread_may_use(link))
        return SINTER_RANKS_WRONG_THREAD;
    TRY_MPI(find_record_type(link, bytes, &type));
    return overlaps ? MPI_Iallreduce(MPI_IN_PLACE, record, 1, type, link->merge, link->comm,
                                     &link->collective)
                    : MPI_Allreduce(MPI_IN_PLACE, record, 1, type, link->merge, link->comm);
}

static int finish_collective(void *user) {
    mpi_link *link = user;
    return link->collective == MPI_REQUEST_NULL ? MPI_SUCCESS
                                                : MPI_Wait(&link->collective, MPI_STATUS_IGNORE);
}

static int start_exchange(void *user, int receive_count, const sinter_message *receives,
                          int send_count, const sinter_message *sends) {
    mpi_link *link = user;
    if (!thread_may_use(link))
        return SINTER_RANKS_WRONG_THREAD;
    link->messages = 0;
    for (const sinter_message *in = receives; in < receives + receive_count; ++in)
        TRY_MPI(MPI_Irecv(in->data, (int)in->bytes, MPI_BYTE, in->rank, 0, link->comm,
                          &link->exchange[link->messages++]));
    for (const sinter_message *out = sends; out < sends + send_count; ++out)
        TRY_MPI(MPI_Isend(out->data, (int)out->bytes, MPI_BYTE, out->rank, 0, link->comm,
                          &link->exchange[link->messages++]));
    return MPI_SUCCESS;
}

static int finish_exchange(void *user) {
    mpi_link *link = user;
    /* MPICH's is a made-up address, at which gcc would warn of an overflow. */
    MPI_Status *volatile ignored = MPI_STATUSES_IGNORE;
    return MPI_Waitall(link->messages, link->exchange, ignored);
}

static bool mpi_is_running(void) {
    int started, ended;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

static void free_handles(mpi_link *link) {
    if (link->comm != MPI_COMM_NULL)
        MPI_Comm_free(&link->comm);
    if (link->lent != MPI_COMM_NULL)
        MPI_Comm_free(&link->lent);
    if (link->merge != MPI_OP_NULL)
        MPI_Op_free(&link->merge);
    for (record_type *kept = link->types; kept < link->types + KEPT_TYPES; ++kept)
        if (kept->bytes > 0)
            MPI_Type_free(&kept->type);
}

/* On the wrong thread, MPI's handles are left for MPI_Finalize to free. */
static void release(void *user) {
    mpi_link *link = user;
    if (mpi_is_running() && thread_may_use(link))
        free_handles(link);
    free(link);
}

/* A rank's cores over the most ranks that may run on one of them. */
static int count_own_cores(MPI_Comm machine, int *cores) {
    cpu_set_t allowed;
    int users[CPU_SETSIZE], most = 1;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_ZERO(&allowed);
    for (size_t core = 0; core < CPU_SETSIZE; ++core)
        users[core] = CPU_ISSET(core, &allowed) != 0;
    TRY_MPI(MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine));
    for (size_t core = 0; core < CPU_SETSIZE; ++core)
        most = CPU_ISSET(core, &allowed) && users[core] > most ? users[core] : most;
    *cores = CPU_COUNT(&allowed) > most ? CPU_COUNT(&allowed) / most : 1;
    return MPI_SUCCESS;
}

static int find_place(MPI_Comm comm, sinter_ranks *ranks) {
    MPI_Comm machine;
    TRY_MPI(MPI_Comm_rank(comm, &ranks->rank));
    TRY_MPI(MPI_Comm_size(comm, &ranks->count));
    TRY_MPI(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
    MPI_Comm_rank(machine, &ranks->local_rank);
    const int code = count_own_cores(machine, &ranks->threads);
    MPI_Comm_free(&machine);
    if (thread_level() == MPI_THREAD_SINGLE) /* a promise to MPI that there is no other thread */
        ranks->threads = 1;
    if (getenv("OMP_NUM_THREADS"))
        ranks->threads = 0;
    return code;
}

static sinter_status check_mpi(int code) {
    char cause[MPI_MAX_ERROR_STRING];
    int length;
    if (code == MPI_SUCCESS)
        return SINTER_OK;
    MPI_Error_string(code, cause, &length);
    return sinter_fail(SINTER_RANK_ERROR, cause);
}

static sinter_status check_communicator(MPI_Comm comm) {
    int joins_two_groups = 0;
    if (!mpi_is_running())
        return sinter_fail(SINTER_INVALID_ARGUMENT, "MPI is not running: call MPI_Init first");
    if (!thread_may_call_mpi())
        return sinter_fail(SINTER_INVALID_ARGUMENT,
                           "MPI allows calls only from the thread that started it: call from "
                           "there, or ask MPI_Init_thread for MPI_THREAD_SERIALIZED");
    if (comm == MPI_COMM_NULL)
        return sinter_fail(SINTER_INVALID_ARGUMENT, "comm is MPI_COMM_NULL");
    MPI_Comm_test_inter(comm, &joins_two_groups);
    return joins_two_groups ? sinter_fail(SINTER_INVALID_ARGUMENT, "comm is an intercommunicator")
                            : SINTER_OK;
}

static sinter_status open_link(MPI_Comm comm, sinter_ranks *ranks) {
    mpi_link *link = malloc(sizeof *link + 2 * (size_t)ranks->count * sizeof(MPI_Request));
    if (link) {
        *link = (mpi_link){.comm = MPI_COMM_NULL,
                           .lent = MPI_COMM_NULL,
                           .allows_any_thread = thread_level() >= MPI_THREAD_SERIALIZED,
                           .creator = pthread_self(),
                           .merge = MPI_OP_NULL,
                           .collective = MPI_REQUEST_NULL};
        ranks->communicator = &link->lent;
    }
    ranks->user = link;
    int all_have_one = link != NULL;
    int code = MPI_Allreduce(MPI_IN_PLACE, &all_have_one, 1, MPI_INT, MPI_LAND, comm);
    if (code == MPI_SUCCESS && !(link && all_have_one))
        return sinter_fail(SINTER_OUT_OF_MEMORY, "a rank is out of host memory");
    if (code == MPI_SUCCESS)
        code = MPI_Op_create(merge_records, false, &link->merge);
    if (code == MPI_SUCCESS)
        code = MPI_Comm_dup(comm, &link->comm);
    return check_mpi(code == MPI_SUCCESS ? MPI_Comm_dup(comm, &link->lent) : code);
}

static sinter_status create_rank(const char *device, const sinter_ranks *ranks,
                                 sinter_context **ctx) {
    const sinter_status status = sinter_context_create_rank(device, ranks, ctx);
    return status == SINTER_OK ? status : sinter_fail(status, strchr(sinter_last_error(), ' ') + 1);
}

static sinter_status create(const char *device, MPI_Comm comm, bool exchanges_device_memory,
                            sinter_context **ctx) {
    sinter_status status = check_communicator(comm);
    if (status != SINTER_OK)
        return status;
    sinter_ranks ranks = {.size = sizeof ranks,
                          .start_gather = start_gather,
                          .finish_gather = finish_collective,
                          .start_reduce = start_reduce,
                          .finish_reduce = finish_collective,
                          .start_exchange = start_exchange,
                          .finish_exchange = finish_exchange,
                          .exchanges_device_memory = exchanges_device_memory,
                          .release = release};
    status = check_mpi(find_place(comm, &ranks));
    if (status == SINTER_OK)
        status = open_link(comm, &ranks);
    if (status == SINTER_OK)
        status = create_rank(device, &ranks, ctx);
    if (status != SINTER_OK && ranks.user)
        release(ranks.user);
    return status;
}

static sinter_status check_cuda_support(const sinter_context *ctx) {
    const bool has_gpu = strncmp(sinter_context_device(ctx), "cuda", 4) == 0;
    const char *objection = has_gpu ? mpi_objection_to_gpu_memory() : NULL;
    return objection ? sinter_fail(SINTER_INVALID_ARGUMENT, objection) : SINTER_OK;
}

static sinter_status create_cuda_aware(const char *device, MPI_Comm comm, sinter_context **out) {
    sinter_context *ctx = NULL;
    sinter_status status = create(device, comm, true, out ? &ctx : NULL);
    if (status != SINTER_OK)
        return status;
    status = sinter_agree(ctx, check_cuda_support(ctx));
    if (status == SINTER_OK && out)
        *out = ctx;
    else
        sinter_context_destroy(ctx);
    return status;
}

/* Begins a failure's message with the name of the call that the user made. */
static sinter_status name_call(const char *call, sinter_status status) {
    char message[2048];
    if (status == SINTER_OK)
        return status;
    snprintf(message, sizeof message, "%s: %s", call, sinter_last_error());
    return sinter_fail(status, message);
}

sinter_status sinter_mpi_context_create(const char *device, MPI_Comm comm, sinter_context **ctx) {
    return name_call(__func__, create(device, comm, false, ctx));
}

sinter_status sinter_mpi_context_create_cuda_aware(const char *device, MPI_Comm comm,
                                                   sinter_context **ctx) {
    return name_call(__func__, create_cuda_aware(device, comm, ctx));
}
