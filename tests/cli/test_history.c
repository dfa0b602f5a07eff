/* --history. */
#include "tests/cli/command.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SOLVE "\"$SINTER_SOLVE\" --device cpu:2 "
#define HEADER "column,iteration,relative_residual\n"

TestSuite(cli_history, .init = prepare_command, .fini = remove_scratch_directory);

typedef struct history {
    int iterations[3]; /* of each column */
    double last[3];
} history;

/* Asserts that the columns follow each other, and that each counts its iterations from 0. */
static history read_history(const char *path) {
    static char text[1 << 16];
    history found = {{-1, -1, -1}, {0}};
    cr_assert_eq(strncmp(read_text(path, text, sizeof text), HEADER, strlen(HEADER)), 0);
    long current = 1;
    for (char *at = text + strlen(HEADER); *at; ++at) {
        const long column = strtol(at, &at, 10);
        cr_assert(*at == ',' && column <= 3 && (column == current || column == current + 1));
        current = column;
        cr_assert_eq(strtol(at + 1, &at, 10), ++found.iterations[column - 1]);
        cr_assert_eq(*at, ',');
        found.last[column - 1] = strtod(at + 1, &at);
        cr_assert_eq(*at, '\n');
    }
    return found;
}

static void expect_text(const char *path, const char *expected) {
    char text[256];
    cr_expect_str_eq(read_text(path, text, sizeof text), expected);
}

static void expect_shell_failure(const char *line, const char *cause) {
    char command[512], complaint[512];
    snprintf(command, sizeof command, "%s >out 2>err", line);
    const int ending = system(command);
    cr_assert(WIFEXITED(ending) && WEXITSTATUS(ending) == 2, "%s ended with %#x", line, ending);
    expect_contains(read_text("err", complaint, sizeof complaint), cause);
}

Test(cli_history, has_a_line_for_the_start_and_each_iteration) {
    const command_result run = run_expecting(0, "--poisson 8 --json --history h.csv");
    const history found = read_history("h.csv");
    cr_expect_eq(found.iterations[0], json_member(run.out, "iterations"));
    cr_expect_float_eq(found.last[0], json_member(run.out, "relative_residual"), 1e-12);
    cr_expect_eq(found.iterations[1], -1);
}

/* One step gives x = (85/375) b, with b = (6, 7) and A b = (31, 27). */
Test(cli_history, of_a_failure_replaces_an_older_one) {
    write_text("h.csv", "old");
    run_expecting(1, "spd.mtx --rhs b.mtx --precond none --max-iterations 1 --history h.csv");
    const double step = 85.0 / 375;
    cr_expect_float_eq(read_history("h.csv").last[0],
                       hypot(6 - step * 31, 7 - step * 27) / hypot(6, 7), 1e-14);
    run_expecting(1, "spd.mtx --max-iterations 0 --history h.csv");
    expect_text("h.csv", HEADER "1,0,1\n");
}

/* With Jacobi, the last column is an eigenvector, and the middle one needs no iteration. */
Test(cli_history, keeps_the_right_hand_sides_apart) {
    write_text("even.mtx", BANNER("array real symmetric") "2 2\n3\n1\n3\n");
    write_text("three.mtx", BANNER("array real general") "2 3\n6\n7\n0\n0\n1\n1\n");
    run_expecting(0, "even.mtx --rhs three.mtx --history h.csv");
    const history found = read_history("h.csv");
    cr_expect_arr_eq(found.iterations, ((int[]){2, 0, 1}), sizeof found.iterations);
    cr_expect(found.last[0] < 1e-8 && found.last[1] == 0 && found.last[2] < 1e-8);
}

Test(cli_history, counts_on_across_attempts) {
    write_text("saddle.mtx", BANNER("array real symmetric") "2 2\n1\n2\n1\n");
    run_expecting(0, "saddle.mtx --rhs b.mtx --precond jacobi --history h.csv");
    cr_expect_eq(read_history("h.csv").iterations[0], 3);
}

Test(cli_history, shows_an_overflow) {
    write_text("huge.mtx", BANNER("array real symmetric") "2 2\n1.7e308\n1e308\n1.7e308\n");
    run_expecting(1, "huge.mtx --history h.csv");
    cr_expect(!isfinite(read_history("h.csv").last[0]));
}

Test(cli_history, suits_any_limit_on_iterations) {
    run_expecting(0, "spd.mtx --max-iterations 9223372036854775807 --history h.csv");
    cr_expect_eq(read_history("h.csv").iterations[0], 2);
}

Test(cli_history, on_standard_output_moves_the_report_aside) {
    expect_contains(run_expecting(0, "spd.mtx --history -").err, "converged");
    cr_expect_eq(read_history("out").iterations[0], 2);
    expect_refusal("spd.mtx --json --history -", "cannot both use standard output");
    expect_refusal("spd.mtx --output /dev/stdout --history -", "cannot both use standard output");
}

Test(cli_history, is_checked_before_the_solve) {
    expect_refusal("spd.mtx --history missing/h.csv", "cannot write missing/h.csv");
    expect_refusal("spd.mtx --history .", "Is a directory");
    expect_refusal("spd.mtx --history --json", "--history needs a file name");
}

Test(cli_history, never_replaces_an_input) {
    static const char cause[] = "would replace an input file";
    expect_refusal("spd.mtx --history ./spd.mtx", cause);
    expect_refusal("spd.mtx --rhs - --history b.mtx <b.mtx", cause);
    expect_refusal("spd.mtx --near-null b.mtx --history b.mtx", cause);
    expect_refusal("spd.mtx --coordinates b.mtx --history b.mtx", cause);
    expect_shell_failure("cat b.mtx | " SOLVE "spd.mtx --rhs - --history b.mtx",
                         "--history b.mtx holds a Matrix Market array");
    expect_text("b.mtx", BANNER("array real general") "2 1\n6\n7\n");
}

Test(cli_history, never_replaces_the_solution) {
    expect_refusal("spd.mtx --output x.mtx --history ./x.mtx", "are the same file");
    run_shell("ln -s x.mtx link");
    expect_refusal("spd.mtx --output x.mtx --history link", "are the same file");
    write_text("x.mtx", "old");
    expect_refusal("spd.mtx --output x.mtx --history link", "are the same file");
    run_expecting(0, "spd.mtx --output /dev/null --history /dev/null");
}

Test(cli_history, an_older_one_survives_bad_input_and_a_failed_write) {
    write_text("h.csv", "old");
    expect_refusal("missing.mtx --history h.csv", "missing.mtx");
    const int files = count_files();
    expect_shell_failure("ulimit -f 2 && " SOLVE "--poisson 40 --history h.csv",
                         "cannot write h.csv: File too large");
    expect_text("h.csv", "old");
    cr_expect_eq(count_files(), files);
}

Test(cli_history, follows_a_link_and_keeps_the_permissions) {
    run_shell("echo old >h.csv && chmod 600 h.csv && ln -s h.csv link");
    run_expecting(0, "spd.mtx --history link");
    struct stat info;
    cr_expect(stat("h.csv", &info) == 0 && (info.st_mode & ACCESSPERMS) == 0600);
    cr_expect_eq(read_history("h.csv").iterations[0], 2);
}

Test(cli_history, is_added_to_a_file_that_the_shell_has_opened) {
    write_text("log", "old\n");
    run_expecting(1, "spd.mtx --max-iterations 0 --history /dev/fd/3 3>>log");
    expect_text("log", "old\n" HEADER "1,0,1\n");
}

Test(cli_history, a_full_disk_costs_only_the_file_that_is_on_it) {
    if (access("/dev/full", W_OK) != 0)
        cr_skip_test("there is no /dev/full");
    expect_contains(run_expecting(2, "spd.mtx --output x.mtx --history /dev/full").err,
                    "cannot write /dev/full: No space left on device");
    expect_solution("x.mtx", 2, 2, (double[]){1, 1});
    run_expecting(2, "spd.mtx --output /dev/full --history h.csv");
    cr_expect_eq(read_history("h.csv").iterations[0], 2);
}
