#include "host/core/error.h"

#include "host/core/trace.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Room for a long path and its explanation. */
enum { MESSAGE_BYTES = 8192 };

static _Thread_local char last_error[MESSAGE_BYTES];
static _Thread_local const char *current_call;
static _Thread_local uint64_t errors;
static _Thread_local char *diversion;
static _Thread_local size_t diversion_bytes;

void error_divert(char *buffer, size_t bytes) {
    diversion = buffer;
    diversion_bytes = bytes;
}

uint64_t error_count(void) {
    return errors;
}

const char *scope_name(void) {
    return current_call ? current_call : "sinter";
}

void error_record(const char *format, ...) {
    ++errors;
    char *text = diversion;
    size_t room = diversion_bytes;
    if (!text) {
        const int prefix = snprintf(last_error, sizeof last_error, "%.200s: ", scope_name());
        text = last_error + prefix;
        room = sizeof last_error - (size_t)prefix;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, room, format, arguments);
    va_end(arguments);
}

const char *scope_begin(const char *call) {
    const char *outer = current_call;
    current_call = call;
    trace_push(call);
    return outer;
}

void scope_end(const char *outer) {
    trace_pop();
    current_call = outer;
}

const char *sinter_last_error(void) {
    return last_error;
}

const char *error_cause(void) {
    const size_t length = strlen(scope_name());
    const bool is_own = strncmp(last_error, scope_name(), length) == 0 && last_error[length] == ':';
    return is_own ? last_error + length + strlen(": ") : last_error;
}

/* `message` may be sinter_last_error(), or a part of it. */
sinter_status sinter_fail(sinter_status status, const char *message) {
    const size_t length = message ? strnlen(message, sizeof last_error - 1) : 0;
    memmove(last_error, message ? message : "", length);
    last_error[length] = '\0';
    ++errors;
    return status;
}

const char *sinter_status_name(sinter_status status) {
    static const char *const names[] = {
        [SINTER_OK] = "SINTER_OK",
        [SINTER_INVALID_ARGUMENT] = "SINTER_INVALID_ARGUMENT",
        [SINTER_OUT_OF_MEMORY] = "SINTER_OUT_OF_MEMORY",
        [SINTER_NO_DEVICE] = "SINTER_NO_DEVICE",
        [SINTER_DEVICE_ERROR] = "SINTER_DEVICE_ERROR",
        [SINTER_IO_ERROR] = "SINTER_IO_ERROR",
        [SINTER_BAD_FILE] = "SINTER_BAD_FILE",
        [SINTER_COMPILE_ERROR] = "SINTER_COMPILE_ERROR",
        [SINTER_NO_COMPILER] = "SINTER_NO_COMPILER",
        [SINTER_CALLBACK_ERROR] = "SINTER_CALLBACK_ERROR",
        [SINTER_RANK_ERROR] = "SINTER_RANK_ERROR",
        [SINTER_NOT_CONVERGED] = "SINTER_NOT_CONVERGED",
        [SINTER_BAD_INDEX] = "SINTER_BAD_INDEX",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown";
}

const char *sinter_version(void) {
    return SINTER_VERSION_TEXT;
}

void error_record_unexpected(const char *text, const char *at, const char *expected) {
    const unsigned char byte = (unsigned char)*at;
    char found[16] = "the end";
    if (byte)
        snprintf(found, sizeof found, byte >= ' ' && byte <= '~' ? "'%c'" : "the byte 0x%02x",
                 byte);
    error_record("at position %td of \"%.200s\": expected %s, but found %s", at - text + 1, text,
                 expected, found);
}
