/* Whichever ranks meet an error, all exit with 2 and one of them says why. */
#include "tests/mpi/cli/mpirun.h"

TestSuite(cpu_errors, .init = prepare_command, .fini = remove_scratch_directory);
TestSuite(gpu_errors, .init = prepare_command, .fini = remove_scratch_directory);

static void expect_error(const char *arguments, const char *cause) {
    const command_result run = run_ranks(2, 3, "%s", arguments);
    expect_one_complaint(&run, cause);
}

Test(cpu_errors, bad_files) {
    write_text("bad.mtx", BANNER("coordinate real general") "2 2 1\n3 1 1\n");
    write_text("long_b.mtx", BANNER("array real general") "3 1\n1\n2\n3\n");
    expect_error("missing.mtx", "missing.mtx");
    expect_error("bad.mtx", "bad.mtx");
    expect_error("spd.mtx --rhs long_b.mtx", "long_b.mtx");
}

Test(cpu_errors, bad_options) {
    expect_error("spd.mtx --frobnicate", "--frobnicate");
    expect_error("--poisson 100000", "too large");
}

Test(cpu_errors, a_zero_on_the_diagonal_is_named_by_its_row_in_the_file) {
    expect_error("hollow.mtx --precond jacobi", "zero in row 2");
}

Test(cpu_errors, an_unwritable_output) {
    expect_error("spd.mtx --output missing/x.mtx", "cannot write missing/x.mtx");
}

Test(cpu_errors, nodes_that_do_not_fit_the_matrix) {
    expect_error("spd.mtx --coordinates b.mtx", "needs a row for each node, and 2 or 3 columns");
    expect_error("spd.mtx --precond bjacobi --block-size 3", "does not divide the matrix's 2 rows");
}

#define RANKS_ON(device) "-n 1 env SINTER_DEVICE=" device " \"$SINTER_SOLVE_MPI\" spd.mtx"

Test(cpu_errors, an_unknown_device_on_one_rank) {
    const command_result run =
        run_job(2, RANKS_ON("cpu:1") " : " RANKS_ON("abacus") " : " RANKS_ON("cpu:1"));
    expect_one_complaint(&run, "abacus");
    expect_contains(run.err, "rank 1");
}

Test(cpu_errors, a_bad_option_on_one_rank) {
    const command_result run = run_job(2, RANKS_ON("cpu:1") " : " RANKS_ON("cpu:1") " --tol -1");
    expect_one_complaint(&run, "--tol");
}

Test(gpu_errors, a_missing_gpu_on_one_rank) {
    require_gpu();
    const command_result run = run_job(2, RANKS_ON("cuda") " : " RANKS_ON("cuda:99"));
    expect_one_complaint(&run, "rank 1");
}

Test(cpu_errors, help_is_no_error_and_is_printed_once) {
    const command_result run = run_ranks(0, 2, "--help");
    const char *found = strstr(run.out, "Exit status");
    cr_expect(found && !strstr(found + 1, "Exit status"), "%s", run.out);
    expect_contains(run.out, "pipecg");
}
