/* The command line, and input that is refused before any solve. */
#include "tests/cli/command.h"

#include <sinter/status.h>

#include <stdio.h>

TestSuite(cli_options, .init = prepare_command, .fini = remove_scratch_directory);

Test(cli_options, help_lists_every_option) {
    static const char *const names[] = {"--poisson",
                                        "--rhs",
                                        "--output",
                                        "--json",
                                        "--method",
                                        "--precond",
                                        "--tol",
                                        "--device",
                                        "--max-iterations",
                                        "--restart",
                                        "GMRES only",
                                        "Exit status",
                                        "--history",
                                        "--block-size",
                                        "--coordinates",
                                        "--near-null",
                                        "amg",
                                        "bjacobi",
                                        "ilut",
                                        "--drop-tol",
                                        "--fill-ratio",
                                        "--max-factor-entries",
                                        "--max-factor-work"};
    const command_result help = run_expecting(0, "--help");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        expect_contains(help.out, names[i]);
}

Test(cli_options, version) {
    char expected[64];
    snprintf(expected, sizeof expected, "sinter-solve %d.%d.%d\n", SINTER_VERSION_MAJOR,
             SINTER_VERSION_MINOR, SINTER_VERSION_PATCH);
    const command_result version = run_expecting(0, "--version");
    cr_expect_str_eq(version.out, expected);
}

Test(cli_options, exactly_one_matrix) {
    expect_refusal("", "no matrix");
    expect_refusal("spd.mtx b.mtx", "a right-hand side goes after --rhs");
    expect_refusal("spd.mtx --poisson 2", "not both");
    expect_refusal("- --rhs -", "cannot both come from standard input");
}

Test(cli_options, bad_values_name_the_option) {
    expect_refusal("spd.mtx --frobnicate", "--frobnicate");
    expect_refusal("spd.mtx --tol", "--tol");
    expect_refusal("spd.mtx --tol -1", "--tol needs a finite number");
    expect_refusal("spd.mtx --tol nan", "not \"nan\"");
    expect_refusal("spd.mtx --tol 0,001", "not \"0,001\"");
    expect_refusal("spd.mtx --tol ''", "--tol needs");
    expect_refusal("spd.mtx --max-iterations -1", "--max-iterations needs a whole number from 0");
    expect_refusal("spd.mtx --max-iterations 10k", "not \"10k\"");
    expect_refusal("spd.mtx --max-iterations 99999999999999999999", "too large");
    expect_refusal("spd.mtx --restart 0", "--restart needs a whole number from 1");
    expect_refusal("spd.mtx --method lu", "--method needs");
    expect_refusal("spd.mtx --restart 1025", "--restart is at most 1024");
    expect_refusal("spd.mtx --precond callback", "--precond needs");
    expect_refusal("spd.mtx --precond ic",
                   "--precond needs auto, jacobi, bjacobi, amg, ilu, ilut, lu or none");
    expect_refusal("spd.mtx --output --json", "--output needs a file name");
    expect_refusal("--poisson 0", "--poisson needs a whole number from 1");
}

Test(cli_options, unusable_devices) {
    expect_refusal("spd.mtx --device abacus", "abacus");
    expect_refusal("spd.mtx --device check", "computes nothing");
}

Test(cli_options, a_grid_too_large_for_the_machine) {
    expect_refusal("--poisson 100000", "--poisson 100000 has 1e+15 unknowns, which is too large");
    expect_refusal("--poisson 9223372036854775807", "too large for this machine's memory");
}

Test(cli_options, bad_files_name_the_file_and_line) {
    expect_refusal("missing.mtx --json", "sinter-solve: cannot open missing.mtx: No such file");
    expect_refusal("b.mtx", "sinter-solve: b.mtx:2: the matrix is 2 x 1, which is not square");
    expect_refusal("--poisson 2 --rhs b.mtx", "b.mtx:2: the vector has length 2, but length 8");
    expect_refusal("--poisson 2 --rhs hollow.mtx", "hollow.mtx:2: ");
    expect_refusal("-", "standard input:1: the file is empty");
}
