/* A writer that a signal ends leaves no temporary file. This program's own open, fsync, rename and
   unlink stand before the C library's, to send the signal at the worst moments and to play a file
   system without O_TMPFILE. They only pass the call on unless a test here has set them up. */
#include "tests/io/checks.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define NEW_TEXT ARRAY("real general") "2 1\n1.5\n-2\n"

#define INTERPOSE(name, ...)                           \
    int interposed_##name(__VA_ARGS__) __asm__(#name); \
    int interposed_##name(__VA_ARGS__)

typedef struct scenario {
    bool lacks_tmpfile, has_other_thread, only_checks;
    int signal;
    int moment; /* which of the interposed calls brings the signal, from 1; 0 for none */
} scenario;

static scenario current;
static int calls;

/* To the whole group, as a terminal or a batch system sends it. The pause lets it take effect. */
static void pass_moment(void) {
    if (current.moment == 0 || ++calls != current.moment)
        return;
    kill(0, current.signal);
    usleep(20000);
}

INTERPOSE(open, const char *path, int flags, mode_t mode) {
    if (current.lacks_tmpfile && (flags & O_TMPFILE) == O_TMPFILE) {
        errno = EOPNOTSUPP;
        return -1;
    }
    const int descriptor = (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (descriptor >= 0)
        pass_moment();
    return descriptor;
}

INTERPOSE(fsync, int descriptor) {
    pass_moment();
    return (int)syscall(SYS_fsync, descriptor);
}

INTERPOSE(rename, const char *from, const char *to) {
    pass_moment();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

INTERPOSE(unlink, const char *path) {
    pass_moment();
    return unlinkat(AT_FDCWD, path, 0);
}

TestSuite(mtx_signals, .init = enter_scratch_directory, .fini = remove_scratch_directory);

static sinter_status write_sample(const char *path) {
    const sinter_tensor x = sinter_vector((double[]){1.5, -2}, SINTER_F64, 2);
    return sinter_mtx_write_vector(path, &x);
}

static bool holds(const char *expected) {
    char text[128];
    return strcmp(read_text("x.mtx", text, sizeof text), expected) == 0;
}

static void *idle(void *unused) {
    pause();
    return unused;
}

static void be_the_writer(scenario played) {
    pthread_t other;
    if (setpgid(0, 0) != 0 || signal(played.signal, SIG_DFL) == SIG_ERR ||
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) != 0 ||
        (played.signal == SIGXFSZ && setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, 16}) != 0) ||
        (played.has_other_thread && pthread_create(&other, NULL, idle, NULL) != 0))
        _exit(100);
    current = played;
    _exit((int)(played.only_checks ? sinter_mtx_check_writable("x.mtx") : write_sample("x.mtx")));
}

/* Whether the signal ended the writer. The pipe ends once all of its processes have. */
static bool play(scenario played) {
    write_text("x.mtx", "old");
    int ends[2], ending = 0;
    cr_assert_eq(pipe(ends), 0);
    const pid_t writer = fork();
    cr_assert_geq(writer, 0);
    if (writer == 0)
        be_the_writer(played);
    close(ends[1]);
    cr_assert_eq(read(ends[0], &ending, 1), 0);
    close(ends[0]);
    cr_assert_eq(waitpid(writer, &ending, 0), writer);
    cr_assert(ending == 0 || (WIFSIGNALED(ending) && WTERMSIG(ending) == played.signal),
              "the writer ended with %#x", ending);
    cr_expect_eq(count_files(), 1, "signal %d at moment %d left a file", played.signal,
                 played.moment);
    return ending != 0;
}

/* A write's first two moments come before anything is put in place. */
static void play_every_moment(scenario played) {
    for (played.moment = 1; play(played); played.moment++)
        cr_expect(holds("old") || (played.moment > 2 && !played.only_checks && holds(NEW_TEXT)));
    cr_expect_gt(played.moment, played.only_checks ? 1 : 3, "too few calls were interposed");
    cr_expect(holds(played.only_checks ? "old" : NEW_TEXT));
}

Test(mtx_signals, none_leaves_a_file_at_any_moment) {
    for (int choices = 0; choices < 16; choices++)
        play_every_moment((scenario){.lacks_tmpfile = choices & 1,
                                     .has_other_thread = choices & 2,
                                     .only_checks = choices & 4,
                                     .signal = choices & 8 ? SIGINT : SIGTERM});
}

Test(mtx_signals, a_limit_on_file_size_leaves_the_old_file_alone) {
    for (int lacks_tmpfile = 0; lacks_tmpfile <= 1; lacks_tmpfile++) {
        cr_expect(play((scenario){.lacks_tmpfile = lacks_tmpfile, .signal = SIGXFSZ}));
        cr_expect(holds("old"));
    }
}

Test(mtx_signals, the_program_sees_no_child_and_keeps_its_mask) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    cr_assert_eq(pthread_sigmask(SIG_SETMASK, &signals, NULL), 0);
    cr_assert_eq(write_sample("x.mtx"), SINTER_OK);
    cr_expect(sigpending(&signals) == 0 && !sigismember(&signals, SIGCHLD));
    cr_expect(waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
    cr_assert_eq(pthread_sigmask(SIG_SETMASK, NULL, &signals), 0);
    cr_expect(sigismember(&signals, SIGCHLD) && !sigismember(&signals, SIGINT));
}

Test(mtx_signals, without_tmpfile_permissions_and_errors_stay_right) {
    current.lacks_tmpfile = true;
    struct stat info;
    umask(027);
    cr_assert_eq(write_sample("x.mtx"), SINTER_OK);
    cr_expect(stat("x.mtx", &info) == 0 && (info.st_mode & 0777) == 0640);
    cr_assert_eq(chmod("x.mtx", 0664), 0);
    cr_assert_eq(write_sample("x.mtx"), SINTER_OK);
    cr_expect(stat("x.mtx", &info) == 0 && (info.st_mode & 0777) == 0664 && holds(NEW_TEXT));
    expect_error(sinter_mtx_check_writable("missing/x.mtx"), SINTER_IO_ERROR, "No such file");
}
