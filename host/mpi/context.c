/* libsinter_mpi: the hooks of sinter/ranks.h on a communicator. It uses only the public API. */
#include <sinter/mpi.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CALL_NAME "sinter_mpi_context_create"

/* Returns from the enclosing function if an MPI call fails. */
#define TRY_MPI(call)             \
    do {                          \
        const int code_ = (call); \
        if (code_ != MPI_SUCCESS) \
            return code_;         \
    } while (0)

typedef struct mpi_link {
    MPI_Comm comm;
    MPI_Request gather;
    int messages;
    MPI_Request exchange[]; /* two for each rank */
} mpi_link;

/* Open MPI's blocking gather is the quicker one. */
static int start_gather(void *user, const void *mine, void *all, size_t bytes, int overlaps) {
    mpi_link *link = user;
    const int count = (int)bytes;
    return overlaps ? MPI_Iallgather(mine, count, MPI_BYTE, all, count, MPI_BYTE, link->comm,
                                     &link->gather)
                    : MPI_Allgather(mine, count, MPI_BYTE, all, count, MPI_BYTE, link->comm);
}

static int finish_gather(void *user) {
    mpi_link *link = user;
    return link->gather == MPI_REQUEST_NULL ? MPI_SUCCESS
                                            : MPI_Wait(&link->gather, MPI_STATUS_IGNORE);
}

static int start_exchange(void *user, int receive_count, const sinter_message *receives,
                          int send_count, const sinter_message *sends) {
    mpi_link *link = user;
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
    return MPI_Waitall(link->messages, link->exchange, MPI_STATUSES_IGNORE);
}

static bool mpi_is_running(void) {
    int started, ended;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

static void release(void *user) {
    mpi_link *link = user;
    if (link->comm != MPI_COMM_NULL && mpi_is_running())
        MPI_Comm_free(&link->comm);
    free(link);
}

static bool mpi_is_cuda_aware(void) {
#ifdef OMPI_HAVE_MPI_EXT_CUDA
    return MPIX_Query_cuda_support();
#else
    return false;
#endif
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
    if (getenv("OMP_NUM_THREADS"))
        ranks->threads = 0;
    return code;
}

static sinter_status fail(sinter_status status, const char *cause) {
    char message[2048];
    snprintf(message, sizeof message, CALL_NAME ": %s", cause);
    return sinter_fail(status, message);
}

static sinter_status check_mpi(int code) {
    char cause[MPI_MAX_ERROR_STRING];
    int length;
    if (code == MPI_SUCCESS)
        return SINTER_OK;
    MPI_Error_string(code, cause, &length);
    return fail(SINTER_RANK_ERROR, cause);
}

static sinter_status check_communicator(MPI_Comm comm) {
    int joins_two_groups = 0;
    if (!mpi_is_running())
        return fail(SINTER_INVALID_ARGUMENT, "MPI is not running: call MPI_Init first");
    if (comm == MPI_COMM_NULL)
        return fail(SINTER_INVALID_ARGUMENT, "comm is MPI_COMM_NULL");
    MPI_Comm_test_inter(comm, &joins_two_groups);
    return joins_two_groups ? fail(SINTER_INVALID_ARGUMENT, "comm is an intercommunicator")
                            : SINTER_OK;
}

static sinter_status open_link(MPI_Comm comm, sinter_ranks *ranks) {
    mpi_link *link = malloc(sizeof *link + 2 * (size_t)ranks->count * sizeof(MPI_Request));
    if (link) {
        link->comm = MPI_COMM_NULL;
        link->gather = MPI_REQUEST_NULL;
    }
    ranks->user = link;
    int all_have_one = link != NULL;
    const int code = MPI_Allreduce(MPI_IN_PLACE, &all_have_one, 1, MPI_INT, MPI_LAND, comm);
    if (code == MPI_SUCCESS && !(link && all_have_one))
        return fail(SINTER_OUT_OF_MEMORY, "a rank is out of host memory");
    return check_mpi(code == MPI_SUCCESS ? MPI_Comm_dup(comm, &link->comm) : code);
}

/* Under the name of the call that the user made. */
static sinter_status create_rank(const char *device, const sinter_ranks *ranks,
                                 sinter_context **ctx) {
    const sinter_status status = sinter_context_create_rank(device, ranks, ctx);
    return status == SINTER_OK ? status : fail(status, strchr(sinter_last_error(), ' ') + 1);
}

sinter_status sinter_mpi_context_create(const char *device, MPI_Comm comm, sinter_context **ctx) {
    sinter_status status = check_communicator(comm);
    if (status != SINTER_OK)
        return status;
    sinter_ranks ranks = {.size = sizeof ranks,
                          .start_gather = start_gather,
                          .finish_gather = finish_gather,
                          .start_exchange = start_exchange,
                          .finish_exchange = finish_exchange,
                          .exchanges_device_memory = mpi_is_cuda_aware(),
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
