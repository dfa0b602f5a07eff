/* The text form of a slice. */
#include "host/core/error.h"

#include <sinter/slice.h>

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

typedef struct reader {
    const char *text, *at;
    sinter_slice_spec spec;
} reader;

static void skip_spaces(reader *in) {
    in->at += strspn(in->at, " \t\r\n");
}

/* Also skips the spaces after it. */
static bool accept(reader *in, const char *word) {
    if (strncmp(in->at, word, strlen(word)) != 0)
        return false;
    in->at += strlen(word);
    skip_spaces(in);
    return true;
}

static sinter_status refuse_at(const reader *in, const char *place, const char *cause) {
    return REFUSE("at position %td of \"%.200s\": %s", place - in->text + 1, in->text, cause);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Reads an integer, "None" or nothing. *value stays as it is for the latter two. */
static sinter_status read_bound(reader *in, int64_t *value, bool *is_given) {
    const char *start = in->at;
    const bool has_sign = *start == '-' || *start == '+';
    *is_given = has_sign || is_digit(*start);
    if (!*is_given) {
        (void)accept(in, "None");
        return SINTER_OK;
    }
    in->at += has_sign;
    if (!is_digit(*in->at))
        return REFUSE_TEXT(in->text, in->at, "a digit");
    errno = 0;
    *value = strtoimax(start, (char **)&in->at, 10);
    if (errno == ERANGE)
        return refuse_at(in, start, "the number does not fit in 64 bits");
    skip_spaces(in);
    return SINTER_OK;
}

/* What follows the first colon. */
static sinter_status read_range(reader *in, int entry) {
    sinter_slice_spec *spec = &in->spec;
    bool is_given;
    TRY(read_bound(in, &spec->end[entry], &is_given));
    spec->end_mask |= (uint32_t)!is_given << entry;
    if (!accept(in, ":"))
        return SINTER_OK;
    const char *start = in->at;
    TRY(read_bound(in, &spec->step[entry], &is_given));
    return spec->step[entry] == 0 ? refuse_at(in, start, "the step is 0") : SINTER_OK;
}

static sinter_status read_entry(reader *in) {
    sinter_slice_spec *spec = &in->spec;
    const char *start = in->at;
    if (spec->count == SINTER_MAX_RANK)
        return refuse_at(in, start, "a slice has at most 32 entries");
    const int entry = spec->count++;
    const uint32_t bit = UINT32_C(1) << entry;
    spec->step[entry] = 1;
    if (accept(in, "...")) {
        if (spec->ellipsis_mask)
            return refuse_at(in, start, "this is a second ellipsis");
        spec->ellipsis_mask = bit;
        return SINTER_OK;
    }
    bool is_given = false;
    if (!accept(in, "newaxis") && !accept(in, "np.newaxis"))
        TRY(read_bound(in, &spec->begin[entry], &is_given));
    if (accept(in, ":")) {
        spec->begin_mask |= is_given ? 0 : bit;
        return read_range(in, entry);
    }
    if (in->at == start)
        return REFUSE_TEXT(in->text, in->at, "an integer, ':', '...' or None");
    *(is_given ? &spec->shrink_mask : &spec->new_axis_mask) |= bit;
    return SINTER_OK;
}

static sinter_status parse(const char *text, sinter_slice_spec *spec) {
    if (!text || !spec)
        return REFUSE("%s is NULL", text ? "spec" : "text");
    reader in = {text, text, {0}};
    skip_spaces(&in);
    const bool has_brackets = accept(&in, "[");
    for (bool goes_on = true; goes_on && *in.at && *in.at != ']'; goes_on = accept(&in, ","))
        TRY(read_entry(&in));
    if (has_brackets && !accept(&in, "]"))
        return REFUSE_TEXT(text, in.at, "',' or ']'");
    if (*in.at)
        return REFUSE_TEXT(text, in.at, has_brackets ? "the end" : "',' or the end");
    *spec = in.spec;
    return SINTER_OK;
}

sinter_status sinter_slice_parse(const char *text, sinter_slice_spec *spec) {
    RETURN_SCOPED(parse(text, spec));
}
