#include "tests/mpi/library/traffic.h"

#include <mpi.h>
#include <regex.h>

static char letters[1 << 14];
static size_t letter_count;
static bool is_listening;
static int reduced_bytes;

void traffic_note(char letter) {
    if (!is_listening)
        return;
    REQUIRE(letter_count + 1 < sizeof letters, "too much traffic");
    letters[letter_count++] = letter;
}

static void note_operation(void *user, const sinter_event *event) {
    (void)user;
    if (event->kind == SINTER_EVENT_OPERATION_ENQUEUED)
        traffic_note('e');
}

void traffic_start(sinter_context *ctx) {
    letter_count = 0;
    is_listening = true;
    OK(sinter_set_listener(ctx, note_operation, NULL));
}

const char *traffic_stop(sinter_context *ctx) {
    OK(sinter_set_listener(ctx, NULL, NULL));
    is_listening = false;
    letters[letter_count] = '\0';
    return letters;
}

int traffic_reduced_bytes(void) {
    return reduced_bytes;
}

int count_matches(const char *text, const char *pattern) {
    regex_t compiled;
    REQUIRE(regcomp(&compiled, pattern, REG_EXTENDED) == 0, "bad pattern %s", pattern);
    int count = 0;
    for (regmatch_t match; regexec(&compiled, text, 1, &match, 0) == 0; text += match.rm_eo)
        ++count;
    regfree(&compiled);
    return count;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define OPEN(...) __VA_ARGS__
#define WRAP(letter, name, parameters, arguments) \
    int MPI_##name parameters { traffic_note(letter); return PMPI_##name arguments; }

/* A collective, and its form that does not block. */
#define WRAP_BOTH(letter, name, started_letter, started_name, parameters, arguments)    \
    WRAP(letter, name, (OPEN parameters), (OPEN arguments))                             \
    WRAP(started_letter, started_name, (OPEN parameters, MPI_Request *request), (OPEN arguments, request))

#define SENT const void *from, int sent, MPI_Datatype sent_type
#define SENT_UNEVENLY const void *from, const int sent[], const int sent_at[], MPI_Datatype sent_type
#define GOT void *to, int got, MPI_Datatype got_type
#define GOT_UNEVENLY void *to, const int got[], const int got_at[], MPI_Datatype got_type
#define REDUCED const void *from, void *to, int count, MPI_Datatype type, MPI_Op op
#define PEER int peer, int tag, MPI_Comm comm

int MPI_Allreduce(REDUCED, MPI_Comm comm) {
    traffic_note('A');
    if (is_listening && MPI_Type_size(type, &reduced_bytes) == MPI_SUCCESS)
        reduced_bytes *= count;
    return PMPI_Allreduce(from, to, count, type, op, comm);
}

WRAP_BOTH('?', Allgather, '?', Iallgather, (SENT, GOT, MPI_Comm comm),
          (from, sent, sent_type, to, got, got_type, comm))
WRAP_BOTH('?', Alltoall, '?', Ialltoall, (SENT, GOT, MPI_Comm comm),
          (from, sent, sent_type, to, got, got_type, comm))
WRAP_BOTH('?', Allgatherv, '?', Iallgatherv, (SENT, GOT_UNEVENLY, MPI_Comm comm),
          (from, sent, sent_type, to, got, got_at, got_type, comm))
WRAP_BOTH('?', Alltoallv, '?', Ialltoallv, (SENT_UNEVENLY, GOT_UNEVENLY, MPI_Comm comm),
          (from, sent, sent_at, sent_type, to, got, got_at, got_type, comm))
WRAP_BOTH('?', Neighbor_alltoallv, '?', Ineighbor_alltoallv, (SENT_UNEVENLY, GOT_UNEVENLY, MPI_Comm comm),
          (from, sent, sent_at, sent_type, to, got, got_at, got_type, comm))
WRAP_BOTH('?', Gather, '?', Igather, (SENT, GOT, int root, MPI_Comm comm),
          (from, sent, sent_type, to, got, got_type, root, comm))
WRAP_BOTH('?', Gatherv, '?', Igatherv, (SENT, GOT_UNEVENLY, int root, MPI_Comm comm),
          (from, sent, sent_type, to, got, got_at, got_type, root, comm))
WRAP_BOTH('?', Scatter, '?', Iscatter, (SENT, GOT, int root, MPI_Comm comm),
          (from, sent, sent_type, to, got, got_type, root, comm))
WRAP_BOTH('?', Scatterv, '?', Iscatterv, (SENT_UNEVENLY, GOT, int root, MPI_Comm comm),
          (from, sent, sent_at, sent_type, to, got, got_type, root, comm))
WRAP('I', Iallreduce, (REDUCED, MPI_Comm comm, MPI_Request *request), (from, to, count, type, op, comm, request))
WRAP_BOTH('?', Scan, '?', Iscan, (REDUCED, MPI_Comm comm), (from, to, count, type, op, comm))
WRAP_BOTH('?', Exscan, '?', Iexscan, (REDUCED, MPI_Comm comm), (from, to, count, type, op, comm))
WRAP_BOTH('?', Reduce_scatter_block, '?', Ireduce_scatter_block, (REDUCED, MPI_Comm comm),
          (from, to, count, type, op, comm))
WRAP_BOTH('?', Reduce, '?', Ireduce, (REDUCED, int root, MPI_Comm comm),
          (from, to, count, type, op, root, comm))
WRAP_BOTH('?', Bcast, '?', Ibcast, (GOT, int root, MPI_Comm comm), (to, got, got_type, root, comm))
WRAP_BOTH('?', Barrier, '?', Ibarrier, (MPI_Comm comm), (comm))
WRAP_BOTH('?', Send, 's', Isend, (SENT, PEER), (from, sent, sent_type, peer, tag, comm))
WRAP('r', Irecv, (GOT, PEER, MPI_Request *request), (to, got, got_type, peer, tag, comm, request))
WRAP('?', Recv, (GOT, PEER, MPI_Status *status), (to, got, got_type, peer, tag, comm, status))
WRAP('?', Sendrecv, (SENT, int target, int sent_tag, GOT, PEER, MPI_Status *status),
     (from, sent, sent_type, target, sent_tag, to, got, got_type, peer, tag, comm, status))
WRAP('w', Wait, (MPI_Request *request, MPI_Status *status), (request, status))
WRAP('W', Waitall, (int count, MPI_Request requests[], MPI_Status *statuses), (count, requests, statuses))
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
// clang-format on
