#include "host/cli/paths.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The path "-" stands for `descriptor`. */
static bool identify(const char *path, int descriptor, struct stat *info) {
    return path && (strcmp(path, "-") == 0 ? fstat(descriptor, info) : stat(path, info)) == 0;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool output_takes_stdout(const char *output) {
    struct stat file, standard;
    return identify(output, STDOUT_FILENO, &file) && strcmp(output, "/dev/null") != 0 &&
           fstat(STDOUT_FILENO, &standard) == 0 && same_file(&file, &standard);
}

static bool is_same_regular_file(const char *output, const char *other, int others_descriptor) {
    struct stat a, b;
    return identify(output, STDOUT_FILENO, &a) && S_ISREG(a.st_mode) &&
           identify(other, others_descriptor, &b) && same_file(&a, &b);
}

bool output_replaces_input(const char *output, const char *input) {
    return is_same_regular_file(output, input, STDIN_FILENO);
}

/* A file that does not exist yet is known by its folder and its name. */
typedef struct future_file {
    struct stat folder;
    char path[2 * PATH_MAX], *name;
} future_file;

static bool identify_future(const char *path, future_file *file) {
    enum { MAX_LINKS = 40 }; /* as in Linux */
    char link[PATH_MAX];
    snprintf(file->path, sizeof file->path, "%s%s", strchr(path, '/') ? "" : "./", path);
    file->name = strrchr(file->path, '/') + 1;
    ssize_t length;
    for (int links = 0;
         links < MAX_LINKS && (length = readlink(file->path, link, sizeof link - 1)) > 0; ++links) {
        link[length] = '\0';
        char *from = link[0] == '/' ? file->path : file->name;
        snprintf(from, sizeof file->path - (size_t)(from - file->path), "%s", link);
        file->name = strrchr(file->path, '/') + 1;
    }
    snprintf(link, sizeof link, "%.*s", (int)(file->name - file->path), file->path);
    return stat(link, &file->folder) == 0;
}

bool outputs_collide(const char *first, const char *second) {
    struct stat info;
    future_file a, b;
    if (!first || !second)
        return false;
    if (identify(first, STDOUT_FILENO, &info) || identify(second, STDOUT_FILENO, &info))
        return is_same_regular_file(first, second, STDOUT_FILENO);
    return identify_future(first, &a) && identify_future(second, &b) &&
           same_file(&a.folder, &b.folder) && strcmp(a.name, b.name) == 0;
}
