/* Kinds of system that need more than plain CG, and right-hand sides with several columns. */
#include "tests/cli/command.h"

#include <math.h>

TestSuite(cli_defaults, .init = prepare_command, .fini = remove_scratch_directory);

Test(cli_defaults, penalty_rows_do_not_hide_the_interior) {
    write_text("held.mtx", BANNER("coordinate real symmetric") "4 4 7\n1 1 1e30\n2 1 -1\n2 2 2\n3 "
                                                               "2 -1\n3 3 2\n4 3 -1\n4 4 1e30\n");
    write_text("ends.mtx", BANNER("array real general") "4 1\n2e30\n0\n0\n8e30\n");
    run_expecting(0, "held.mtx --rhs ends.mtx --output x.mtx");
    expect_solution("x.mtx", 4, 4, (double[]){2, 4, 6, 8});
}

Test(cli_defaults, an_indefinite_matrix_is_solved) {
    expect_contains(
        run_expecting(0, "hollow.mtx --rhs b.mtx --output x.mtx").out,
        "complete LU preconditioner, tolerance 1e-08\n         because the diagonal has a zero");
    expect_solution("x.mtx", 2, 2, (double[]){3.5, 1.25});
    expect_contains(run_expecting(0, "hollow.mtx --max-factor-entries 0").out,
                    "not CG, because A is Hermitian, but its diagonal has a zero");
}

Test(cli_defaults, tiny_units_are_no_breakdown) {
    write_text("tiny_b.mtx", BANNER("array real general") "2 1\n6e-190\n7e-190\n");
    write_text("tiny.mtx", BANNER("array real symmetric") "2 2\n4e-190\n1e-190\n3e-190\n");
    run_expecting(0, "tiny.mtx --rhs tiny_b.mtx --output x.mtx");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
}

/* b = (6, 7) is 13 / sqrt(2) away from all multiples of (1, -1). */
Test(cli_defaults, a_singular_matrix_is_named_as_such) {
    write_text("free.mtx", BANNER("array real symmetric") "2 2\n1\n-1\n1\n");
    const command_result run = run_expecting(1, "free.mtx --rhs b.mtx --json");
    expect_contains(run.out, "\"looks_singular\": true");
    expect_contains(run.out, "The matrix looks singular");
    cr_expect_float_eq(json_member(run.out, "relative_residual"), 13 / sqrt(2 * 85), 1e-9);
}

Test(cli_defaults, a_small_residual_with_a_wrong_x_is_pointed_out) {
    write_text("flat.mtx", BANNER("array real symmetric") "2 2\n1\n2\n4\n");
    expect_contains(run_expecting(0, "flat.mtx").out, "A is ill-conditioned or singular");
    cr_expect_null(strstr(run_expecting(0, "spd.mtx").out, "ill-conditioned"));
}

Test(cli_defaults, a_row_is_a_right_hand_side) {
    write_text("row.mtx", BANNER("array real general") "1 2\n6\n7\n");
    run_expecting(0, "spd.mtx --rhs row.mtx --output x.mtx");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
}

Test(cli_defaults, columns_are_solved_in_turn_with_one_solver) {
    write_text("saddle.mtx", BANNER("array real symmetric") "2 2\n1\n2\n1\n");
    write_text("three.mtx", BANNER("array real general") "2 3\n5\n4\n0\n0\n1\n2\n");
    const command_result run = run_expecting(0, "saddle.mtx --rhs three.mtx --output x.mtx");
    expect_columns("x.mtx", 2, 3, 6, (double[]){1, 2, 0, 0, 1, 0});
    expect_contains(run.out, "column:  3 of 3\nmethod:  GMRES(2) with the complete LU "
                             "preconditioner, because it worked");

    write_text("complex.mtx", BANNER("array complex general") "2 2\n0 4\n0 0\n0 0\n1 0\n");
    run_expecting(0, "complex.mtx --rhs three.mtx --output x.mtx");
    expect_columns("x.mtx", 2, 3, 12, (double[]){0, -1.25, 4, 0, 0, 0, 0, 0, 0, -0.25, 2, 0});
}

Test(cli_defaults, one_column_that_fails_fails_the_run) {
    write_text("free.mtx", BANNER("array real symmetric") "2 2\n1\n-1\n1\n");
    write_text("three.mtx", BANNER("array real general") "2 3\n1\n-1\n6\n7\n2\n-2\n");
    const command_result run = run_expecting(1, "free.mtx --rhs three.mtx --json --output x.mtx");
    cr_expect_eq(strncmp(run.out, "{\"converged\": false", 19), 0, "%s", run.out);
    expect_contains(run.out, "\"columns\": [{\"converged\": true");
    char text[512];
    expect_contains(read_text("x.mtx", text, sizeof text),
                    "not converge for 1 of the columns, worst for column 2");
}
