#include "tests/mpi/library/launch.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CASES = 64 };

launch_facts launch;

static rank_case cases[MOST_CASES];
static int case_count;

static struct {
    const char *name, *context;
    char variant[256];
    uint64_t digest;
} running;

void register_case(rank_case entry) {
    if (case_count == MOST_CASES)
        abort();
    cases[case_count++] = entry;
}

void record_bits(const void *bytes, size_t count) {
    running.digest = hash_bytes(running.digest, bytes, count);
}

void describe(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(running.variant, sizeof running.variant, format, arguments);
    va_end(arguments);
}

bool is_sampled(int64_t variant, int period) {
    return !launch.is_brief || (variant + launch.ranks) % period == 0;
}

part own_part(split kind, int64_t length) {
    return part_for(kind, length, launch.rank, launch.ranks);
}

void require_same_on_all(const void *bytes, size_t count, const char *what) {
    const uint64_t own = hash_bytes(0, bytes, count);
    uint64_t all[MOST_RANKS];
    MPI_Allgather(&own, 1, MPI_UINT64_T, all, 1, MPI_UINT64_T, MPI_COMM_WORLD);
    for (int rank = 0; rank < launch.ranks; ++rank)
        REQUIRE(all[rank] == own, "rank %d has other bits for %s", rank, what);
}

number *gather_numbers(const number *own, int64_t count) {
    int counts[MOST_RANKS], firsts[MOST_RANKS + 1] = {0};
    MPI_Allgather(&(int){(int)count}, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (int rank = 0; rank < launch.ranks; ++rank)
        firsts[rank + 1] = firsts[rank] + counts[rank];
    number *whole = must_allocate(firsts[launch.ranks], sizeof *whole);
    MPI_Allgatherv(own, (int)count, MPI_C_DOUBLE_COMPLEX, whole, counts, firsts,
                   MPI_C_DOUBLE_COMPLEX, MPI_COMM_WORLD);
    return whole;
}

static uint64_t digest_of(const rank_case *entry, sinter_context *ctx, const char *context) {
    running.context = context;
    running.digest = 0;
    describe("at its start");
    entry->body(ctx);
    describe("at its end");
    REQUIRE(usage_of(ctx).bytes_in_use == 0, "%" PRId64 " bytes leaked",
            usage_of(ctx).bytes_in_use);
    return running.digest;
}

static void run_cases(const char *device) {
    sinter_context *without_ranks = open_backend(device), *ctx = NULL, *on_cpus = NULL;
    launch = (launch_facts){.device = device,
                            .without_ranks = without_ranks,
                            .is_brief = is_gpu(without_ranks),
                            .alone = open_backend("cpu:1")};
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &launch.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &launch.ranks);
    REQUIRE(launch.ranks <= MOST_RANKS, "start at most %d ranks", MOST_RANKS);
    OK(sinter_mpi_context_create(device, MPI_COMM_WORLD, &ctx));
    if (is_gpu(ctx))
        OK(sinter_mpi_context_create("cpu:1", MPI_COMM_WORLD, &on_cpus));

    const char *pattern = getenv("SINTER_CASES");
    for (const rank_case *entry = cases; entry < cases + case_count; ++entry) {
        if (pattern && fnmatch(pattern, entry->name, FNM_EXTMATCH) != 0)
            continue;
        if (launch.rank == 0) /* after a hang or a crash, the last line names the case */
            fprintf(stderr, "%s\n", entry->name);
        running.name = entry->name;
        const uint64_t digest = digest_of(entry, ctx, device);
        if (entry->is_reproducible && on_cpus)
            REQUIRE(digest_of(entry, on_cpus, "CPU ranks") == digest, "GPU ranks gave other bits");
    }
    REQUIRE(running.name, "no case matches SINTER_CASES");
    running.name = NULL;
    sinter_context_destroy(on_cpus);
    sinter_context_destroy(ctx);
    sinter_context_destroy(launch.alone);
    sinter_context_destroy(without_ranks);
    MPI_Finalize();
}

static void name_unfinished_case(void) {
    if (running.name)
        fprintf(stderr, "FAILED on rank %d of %d: %s, on %s, %s\n", launch.rank, launch.ranks,
                running.name, running.context, running.variant);
}

Test(cpu_mpi, cases, .fini = name_unfinished_case) {
    run_cases("cpu:2");
}

Test(gpu_mpi, cases, .fini = name_unfinished_case) {
    run_cases("cuda");
}
