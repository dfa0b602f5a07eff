#include "tests/faults/sweep.h"

#include <string.h>

void sweep(const char *device, void (*try_once)(const char *device, attempt *tried, void *user),
           void *user) {
    sinter_context *keeper = open_backend(device); /* or each try would start the GPU anew */
    const int held = ledger_size();
    const fault_kind last = gpu_is_pretended() ? LOSES_DEVICE : FAILS_ONCE;
    for (fault_kind kind = FAILS_ONCE; kind <= last; ++kind) {
        attempt tried = {kind, -1, NULL};
        do {
            tried = (attempt){kind, tried.after + 1, NULL};
            sinter_fail(SINTER_OK, "");
            try_once(device, &tried, user);
            fault_regain_device();
            EXPECT(&tried, ledger_size() == held, ledger_latest());
        } while (tried.victim);
        cr_log_info("%s: %" PRId64 " calls failed in turn", criterion_current_test->name,
                    tried.after);
    }
    sinter_context_destroy(keeper);
}

void judge(attempt *tried, sinter_status status) {
    tried->victim = fault_disarm();
    if (status == SINTER_OK)
        return;
    EXPECT(tried, tried->victim, "it failed without a fault");
    EXPECT(tried, strstr(sinter_last_error(), ": "), "the message names no call");
    EXPECT(tried,
           status == SINTER_OUT_OF_MEMORY || status == SINTER_DEVICE_ERROR ||
               status == SINTER_NO_DEVICE ||
               (status == SINTER_CALLBACK_ERROR && strstr(sinter_last_error(), ", after sinter_")),
           sinter_status_name(status));
}
