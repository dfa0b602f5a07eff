/* Block Jacobi and the factorizations: their options, and what the reports and the advice add. */
#include "tests/cli/command.h"

#include <sinter/solver.h>

#include <stdio.h>

TestSuite(cli_factors, .init = prepare_command, .fini = remove_scratch_directory);

static double member_of(const char *arguments, const char *object, const char *key) {
    const command_result run = run_expecting(0, arguments);
    const char *found = strstr(run.out, object);
    cr_assert_not_null(found, "%s", run.out);
    return json_member(found, key);
}

/* Five points on a grid, far from definite and not symmetric. It defeats Jacobi and ILU. */
static void write_wave(const char *field) {
    enum { SIDE = 40, ROWS = SIDE * SIDE };
    const char *end = strcmp(field, "complex") == 0 ? " 0\n" : "\n";
    FILE *file = fopen("wave.mtx", "w");
    cr_assert_not_null(file);
    fprintf(file, "%%%%MatrixMarket matrix coordinate %s general\n%d %d %d\n", field, ROWS, ROWS,
            5 * ROWS - 4 * SIDE);
    for (int row = 1; row <= ROWS; ++row) {
        const int others[] = {row % SIDE ? row + 1 : ROWS + 1, row + SIDE};
        fprintf(file, "%d %d 2.75%s", row, row, end);
        for (int k = 0; k < 2; ++k)
            if (others[k] <= ROWS)
                fprintf(file, "%d %d -0.875%s%d %d -1.125%s", row, others[k], end, others[k], row,
                        end);
    }
    cr_assert_eq(fclose(file), 0);
}

Test(cli_factors, each_kind_solves_and_is_reported) {
    static const char *const cases[][2] = {{"bjacobi --block-size 2", "block Jacobi"},
                                           {"ilu", "ILU"},
                                           {"ilut", "threshold ILU"},
                                           {"lu", "complete LU"}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; ++c) {
        char text[128];
        snprintf(text, sizeof text, "spd.mtx --rhs b.mtx --output x.mtx --precond %s", cases[c][0]);
        const command_result run = run_expecting(0, text);
        expect_solution("x.mtx", 2, 2, (double[]){1, 2});
        snprintf(text, sizeof text, "with the %s preconditioner", cases[c][1]);
        expect_contains(run.out, text);
        snprintf(text, sizeof text, "\nset-up:  %s, 4 entries, 0.00 MB, ", cases[c][1]);
        expect_contains(run.out, text);
        cr_expect(!strstr(run.out, "pivot") && !strstr(run.out, "warning"), "%s", run.out);
    }
}

Test(cli_factors, json_has_the_factors_and_the_estimate_or_null) {
    expect_contains(run_expecting(0, "spd.mtx --json").out,
                    "\"lu_entries\": null, \"lu_work\": null, \"lu_is_over_budget\": false, "
                    "\"singular_row\": null, \"factors\": null, ");
    const command_result run = run_expecting(0, "spd.mtx --precond lu --json");
    expect_contains(run.out,
                    "\"factors\": {\"preconditioner\": \"lu\", \"entries\": 4, \"bytes\": ");
    expect_contains(run.out, "\"failed_pivots\": 0, \"failed_row\": null, \"shift\": 0}");
    cr_expect(json_member(run.out, "lu_entries") == 4 && json_member(run.out, "setup_seconds") > 0);
}

Test(cli_factors, failed_pivots_are_shown_with_a_row_from_1) {
    write_text("kershaw.mtx",
               BANNER("coordinate real symmetric") "4 4 8\n1 1 3\n2 1 -2\n4 1 2\n2 2 3\n3 2 -2\n3 "
                                                   "3 3\n4 3 -2\n4 4 3\n");
    expect_contains(run_expecting(0, "kershaw.mtx --precond ilu").out,
                    "1 pivot failed, in row 4, so the diagonal was multiplied by 1 + 0.25\n");
    expect_contains(run_expecting(0, "kershaw.mtx --precond ilu --json").out,
                    "\"failed_pivots\": 1, \"failed_row\": 4, \"shift\": 0.25}");
}

Test(cli_factors, the_options_reach_the_library) {
#define ENTRIES_WITH(options) member_of("--poisson 8 --json " options, "\"factors\"", "entries")
    cr_expect_eq(ENTRIES_WITH("--precond bjacobi --block-size 32"), 32 * 512);
    const double complete =
        ENTRIES_WITH("--precond lu --max-factor-entries inf --max-factor-work 1e9");
    cr_expect_lt(ENTRIES_WITH("--precond ilut --drop-tol 0.1 --fill-ratio inf"), complete / 2);
    cr_expect_lt(ENTRIES_WITH("--precond ilut --drop-tol 0 --fill-ratio 1"), complete / 2);
    cr_expect_gt(ENTRIES_WITH("--precond ilut --drop-tol 0 --fill-ratio inf"), 0.9 * complete);
}

Test(cli_factors, help_has_the_defaults_of_the_library) {
    const sinter_solver_setup usual = SINTER_SOLVER_SETUP_INIT;
    const double defaults[] = {usual.drop_tolerance, usual.fill_ratio, usual.max_factor_entries,
                               usual.max_factor_work};
    const command_result help = run_expecting(0, "--help");
    for (size_t d = 0; d < sizeof defaults / sizeof *defaults; ++d) {
        char text[64];
        snprintf(text, sizeof text, "(default: %g)", defaults[d]);
        expect_contains(help.out, text);
    }
}

Test(cli_factors, bad_values_name_the_option) {
    expect_refusal("spd.mtx --precond bjacobi", "--precond bjacobi needs --block-size");
    expect_refusal("spd.mtx --block-size 33 --precond bjacobi",
                   "--block-size is at most 32, not 33");
    expect_refusal("spd.mtx --precond bjacobi --block-size 9",
                   "does not divide the matrix's 2 rows");
    expect_refusal("spd.mtx --drop-tol 2", "--drop-tol needs a number from 0 to 1");
    expect_refusal("spd.mtx --drop-tol nan", "not \"nan\"");
    expect_refusal("spd.mtx --fill-ratio 0.5", "--fill-ratio needs a number from 1 up");
    expect_refusal("spd.mtx --max-factor-entries 2G",
                   "--max-factor-entries needs a number from 0 up");
    expect_refusal("spd.mtx --max-factor-work -1", "such as 1e9 or inf, not \"-1\"");
    expect_refusal("spd.mtx --max-factor-work ''", "--max-factor-work needs");
}

/* Runs `arguments` again with the options that `advice` names, and expects complete LU. */
static void follow_advice(const char *arguments, const char *advice) {
    const char *first = strstr(advice, "To allow it, pass "),
               *end = strstr(advice, ". Its factors");
    cr_assert(first && end, "%s", advice);
    first += strlen("To allow it, pass ");
    char line[256];
    snprintf(line, sizeof line, "%s %.*s", arguments, (int)(end - first), first);
    expect_contains(run_expecting(0, line).out, "set-up:  complete LU");
}

Test(cli_factors, a_named_lu_over_the_budget_is_refused_with_the_options_that_allow_it) {
    static const char arguments[] =
        "--poisson 8 --precond lu --max-factor-entries 5e3 --max-factor-work 0";
    const command_result run = run_expecting(2, arguments);
    expect_contains(run.err, "complete LU would take about ");
    cr_expect_null(strstr(run.err, "max_factor"), "%s", run.err);
    follow_advice(arguments, run.err);
    cr_expect_null(strstr(run_expecting(2, "--poisson 8 --precond lu --max-factor-work 1").err,
                          "--max-factor-entries"));
    expect_refusal("--poisson 8 --precond ilut --max-factor-work 1",
                   "threshold ILU would take about ");
}

Test(cli_factors, a_failure_over_the_budget_gives_the_estimate_the_options_and_the_memory) {
#define TIGHT "wave.mtx --max-factor-entries 1e4 --max-iterations 300"
    for (int is_complex = 0; is_complex < 2; ++is_complex) {
        write_wave(is_complex ? "complex" : "real");
        const command_result run = run_expecting(1, TIGHT),
                             json = run_expecting(1, TIGHT " --json");
        const double entries = json_member(json.out, "lu_entries"),
                     megabytes = (is_complex ? 20e-6 : 12e-6) * entries;
        char text[128];
        expect_contains(json.out, "\"lu_is_over_budget\": true");
        snprintf(text, sizeof text,
                 "budget:  complete LU is over it, with an estimate of %.3g entries", entries);
        expect_contains(run.out, text);
        snprintf(text, sizeof text, "need about %.3g MB, and about %.3g MB of host memory",
                 megabytes, 2 * megabytes);
        expect_contains(run.out, text);
        follow_advice(TIGHT, run.out);
    }
    expect_contains(run_expecting(1, TIGHT " --max-factor-entries 0").out,
                    "too small even to estimate");
}

Test(cli_factors, advice_leaves_out_what_was_just_tried) {
    write_wave("real");
    command_result run = run_expecting(1, "wave.mtx --precond lu --max-iterations 0");
    expect_contains(run.out, "advice:  Raise --max-iterations.\n");
    run = run_expecting(1, "wave.mtx --precond ilut --fill-ratio 1 --max-iterations 5");
    expect_contains(run.out, "Leave out --precond");
    expect_contains(run.out, "raise --fill-ratio");
    run =
        run_expecting(1, "wave.mtx --precond ilut --drop-tol 0 --fill-ratio 1 --max-iterations 5");
    cr_expect_null(strstr(run.out, "--drop-tol"), "%s", run.out);
}

Test(cli_factors, a_structurally_singular_matrix_is_named_whether_or_not_it_converges) {
    write_text("gap.mtx", BANNER("coordinate real general") "2 2 2\n1 1 1\n1 2 2\n");
    static const char words[] =
        "A is structurally singular: no nonzero entry is left for a pivot in row 2";
    command_result run = run_expecting(1, "gap.mtx --rhs b.mtx");
    expect_contains(run.out, words);
    cr_expect_null(strstr(run.out, "--precond"), "%s", run.out);
    run = run_expecting(0, "gap.mtx");
    expect_contains(run.out, words);
    expect_contains(run.out, "x is not the only solution");
    cr_expect_eq(json_member(run_expecting(0, "gap.mtx --json").out, "singular_row"), 2);
}

Test(cli_factors, a_dropped_pivot_is_a_warning_after_convergence) {
    write_text("flat.mtx", BANNER("array real symmetric") "2 2\n1\n2\n4\n");
    expect_contains(run_expecting(0, "flat.mtx --precond lu").out,
                    "warning: A is singular, or nearly so");
}

Test(cli_factors, all_columns_share_one_factorization) {
    write_text("two.mtx", BANNER("array real general") "2 2\n5\n4\n1\n2\n");
    const command_result run = run_expecting(0, "hollow.mtx --rhs two.mtx");
    const char *first = strstr(run.out, "set-up:  complete LU");
    cr_expect(first && !strstr(first + 1, "set-up:"), "%s", run.out);
}
