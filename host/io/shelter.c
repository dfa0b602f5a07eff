/* Blocking signals is not enough: any other thread, such as OpenMP's or CUDA's, would take a fatal
   one and end them all. So the work gets a process of its own, made as posix_spawn makes one. It
   borrows the program's memory, and sends no SIGCHLD. */
#include "host/io/shelter.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 16 };

/* By glibc's other name for it, since ThreadSanitizer takes a call of clone for a fork. */
__typeof__(clone) plain_clone __asm__("__clone");

static int run_in_process(int (*work)(void *), void *argument, char *stack) {
    const pid_t helper = plain_clone(work, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, argument);
    if (helper < 0) /* as under a limit on processes, which should not cost the result */
        return work(argument);
    int ending = 0;
    if (waitpid(helper, &ending, (int)__WCLONE) < 0)
        return errno;
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : EINTR;
}

int run_sheltered(int (*work)(void *argument), void *argument) {
    char *stack = malloc(STACK_BYTES);
    if (!stack)
        return ENOMEM;
    sigset_t all, callers_mask;
    int callers_cancel_state = 0;
    sigfillset(&all);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &callers_cancel_state);
    pthread_sigmask(SIG_BLOCK, &all, &callers_mask);
    const int error = run_in_process(work, argument, stack);
    free(stack);
    pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
    pthread_setcancelstate(callers_cancel_state, NULL);
    return error;
}

bool program_is_alive(pid_t program) {
    return getppid() == program || getpid() == program;
}
