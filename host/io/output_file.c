#include "host/io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What a path leads to. */
typedef struct destination {
    int descriptor; /* an open one that the path names, or -1 */
    bool exists;
    mode_t mode;
} destination;

static sinter_status cannot_write(const char *path, int error) {
    return FAIL(status_of_errno(error), "cannot write %.*s: %s", PATH_MAX,
                strcmp(path, "-") == 0 ? "standard output" : path, strerror(error));
}

/* These names may lead to a regular file that a shell holds open. Opening it again would lose the
   position in it, and replacing it would leave the shell with the old one. */
static int named_descriptor(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        char *end = NULL;
        const long number = strtol(digits, &end, 10);
        if (end != digits && *end == '\0' && number >= 0 && number <= INT_MAX)
            return (int)number;
    }
    return -1;
}

static sinter_status inspect(const char *path, destination *found) {
    if (!path)
        return REFUSE("path is NULL");
    if (!*path)
        return REFUSE("the file name is empty");
    *found = (destination){.descriptor = named_descriptor(path)};
    if (found->descriptor >= 0) {
        const int flags = fcntl(found->descriptor, F_GETFL);
        return flags < 0 || (flags & O_ACCMODE) == O_RDONLY ? cannot_write(path, EBADF) : SINTER_OK;
    }
    struct stat info;
    if (stat(path, &info) != 0)
        return errno == ENOENT ? SINTER_OK : cannot_write(path, errno);
    if (S_ISDIR(info.st_mode))
        return cannot_write(path, EISDIR);
    /* Renaming would get round a read-only file's protection. */
    if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return cannot_write(path, errno);
    found->exists = true;
    found->mode = info.st_mode;
    return SINTER_OK;
}

static bool is_written_in_place(const destination *found) {
    return found->descriptor >= 0 || (found->exists && !S_ISREG(found->mode));
}

/* Puts `name` in place of the last part of `path`, or of all of it if `name` is absolute. */
static bool replace_name(char path[PATH_MAX], const char *name) {
    const char *slash = strrchr(path, '/');
    const size_t kept = name[0] == '/' || !slash ? 0 : (size_t)(slash + 1 - path);
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static sinter_status follow_links(output_file *output) {
    enum { MAX_LINKS = 40 }; /* as in Linux */
    char next[PATH_MAX];
    bool fits = replace_name(output->target.path, output->path);
    for (int links = 0; fits && links <= MAX_LINKS; links++) {
        const ssize_t length = readlink(output->target.path, next, sizeof next - 1);
        if (length < 0)
            return SINTER_OK;
        next[length] = '\0';
        fits = replace_name(output->target.path, next);
    }
    return cannot_write(output->path, fits ? ELOOP : ENAMETOOLONG);
}

static sinter_status open_draft(output_file *output, const destination *found, int *descriptor) {
    TRY(follow_links(output));
    output->target.permissions = found->exists ? found->mode & ACCESSPERMS : DEFFILEMODE;
    output->target.ignores_umask = found->exists;
    const int error = draft_open(&output->target, descriptor);
    if (!error)
        return SINTER_OK;
    return FAIL(status_of_errno(error),
                "cannot write %s: cannot create a file in its directory: %s", output->path,
                strerror(error));
}

sinter_status output_file_open(const char *path, output_file *output) {
    destination found = {0};
    TRY(inspect(path, &found));
    *output = (output_file){.path = path};
    int descriptor = -1;
    if (!is_written_in_place(&found))
        TRY(open_draft(output, &found, &descriptor));
    else if (found.descriptor >= 0)
        descriptor = fcntl(found.descriptor, F_DUPFD_CLOEXEC, 0);
    else
        descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return cannot_write(path, errno);
    output->stream = fdopen(descriptor, "w");
    if (output->stream)
        return SINTER_OK;
    const int error = errno;
    close(descriptor);
    return cannot_write(path, error);
}

sinter_status output_file_finish(output_file *output, int write_error) {
    int error = write_error;
    if (!error && fflush(output->stream) != 0)
        error = errno;
    if (!error && output->target.path[0])
        error = draft_publish(&output->target, fileno(output->stream));
    if (fclose(output->stream) != 0 && !error)
        error = errno;
    return error ? cannot_write(output->path, error) : SINTER_OK;
}

sinter_status output_file_check(const char *path) {
    destination found = {0};
    TRY(inspect(path, &found));
    if (is_written_in_place(&found))
        return SINTER_OK;
    output_file trial = {.path = path};
    int descriptor = -1;
    TRY(open_draft(&trial, &found, &descriptor));
    close(descriptor);
    return SINTER_OK;
}
