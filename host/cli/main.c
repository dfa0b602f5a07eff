/* sinter-solve and sinter-solve-mpi: solve a sparse system from a Matrix Market file. See
   docs/sinter-solve.md. */
#include "host/cli/complain.h"
#include "host/cli/json_report.h"
#include "host/cli/outputs.h"
#include "host/cli/ranks.h"
#include "host/cli/report.h"
#include "host/cli/solution_file.h"

#include <signal.h>
#include <string.h>

enum { EXIT_CONVERGED = 0, EXIT_NOT_CONVERGED = 1, EXIT_BAD_INPUT = 2 };

/* The report says so too, but a script may not show it. Only the first such rank is heard. */
static void warn_of_missed_gpu(const sinter_context *ctx) {
    (void)all_succeeded(!sinter_context_missed_gpu(ctx) ||
                        REJECT("warning: solving on the CPU although this machine has a GPU (%s). "
                               "Pass --device cpu if that is what you want.",
                               sinter_context_reason(ctx)));
}

static bool open_device(const options *chosen, sinter_context **ctx) {
    if (!succeeded(create_context(chosen, ctx)))
        return false;
    warn_of_missed_gpu(*ctx);
    return all_succeeded(
        strcmp(sinter_context_device(*ctx), "check") != 0 ||
        REJECT("the device \"check\" computes nothing: use --device cpu or --device cuda"));
}

static bool solve_columns(const solve_state *state, FILE *report, outcome *result) {
    for (int64_t column = 0; column < state->task->columns; ++column) {
        if (!solve_column(state, column, result))
            return false;
        if (report)
            report_column(report, state, result, column);
    }
    return true;
}

/* A failure of one does not cost the other. */
static bool write_files(const solve_state *state, const outcome *result) {
    const options *chosen = state->chosen;
    const bool is_first = own_rank() == 0;
    const bool has_solution = !is_first || !chosen->output || solution_write(state, result);
    const bool has_history =
        !is_first || !chosen->history || history_write(chosen->history, &result->history);
    return all_succeeded(has_solution && has_history);
}

static int solve_and_report(sinter_context *ctx, const options *chosen, problem *task,
                            outcome *result) {
    const bool on_cpu = strncmp(sinter_context_device(ctx), "cpu", 3) == 0;
    solve_state state = {.ctx = ctx, .chosen = chosen, .task = task};
    if (!load_own_rows(chosen, on_cpu, task) || !solve_prepare(&state, result))
        return EXIT_BAD_INPUT;
    FILE *report = own_rank() > 0 || chosen->json ? NULL
                   : outputs_take_stdout(chosen)  ? stderr
                                                  : stdout;
    if (report)
        report_setup(report, &state);
    if (!solve_columns(&state, report, result))
        return EXIT_BAD_INPUT;
    if (own_rank() == 0 && chosen->json)
        report_json(stdout, &state, result);
    fflush(stdout); /* ahead of any complaint about the files */
    if (!write_files(&state, result))
        return EXIT_BAD_INPUT;
    return result->failures == 0 ? EXIT_CONVERGED : EXIT_NOT_CONVERGED;
}

/* Rank 0 goes first, so that only it prints help or finds fault. */
static command_line read_command(int argc, char **argv, options *chosen) {
    const bool is_first = own_rank() == 0;
    const command_line command =
        (command_line)largest_of_all(is_first ? options_parse(argc, argv, chosen) : COMMAND_SOLVE);
    if (command != COMMAND_SOLVE)
        return command;
    return all_succeeded(is_first ? outputs_check(chosen)
                                  : options_parse(argc, argv, chosen) == COMMAND_SOLVE)
               ? COMMAND_SOLVE
               : COMMAND_BAD;
}

static int run(int argc, char **argv) {
    options chosen = {0};
    const command_line command = read_command(argc, argv, &chosen);
    if (command != COMMAND_SOLVE)
        return command == COMMAND_ANSWERED ? 0 : EXIT_BAD_INPUT;
    sinter_context *ctx = NULL;
    problem task = {0};
    outcome result = {0};
    const int status = open_device(&chosen, &ctx) ? solve_and_report(ctx, &chosen, &task, &result)
                                                  : EXIT_BAD_INPUT;
    outcome_free(&result);
    problem_free(&task);
    sinter_context_destroy(ctx);
    return status;
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* so that a write past ulimit -f fails, and is reported */
    ranks_start(&argc, &argv);
    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output");
        status = EXIT_BAD_INPUT;
    }
    ranks_stop();
    return status;
}
