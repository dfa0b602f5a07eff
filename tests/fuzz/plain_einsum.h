/* An einsum spec, read the plain way and with no code of the library's. */
#ifndef TESTS_FUZZ_PLAIN_EINSUM_H
#define TESTS_FUZZ_PLAIN_EINSUM_H

#include <sinter/tensor.h>

#include <stdbool.h>

enum { A, B, C, OPERANDS };

typedef struct plain_einsum {
    /* A character for each axis. An ellipsis's axes have the codes ..., 3, 2, 1. */
    char labels[OPERANDS][SINTER_MAX_RANK + 1];
    bool conjugates[2];
} plain_einsum;

/* An ellipsis in a or b stands for spreads[A] or spreads[B] axes, which are at most 32. False if no
   tensors can suit the spec. */
bool plain_einsum_read(const char *spec, const int spreads[2], plain_einsum *out);

#endif
