/* sinter-solve. */
#include "tests/cli/command.h"

TestSuite(cpu_command, .init = prepare_command, .fini = remove_scratch_directory);

Test(cpu_command, takes_the_largest_restart_and_iteration_count) {
    run_expecting(0, "spd.mtx --rhs b.mtx --output x.mtx --method gmres --restart 1024 "
                     "--max-iterations 9223372036854775807");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
}

Test(cpu_command, counts_that_would_wrap_are_refused) {
    expect_refusal("spd.mtx --restart 4294967297", "--restart is at most 1024");
    expect_refusal("spd.mtx --max-iterations 9223372036854775808", "too large");
    expect_refusal("--poisson 4194304",
                   "too large for this machine's memory"); /* its cube is 2^66 */
}
