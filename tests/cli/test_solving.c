/* Which system is solved, and how. */
#include "tests/cli/command.h"

#include <stdio.h>

TestSuite(cli_solving, .init = prepare_command, .fini = remove_scratch_directory);

Test(cli_solving, b_defaults_to_a_times_ones) {
    run_expecting(0, "spd.mtx --output x.mtx");
    expect_solution("x.mtx", 2, 2, (double[]){1, 1});
}

Test(cli_solving, either_file_may_be_standard_input) {
    run_expecting(0, "- --rhs b.mtx --output x.mtx <spd.mtx");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
    run_expecting(0, "--rhs - --output y.mtx spd.mtx <b.mtx");
    expect_solution("y.mtx", 2, 2, (double[]){1, 2});
}

Test(cli_solving, x_starts_at_zero) {
    const command_result run = run_expecting(1, "spd.mtx --max-iterations 0 --json");
    cr_expect_eq(json_member(run.out, "relative_residual"), 1);
    cr_expect_eq(json_member(run.out, "error_against_ones"), 1);
}

Test(cli_solving, a_zero_b_takes_no_iterations) {
    write_text("zero.mtx", BANNER("coordinate real general") "2 1 0\n");
    const command_result run = run_expecting(0, "spd.mtx --rhs zero.mtx --json --output x.mtx");
    cr_expect_eq(json_member(run.out, "iterations"), 0);
    expect_solution("x.mtx", 2, 2, (double[]){0, 0});
}

Test(cli_solving, an_empty_system_is_solved) {
    write_text("empty.mtx", BANNER("coordinate real general") "0 0 0\n");
    const command_result run = run_expecting(0, "empty.mtx --output -");
    cr_expect_str_eq(run.out, BANNER("array real general") "0 1\n");
}

Test(cli_solving, real_and_complex_files_mix) {
    write_text("complex_b.mtx", BANNER("array complex general") "2 1\n6 3\n7 -2\n");
    run_expecting(0, "spd.mtx --rhs complex_b.mtx --output x.mtx");
    expect_solution("x.mtx", 2, 4, (double[]){1, 1, 2, -1});

    /* [2 -i; i 1] has the inverse [1 i; -i 2]. */
    write_text("hermitian.mtx", BANNER("array complex hermitian") "2 2\n2 0\n0 1\n1 0\n");
    run_expecting(0, "hermitian.mtx --rhs b.mtx --output x.mtx");
    expect_solution("x.mtx", 2, 4, (double[]){6, 7, 14, -6});
}

/* b is the stencil applied to a known x, so any wrong entry of A changes the solution. */
Test(cli_solving, poisson_is_the_seven_point_laplacian) {
    enum { N = 3, ROWS = N * N * N };
    double x[ROWS], padded[N + 2][N + 2][N + 2] = {0};
    for (int row = 0; row < ROWS; row++)
        x[row] = padded[row / (N * N) + 1][row / N % N + 1][row % N + 1] = row * row % 11 + 1;
    FILE *file = fopen("grid_b.mtx", "w");
    cr_assert_not_null(file);
    fprintf(file, "%s%d 1\n", BANNER("array real general"), ROWS);
    for (int i = 1; i <= N; i++)
        for (int j = 1; j <= N; j++)
            for (int k = 1; k <= N; k++)
                fprintf(file, "%g\n",
                        6 * padded[i][j][k] - padded[i - 1][j][k] - padded[i + 1][j][k] -
                            padded[i][j - 1][k] - padded[i][j + 1][k] - padded[i][j][k - 1] -
                            padded[i][j][k + 1]);
    cr_assert_eq(fclose(file), 0);
    const command_result run =
        run_expecting(0, "--poisson 3 --rhs grid_b.mtx --tol 1e-12 --output x.mtx");
    expect_contains(run.out, "27 x 27, 135 entries");
    expect_solution("x.mtx", ROWS, ROWS, x);

    const command_result point = run_expecting(0, "--poisson 1 --json");
    cr_expect_eq(json_member(point.out, "entries"), 1);
}

static void expect_bicgstab(const char *arguments, const char *cause) {
    const command_result run = run_expecting(0, arguments);
    expect_contains(run.out, "method:  BiCGStab");
    expect_contains(run.out, cause);
}

Test(cli_solving, every_method_can_be_named) {
    write_text("skewed_b.mtx", BANNER("array real general") "2 1\n6\n7.5\n");
    expect_contains(
        run_expecting(0, "skewed.mtx --method GMRES --restart 7 --rhs skewed_b.mtx --output x.mtx")
            .out,
        "method:  GMRES(2) with the Jacobi");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
    expect_contains(
        run_expecting(0, "spd.mtx --method bicgstab --rhs b.mtx --output x.mtx --json").out,
        "\"method\": \"bicgstab\"");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
    expect_contains(run_expecting(0, "spd.mtx --method pipecg --rhs b.mtx --output y.mtx").out,
                    "method:  pipelined CG with the Jacobi");
    expect_solution("y.mtx", 2, 2, (double[]){1, 2});
    expect_contains(run_expecting(0, "hollow.mtx --method minres --precond jacobi").out,
                    "method:  MINRES");
    expect_contains(run_expecting(0, "skewed.mtx --method fgmres").out,
                    "method:  flexible GMRES(2)");

    write_text("turn.mtx", BANNER("array real general") "2 2\n0\n1\n-1\n0\n");
    expect_contains(run_expecting(0, "turn.mtx --precond none").out, "then:    GMRES(2)");
    expect_contains(run_expecting(1, "turn.mtx --method gmres --restart 1").out, "Raise --restart");
    run_expecting(0, "turn.mtx --method gmres");
}

Test(cli_solving, auto_looks_at_the_values_and_not_the_banner) {
    write_text(
        "general.mtx",
        BANNER("coordinate real general") "3 3 6\n1 1 4\n1 2 1\n2 1 1\n2 2 3\n3 3 1\n1 3 0\n");
    expect_contains(run_expecting(0, "general.mtx").out, "method:  CG");

    write_text("rounded.mtx", BANNER("array real general") "2 2\n4\n1.0000000000000002\n1\n3\n");
    expect_contains(run_expecting(0, "rounded.mtx").out, "method:  CG");

    expect_bicgstab("skewed.mtx", "not CG, because A(1,2) = 1 but A(2,1) = 1.5");
    write_text("triangle.mtx", BANNER("coordinate real general") "2 2 3\n1 1 4\n2 1 0.1\n2 2 3\n");
    expect_bicgstab("triangle.mtx --method auto", "A(2,1) = 0.1 but A(1,2) = 0\n");
    write_text("complex.mtx", BANNER("array complex symmetric") "2 2\n4 0\n1 -2\n3 0\n");
    expect_bicgstab("complex.mtx", "A(1,2) = 1-2i but A(2,1) = 1-2i");
    write_text("diagonal.mtx", BANNER("array complex general") "1 1\n4 1\n");
    expect_bicgstab("diagonal.mtx", "A(1,1) = 4+1i is not real");
}

Test(cli_solving, cg_is_obeyed_on_any_square_matrix) {
    write_text("nearly.mtx", BANNER("array real general") "2 2\n4\n1.000000001\n1\n3\n");
    expect_bicgstab("nearly.mtx", "A(2,1) = 1.000000001");
    run_expecting(0, "nearly.mtx --method cg --restart 5 --rhs b.mtx --output x.mtx");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
    expect_contains(run_expecting(1, "skewed.mtx --method cg --max-iterations 2").out,
                    "advice:  CG assumes that A equals its conjugate transpose, yet A(1,2) = 1");
}

/* On a diagonal matrix CG takes one step with Jacobi, and one for each eigenvalue without. */
Test(cli_solving, jacobi_is_the_default) {
    write_text("d.mtx", BANNER("coordinate real general") "3 3 3\n1 1 1\n2 2 2\n3 3 4\n");
    cr_expect_eq(json_member(run_expecting(0, "d.mtx --json").out, "iterations"), 1);
    cr_expect_eq(json_member(run_expecting(0, "d.mtx --json --precond jacobi").out, "iterations"),
                 1);
    cr_expect_eq(json_member(run_expecting(0, "d.mtx --json --precond none").out, "iterations"), 3);
}

Test(cli_solving, a_zero_on_the_diagonal_rules_out_jacobi) {
    expect_contains(run_solve("hollow.mtx --method gmres").out,
                    "no preconditioner (the diagonal is zero in row 2)");
    expect_refusal("hollow.mtx --precond jacobi", "zero in row 2");
    write_text("stored.mtx", BANNER("array real symmetric") "2 2\n0\n2\n1\n");
    expect_refusal("stored.mtx --precond jacobi", "zero in row 1");
}

Test(cli_solving, the_tolerance_decides_when_to_stop) {
    const command_result loose = run_expecting(0, "--poisson 12 --json --tol 1e-3");
    const command_result usual = run_expecting(0, "--poisson 12 --json");
    cr_expect_leq(json_member(loose.out, "relative_residual"), 1e-3);
    cr_expect_leq(json_member(usual.out, "relative_residual"), 1e-8);
    cr_expect_lt(json_member(loose.out, "iterations"), json_member(usual.out, "iterations"));
}
