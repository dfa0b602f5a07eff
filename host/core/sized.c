#include "host/core/sized.h"

#include <sinter/sinter.h>

#include <string.h>

static size_t claimed_size(const void *given) {
    return *(const size_t *)given;
}

/* Each side keeps its own `size`. */
static void copy_fields(const void *from, void *to, size_t size) {
    memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
}

static bool has_had_size(const sized_layout *layout, size_t size) {
    return size >= layout->oldest && size <= layout->current && size % sizeof size == 0;
}

sinter_status sized_check(const char *name, const void *given, const sized_layout *layout) {
    if (!given)
        return REFUSE("%s is NULL", name);
    if (!has_had_size(layout, claimed_size(given)))
        return REFUSE("%s->size is %zu, but Sinter %s expects %zu: initialize it with %s", name,
                      claimed_size(given), sinter_version(), layout->current, layout->init);
    return SINTER_OK;
}

sinter_status sized_read(const char *name, const void *given, const sized_layout *layout,
                         void *whole) {
    memcpy(whole, layout->defaults, layout->current);
    TRY(sized_check(name, given, layout));
    copy_fields(given, whole, claimed_size(given));
    return SINTER_OK;
}

sinter_status sized_read_options(const void *given, const sized_layout *layout, void *whole) {
    return sized_read("options", given ? given : layout->defaults, layout, whole);
}

void sized_write(const void *whole, void *given) {
    copy_fields(whole, given, claimed_size(given));
}

static sinter_status initialize(const sized_layout *layout, void *given, size_t size) {
    if (!given)
        return REFUSE("the struct is NULL");
    if (!has_had_size(layout, size))
        return REFUSE("size is %zu, but the struct has %zu bytes in Sinter %s", size,
                      layout->current, sinter_version());
    *(size_t *)given = size;
    sized_write(layout->defaults, given);
    return SINTER_OK;
}

#define END_OF(type, field) (offsetof(type, field) + sizeof(__typeof__(((type *)0)->field)))

// NOLINTBEGIN(bugprone-macro-parentheses): `init` is an initializer
#define DEFINE_LAYOUT(name, init, last)                                                     \
    static const sinter_##name name##_defaults = init;                                      \
    const sized_layout name##_layout = {END_OF(sinter_##name, last), sizeof(sinter_##name), \
                                        &name##_defaults, #init};                           \
    sinter_status sinter_##name##_init(sinter_##name *given, size_t size) {                 \
        RETURN_SCOPED(initialize(&name##_layout, given, size));                             \
    }
// NOLINTEND(bugprone-macro-parentheses)
EACH_SIZED_STRUCT(DEFINE_LAYOUT)
