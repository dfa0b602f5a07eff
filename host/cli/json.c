#include "host/cli/json.h"

#include "host/cli/number_text.h"

#include <inttypes.h>
#include <math.h>

static void begin_member(json_object *object, const char *key) {
    fprintf(object->stream, "%s\"%s\": ", object->opened ? ", " : "{", key);
    object->opened = true;
}

/* Bytes in the character at `text`, or 0 if it is cut short, overlong, a surrogate or too large. */
static size_t utf8_length(const unsigned char *text) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    const size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

void json_string(json_object *object, const char *key, const char *text) {
    begin_member(object, key);
    if (!text) {
        fputs("null", object->stream);
        return;
    }
    fputc('"', object->stream);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = utf8_length(at);
        if (length == 0)
            fputs("\\ufffd", object->stream);
        else if (*at == '"' || *at == '\\')
            fprintf(object->stream, "\\%c", *at);
        else if (*at < ' ')
            fprintf(object->stream, "\\u%04x", *at);
        else
            fwrite(at, 1, length, object->stream);
        at += length ? length : 1;
    }
    fputc('"', object->stream);
}

void json_number(json_object *object, const char *key, double value) {
    begin_member(object, key);
    const number_text number = format_number(value);
    fputs(isfinite(value) ? number.text : "null", object->stream);
}

void json_integer(json_object *object, const char *key, int64_t value) {
    begin_member(object, key);
    fprintf(object->stream, "%" PRId64, value);
}

void json_bool(json_object *object, const char *key, bool value) {
    begin_member(object, key);
    fputs(value ? "true" : "false", object->stream);
}

json_object json_open_object(json_object *object, const char *key) {
    begin_member(object, key);
    return (json_object){.stream = object->stream};
}

void json_open_array(json_object *object, const char *key) {
    begin_member(object, key);
    fputc('[', object->stream);
    object->has_items = false;
}

json_object json_next_item(json_object *object) {
    fputs(object->has_items ? ", " : "", object->stream);
    object->has_items = true;
    return (json_object){.stream = object->stream};
}

void json_close_array(json_object *object) {
    fputc(']', object->stream);
}

void json_close(json_object *object) {
    fputc('}', object->stream);
}
