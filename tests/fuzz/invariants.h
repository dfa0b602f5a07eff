/* What a fuzz target is, and how it fails. */
#ifndef TESTS_FUZZ_INVARIANTS_H
#define TESTS_FUZZ_INVARIANTS_H

#include <sinter/sinter.h>

#include <stdbool.h>

/* Each target defines this. libFuzzer calls it, or else replay.c does. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts, so that libFuzzer keeps the input. */
_Noreturn void invariant_broken(const char *file, int line, const char *condition);

#define INVARIANT(condition) \
    ((condition) ? (void)0 : invariant_broken(__FILE__, __LINE__, #condition))

/* The call's status. A failure must leave a message of its own, which names the function. */
#define ATTEMPT(function, ...) \
    (forget_last_error(), with_message(function(__VA_ARGS__), #function ": "))
void forget_last_error(void);
sinter_status with_message(sinter_status status, const char *prefix);

bool last_error_says(const char *words);

#endif
