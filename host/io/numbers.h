/* The words of the current line as numbers, with messages for the usual mistakes. */
#ifndef HOST_IO_NUMBERS_H
#define HOST_IO_NUMBERS_H

#include "host/io/source.h"

/* Checks that the line has `count` words. `meaning` lists them: "row, column, value". */
sinter_status mtx_expect_words(const mtx_source *source, int count, const char *meaning);

/* Word `word` as a whole number, which may be written as a real. `what` names it: "row index". */
sinter_status mtx_parse_integer(const mtx_source *source, int word, const char *what,
                                int64_t *value);

/* Word `word` as a finite decimal number, correctly rounded. */
sinter_status mtx_parse_real(const mtx_source *source, int word, double *value);

#endif
