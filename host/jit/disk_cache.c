/* One file a kernel, named by a hash of its key. It holds the key, the cubin, and a hash of the
   cubin: a driver may crash on a damaged one. A file takes its name only when it is complete, so
   processes share the folder without a lock. */
#include "host/core/hash.h"
#include "host/jit/kernel.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MAX_IMAGE_BYTES = 64 << 20 }; /* a kernel has some 30 KiB */

static bool entry_path(const char *key, char path[PATH_MAX]) {
    static const char *const places[][2] = {
        {"SINTER_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/sinter"}, {"HOME", "/.cache/sinter"}};
    for (size_t p = 0; p < sizeof places / sizeof *places; ++p) {
        const char *folder = secure_getenv(places[p][0]);
        if (folder && *folder)
            return snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", folder, places[p][1],
                            hash_bytes(key, strlen(key))) < PATH_MAX;
    }
    return false;
}

static bool read_entry(int file, const char *key, kernel_image *image) {
    const size_t key_size = strlen(key) + 1;
    uint64_t hash;
    struct stat about;
    if (fstat(file, &about) != 0 || (size_t)about.st_size <= key_size + sizeof hash ||
        about.st_size > MAX_IMAGE_BYTES)
        return false;
    image->size = (size_t)about.st_size - key_size - sizeof hash;
    image->bytes = malloc(image->size + key_size);
    if (!image->bytes)
        return false;
    char *stored_key = image->bytes + image->size;
    const struct iovec parts[] = {
        {stored_key, key_size}, {image->bytes, image->size}, {&hash, sizeof hash}};
    const bool is_whole = readv(file, parts, 3) == about.st_size &&
                          memcmp(stored_key, key, key_size) == 0 &&
                          hash == hash_bytes(image->bytes, image->size);
    if (!is_whole)
        free(image->bytes);
    return is_whole;
}

bool disk_cache_load(const char *key, kernel_image *image) {
    char path[PATH_MAX];
    const int file = entry_path(key, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return false;
    const bool found = read_entry(file, key, image);
    close(file);
    return found;
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
}

void disk_cache_store(const char *key, const kernel_image *image) {
    char path[PATH_MAX], temporary[PATH_MAX + 8];
    if (!entry_path(key, path))
        return;
    make_folders(path);
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    const int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return;
    uint64_t hash = hash_bytes(image->bytes, image->size);
    const struct iovec parts[] = {
        {(char *)key, strlen(key) + 1}, {image->bytes, image->size}, {&hash, sizeof hash}};
    /* Readable by all who can enter the folder, so that one account can fill it for another. */
    const bool written =
        fchmod(file, 0644) == 0 &&
        writev(file, parts, 3) == (ssize_t)(parts[0].iov_len + image->size + sizeof hash);
    if (close(file) != 0 || !written || rename(temporary, path) != 0)
        unlink(temporary);
}
