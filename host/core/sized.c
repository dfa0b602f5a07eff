#include "host/core/sized.h"

#include <string.h>

static size_t claimed_size(const void *given) {
    return *(const size_t *)given;
}

/* Each side keeps its own `size`. */
static void copy_fields(const void *from, void *to, size_t size) {
    memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
}

sinter_status sized_check(const char *name, const void *given, sized_layout layout) {
    if (!given)
        return REFUSE("%s is NULL", name);
    const size_t size = claimed_size(given);
    if (size < layout.oldest || size > layout.current || size % sizeof size != 0)
        return REFUSE("%s->size is %zu, but Sinter %s expects %zu: initialize it with %s", name,
                      size, sinter_version(), layout.current, layout.init);
    return SINTER_OK;
}

sinter_status sized_read(const char *name, const void *given, sized_layout layout, void *whole) {
    TRY(sized_check(name, given, layout));
    copy_fields(given, whole, claimed_size(given));
    return SINTER_OK;
}

void sized_write(const void *whole, void *given) {
    copy_fields(whole, given, claimed_size(given));
}
