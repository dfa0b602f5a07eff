/* Only rename replaces a file in one step, and it needs a temporary name. That name exists only
   within run_sheltered. */
#include "host/io/draft.h"

#include "host/io/shelter.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct naming {
    const draft_target *target;
    pid_t program;
    int draft, copy; /* descriptors */
    char temporary[PATH_MAX];
} naming;

static bool path_beside(const draft_target *target, const char *name, char path[PATH_MAX]) {
    const char *slash = strrchr(target->path, '/');
    const int folder = slash ? (int)(slash + 1 - target->path) : 0;
    return (size_t)snprintf(path, PATH_MAX, "%.*s%s", folder, target->path, name) < PATH_MAX;
}

/* A file system without permissions may refuse. */
static void undo_umask(const draft_target *target, int descriptor) {
    if (target->ignores_umask)
        (void)fchmod(descriptor, target->permissions);
}

static bool link_draft(naming *job) {
    char draft[32];
    snprintf(draft, sizeof draft, "/proc/self/fd/%d", job->draft);
    return linkat(AT_FDCWD, draft, AT_FDCWD, job->temporary, AT_SYMLINK_FOLLOW) == 0;
}

/* Not mkstemp, whose files ignore the umask. */
static bool create_copy(naming *job) {
    job->copy =
        open(job->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, job->target->permissions);
    return job->copy >= 0;
}

static int take_temporary_name(naming *job, bool (*take)(naming *job)) {
    static atomic_uint serial;
    do {
        char name[64];
        snprintf(name, sizeof name, ".sinter-%d-%u.tmp", job->program,
                 atomic_fetch_add(&serial, 1));
        if (!path_beside(job->target, name, job->temporary))
            return ENAMETOOLONG;
        if (take(job))
            return 0;
    } while (errno == EEXIST);
    return errno;
}

/* Some file systems report a full disk only at fsync or close. */
static int fill_and_close_copy(const naming *job) {
    enum { STEP_BYTES = 1 << 24 };
    undo_umask(job->target, job->copy);
    off_t done = 0;
    ssize_t sent = 1;
    while (sent > 0 && program_is_alive(job->program))
        sent = sendfile(job->copy, job->draft, &done, STEP_BYTES);
    const int error = sent < 0 || fsync(job->copy) != 0 ? errno : 0;
    return close(job->copy) != 0 && !error ? errno : error;
}

static int replace_target(void *argument) {
    naming *job = argument;
    int error = 0;
    if (take_temporary_name(job, link_draft) != 0) { /* it is in memory, or there is no /proc */
        error = take_temporary_name(job, create_copy);
        if (error)
            return error;
        error = fill_and_close_copy(job);
    }
    if (!error && !program_is_alive(job->program))
        error = EINTR;
    if (!error && rename(job->temporary, job->target->path) != 0)
        error = errno;
    if (error)
        unlink(job->temporary);
    return error;
}

static int try_folder(void *argument) {
    naming *job = argument;
    const int error = take_temporary_name(job, create_copy);
    if (!error) {
        close(job->copy);
        unlink(job->temporary);
    }
    return error;
}

/* Where a file must have a name, as on NFS, the draft is in memory. */
int draft_open(const draft_target *target, int *descriptor) {
    char folder[PATH_MAX];
    if (!path_beside(target, ".", folder))
        return ENAMETOOLONG;
    *descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, target->permissions);
    if (*descriptor < 0) {
        naming trial = {.target = target, .program = getpid()};
        const int error = run_sheltered(try_folder, &trial);
        if (error)
            return error;
        *descriptor = memfd_create("sinter-draft", MFD_CLOEXEC);
    }
    if (*descriptor < 0)
        return errno;
    undo_umask(target, *descriptor);
    return 0;
}

int draft_publish(const draft_target *target, int descriptor) {
    naming job = {.target = target, .program = getpid(), .draft = descriptor};
    return fsync(descriptor) != 0 ? errno : run_sheltered(replace_target, &job);
}
