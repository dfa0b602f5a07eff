#include "host/cli/budget.h"

#include <math.h>
#include <stdio.h>

/* The library counts the entries of each triangle in 32 bits. */
#define MOST_ENTRIES (2.0 * INT32_MAX)

typedef struct phrase {
    char text[64];
} phrase;

/* Pivoting adds to what was estimated, so it asks for half as much again, in two digits. */
static phrase option_for(const char *name, double estimate, double budget) {
    const double wanted = fmax(1.5 * estimate, 1);
    const int exponent = (int)floor(log10(wanted));
    phrase option = {""};
    if (wanted > budget)
        snprintf(option.text, sizeof option.text, " %s %ge%d", name,
                 ceil(10 * wanted / pow(10, exponent)) / 10, exponent);
    return option;
}

static phrase memory_of(double bytes) {
    phrase memory;
    snprintf(memory.text, sizeof memory.text, bytes < 999e6 ? "%.3g MB" : "%.3g GB",
             bytes < 999e6 ? 1e-6 * bytes : 1e-9 * bytes);
    return memory;
}

budget_advice advise_on_budget(const options *chosen, const problem *task, double entries,
                               double work) {
    if (entries > MOST_ENTRIES)
        return (budget_advice){"No budget can allow that, since factors hold at most 4e9 entries."};
    if (entries <= chosen->max_factor_entries && work <= chosen->max_factor_work)
        return (budget_advice){"Pivoting made it outgrow the budget, so raise "
                               "--max-factor-entries and --max-factor-work."};
    const double bytes = entries * (double)(sinter_dtype_size(task->a.dtype) + sizeof(int32_t));
    budget_advice given;
    snprintf(given.text, sizeof given.text,
             "To allow it, pass%.40s%.40s. Its factors need about %.16s, and about %.16s of host "
             "memory while they are made.",
             option_for("--max-factor-entries", entries, chosen->max_factor_entries).text,
             option_for("--max-factor-work", work, chosen->max_factor_work).text,
             memory_of(bytes).text, memory_of(2 * bytes).text);
    return given;
}
