/* One JSON object on one line. */
#ifndef HOST_CLI_JSON_H
#define HOST_CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Starts as {stream}. Its first member opens it. */
typedef struct json_object {
    FILE *stream;
    bool opened;
    bool has_items; /* in the array that is open */
} json_object;

/* NULL becomes null, and each byte that is not valid UTF-8 becomes U+FFFD. */
void json_string(json_object *object, const char *key, const char *text);

/* NaN and Inf become null. */
void json_number(json_object *object, const char *key, double value);

void json_integer(json_object *object, const char *key, int64_t value);
void json_bool(json_object *object, const char *key, bool value);

/* Close it before the next member of `object`. */
json_object json_open_object(json_object *object, const char *key);

/* An array of objects. Close each item before the next. */
void json_open_array(json_object *object, const char *key);
json_object json_next_item(json_object *object);
void json_close_array(json_object *object);

void json_close(json_object *object);

#endif
