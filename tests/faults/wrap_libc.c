/* The calls of the C library and of zlib through which Sinter takes memory and threads. */
#include "tests/faults/faults.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* CMakeLists.txt finds the names by this macro. */
#define WRAP(result, name, ...)                                  \
    result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    result wrapped_##name(__VA_ARGS__)

static bool runs_out(const char *name) {
    const bool strikes = fault_strikes(name, false);
    if (strikes)
        errno = ENOMEM;
    return strikes;
}

static void *noted(const char *name, void *handle) {
    if (handle)
        ledger_add(name, (uintptr_t)handle);
    return handle;
}

#define TAKE(name, ...) (runs_out(#name) ? NULL : noted(#name, name(__VA_ARGS__)))

WRAP(void *, malloc, size_t bytes) {
    return TAKE(malloc, bytes);
}

WRAP(void *, calloc, size_t count, size_t bytes) {
    return TAKE(calloc, count, bytes);
}

WRAP(char *, strdup, const char *text) {
    return TAKE(strdup, text);
}

/* Sinter gives it a buffer, so there is nothing for the ledger. */
WRAP(char *, realpath, const char *path, char *resolved) {
    return runs_out("realpath") ? NULL : realpath(path, resolved);
}

WRAP(void *, reallocarray, void *old, size_t count, size_t bytes) {
    if (runs_out("reallocarray"))
        return NULL;
    ledger_remove((uintptr_t)old);
    return noted("reallocarray", reallocarray(old, count, bytes));
}

WRAP(void *, realloc, void *old, size_t bytes) {
    return wrapped_reallocarray(old, 1, bytes);
}

WRAP(int, posix_memalign, void **memory, size_t alignment, size_t bytes) {
    const int error =
        runs_out("posix_memalign") ? ENOMEM : posix_memalign(memory, alignment, bytes);
    noted("posix_memalign", error ? NULL : *memory);
    return error;
}

WRAP(void, free, void *memory) {
    ledger_remove((uintptr_t)memory);
    free(memory);
}

WRAP(void *, tsearch, const void *key, void **root, int (*order)(const void *, const void *)) {
    return runs_out("tsearch") ? NULL : tsearch(key, root, order);
}

WRAP(void *, mmap, void *at, size_t bytes, int access, int flags, int file, off_t offset) {
    return runs_out("mmap") ? MAP_FAILED
                            : noted("mmap", mmap(at, bytes, access, flags, file, offset));
}

WRAP(int, munmap, void *at, size_t bytes) {
    ledger_remove((uintptr_t)at);
    return munmap(at, bytes);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *),
     void *argument) {
    const int error =
        runs_out("pthread_create") ? EAGAIN : pthread_create(thread, how, run, argument);
    if (!error)
        ledger_add("pthread_create", (uintptr_t)*thread);
    return error;
}

WRAP(int, pthread_join, pthread_t thread, void **result) {
    ledger_remove((uintptr_t)thread);
    return pthread_join(thread, result);
}

WRAP(locale_t, newlocale, int parts, const char *name, locale_t base) {
    return TAKE(newlocale, parts, name, base);
}

WRAP(void, freelocale, locale_t locale) {
    ledger_remove((uintptr_t)locale);
    freelocale(locale);
}

WRAP(FILE *, fopen, const char *path, const char *mode) {
    return TAKE(fopen, path, mode);
}

WRAP(FILE *, fdopen, int file, const char *mode) {
    return TAKE(fdopen, file, mode);
}

WRAP(FILE *, open_memstream, char **text, size_t *size) {
    return TAKE(open_memstream, text, size);
}

WRAP(int, fclose, FILE *file) {
    ledger_remove((uintptr_t)file);
    return fclose(file);
}

#if SINTER_HAS_ZLIB
#include <zlib.h>

WRAP(gzFile, gzdopen, int file, const char *mode) {
    return TAKE(gzdopen, file, mode);
}

WRAP(int, gzread, gzFile file, void *bytes, unsigned count) {
    return runs_out("gzread") ? -1 : gzread(file, bytes, count);
}

WRAP(int, gzclose, gzFile file) {
    ledger_remove((uintptr_t)file);
    return gzclose(file);
}
#endif
