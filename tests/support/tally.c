#include "tests/support/tally.h"

#include <inttypes.h>
#include <string.h>

static void note(void *user, const sinter_event *event) {
    static const char *const kinds[] = {"created",  "added",     "submitted", "wait",
                                        "enqueued", "allocated", "freed"};
    tally *events = user;
    char detail[48] = "";
    ++events->heard[event->kind];
    if (event->kind == SINTER_EVENT_HOST_PACED) /* one for each trip would drown the story */
        return;
    if (event->kind == SINTER_EVENT_NODE_ADDED)
        snprintf(detail, sizeof detail, " %" PRId64 "<%" PRId64, event->node, event->predecessor);
    if (event->data)
        snprintf(detail, sizeof detail, " %" PRId64, event->bytes);
    const size_t used = strlen(events->story);
    snprintf(events->story + used, sizeof events->story - used, "%s %s%s; ", kinds[event->kind],
             event->label, detail);
}

void tally_start(sinter_context *ctx, tally *events) {
    *events = (tally){0};
    OK(sinter_set_listener(ctx, note, events));
}
