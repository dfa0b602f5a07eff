/* read.scaling: a Matrix Market file with ten times the entries takes about ten times the time and
   the memory to read. */
#include "perf/bench.h"
#include "tests/reference/numbers.h"

#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SMALL_ENTRIES = 20000, GROWTH = 10, BAND = 10, TURNS = 3 };

/* Longer indices and more cache misses put a linear reader's time above 10. A cost of n^1.5 would
   give 32. */
enum { MOST_TIME_GROWTH = 25, MOST_MEMORY_GROWTH = 15 };

typedef struct file_kind {
    const char *name;
    bool is_shuffled, is_symmetric, is_one_row;
} file_kind;

typedef struct sample_file {
    FILE *stream;
    char path[32];
    int64_t entries_read; /* with the mirror images */
} sample_file;

typedef struct cost {
    double microseconds, peak_bytes;
} cost;

static int64_t *entry_order(int64_t count, bool is_shuffled) {
    random_source random = {(uint64_t)count};
    int64_t *order = must_allocate(count, sizeof *order);
    for (int64_t i = 0; i < count; ++i) {
        const int64_t other = is_shuffled ? random_below(&random, i + 1) : i;
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

/* One row, or a band whose last entry in each row is on the diagonal. */
static sample_file write_sample(const file_kind *kind, int64_t count) {
    const int64_t side = count / BAND + BAND - 1;
    sample_file file = {tmpfile(), "", kind->is_symmetric ? 2 * count - count / BAND : count};
    if (!file.stream)
        give_up("cannot make a temporary file");
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", fileno(file.stream));
    fprintf(file.stream,
            "%%%%MatrixMarket matrix coordinate real %s\n%" PRId64 " %" PRId64 " %" PRId64 "\n",
            kind->is_symmetric ? "symmetric" : "general", kind->is_one_row ? 1 : side,
            kind->is_one_row ? count : side, count);
    int64_t *order = entry_order(count, kind->is_shuffled);
    for (const int64_t *k = order; k < order + count; ++k)
        fprintf(file.stream, "%" PRId64 " %" PRId64 " -0.375\n",
                kind->is_one_row ? 1 : *k / BAND + BAND,
                kind->is_one_row ? *k + 1 : *k / BAND + *k % BAND + 1);
    free(order);
    if (fflush(file.stream) != 0 || ferror(file.stream))
        give_up("cannot write a temporary file");
    return file;
}

static cost used_so_far(void) {
    struct timespec time;
    struct rusage usage;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    getrusage(RUSAGE_SELF, &usage);
    return (cost){(double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3,
                  (double)usage.ru_maxrss * 1024};
}

static bool reads_whole(const sample_file *file) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    if (sinter_mtx_read_matrix(file->path, SINTER_MTX_ANY_SHAPE, &a) != SINTER_OK)
        fprintf(stderr, "%s\n", sinter_last_error());
    const bool is_whole = a.entries == file->entries_read;
    sinter_mtx_free_matrix(&a);
    return is_whole;
}

/* The tiny file brings in the reader's code, which would otherwise count as memory. */
static bool send_cost(const sample_file *tiny, const sample_file *file, int descriptor) {
    const bool is_warm = reads_whole(tiny);
    const cost before = used_so_far();
    const bool is_whole = reads_whole(file);
    const cost after = used_so_far(), spent = {after.microseconds - before.microseconds,
                                               after.peak_bytes - before.peak_bytes};
    return is_warm && is_whole && write(descriptor, &spent, sizeof spent) == sizeof spent;
}

/* In a process of its own, because a process's peak never falls. */
static cost cost_of_reading(const sample_file *tiny, const sample_file *file) {
    int ends[2], ending = 0;
    malloc_trim(0); /* or the child would reuse pages that are resident already */
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        give_up("cannot start a process");
    if (child == 0)
        _exit(send_cost(tiny, file, ends[1]) ? EXIT_SUCCESS : EXIT_FAILURE);
    close(ends[1]);
    cost spent;
    const bool has_arrived = read(ends[0], &spent, sizeof spent) == sizeof spent;
    close(ends[0]);
    if (waitpid(child, &ending, 0) != child || ending != 0 || !has_arrived)
        give_up("the file did not give its %" PRId64 " entries", file->entries_read);
    return spent;
}

static void keep_least(cost *least, cost sample) {
    least->microseconds = fmin(least->microseconds, sample.microseconds);
    least->peak_bytes = fmin(least->peak_bytes, sample.peak_bytes);
}

static void measure(const file_kind *kind) {
    const sample_file tiny = write_sample(kind, BAND), small = write_sample(kind, SMALL_ENTRIES),
                      large = write_sample(kind, GROWTH * SMALL_ENTRIES);
    cost of_small = {INFINITY, INFINITY}, of_large = of_small;
    for (int turn = 0; turn < TURNS; ++turn) {
        keep_least(&of_small, cost_of_reading(&tiny, &small));
        keep_least(&of_large, cost_of_reading(&tiny, &large));
    }
    char baseline[96];
    snprintf(baseline, sizeof baseline, "%d reads of a tenth; peak %.1f MiB against %.1f", GROWTH,
             of_large.peak_bytes / 0x1p20, of_small.peak_bytes / 0x1p20);
    report_case((measurement){of_large.microseconds, GROWTH * of_small.microseconds, baseline,
                              (double)ftell(large.stream)});
    if (of_large.microseconds > MOST_TIME_GROWTH * of_small.microseconds)
        give_up("%d times the entries took over %d times the time", GROWTH, MOST_TIME_GROWTH);
    if (of_large.peak_bytes > MOST_MEMORY_GROWTH * of_small.peak_bytes)
        give_up("%d times the entries took over %d times the memory", GROWTH, MOST_MEMORY_GROWTH);
    fclose(tiny.stream);
    fclose(small.stream);
    fclose(large.stream);
}

void bench_read_scaling(sinter_context *ctx) {
    static const file_kind kinds[] = {
        {.name = "sorted"},
        {.name = "shuffled", .is_shuffled = true},
        {.name = "symmetric", .is_symmetric = true},
        {.name = "one long row", .is_shuffled = true, .is_one_row = true}};
    (void)ctx;
    for (size_t k = 0; k < COUNT_OF(kinds); ++k)
        if (begin_case("%s", kinds[k].name))
            measure(&kinds[k]);
}
