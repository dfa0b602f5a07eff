/* sinter-perf-mpi: times Sinter beside its peers, on as many ranks as it is started with. Each rank
   has one thread. */
#include "perf/mpi/groups.h"
#include "tests/reference/numbers.h"

#include <sinter/mpi.h>

#include <cblas.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAD_USAGE = 2 };

static const char usage[] =
    "Usage: mpirun -n RANKS sinter-perf-mpi [--json] [dot] [cg] [amg]\n"
    "  --json  print one JSON object, as sinter-perf does; the table goes to standard error\n"
    "  dot     a short dot product, beside a plain MPI program\n"
    "  cg      CG and pipelined CG, likewise\n"
    "  amg     whole solves with multigrid, beside hypre; only on 4 and on 16 ranks\n"
    "If none of the three is named, all run.\n";

static struct benchmark {
    const char *name;
    void (*run)(sinter_context *ctx);
    bool is_named;
} benchmarks[] = {{"dot", bench_ranks_dot, false},
                  {"cg", bench_ranks_cg, false},
                  {"amg", bench_ranks_multigrid, false}};

static struct {
    bool prints_json, runs_all;
    int rank, ranks, failures;
    const char *group;
    char name[96];
} run = {.runs_all = true};

__attribute__((format(printf, 1, 2))) static void print_line(const char *format, ...) {
    if (run.rank != 0)
        return;
    FILE *table = run.prints_json ? stderr : stdout;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(table, format, arguments);
    fputc('\n', table);
    va_end(arguments);
}

void begin_group(const char *name) {
    run.group = name;
}

bool begin_case(const char *format, ...) {
    char problem[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    snprintf(run.name, sizeof run.name, "%s on %d rank%s", problem, run.ranks,
             run.ranks > 1 ? "s" : "");
    return true;
}

void report_detailed_case(measurement result, const char *details) {
    print_line("%-18s %-24s %10.2f us, %s %.2f us, ratio %.2f", run.group, run.name,
               result.sinter_us, result.baseline, result.baseline_us,
               result.baseline_us / result.sinter_us);
    if (run.prints_json && run.rank == 0)
        json_add_case(run.group, run.name, result, details);
}

void report_case(measurement result) {
    report_detailed_case(result, NULL);
}

void note_case(const char *format, ...) {
    char note[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    print_line("    %s", note);
}

void skip_case(const char *cause) {
    print_line("%-18s %-24s SKIPPED: %s", run.group, run.name, cause);
}

void fail_case(const char *cause) {
    print_line("%-18s %-24s FAILED: %s", run.group, run.name, cause);
    ++run.failures;
}

static bool take_argument(const char *argument) {
    if (strcmp(argument, "--json") == 0)
        return run.prints_json = true;
    for (size_t b = 0; b < COUNT_OF(benchmarks); ++b)
        if (strcmp(argument, benchmarks[b].name) == 0) {
            run.runs_all = false;
            return benchmarks[b].is_named = true;
        }
    return false;
}

/* Every rank has the same arguments, so all leave together. */
static void parse_options(int argc, char **argv) {
    for (int a = 1; a < argc; ++a) {
        if (take_argument(argv[a]))
            continue;
        const bool wants_help = strcmp(argv[a], "--help") == 0;
        if (run.rank == 0)
            fputs(usage, wants_help ? stdout : stderr);
        MPI_Finalize();
        exit(wants_help ? EXIT_SUCCESS : BAD_USAGE);
    }
}

int main(int argc, char **argv) {
    sinter_context *ctx;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &run.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &run.ranks);
    parse_options(argc, argv);
    must(sinter_mpi_context_create("cpu:1", MPI_COMM_WORLD, &ctx));
    const bool writes_json = run.prints_json && run.rank == 0;
    if (writes_json)
        json_begin(sinter_context_name(ctx), SINTER_COMMIT);
    /* After json_begin, because this also limits OpenMP, and so the threads that it would name. */
    openblas_set_num_threads(1);
    for (size_t b = 0; b < COUNT_OF(benchmarks); ++b)
        if (run.runs_all || benchmarks[b].is_named)
            benchmarks[b].run(ctx);
    if (writes_json)
        json_end();
    sinter_context_destroy(ctx);
    MPI_Finalize();
    return run.failures > 0;
}
