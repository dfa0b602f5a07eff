#include "host/cli/options.h"

#include "host/cli/complain.h"
#include "host/cli/ranks.h"

#include <sinter/block.h>

#include <errno.h>
#include <float.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A format, which takes the library's defaults for the factorizations. */
static const char HELP[] =
    "Usage: %s (MATRIX.mtx | --poisson N) [OPTION]...\n"
    "Solves A x = b, starting from x = 0. Files are Matrix Market; - is standard input.\n"
    "\n"
    "  --poisson N          A is the 7-point Laplacian on an N x N x N grid\n"
    "  --rhs B.mtx          b, an n x 1 file, or n x k for k systems (default: A times ones)\n"
    "  --output X.mtx       write x as an array that keeps every bit\n"
    "  --history H.csv      write the relative residual of each iteration as CSV\n"
    "  --json               print one JSON object instead of the report\n"
    "  --method NAME        cg, pipecg (pipelined CG), minres, bicgstab, gmres, fgmres, or auto\n"
    "                       (default), which chooses by A and goes on when a method fails\n"
    "  --precond NAME       jacobi, bjacobi (block Jacobi), amg (algebraic multigrid), ilu (no\n"
    "                       fill), ilut (threshold ILU), lu (complete LU), none, or auto\n"
    "                       (default), which starts cheaply and turns to stronger ones as needed\n"
    "  --block-size N       for bjacobi, which needs it: the rows of each block, 1 to 32\n"
    "                       for multigrid: the adjacent unknowns of each node, 1 to 8\n"
    "                       (default: the coordinates' columns, or else found in A)\n"
    "  --coordinates C.mtx  for multigrid on elasticity: a row of 2 or 3 for each node\n"
    "  --near-null V.mtx    for multigrid: up to 8 columns that A maps to nearly zero\n"
    "  --drop-tol T         ilut drops entries below T times their row's largest (default: %g)\n"
    "  --fill-ratio R       ilut keeps at most R times as many entries as A has (default: %g)\n"
    "  --max-factor-entries N\n"
    "                       the most entries of ilut's and lu's factors, or inf (default: %g)\n"
    "  --max-factor-work N  the most multiply-adds for making them, or inf (default: %g)\n"
    "  --restart N          steps between restarts, 1 to 1024; GMRES only (default: 30)\n"
    "  --tol T              stop when |b - A x| <= T |b|, as given and with each equation\n"
    "                       divided by its row's largest entry (default: 1e-8)\n"
    "  --max-iterations N   give up after N iterations (default: 10000)\n"
    "  --device NAME        auto (default), cpu, cpu:THREADS, cuda or cuda:N\n"
    "  --cuda-aware         with several ranks, hand GPU memory to a CUDA-aware MPI\n"
    "  -h, --help           print this help\n"
    "  --version            print the version\n"
    "\n"
    "Exit status: 0 converged, 1 not converged, 2 bad input or another error.\n";

enum {
    OPTION_HELP = 'h',
    OPTION_POISSON = 256, /* past every short option */
    OPTION_RHS,
    OPTION_OUTPUT,
    OPTION_HISTORY,
    OPTION_JSON,
    OPTION_METHOD,
    OPTION_PRECOND,
    OPTION_BLOCK_SIZE,
    OPTION_COORDINATES,
    OPTION_NEAR_NULL,
    OPTION_DROP_TOL,
    OPTION_FILL_RATIO,
    OPTION_MAX_FACTOR_ENTRIES,
    OPTION_MAX_FACTOR_WORK,
    OPTION_RESTART,
    OPTION_TOL,
    OPTION_MAX_ITERATIONS,
    OPTION_DEVICE,
    OPTION_CUDA_AWARE,
    OPTION_VERSION
};

static const struct option LONG_OPTIONS[] = {
    {"poisson", required_argument, NULL, OPTION_POISSON},
    {"rhs", required_argument, NULL, OPTION_RHS},
    {"output", required_argument, NULL, OPTION_OUTPUT},
    {"history", required_argument, NULL, OPTION_HISTORY},
    {"json", no_argument, NULL, OPTION_JSON},
    {"method", required_argument, NULL, OPTION_METHOD},
    {"precond", required_argument, NULL, OPTION_PRECOND},
    {"block-size", required_argument, NULL, OPTION_BLOCK_SIZE},
    {"coordinates", required_argument, NULL, OPTION_COORDINATES},
    {"near-null", required_argument, NULL, OPTION_NEAR_NULL},
    {"drop-tol", required_argument, NULL, OPTION_DROP_TOL},
    {"fill-ratio", required_argument, NULL, OPTION_FILL_RATIO},
    {"max-factor-entries", required_argument, NULL, OPTION_MAX_FACTOR_ENTRIES},
    {"max-factor-work", required_argument, NULL, OPTION_MAX_FACTOR_WORK},
    {"restart", required_argument, NULL, OPTION_RESTART},
    {"tol", required_argument, NULL, OPTION_TOL},
    {"max-iterations", required_argument, NULL, OPTION_MAX_ITERATIONS},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"cuda-aware", no_argument, NULL, OPTION_CUDA_AWARE},
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
    {NULL, 0, NULL, 0},
};

static bool parse_count(const char *name, const char *text, int64_t least, int64_t *count) {
    char *end = NULL;
    errno = 0;
    *count = strtoll(text, &end, 10);
    if (end == text || *end != '\0' || *count < least)
        return REJECT("%s needs a whole number from %" PRId64 " up, in plain digits, not \"%s\"",
                      name, least, text);
    return errno != ERANGE || REJECT("%s %s is too large", name, text);
}

typedef struct number_range {
    double least, most;
    const char *words;
} number_range;

static const number_range TOLERANCES = {0, DBL_MAX,
                                        "a finite number from 0 up, such as 1e-8 or 0.001"},
                          SHARES = {0, 1, "a number from 0 to 1, such as 1e-4"},
                          RATIOS = {1, INFINITY, "a number from 1 up, such as 20 or inf"},
                          BUDGETS = {0, INFINITY, "a number from 0 up, such as 1e9 or inf"};

static bool parse_number(const char *name, const char *text, number_range range, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return (end != text && *end == '\0' && *number >= range.least && *number <= range.most) ||
           REJECT("%s needs %s, not \"%s\"", name, range.words, text);
}

/* getopt_long takes the next option as the value of one that lacks its own. */
static bool parse_path(const char *name, const char *text, const char **path) {
    if (!*text || strncmp(text, "--", 2) == 0)
        return REJECT("%s needs a file name, not \"%s\"", name, text);
    *path = text;
    return true;
}

/* The library's lists of methods and preconditioners end where their names do. */
static bool is_known(const char *name) {
    return strcmp(name, "unknown") != 0;
}

static bool parse_method(const char *text, sinter_method *method) {
    for (*method = SINTER_CG; is_known(sinter_method_name(*method)); ++*method)
        if (strcasecmp(text, sinter_method_name(*method)) == 0)
            return true;
    return REJECT("--method needs auto, cg, pipecg, minres, bicgstab, gmres or fgmres, not \"%s\"",
                  text);
}

static bool parse_precond(const char *text, sinter_preconditioner *which) {
    for (*which = SINTER_PRECONDITIONER_NONE; is_known(sinter_preconditioner_name(*which));
         ++*which)
        if (*which != SINTER_PRECONDITIONER_CALLBACK &&
            strcasecmp(text, sinter_preconditioner_name(*which)) == 0)
            return true;
    return REJECT("--precond needs auto, jacobi, bjacobi, amg, ilu, ilut, lu or none, not \"%s\"",
                  text);
}

static bool apply_option(int option, const char *value, options *chosen) {
    switch (option) {
    case OPTION_POISSON:
        return parse_count("--poisson", value, 1, &chosen->poisson);
    case OPTION_RHS:
        return parse_path("--rhs", value, &chosen->rhs);
    case OPTION_OUTPUT:
        return parse_path("--output", value, &chosen->output);
    case OPTION_HISTORY:
        return parse_path("--history", value, &chosen->history);
    case OPTION_JSON:
        chosen->json = true;
        return true;
    case OPTION_METHOD:
        return parse_method(value, &chosen->method);
    case OPTION_PRECOND:
        return parse_precond(value, &chosen->preconditioner);
    case OPTION_BLOCK_SIZE:
        return parse_count("--block-size", value, 1, &chosen->block_size);
    case OPTION_COORDINATES:
        return parse_path("--coordinates", value, &chosen->coordinates);
    case OPTION_NEAR_NULL:
        return parse_path("--near-null", value, &chosen->near_null);
    case OPTION_DROP_TOL:
        return parse_number("--drop-tol", value, SHARES, &chosen->drop_tolerance);
    case OPTION_FILL_RATIO:
        return parse_number("--fill-ratio", value, RATIOS, &chosen->fill_ratio);
    case OPTION_MAX_FACTOR_ENTRIES:
        return parse_number("--max-factor-entries", value, BUDGETS, &chosen->max_factor_entries);
    case OPTION_MAX_FACTOR_WORK:
        return parse_number("--max-factor-work", value, BUDGETS, &chosen->max_factor_work);
    case OPTION_RESTART:
        return parse_count("--restart", value, 1, &chosen->restart) &&
               (chosen->restart <= SINTER_MAX_BLOCK ||
                REJECT("--restart is at most %d, not %s", SINTER_MAX_BLOCK, value));
    case OPTION_TOL:
        return parse_number("--tol", value, TOLERANCES, &chosen->tolerance);
    case OPTION_MAX_ITERATIONS:
        return parse_count("--max-iterations", value, 0, &chosen->max_iterations);
    case OPTION_DEVICE:
        chosen->device = value;
        return true;
    case OPTION_CUDA_AWARE:
        chosen->cuda_aware = true;
        return true;
    default: /* getopt_long has named the fault */
        return false;
    }
}

static bool take_matrix(int count, char **paths, options *chosen) {
    if (count > 1)
        return REJECT("expected one matrix file, but got \"%s\" and \"%s\"; a right-hand side goes "
                      "after --rhs",
                      paths[0], paths[1]);
    if (count == 1 && chosen->poisson)
        return REJECT("give a matrix file or --poisson, not both");
    if (count == 0)
        return chosen->poisson ||
               REJECT("no matrix: give a Matrix Market file or --poisson N; see %s --help",
                      PROGRAM_NAME);
    chosen->matrix = paths[0];
    return true;
}

input_files inputs_of(const options *chosen) {
    return (input_files){{"the matrix", "--rhs", "--coordinates", "--near-null"},
                         {chosen->matrix, chosen->rhs, chosen->coordinates, chosen->near_null}};
}

static bool check_inputs(const options *chosen) {
    if (chosen->coordinates && chosen->near_null)
        return REJECT("give --coordinates or --near-null, not both");
    const input_files inputs = inputs_of(chosen);
    const char *reader = NULL;
    for (int i = 0; i < INPUT_COUNT; ++i) {
        if (!inputs.paths[i] || strcmp(inputs.paths[i], "-") != 0)
            continue;
        if (reader)
            return REJECT("%s and %s cannot both come from standard input", reader,
                          inputs.names[i]);
        reader = inputs.names[i];
    }
    return true;
}

static bool check_block_size(const options *chosen) {
    if (chosen->preconditioner != SINTER_PRECONDITIONER_BLOCK_JACOBI)
        return chosen->block_size <= SINTER_MAX_MODES ||
               REJECT("--block-size is at most %d, not %" PRId64
                      "; only --precond bjacobi takes up to %d",
                      SINTER_MAX_MODES, chosen->block_size, SINTER_MAX_JACOBI_BLOCK);
    if (chosen->block_size == 0)
        return REJECT("--precond bjacobi needs --block-size, the rows of each block, from 1 to %d",
                      SINTER_MAX_JACOBI_BLOCK);
    return chosen->block_size <= SINTER_MAX_JACOBI_BLOCK ||
           REJECT("--block-size is at most %d, not %" PRId64, SINTER_MAX_JACOBI_BLOCK,
                  chosen->block_size);
}

command_line options_parse(int argc, char **argv, options *chosen) {
    const sinter_solver_setup usual = SINTER_SOLVER_SETUP_INIT;
    *chosen = (options){.device = "auto",
                        .method = SINTER_METHOD_AUTO,
                        .preconditioner = SINTER_PRECONDITIONER_AUTO,
                        .drop_tolerance = usual.drop_tolerance,
                        .fill_ratio = usual.fill_ratio,
                        .max_factor_entries = usual.max_factor_entries,
                        .max_factor_work = usual.max_factor_work,
                        .restart = 30,
                        .tolerance = 1e-8,
                        .max_iterations = 10000};
    argv[0] = (char *)PROGRAM_NAME; /* which getopt_long begins its complaints with */
    for (int option; (option = getopt_long(argc, argv, "h", LONG_OPTIONS, NULL)) != -1;) {
        if (option == OPTION_HELP) {
            printf(HELP, PROGRAM_NAME, usual.drop_tolerance, usual.fill_ratio,
                   usual.max_factor_entries, usual.max_factor_work);
            return COMMAND_ANSWERED;
        }
        if (option == OPTION_VERSION) {
            printf("%s %s\n", PROGRAM_NAME, sinter_version());
            return COMMAND_ANSWERED;
        }
        if (!apply_option(option, optarg, chosen))
            return COMMAND_BAD;
    }
    return take_matrix(argc - optind, argv + optind, chosen) && check_inputs(chosen) &&
                   check_block_size(chosen)
               ? COMMAND_SOLVE
               : COMMAND_BAD;
}
