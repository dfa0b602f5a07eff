/* An input of the form "TEXT;CHOICES". The text goes to a parser, and each byte after it makes one
   choice about the tensors. No grammar here has a semicolon. */
#ifndef TESTS_FUZZ_CHOICES_H
#define TESTS_FUZZ_CHOICES_H

#include <sinter/tensor.h>

#include <stdbool.h>

typedef struct choices {
    const uint8_t *next, *end;
} choices;

/* The caller frees the text. */
char *split_input(const uint8_t *data, size_t size, choices *rest);

/* From 0 to below `count`. A digit means itself, and 0 follows the last byte. */
int choose_below(choices *from, int count);

/* A digit means itself, and 2 follows the last byte. Any other byte is near a power of two up to
   2^62: 'A' is 2^1, 'B' is 2^2, and so on. */
int64_t choose_extent(choices *from);

/* Gives the shape strides in some order and direction, with or without gaps. No two elements share
   a place. False if that would span more than a view may. */
bool choose_strides(choices *from, sinter_tensor *tensor);

/* The least and the greatest offset of an element, of a tensor that has some. */
typedef struct reach {
    int64_t low, high;
} reach;
reach reach_of(const sinter_tensor *tensor);

/* The product of the extents that are not 0. A double, so that it cannot overflow. */
double nonzero_volume(const sinter_tensor *tensor);

#endif
