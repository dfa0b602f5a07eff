/* Slice text: the parser agrees with a grammar, and a view holds the elements that Python's rules
   pick. The choices are x's type, its rank, its extents and its strides. */
#include "tests/fuzz/choices.h"
#include "tests/fuzz/invariants.h"
#include "tests/reference/slices.h"

#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED_ELEMENTS = 2048 };

#define SPACE "[ \t\r\n]*"
#define BOUND "([-+]?[0-9]+|None)"
#define FIRST_BOUND "(" BOUND "|(np\\.)?newaxis)"
#define RANGE "(" FIRST_BOUND SPACE ")?(:" SPACE "(" BOUND SPACE ")?){1,2}"
#define ENTRY "((\\.\\.\\.|" FIRST_BOUND ")" SPACE "|" RANGE ")"
#define ENTRIES "(" ENTRY "," SPACE ")*" ENTRY "?"

static bool is_grammatical(const char *text) {
    static regex_t grammar;
    static bool is_compiled;
    if (!is_compiled)
        INVARIANT(regcomp(&grammar, "^" SPACE "(" ENTRIES "|\\[" SPACE ENTRIES "]" SPACE ")$",
                          REG_EXTENDED | REG_NOSUB) == 0);
    is_compiled = true;
    return regexec(&grammar, text, 0, NULL, 0) == 0;
}

static void print_entry(FILE *out, const sinter_slice_spec *spec, int entry) {
    const uint32_t bit = UINT32_C(1) << entry;
    if ((spec->ellipsis_mask | spec->new_axis_mask) & bit) {
        fputs(spec->ellipsis_mask & bit ? "..." : "None", out);
        return;
    }
    if (!(spec->begin_mask & bit))
        fprintf(out, "%" PRId64, spec->begin[entry]);
    if (spec->shrink_mask & bit)
        return;
    fputc(':', out);
    if (!(spec->end_mask & bit))
        fprintf(out, "%" PRId64, spec->end[entry]);
    fprintf(out, ":%" PRId64, spec->step[entry]);
}

static bool are_equal(const sinter_slice_spec *a, const sinter_slice_spec *b) {
    return a->count == b->count && memcmp(a->begin, b->begin, sizeof a->begin) == 0 &&
           memcmp(a->end, b->end, sizeof a->end) == 0 &&
           memcmp(a->step, b->step, sizeof a->step) == 0 && a->begin_mask == b->begin_mask &&
           a->end_mask == b->end_mask && a->shrink_mask == b->shrink_mask &&
           a->ellipsis_mask == b->ellipsis_mask && a->new_axis_mask == b->new_axis_mask;
}

static void check_round_trip(const sinter_slice_spec *spec) {
    char text[SINTER_MAX_RANK * 3 * sizeof "-9223372036854775808:"] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    INVARIANT(out && spec->count >= 0 && spec->count <= SINTER_MAX_RANK);
    for (int entry = 0; entry < spec->count; ++entry) {
        print_entry(out, spec, entry);
        fputc(',', out);
    }
    fclose(out);
    sinter_slice_spec again;
    INVARIANT(sinter_slice_parse(text, &again) == SINTER_OK && are_equal(spec, &again));
}

static bool parses(const char *text, sinter_slice_spec *spec) {
    const sinter_slice_spec before = *spec;
    const sinter_status status = ATTEMPT(sinter_slice_parse, text, spec);
    if (status == SINTER_OK) {
        INVARIANT(is_grammatical(text));
        check_round_trip(spec);
        return true;
    }
    INVARIANT(status == SINTER_INVALID_ARGUMENT && last_error_says("at position "));
    INVARIANT(are_equal(spec, &before));
    INVARIANT(!is_grammatical(text) || last_error_says("does not fit in 64 bits") ||
              last_error_says("the step is 0") || last_error_says("a second ellipsis") ||
              last_error_says("at most 32 entries"));
    return false;
}

/* In elements. */
static int64_t start_within(const sinter_tensor *x, const sinter_tensor *view) {
    const int64_t bytes = (int64_t)((uintptr_t)view->data - (uintptr_t)x->data);
    INVARIANT(bytes % (int64_t)sinter_dtype_size(x->dtype) == 0);
    return bytes / (int64_t)sinter_dtype_size(x->dtype);
}

static void check_stays_inside(const sinter_tensor *x, const sinter_tensor *view) {
    INVARIANT(view->dtype == x->dtype && view->rank >= 0 && view->rank <= SINTER_MAX_RANK);
    for (int axis = 0; axis < view->rank; ++axis)
        INVARIANT(view->shape[axis] >= 0);
    INVARIANT(element_count(view) <= element_count(x));
    if (element_count(view) == 0)
        return;
    const reach whole = reach_of(x), part = reach_of(view);
    const int64_t start = start_within(x, view);
    INVARIANT(start + part.low >= whole.low && start + part.high <= whole.high);
}

/* `view` is NULL if it was refused. */
static void check_each_element(const sinter_tensor *x, const sinter_slice_spec *spec,
                               const sinter_tensor *view) {
    const picked expected = pick_slice(x->rank, x->shape, spec);
    INVARIANT(expected.is_valid == (view != NULL));
    if (view) {
        INVARIANT(view->rank == expected.rank);
        for (int axis = 0; axis < view->rank; ++axis)
            INVARIANT(view->shape[axis] == expected.shape[axis]);
        for (int64_t i = 0; i < expected.count; ++i)
            INVARIANT(start_within(x, view) + element_offset(view, i) ==
                      element_offset(x, expected.indices[i]));
    }
    free(expected.indices);
}

static void check_view(const sinter_slice_spec *spec, choices *from) {
    /* A view touches no data, and the middle of the address space has room for any on each side. */
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    sinter_tensor x = {.data = (void *)(UINTPTR_MAX / 2 + 1)}, view;
    x.dtype = (sinter_dtype)(SINTER_I8 + choose_below(from, SINTER_C128));
    x.rank = choose_below(from, SINTER_MAX_RANK + 1);
    for (int axis = 0; axis < x.rank; ++axis)
        x.shape[axis] = choose_extent(from);
    if (!choose_strides(from, &x))
        return;
    const sinter_status status = ATTEMPT(sinter_slice_view, &x, spec, &view);
    if (status == SINTER_OK)
        check_stays_inside(&x, &view);
    else
        INVARIANT(status == SINTER_INVALID_ARGUMENT && !last_error_says("2^62"));
    if (nonzero_volume(&x) <= MOST_LISTED_ELEMENTS)
        check_each_element(&x, spec, status == SINTER_OK ? &view : NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    choices rest;
    char *text = split_input(data, size, &rest);
    sinter_slice_spec spec = {.count = -1};
    if (parses(text, &spec))
        check_view(&spec, &rest);
    free(text);
    return 0;
}
