/* --output. */
#include "tests/cli/command.h"

#include <unistd.h>

TestSuite(cli_output, .init = prepare_command, .fini = remove_scratch_directory);

Test(cli_output, holds_every_bit_and_nothing_about_the_run) {
    write_text("one.mtx", BANNER("array real general") "1 1\n1\n");
    write_text("third.mtx", BANNER("array real general") "1 1\n0.33333333333333331\n");
    run_expecting(0, "one.mtx --rhs third.mtx --output x.mtx");
    char text[128];
    cr_expect_str_eq(read_text("x.mtx", text, sizeof text),
                     BANNER("array real general") "1 1\n0.33333333333333331\n");
}

Test(cli_output, does_not_depend_on_the_thread_count) {
    const command_result one = run_expecting(0, "--poisson 5 --device cpu:1 --output -");
    const command_result three = run_expecting(0, "--poisson 5 --device cpu:3 --output -");
    expect_contains(one.out, "\n125 1\n");
    cr_expect_str_eq(one.out, three.out);
}

Test(cli_output, on_standard_output_moves_the_report_aside) {
    expect_contains(run_expecting(0, "spd.mtx --rhs b.mtx --output /dev/stdout").err, "converged");
    expect_solution("out", 2, 2, (double[]){1, 2});
    expect_refusal("spd.mtx --json --output /dev/stdout", "cannot both use standard output");
    expect_refusal("spd.mtx --json --output -", "cannot both use standard output");
}

Test(cli_output, is_checked_before_the_solve) {
    expect_refusal("spd.mtx --output missing/x.mtx", "cannot write missing/x.mtx");
    expect_refusal("spd.mtx --output .", "Is a directory");
}

Test(cli_output, never_replaces_an_input) {
    expect_refusal("spd.mtx --output ./spd.mtx", "would replace an input file");
    expect_refusal("spd.mtx --rhs - --output b.mtx <b.mtx", "would replace an input file");
}

Test(cli_output, survives_bad_input) {
    write_text("x.mtx", "old");
    expect_refusal("hollow.mtx --precond jacobi --output x.mtx", "zero in row 2");
    char text[16];
    cr_expect_str_eq(read_text("x.mtx", text, sizeof text), "old");
}

Test(cli_output, of_a_failure_says_so_and_never_replaces_a_file) {
    char text[256];
    run_expecting(1, "spd.mtx --max-iterations 0 --output x.mtx");
    cr_expect_str_eq(
        read_text("x.mtx", text, sizeof text),
        BANNER("array real general") "% The solve did not converge (iteration_limit): the "
                                     "relative residual is 1.00e+00, and the scaled one "
                                     "1.00e+00.\n2 1\n0\n0\n");
    run_expecting(0, "spd.mtx --output x.mtx");
    expect_contains(run_expecting(1, "spd.mtx --max-iterations 1 --output x.mtx").err,
                    "x.mtx was left as it was, because the solve did not converge");
    expect_solution("x.mtx", 2, 2, (double[]){1, 1});
    expect_contains(run_expecting(1, "spd.mtx --max-iterations 1 --output -").out,
                    "% The solve did not");
}

Test(cli_output, is_the_start_when_x_would_overflow) {
    write_text("tiny.mtx", BANNER("array real symmetric") "2 2\n1e-308\n0\n1e-308\n");
    const command_result run = run_expecting(1, "tiny.mtx --rhs b.mtx --output -");
    expect_contains(run.err, "A number overflowed");
    expect_contains(run.out, "\n2 1\n0\n0\n");
}

Test(cli_output, a_full_disk_is_an_error) {
    if (access("/dev/full", W_OK) != 0)
        cr_skip_test("there is no /dev/full");
    expect_contains(run_expecting(2, "spd.mtx --output - >/dev/full").err,
                    "No space left on device");
}
