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
