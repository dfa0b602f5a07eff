#include "host/io/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

sinter_status mtx_expect_words(const mtx_source *source, int count, const char *meaning) {
    if (source->word_count == count)
        return SINTER_OK;
    const char *hint = "";
    for (int i = 0; i < source->word_count && i < MTX_MAX_WORDS && !*hint; i++)
        hint = strpbrk(source->words[i], ",;")
                   ? ": separate numbers with spaces, and use no decimal comma"
                   : mtx_non_ascii_hint(source->words[i]);
    if (source->words[0][0] == '#')
        hint = ": comments begin with %, not #";
    return BAD_FILE(source,
                    "expected %d number%s (%s), but the line that begins with %s has %" PRId64 "%s",
                    count, count == 1 ? "" : "s", meaning, mtx_quote(source->words[0]).text,
                    source->word_count, hint);
}

sinter_status mtx_parse_integer(const mtx_source *source, int word, const char *what,
                                int64_t *value) {
    const char *text = source->words[word];
    char *end = NULL;
    errno = 0;
    *value = strtoll_l(text, &end, 10, source->c_locale);
    if (*end != '\0')
        return BAD_FILE(source, "the %s %s is not a whole number in plain digits%s", what,
                        mtx_quote(text).text, mtx_non_ascii_hint(text));
    if (errno == ERANGE)
        return BAD_FILE(source, "the %s %s is out of range: it does not fit 64 bits", what,
                        mtx_quote(text).text);
    return SINTER_OK;
}

sinter_status mtx_parse_real(const mtx_source *source, int word, double *value) {
    char *text = source->words[word];
    char *end = NULL;
    errno = 0;
    *value = strtod_l(text, &end, source->c_locale);
    if (*end == 'D' || *end == 'd') { /* Fortran's exponent letter */
        char *letter = end;
        const char written = *letter;
        *letter = 'e';
        errno = 0;
        *value = strtod_l(text, &end, source->c_locale);
        *letter = written;
    }
    if (strchr(end, ','))
        return BAD_FILE(source,
                        "the value %s has a decimal comma or a thousands separator: write numbers "
                        "as in 1234.5",
                        mtx_quote(text).text);
    const bool hexadecimal = strpbrk(text, "xX") != NULL;
    if (*end != '\0' || hexadecimal)
        return BAD_FILE(source, "the value %s is not a decimal number%s", mtx_quote(text).text,
                        mtx_non_ascii_hint(text));
    if (!isfinite(*value))
        return BAD_FILE(source, "the value %s is %s", mtx_quote(text).text,
                        errno == ERANGE ? "too large for a double"
                                        : "not finite: NaN and Inf are not accepted");
    return SINTER_OK;
}
