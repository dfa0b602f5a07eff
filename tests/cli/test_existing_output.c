/* What --output already holds survives a run that should not replace it. */
#include "tests/cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#define SOLVE "\"$SINTER_SOLVE\" --device cpu:2 "

TestSuite(cli_existing_output, .init = prepare_command, .fini = remove_scratch_directory);

/* `line` is shell text that ends with the solver's arguments. */
static void expect_kept(const char *path, const char *line, const char *cause) {
    char command[512], complaint[512];
    snprintf(command, sizeof command, "cp %s before && %s >out 2>err", path, line);
    const int ending = system(command);
    cr_assert(WIFEXITED(ending) && WEXITSTATUS(ending) == 2, "%s ended with %#x", line, ending);
    expect_contains(read_text("err", complaint, sizeof complaint), cause);
    snprintf(command, sizeof command, "cmp %s before && rm before out err", path);
    run_shell(command);
}

Test(cli_existing_output, survives_a_limit_on_file_size) {
    const int files = count_files();
    expect_kept("b.mtx", "ulimit -f 2 && " SOLVE "--poisson 12 --output b.mtx",
                "cannot write b.mtx: File too large");
    cr_expect_eq(count_files(), files);
}

Test(cli_existing_output, a_matrix_survives_any_input_from_a_pipe) {
    static const char cause[] = "--output spd.mtx holds a coordinate matrix";
    expect_kept("spd.mtx", "cat spd.mtx | " SOLVE "- --output spd.mtx", cause);
    expect_kept("spd.mtx", "cat spd.mtx | " SOLVE "/dev/stdin --output spd.mtx", cause);
    expect_kept("spd.mtx", "cat b.mtx | " SOLVE "hollow.mtx --rhs - --output spd.mtx", cause);
}

Test(cli_existing_output, is_refused_before_the_pipe_is_opened) {
    run_shell("mkfifo silent");
    expect_kept("spd.mtx", "timeout 60 " SOLVE "silent --output spd.mtx", "coordinate matrix");
}

Test(cli_existing_output, is_known_by_any_banner_that_the_reader_takes) {
    write_text("a.mtx", "\xEF\xBB\xBF\r\n %matrixmarket\tMATRIX  Coordinate real general\r\n"
                        "1 1 1\r\n1 1 2\r\n");
    expect_kept("a.mtx", "cat a.mtx | " SOLVE "- --output a.mtx", "coordinate matrix");
    write_text("a.mtx", "%%MatrixMarket vector coordinate real general\n2\n1 6\n2 7\n");
    expect_kept("a.mtx", "cat a.mtx | " SOLVE "spd.mtx --rhs - --output a.mtx", "coordinate");
    run_shell("gzip <spd.mtx >a.mtx");
    expect_kept("a.mtx", "gunzip <a.mtx | " SOLVE "- --output a.mtx", "holds gzip data");
}

Test(cli_existing_output, an_earlier_solution_is_replaced) {
    write_text("x.mtx", BANNER("array real general") "% of a coordinate matrix\n1 1\n9\n");
    run_shell("cat spd.mtx | " SOLVE "- --rhs b.mtx --output x.mtx >out");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
}

Test(cli_existing_output, without_a_pipe_only_the_inputs_are_kept) {
    run_expecting(0, "- --rhs b.mtx --output hollow.mtx <spd.mtx");
    expect_solution("hollow.mtx", 2, 2, (double[]){1, 2});
}
