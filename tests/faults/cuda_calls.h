/* What the wrappers of CUDA's calls share with the pretended GPU. */
#ifndef TESTS_FAULTS_CUDA_CALLS_H
#define TESTS_FAULTS_CUDA_CALLS_H

#include <stdbool.h>

/* All these calls take only integers and pointers, and return a code. On x86-64 and Arm64 Linux
   each argument then has a word to itself, so one wrapper that passes on as many words as the
   longest call takes serves them all. */
typedef void *word;

typedef enum call_id {
#define LINKED(name, effect, argument) CALL_##name,
#define LOOKED_UP LINKED
#include "tests/faults/cuda_calls.def"
#undef LINKED
#undef LOOKED_UP
    CALLS
} call_id;

/* pretend.c. `makes` says that the call gives a handle in its first argument. */
int pretend_call(call_id id, const word *arguments, bool makes);

#endif
