/* Texts have any length. Messages do not, so they cut what they quote and keep the cause. */
#include "tests/limits/contexts.h"

#include <string.h>

enum { LONG = 1 << 20 };

/* The text stays until the next call. */
static const char *padded(const char *start, char filler, const char *end) {
    static char text[LONG + 1];
    memset(text, filler, LONG);
    memcpy(text, start, strnlen(start, LONG));
    memcpy(text + LONG - strlen(end), end, strlen(end) + 1);
    return text;
}

Test(cpu_texts, a_slice_has_any_length) {
    sinter_slice_spec spec;
    OK(sinter_slice_parse(padded("1:", '0', "7"), &spec));
    cr_assert(spec.count == 1 && spec.begin[0] == 1 && spec.end[0] == 7);
    REFUSED(sinter_slice_parse(padded("1:", ' ', "x"), &spec), "but found 'x'");
    cr_assert_not_null(strstr(sinter_last_error(), "at position 1048576 of"));
    REFUSED(sinter_slice_parse(padded("1:", '9', ""), &spec), "does not fit in 64 bits");
}

CPU_TEST(texts, a_spec_has_any_length) {
    double elements[2] = {3, 4}, result = 0;
    const sinter_tensor x = sinter_vector(elements, SINTER_F64, 2);
    sinter_tensor c = {&result, SINTER_F64, 0, {0}, {0}};
    const sinter_scalar one = sinter_real(1), zero = sinter_real(0);
    OK(sinter_contract(ctx, padded("i,", ' ', "i->"), one, &x, &x, zero, &c));
    cr_assert_eq(result, 25);
    REFUSED(sinter_contract(ctx, padded("i,", ' ', "i?"), one, &x, &x, zero, &c), "but found '?'");
    REFUSED(sinter_contract(ctx, padded("i,", 'i', ""), one, &x, &x, zero, &c),
            "more than 32 indices for b");
}

static void note_label_length(void *length, const sinter_event *event) {
    *(size_t *)length = strlen(event->label);
}

CHECK_AND_CPU_TEST(texts, a_label_has_any_length) {
    size_t length = 0;
    OK(sinter_set_listener(ctx, note_label_length, &length));
    OK(sinter_graph_begin(ctx, padded("", 'x', "")));
    cr_assert_eq(length, LONG);
    OK(sinter_set_listener(ctx, NULL, NULL));
    OK(sinter_graph_end(ctx, NULL));
}

Test(cpu_texts, a_long_device_name_leaves_room_for_the_cause) {
    sinter_context *ctx = NULL;
    REFUSED(sinter_context_create(padded("cpu:", '9', ""), &ctx), "must be 1 to 1024");
}

Test(cpu_texts, a_long_path_leaves_room_for_the_cause) {
    const char *path = padded("", 'x', ".mtx");
    double element = 0;
    sinter_tensor vector = sinter_vector(&element, SINTER_F64, 1);
    assert_refusal(sinter_mtx_write_vector(path, &vector), SINTER_IO_ERROR, "too long", "a write");
    assert_refusal(sinter_mtx_check_writable(path), SINTER_IO_ERROR, "too long", "a check");
    assert_refusal(sinter_mtx_read_vector(path, 1, &vector), SINTER_IO_ERROR, "too long", "a read");
}

Test(cpu_texts, a_message_is_cut_at_8191_bytes) {
    cr_assert_eq(sinter_fail(SINTER_IO_ERROR, padded("", 'x', "")), SINTER_IO_ERROR);
    cr_assert_eq(strlen(sinter_last_error()), 8191);
}
