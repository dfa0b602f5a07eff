#include "host/cli/solver_error.h"

#include "host/cli/budget.h"
#include "host/cli/complain.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 2048 };

static const struct {
    const char *library, *command;
} TERMS[] = {{"max_factor_entries", "--max-factor-entries"},
             {"max_factor_work", "--max-factor-work"},
             {"setup->block_size", "--block-size"},
             {"name another preconditioner", "choose another --precond"},
             {"Name Jacobi as the preconditioner", "Pass --precond jacobi"}};

/* Puts `text` in the place of `length` bytes at `at`. */
static void splice(char *message, char *at, size_t length, const char *text) {
    char rest[MESSAGE_BYTES];
    snprintf(rest, sizeof rest, "%s", at + length);
    snprintf(at, MESSAGE_BYTES - (size_t)(at - message), "%s%s", text, rest);
}

static void count_row_from_1(char *message) {
    static const char note[] = " (counted from 0)";
    char *end = strstr(message, note), *digits = end, row[32];
    if (!end)
        return;
    while (digits > message && isdigit((unsigned char)digits[-1]))
        --digits;
    snprintf(row, sizeof row, "%lld", strtoll(digits, NULL, 10) + 1);
    splice(message, digits, (size_t)(end - digits) + strlen(note), row);
}

/* A refusal leaves no report, so only its message has the estimate. */
static void spell_out_budget(char *message, const options *chosen, const problem *task) {
    const char *estimate = strstr(message, "would take about ");
    char *remedy = strstr(message, "Raise max_factor_entries");
    double entries, work;
    if (estimate && remedy &&
        sscanf(estimate, "would take about %lg entries and %lg", &entries, &work) == 2)
        snprintf(remedy, MESSAGE_BYTES - (size_t)(remedy - message),
                 "%s Otherwise, leave out --precond.",
                 advise_on_budget(chosen, task, entries, work).text);
}

bool solver_succeeded(sinter_status status, const options *chosen, const problem *task) {
    if (status == SINTER_OK)
        return true;
    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message, "%s", last_error_without_call());
    spell_out_budget(message, chosen, task);
    count_row_from_1(message);
    for (size_t t = 0; t < sizeof TERMS / sizeof *TERMS; ++t) {
        char *found = strstr(message, TERMS[t].library);
        if (found)
            splice(message, found, strlen(TERMS[t].library), TERMS[t].command);
    }
    return REJECT("%s", message);
}
