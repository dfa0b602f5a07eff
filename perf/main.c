/* sinter-perf: times the public API beside its peers. */
#include "perf/bench.h"

#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILTERS = 32, SCRATCH_LIMIT = 1 << 20, BAD_USAGE = 2 };

static const struct group {
    const char *name;
    bool needs_gpu;
    void (*run)(sinter_context *ctx);
} groups[] = {
#if SINTER_HAS_CUDA
    {"reduce.stream", true, bench_reduce_stream},
    {"reduce.host", true, bench_reduce_host},
    {"reduce.device", true, bench_reduce_device},
    {"reduce.cub", true, bench_reduce_cub},
    {"reduce.axis", true, bench_reduce_axis},
    {"reduce.block", true, bench_reduce_block},
    {"functor.start", true, bench_functor_start},
    {"functor.user", true, bench_functor_user},
    {"cg.first", true, bench_cg_first},
    {"cg.small", true, bench_cg_small},
    {"cg.large", true, bench_cg_large},
    {"cg.host", true, bench_cg_host},
    {"krylov", true, bench_krylov},
    {"amg.total", true, bench_amg_total},
    {"amg.solve", true, bench_amg_solve},
    {"amg.refresh", true, bench_amg_refresh},
    {"solve.auto", true, bench_solve_auto},
    {"amg.scaling", true, bench_amg_scaling},
    {"ilu", true, bench_ilu},
    {"ilu.chain", true, bench_ilu_chain},
    {"spmv", true, bench_spmv},
    {"slice", true, bench_slice},
    {"slice.permute", true, bench_slice_permute},
    {"slice.other", true, bench_slice_other},
    {"rows.norms", true, bench_rows_norms},
    {"rows.user", true, bench_rows_user},
    {"rows.quantize", true, bench_rows_quantize},
    {"rows.gather", true, bench_rows_gather},
    {"contract.eigen", true, bench_contract_eigen},
    {"contract.tccg.f32", true, bench_contract_f32},
    {"contract.tccg.f64", true, bench_contract_f64},
    {"contract.f16", true, bench_contract_f16},
    {"contract.cache", true, bench_contract_cache},
    {"qgemm.fused", true, bench_qgemm_fused},
    {"qgemm.offset", true, bench_qgemm_offset},
    {"encoder", true, bench_encoder},
#endif
    {"reduce.cpu", false, bench_reduce_cpu},
    {"cg.shared", false, bench_cg_shared},
    {"contract.cpu", false, bench_contract_cpu},
    {"contract.threads", false, bench_contract_threads},
    {"qgemm.cpu", false, bench_qgemm_cpu},
    {"rows.cpu", false, bench_rows_cpu},
    {"read.scaling", false, bench_read_scaling},
    {"lu.cpu", false, bench_lu_cpu},
    {"lu.scale", false, bench_lu_scale},
    {"amg.cpu", false,
     bench_amg_cpu}, /* last, because the MPI that hypre starts cannot be undone */
};
enum { GROUPS = sizeof groups / sizeof *groups };

static const char usage[] =
    "Usage: sinter-perf [--group PREFIX]... [--case TEXT] [--threads] [--list] [--json]\n"
    "  --group PREFIX  only the groups that begin so\n"
    "  --case TEXT     only the cases whose name holds TEXT\n"
    "  --threads       also contract.threads: contract.cpu on 1 to 32 threads\n"
    "  --list          name the cases, and run none\n"
    "  --json          print one JSON object; the table goes to standard error\n";

static struct {
    const char *prefixes[MAX_FILTERS], *text;
    int prefix_count;
    bool lists, prints_json, sweeps_threads;
} options = {.text = ""};

static struct {
    const char *group;
    char name[96];
    FILE *table;
    bool chosen[GROUPS];
    int cases, group_cases, failures;
    double log_ratios, worst;
} run;

bool begin_case(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run.name, sizeof run.name, format, arguments);
    va_end(arguments);
    if (!strstr(run.name, options.text))
        return false;
    ++run.cases;
    if (options.lists) {
        printf("%-17s %s\n", run.group, run.name);
        return false;
    }
    fprintf(run.table, "%-17s %-34s", run.group, run.name);
    fflush(run.table);
    return true;
}

void report_detailed_case(measurement result, const char *details) {
    const double ratio = result.baseline_us / result.sinter_us;
    fprintf(run.table, " %10.2f %7.1f %11.2f %6.2f  %s\n", result.sinter_us,
            result.bytes / result.sinter_us / 1e3, result.baseline_us, ratio, result.baseline);
    if (options.prints_json)
        json_add_case(run.group, run.name, result, details);
    ++run.group_cases;
    run.log_ratios += log(ratio);
    run.worst = fmin(run.worst, ratio);
}

void report_case(measurement result) {
    report_detailed_case(result, NULL);
}

void note_case(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("    ", run.table);
    vfprintf(run.table, format, arguments);
    fputc('\n', run.table);
    va_end(arguments);
}

void fail_case(const char *cause) {
    fprintf(run.table, " FAILED: %s\n", cause);
    ++run.failures;
}

bool group_is_chosen(const char *name) {
    for (int g = 0; g < GROUPS; ++g)
        if (strcmp(groups[g].name, name) == 0)
            return run.chosen[g];
    return false;
}

void skip_case(const char *cause) {
    fprintf(run.table, " SKIPPED: %s\n", cause);
}

static void parse_options(int argc, char **argv) {
    static const struct option known[] = {{"group", required_argument, NULL, 'g'},
                                          {"case", required_argument, NULL, 'c'},
                                          {"list", no_argument, NULL, 'l'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"threads", no_argument, NULL, 't'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == 'g' && options.prefix_count < MAX_FILTERS) {
            options.prefixes[options.prefix_count++] = optarg;
        } else if (option == 'c') {
            options.text = optarg;
        } else if (option == 'l') {
            options.lists = true;
        } else if (option == 't') {
            options.sweeps_threads = true;
        } else if (option == 'j') {
            options.prints_json = true;
        } else {
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? EXIT_SUCCESS : BAD_USAGE);
        }
    }
    if (optind < argc)
        give_up("unexpected argument \"%s\"; see --help", argv[optind]);
}

static bool begins_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void choose_groups(bool chosen[GROUPS]) {
    for (int g = 0; g < GROUPS; ++g)
        chosen[g] = options.prefix_count == 0;
    for (int p = 0; p < options.prefix_count; ++p) {
        bool matched = false;
        for (int g = 0; g < GROUPS; ++g)
            if (begins_with(groups[g].name, options.prefixes[p]))
                matched = chosen[g] = true;
        if (!matched)
            give_up("no group begins with \"%s\"; see --list", options.prefixes[p]);
    }
    for (int g = 0; g < GROUPS; ++g)
        if (groups[g].run == bench_contract_threads)
            chosen[g] = options.sweeps_threads;
}

static void run_group(const struct group *group, const char *device) {
    sinter_context *ctx;
    must(sinter_context_create(options.lists ? "check" : device, &ctx));
    run.group = group->name;
    run.group_cases = 0;
    run.log_ratios = 0;
    run.worst = INFINITY;
    group->run(ctx);
    sinter_memory_usage memory = SINTER_MEMORY_USAGE_INIT;
    must(sinter_get_memory_usage(ctx, &memory));
    if (run.group_cases > 0)
        fprintf(run.table, "%s on %s: geometric mean %.3f, worst %.3f, scratch %" PRId64 " KiB\n\n",
                group->name, sinter_context_name(ctx), exp(run.log_ratios / run.group_cases),
                run.worst, memory.scratch_bytes / 1024);
    /* A contraction has a workspace, which its group checks. */
    if (memory.scratch_bytes >= SCRATCH_LIMIT && !begins_with(group->name, "contract"))
        give_up("%s needed 1 MiB of scratch memory or more", group->name);
    sinter_context_destroy(ctx);
}

int main(int argc, char **argv) {
    parse_options(argc, argv);
    options.prints_json &= !options.lists;
    run.table = options.prints_json ? stderr : stdout;
    choose_groups(run.chosen);

    sinter_context *host;
    must(sinter_context_create(options.lists ? "check" : "auto", &host));
    const bool has_gpu = begins_with(sinter_context_device(host), "cuda");
    if (options.prints_json)
        json_begin(sinter_context_name(host), SINTER_COMMIT);
    if (!options.lists)
        fprintf(run.table, "%-17s %-34s %10s %7s %11s %6s  %s\n", "group", "case", "Sinter us",
                "GB/s", "baseline us", "ratio", "baseline");
    for (int g = 0; g < GROUPS; ++g) {
        if (run.chosen[g] && groups[g].needs_gpu && !has_gpu && !options.lists)
            fprintf(stderr, "%s is skipped: %s\n", groups[g].name, sinter_context_reason(host));
        else if (run.chosen[g])
            run_group(&groups[g], groups[g].needs_gpu ? sinter_context_device(host) : "cpu");
    }
    if (options.prints_json)
        json_end();
    sinter_context_destroy(host);
    if (run.cases == 0)
        give_up("no case ran; see --list");
    if (run.failures > 0)
        give_up("%d of the cases failed", run.failures);
    return EXIT_SUCCESS;
}
