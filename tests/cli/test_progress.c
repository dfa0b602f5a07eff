/* The progress line, on a pseudo-terminal. */
#include "tests/cli/command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(cli_progress, .init = prepare_command, .fini = remove_scratch_directory);

enum { SHOWN_BYTES = 1024 };

static int open_terminal(void) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
        cr_skip_test("there are no pseudo-terminals");
    return terminal;
}

/* Until `words` have come, or the command has ended. `shown` starts zeroed. */
static void read_until(int terminal, const char *words, char shown[SHOWN_BYTES]) {
    size_t used = 0;
    for (ssize_t got;
         !strstr(shown, words) && (got = read(terminal, shown + used, SHOWN_BYTES - 1 - used)) > 0;)
        used += (size_t)got;
}

static void expect_shown_only_on_a_terminal(const char *arguments, const char *words) {
    const command_result piped = run_expecting(0, arguments);
    cr_expect_str_empty(piped.err);
    const int terminal = open_terminal();
    char line[128], shown[SHOWN_BYTES] = "";
    snprintf(line, sizeof line, "%s 2>%s", arguments, ptsname(terminal));
    const command_result watched = run_expecting(0, line);
    read_until(terminal, "\n", shown);
    close(terminal);
    expect_contains(shown, words);
    cr_expect_str_eq(strrchr(shown, '\r'), "\r\033[K", "the line was not erased");
    cr_expect_eq(watched.out[0], '{');
    cr_expect_eq(json_member(watched.out, "iterations"), json_member(piped.out, "iterations"));
}

Test(cli_progress, of_the_iterations) {
    /* A chain of springs, pulled at one end: CG needs a step for each link. */
    enum { LINKS = 250 };
    FILE *file = fopen("chain.mtx", "w");
    cr_assert_not_null(file);
    fprintf(file, "%s%d %d %d\n1 1 1\n", BANNER("coordinate real symmetric"), LINKS, LINKS,
            2 * LINKS - 1);
    for (int i = 2; i <= LINKS; i++)
        fprintf(file, "%d %d -1\n%d %d 2\n", i, i - 1, i, i);
    cr_assert_eq(fclose(file), 0);
    expect_shown_only_on_a_terminal("chain.mtx --precond jacobi --json",
                                    "iteration 200, relative residual");
}

Test(cli_progress, of_a_long_set_up) {
    expect_shown_only_on_a_terminal(
        "--poisson 18 --precond ilut --drop-tol 0 --fill-ratio inf --json", "set-up: factoring, ");
}

/* The signal comes at the first news, when nearly all of the work is still to do. */
Test(cli_progress, ctrl_c_ends_a_set_up_and_leaves_no_file) {
    const int terminal = open_terminal();
    char line[256], shown[SHOWN_BYTES] = "";
    snprintf(line, sizeof line,
             "exec \"$SINTER_SOLVE\" --device cpu:2 --poisson 48 --precond lu --output x.mtx "
             ">/dev/null 2>%s",
             ptsname(terminal));
    const int files = count_files();
    const pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0) {
        signal(SIGINT, SIG_DFL); /* a test that runs in the background ignores it */
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    read_until(terminal, "set-up: ", shown);
    int ending = 0;
    cr_assert(kill(child, SIGINT) == 0 && waitpid(child, &ending, 0) == child);
    close(terminal);
    expect_contains(shown, "set-up: ");
    cr_expect(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGINT);
    cr_expect_eq(count_files(), files);
}
