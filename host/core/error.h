/* How the library reports failure, and the scope that names the public call in progress. */
#ifndef HOST_CORE_ERROR_H
#define HOST_CORE_ERROR_H

#include <sinter/status.h>

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

/* Returns from the enclosing function if `expression` fails. */
#define TRY(expression)                            \
    do {                                           \
        const sinter_status tried_ = (expression); \
        if (tried_ != SINTER_OK)                   \
            return tried_;                         \
    } while (0)

/* Sets sinter_last_error() to "<public call>: <message>". */
void error_record(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Records the message and yields the status. Macros, so that analysers see which status it is. */
#define FAIL(status, ...) (error_record(__VA_ARGS__), (status))
#define REFUSE(...) FAIL(SINTER_INVALID_ARGUMENT, __VA_ARGS__)
#define OUT_OF_HOST_MEMORY() FAIL(SINTER_OUT_OF_MEMORY, "out of host memory")

/* For a file's failure. */
static inline sinter_status status_of_errno(int error) {
    return error == ENOMEM ? SINTER_OUT_OF_MEMORY : SINTER_IO_ERROR;
}

/* Refuses a caller's text, in which `at` is not what was expected, by its position from 1. */
#define REFUSE_TEXT(text, at, expected) \
    (error_record_unexpected(text, at, expected), (sinter_status)SINTER_INVALID_ARGUMENT)
void error_record_unexpected(const char *text, const char *at, const char *expected);

/* sinter_last_error(), less the name of the call in progress if it begins with that. */
const char *error_cause(void);

/* How many messages this thread has recorded. */
uint64_t error_count(void);

/* Sends this thread's messages, without a prefix, to `buffer` instead. NULL ends that. */
void error_divert(char *buffer, size_t bytes);

/* Opens an NVTX range, and makes `call` the name in messages. Scopes nest, because a callback may
   call the library: hand the returned outer name to scope_end. */
const char *scope_begin(const char *call);
void scope_end(const char *outer);
const char *scope_name(void);

/* The whole body of a public function that enters no context. */
#define RETURN_SCOPED(work)                     \
    const char *outer_ = scope_begin(__func__); \
    const sinter_status status_ = (work);       \
    scope_end(outer_);                          \
    return status_

#endif
