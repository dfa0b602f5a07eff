/* sinter-solve: solves a sparse system from a Matrix Market file. See docs/sinter-solve.md. */
#include "host/cli/complain.h"
#include "host/cli/report.h"
#include "host/cli/solution_file.h"

#include <string.h>

enum { EXIT_CONVERGED = 0, EXIT_NOT_CONVERGED = 1, EXIT_BAD_INPUT = 2 };

static bool open_device(const char *device, sinter_context **ctx) {
    if (!succeeded(sinter_context_create(device, ctx)))
        return false;
    return strcmp(sinter_context_device(*ctx), "check") != 0 ||
           REJECT("the device \"check\" computes nothing: use --device cpu or --device cuda");
}

static int solve_and_report(sinter_context *ctx, const options *chosen, problem *task) {
    const bool on_cpu = strncmp(sinter_context_device(ctx), "cpu", 3) == 0;
    if (!problem_load(chosen, on_cpu, task))
        return EXIT_BAD_INPUT;
    FILE *report = solution_takes_stdout(chosen) ? stderr : stdout;
    if (!chosen->json)
        report_setup(report, ctx, chosen, task);
    outcome result;
    if (!solve_problem(ctx, chosen, task, &result))
        return EXIT_BAD_INPUT;
    if (chosen->json)
        report_json(report, ctx, chosen, task, &result);
    else
        report_outcome(report, task, &result);
    fflush(report); /* ahead of any complaint about the solution file */
    if (chosen->output && !solution_write(ctx, chosen->output, &result))
        return EXIT_BAD_INPUT;
    return result.report.reason == SINTER_CONVERGED ? EXIT_CONVERGED : EXIT_NOT_CONVERGED;
}

static int run(int argc, char **argv) {
    options chosen;
    const command_line command = options_parse(argc, argv, &chosen);
    if (command != COMMAND_SOLVE)
        return command == COMMAND_ANSWERED ? 0 : EXIT_BAD_INPUT;
    sinter_context *ctx = NULL;
    problem task = {0};
    const int status = solution_check(&chosen) && open_device(chosen.device, &ctx)
                           ? solve_and_report(ctx, &chosen, &task)
                           : EXIT_BAD_INPUT;
    problem_free_arrays(&task);
    sinter_context_destroy(ctx);
    return status;
}

int main(int argc, char **argv) {
    const int status = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("cannot write to standard output");
    return EXIT_BAD_INPUT;
}
