#include "host/io/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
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

static double convert(const mtx_source *source, const char *text, char **end) {
    errno = 0;
    return strtod_l(text, end, source->c_locale);
}

/* Fortran drops the letter to make room for a third digit, as in 0.1000-100. */
static bool is_bare_exponent(const char *text, const char *tail) {
    return (*tail == '+' || *tail == '-') && strspn(tail + 1, "0123456789") == 3 &&
           tail[4] == '\0' && tail > text && strchr(text, '.') && !strpbrk(text, "eE");
}

/* As strtod, with Fortran's exponents too. A hexadecimal number ends where it begins. */
static double convert_decimal(const mtx_source *source, char *text, char **end) {
    double value = convert(source, text, end);
    char *tail = *end;
    if (strpbrk(text, "xX")) {
        *end = text;
    } else if (*tail == 'D' || *tail == 'd') {
        const char letter = *tail;
        *tail = 'e';
        value = convert(source, text, end);
        *tail = letter;
    } else if (is_bare_exponent(text, tail)) {
        char lettered[128];
        if ((size_t)snprintf(lettered, sizeof lettered, "%.*se%s", (int)(tail - text), text, tail) <
            sizeof lettered) {
            value = convert(source, lettered, NULL);
            *end = strchr(tail, '\0');
        }
    }
    return value;
}

/* printf's %g writes 1234567 as 1.23457e+06. With fewer digits, as in R's 1e+05, the writer has
   only left out zeros. */
static bool looks_rounded(const char *text, double value) {
    enum { DIGITS_OF_PERCENT_G = 6 };
    int digits = 0;
    for (text += strspn(text, "+-0."); *text == '.' || (*text >= '0' && *text <= '9'); text++)
        digits += *text != '.';
    return digits >= DIGITS_OF_PERCENT_G && fabs(value) >= pow(10, digits);
}

/* Programs that hold a table in one array of doubles write its indices as 1.0 or 1.0e+00. */
static sinter_status parse_whole_real(const mtx_source *source, char *text, const char *what,
                                      int64_t *value) {
    char *end = NULL;
    const double real = convert_decimal(source, text, &end);
    if (*end != '\0' || errno == ERANGE || !isfinite(real) || real != trunc(real))
        return BAD_FILE(source, "the %s %s is not a whole number%s", what, mtx_quote(text).text,
                        mtx_non_ascii_hint(text));
    if (fabs(real) >= 0x1p53 || looks_rounded(text, real))
        return BAD_FILE(source, "the %s %s may have been rounded: write it in plain digits", what,
                        mtx_quote(text).text);
    *value = (int64_t)real;
    return SINTER_OK;
}

sinter_status mtx_parse_integer(const mtx_source *source, int word, const char *what,
                                int64_t *value) {
    char *text = source->words[word];
    char *end = NULL;
    errno = 0;
    *value = strtoll_l(text, &end, 10, source->c_locale);
    if (*end != '\0')
        return parse_whole_real(source, text, what, value);
    if (errno == ERANGE)
        return BAD_FILE(source, "the %s %s is out of range: it does not fit 64 bits", what,
                        mtx_quote(text).text);
    return SINTER_OK;
}

sinter_status mtx_parse_real(const mtx_source *source, int word, double *value) {
    char *text = source->words[word];
    char *end = NULL;
    *value = convert_decimal(source, text, &end);
    if (strchr(end, ','))
        return BAD_FILE(source,
                        "the value %s has a decimal comma or a thousands separator: write numbers "
                        "as in 1234.5",
                        mtx_quote(text).text);
    if (*end != '\0')
        return BAD_FILE(source, "the value %s is not a decimal number%s", mtx_quote(text).text,
                        mtx_non_ascii_hint(text));
    if (!isfinite(*value))
        return BAD_FILE(source, "the value %s is %s", mtx_quote(text).text,
                        errno == ERANGE ? "too large for a double"
                                        : "not finite: NaN and Inf are not accepted");
    return SINTER_OK;
}
