/* Blocking signals is not enough: any other thread, such as the program's or CUDA's, would take a
   fatal one and end them all. So the work gets a process of its own, made as posix_spawn makes one.
   It borrows the program's memory, and sends no SIGCHLD. */
#include "host/io/shelter.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* In a shared mapping, since Valgrind gives the process a copy of other memory, and may change its
   exit status. */
typedef struct errand {
    alignas(16) char stack[1 << 16];
    int (*work)(void *argument);
    void *argument;
    int error;
} errand;

/* By glibc's other name for it, since ThreadSanitizer takes a call of clone for a fork. */
__typeof__(clone) plain_clone __asm__("__clone");

static int run_errand(void *shared) {
    errand *job = shared;
    job->error = job->work(job->argument);
    return 0;
}

static void run_in_process(errand *job) {
    const pid_t helper =
        plain_clone(run_errand, job->stack + sizeof job->stack, CLONE_VM | CLONE_VFORK, job);
    if (helper < 0) /* as under a limit on processes, which should not cost the result */
        run_errand(job);
    else
        waitpid(helper, NULL, (int)__WCLONE);
}

int run_sheltered(int (*work)(void *argument), void *argument) {
    errand *job =
        mmap(NULL, sizeof *job, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (job == MAP_FAILED)
        return errno;
    job->work = work;
    job->argument = argument;
    job->error = EINTR; /* if it is killed */
    sigset_t all, callers_mask;
    int callers_cancel_state = 0;
    sigfillset(&all);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &callers_cancel_state);
    pthread_sigmask(SIG_BLOCK, &all, &callers_mask);
    run_in_process(job);
    const int error = job->error;
    munmap(job, sizeof *job);
    pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
    pthread_setcancelstate(callers_cancel_state, NULL);
    return error;
}

bool program_is_alive(pid_t program) {
    return getppid() == program || getpid() == program;
}
