/* What is printed, for people and as JSON. */
#include "tests/cli/command.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(cli_report, .init = prepare_command, .fini = remove_scratch_directory);

static void write_overflowing_matrix(void) {
    write_text("huge.mtx", BANNER("array real symmetric") "2 2\n1.7e308\n1e308\n1.7e308\n");
}

Test(cli_report, size_device_method_and_outcome) {
    const command_result run = run_expecting(0, "spd.mtx");
    expect_contains(run.out, "matrix:  spd.mtx, 2 x 2, 4 entries, real\ndevice:  CPU");
    expect_contains(run.out, ")\nmethod:  CG with the Jacobi preconditioner, tolerance 1e-08\n");
    expect_contains(run.out, "result:  converged in 2 iterations");
    cr_expect_null(strstr(run.out, "advice"));
    cr_expect_str_empty(run.err);
}

Test(cli_report, auto_says_why_it_took_the_cpu) {
    setenv("SINTER_DEVICE", "cpu:1", 1);
    expect_contains(run_expecting(0, "spd.mtx --device auto").out, "SINTER_DEVICE");
}

Test(cli_report, each_failure_has_its_advice) {
    write_text("indefinite.mtx", BANNER("array real symmetric") "2 2\n1\n0\n-1\n");
    write_text("tenths.mtx", BANNER("coordinate real general") "8 1 1\n1 1 0.1\n");
    write_overflowing_matrix();
    static const char *const cases[][3] = {
        {"--poisson 8 --max-iterations 3", "(iteration_limit) after 3 it",
         "Raise --max-iterations"},
        {"--poisson 8 --max-iterations 1 --precond none", "after 1 iteration,",
         "Leave out --precond"},
        {"--poisson 2 --rhs tenths.mtx --tol 1e-30", "(rounding_level)", "set --tol 1e-1"},
        {"--poisson 8 --tol 0 --max-iterations 2", "(iteration_limit)", "asks for a fixed count"},
        {"indefinite.mtx --method cg --precond none", "not converged (indefinite)",
         "CG needs a definite"},
        {"huge.mtx", "not converged (not_finite)", "A number overflowed"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const command_result run = run_expecting(1, cases[i][0]);
        expect_contains(run.out, cases[i][1]);
        expect_contains(run.out, cases[i][2]);
    }
}

Test(cli_report, advice_names_only_what_was_not_tried) {
    const command_result run = run_expecting(1, "--poisson 8 --max-iterations 3");
    expect_contains(run.out, "advice:  Raise --max-iterations.\n");
    write_text("turn.mtx", BANNER("array real general") "2 2\n0\n1\n-1\n0\n");
    expect_contains(run_expecting(1, "turn.mtx --method bicgstab").out,
                    "advice:  Leave out --method, so that other methods are tried.\n");
}

/* One step of CG from b = (5, 4), for which A b is (24, 17), gives x = (41/188) b. */
Test(cli_report, the_default_b_shows_the_error_against_ones) {
    expect_contains(run_expecting(1, "spd.mtx --precond none --max-iterations 1").out,
                    "error:   1.28e-01 at most");
    cr_expect_float_eq(
        json_member(run_expecting(1, "spd.mtx --precond none --max-iterations 1 --json").out,
                    "error_against_ones"),
        1 - 4 * 41.0 / 188, 1e-14);
    cr_expect_null(strstr(run_expecting(0, "spd.mtx --rhs b.mtx").out, "error:"));
}

Test(cli_report, says_what_was_tried_and_why) {
    write_text("saddle.mtx", BANNER("array real symmetric") "2 2\n1\n2\n1\n");
    expect_contains(run_expecting(0, "saddle.mtx --rhs b.mtx").out,
                    "method:  CG with the Jacobi preconditioner, tolerance 1e-08\n"
                    "         gave up (indefinite) after 1 iteration\n"
                    "then:    GMRES(2) with the complete LU preconditioner, because the last "
                    "attempt failed, and complete LU is cheap\n"
                    "set-up:  complete LU, 4 entries");
    expect_contains(
        run_expecting(0, "saddle.mtx --rhs b.mtx --precond jacobi").out,
        "then:    MINRES with the Jacobi preconditioner, because A is Hermitian, but CG failed\n"
        "result:  converged in 3 iterations");
}

Test(cli_report, json_is_one_object_and_nothing_else) {
    const command_result run = run_expecting(0, "spd.mtx --json --output x.mtx");
    static const char start[] =
        "{\"converged\": true, \"reason\": \"converged\", \"iterations\": 2, ";
    cr_expect_eq(strncmp(run.out, start, strlen(start)), 0, "%s", run.out);
    cr_expect_str_eq(
        strstr(run.out, "\"attempts\""),
        "\"attempts\": [{\"method\": \"cg\", \"preconditioner\": \"jacobi\", \"restart\": 0, "
        "\"why\": \"A is Hermitian, and its diagonal has one sign\", \"reason\": "
        "\"converged\", \"iterations\": 2}]}\n");
    expect_contains(run.out, "\"device\": \"cpu:2\"");
    expect_contains(run.out, "\"matrix\": \"spd.mtx\", \"rows\": 2, \"entries\": 4, \"field\": "
                             "\"real\", \"method\": \"cg\", \"preconditioner\": \"jacobi\", "
                             "\"tolerance\": 1e-08, \"max_iterations\": 10000, \"advice\": null");
    cr_expect_geq(json_member(run.out, "seconds"), 0);
    cr_expect_str_empty(run.err);
}

/* One step gives x = (85/375) b, with b = (6, 7) and A b = (31, 27). */
Test(cli_report, json_has_the_true_residual_of_a_failure) {
    const command_result run =
        run_expecting(1, "spd.mtx --rhs b.mtx --precond none --max-iterations 1 --json");
    expect_contains(run.out, "\"converged\": false, \"reason\": \"iteration_limit\"");
    expect_contains(run.out, "\"advice\": \"Raise --max-iterations");
    const double step = 85.0 / 375;
    cr_expect_float_eq(json_member(run.out, "relative_residual"),
                       hypot(6 - step * 31, 7 - step * 27) / hypot(6, 7), 1e-14);
    cr_expect_float_eq(json_member(run.out, "scaled_residual"),
                       hypot((6 - step * 31) / 4, (7 - step * 27) / 3) / hypot(6.0 / 4, 7.0 / 3),
                       1e-14);
    expect_contains(run.out, "\"error_against_ones\": null");
}

Test(cli_report, json_has_null_for_a_residual_that_is_not_finite) {
    write_overflowing_matrix();
    expect_contains(run_expecting(1, "huge.mtx --json").out, "\"relative_residual\": null,");
}

Test(cli_report, json_escapes_file_names) {
#define ODD_NAME "q\"b\\t\tn\n\x01 \xC3\xA9\xF0\x9F\x99\x82 \xFF \xC0\xAF \xED\xA0\x80 \xE2\x82"
    cr_assert_eq(rename("spd.mtx", ODD_NAME), 0);
    expect_contains(run_expecting(0, "--json '" ODD_NAME "'").out,
                    "\"matrix\": \"q\\\"b\\\\t\\u0009n\\u000a\\u0001 \xC3\xA9\xF0\x9F\x99\x82 "
                    "\\ufffd \\ufffd\\ufffd \\ufffd\\ufffd\\ufffd \\ufffd\\ufffd\",");
}

Test(cli_report, a_lost_report_is_an_error) {
    expect_refusal("spd.mtx --json 1<b.mtx", "cannot write to standard output");
}
