/* One einsum on random data, held against plain loops. The elements are 1, -1, i and -i, so every
   order of operations gives the exact answer, which a 16-bit output must hold rounded once. */
#ifndef TESTS_EINSUM_SAMPLE_H
#define TESTS_EINSUM_SAMPLE_H

#include "tests/support/layouts.h"

enum { MOST_TENSORS = SINTER_EINSUM_MAX_INPUTS + 1, LETTERS = 128, SPEC_BYTES = 400 };

typedef struct sample {
    sinter_context *ctx;
    int count;
    char spec[SPEC_BYTES], terms[MOST_TENSORS][SINTER_MAX_RANK + 1];
    bool conjugates[MOST_TENSORS];
    int64_t extents[LETTERS];
    placed tensors[MOST_TENSORS]; /* the output follows the inputs */
    number *values[MOST_TENSORS]; /* dense; the output's are from before the latest run */
    const sinter_tensor *inputs[MOST_TENSORS];
    sinter_tensor *output;
} sample;

/* Bit t of `others` gives input t the type `other` in place of `usual`. */
typedef struct sample_types {
    sinter_dtype output, usual, other;
    uint32_t others;
} sample_types;

/* `spec` has "->", and no ellipsis. `extents` is like "i=3 j=4", and one not given is 2. With
   `is_plain` the tensors are dense. Otherwise their layouts are random, and some axes broadcast. */
sample *sample_open(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                    const char *spec, const char *extents, bool is_plain);
sample *mixed_sample_open(sinter_context *ctx, random_source *random, sample_types types,
                          const char *spec, const char *extents, bool is_plain);
void sample_close(sample *s);

/* With up to four of the first `letters` letters in each term. */
void random_spec(random_source *random, int count, int letters, char spec[SPEC_BYTES]);

/* After a run with these scalars. A long output is sampled. */
void sample_check(sample *s, number alpha, number beta);

/* NULL if it is refused for the limit. */
sinter_einsum_plan *sample_plan(const sample *s, int64_t limit, const int *order);
sinter_einsum_info einsum_info_of(const sinter_einsum_plan *plan);

#endif
