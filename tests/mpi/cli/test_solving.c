/* What sinter-solve-mpi reads, solves and reports. */
#include "tests/mpi/cli/mpirun.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(cpu_solving, .init = prepare_command, .fini = remove_scratch_directory);
TestSuite(gpu_solving, .init = prepare_command, .fini = remove_scratch_directory);

Test(cpu_solving, there_may_be_more_ranks_than_rows) {
    const command_result run = run_ranks(0, 4, "spd.mtx --rhs b.mtx --output x.mtx --json");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
    cr_expect_eq(strchr(run.out, '\n'), run.out + strlen(run.out) - 1, "not one line: %s", run.out);
    cr_expect(json_member(run.out, "ranks") == 4 && json_member(run.out, "rows") == 2 &&
                  json_member(run.out, "entries") == 4,
              "%s", run.out);
    run_ranks(0, 3, "--poisson 1 --output y.mtx");
    expect_solution("y.mtx", 1, 1, (double[]){1});
}

Test(cpu_solving, cuda_aware_changes_nothing_on_the_cpu) {
    run_ranks(0, 2, "spd.mtx --rhs b.mtx --cuda-aware --output x.mtx");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
}

Test(cpu_solving, real_and_complex_files_mix) {
    write_text("complex_b.mtx", BANNER("array complex general") "2 1\n6 3\n7 -2\n");
    run_ranks(0, 2, "spd.mtx --rhs complex_b.mtx --output x.mtx");
    expect_solution("x.mtx", 2, 4, (double[]){1, 1, 2, -1});

    /* [2 -i; i 1] has the inverse [1 i; -i 2]. */
    write_text("hermitian.mtx", BANNER("array complex hermitian") "2 2\n2 0\n0 1\n1 0\n");
    run_ranks(0, 3, "hermitian.mtx --rhs b.mtx --method pipecg --output x.mtx");
    expect_solution("x.mtx", 2, 4, (double[]){6, 7, 14, -6});
}

Test(cpu_solving, the_standard_streams_may_stand_for_files) {
    run_ranks(0, 2, "- --rhs b.mtx --output - <spd.mtx");
    expect_solution("out", 2, 2, (double[]){1, 2});
    run_ranks(0, 2, "spd.mtx --rhs - --output x.mtx <b.mtx");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
}

Test(cpu_solving, each_column_of_b_is_dealt_and_solved) {
    write_text("two.mtx", BANNER("array real general") "2 2\n6\n7\n4\n1\n");
    run_ranks(0, 3, "spd.mtx --rhs two.mtx --output x.mtx");
    expect_columns("x.mtx", 2, 2, 4, (double[]){1, 2, 1, 0});
}

/* In both files, what decides lies on the second rank. */
Test(cpu_solving, the_defaults_follow_the_whole_matrix) {
    expect_contains(run_ranks(0, 2, "skewed.mtx --json").out, "\"method\": \"bicgstab\"");
    expect_contains(run_ranks(0, 2, "hollow.mtx --method gmres --json").out,
                    "\"preconditioner\": \"none\"");
}

Test(cpu_solving, no_convergence_exits_1_with_one_report) {
    const command_result run = run_ranks(1, 3, "--poisson 6 --max-iterations 2 --json");
    expect_contains(run.out, "\"reason\": \"iteration_limit\"");
    cr_expect(json_member(run.out, "iterations") == 2 && strchr(run.out, '\n')[1] == '\0', "%s",
              run.out);
}

enum { SIDE = 4, POINTS = SIDE * SIDE * SIDE };

/* b is the stencil applied to a known x, so a wrong entry on any rank changes the solution. */
static void write_grid_b(double x[POINTS]) {
    double padded[SIDE + 2][SIDE + 2][SIDE + 2] = {0};
    for (int row = 0; row < POINTS; ++row)
        x[row] = padded[row / (SIDE * SIDE) + 1][row / SIDE % SIDE + 1][row % SIDE + 1] =
            row * row % 11 + 1;
    FILE *file = fopen("grid_b.mtx", "w");
    cr_assert_not_null(file);
    fprintf(file, "%s%d 1\n", BANNER("array real general"), POINTS);
    for (int i = 1; i <= SIDE; ++i)
        for (int j = 1; j <= SIDE; ++j)
            for (int k = 1; k <= SIDE; ++k)
                fprintf(file, "%g\n",
                        6 * padded[i][j][k] - padded[i - 1][j][k] - padded[i + 1][j][k] -
                            padded[i][j - 1][k] - padded[i][j + 1][k] - padded[i][j][k - 1] -
                            padded[i][j][k + 1]);
    cr_assert_eq(fclose(file), 0);
}

static void solve_grid(const char *device, const char *method, const char *output) {
    double x[POINTS];
    write_grid_b(x);
    const command_result run = run_ranks(
        0, 3,
        "--poisson %d --rhs grid_b.mtx --tol 1e-11 --json --device %s --method %s --output %s",
        SIDE, device, method, output);
    expect_solution(output, POINTS, POINTS, x);
    char member[32];
    snprintf(member, sizeof member, "\"method\": \"%s\"", method);
    expect_contains(run.out, member);
    expect_contains(run.out, device);
    cr_expect_eq(json_member(run.out, "entries"), 7 * POINTS - 6 * SIDE * SIDE);
}

Test(cpu_solving, every_method_solves_the_seven_point_laplacian) {
    static const char *const methods[] = {"cg", "pipecg", "minres", "bicgstab", "gmres", "fgmres"};
    for (size_t m = 0; m < sizeof methods / sizeof *methods; ++m)
        solve_grid("cpu:1", methods[m], "x.mtx");
}

Test(gpu_solving, the_solution_is_that_of_cpu_ranks) {
    require_gpu();
    solve_grid("cuda", "pipecg", "gpu.mtx");
    solve_grid("cpu:1", "pipecg", "cpu.mtx");
    cr_expect_eq(system("cmp gpu.mtx cpu.mtx"), 0);
}

Test(cpu_solving, one_rank_writes_what_sinter_solve_writes) {
    run_ranks(0, 1, "--poisson 9 --output ranks.mtx");
    run_expecting(0, "--poisson 9 --output plain.mtx");
    cr_expect_eq(system("cmp ranks.mtx plain.mtx"), 0);
}

static double peak_memory(int ranks, int side) {
    return json_member(run_ranks(0, ranks, "--poisson %d --tol 0.9 --json", side).out,
                       "peak_memory_bytes");
}

/* Above what MPI and the program take for themselves. A quarter would be perfect. */
Test(cpu_solving, poisson_memory_falls_with_the_rank_count) {
    const double fixed = peak_memory(4, 2);
    const double one = peak_memory(1, 100) - fixed, four = peak_memory(4, 100) - fixed;
    cr_expect(one > 88e6 && four < 0.4 * one, "%g bytes on one rank, and %g on four", one, four);
}
