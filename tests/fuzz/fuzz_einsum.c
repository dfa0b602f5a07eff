/* Einsum specs: the library accepts those that a plain reader does, plans tensors of any size, and
   gets the right values from small ones. The choices are the type, the kernel, the axes of a's and
   b's ellipses, an extent for each index, which axes repeat, the strides, and an axis to spoil. */
#include "tests/fuzz/choices.h"
#include "tests/fuzz/invariants.h"
#include "tests/fuzz/plain_einsum.h"
#include "tests/reference/contraction.h"
#include "tests/reference/slices.h"

#include <stdlib.h>
#include <string.h>

enum { LABELS = 128, MOST_RUN_PRODUCTS = 1024, MOST_RUN_SPAN = 1 << 14 };

typedef struct trial {
    const char *spec;
    plain_einsum plain;
    sinter_contraction_options options;
    sinter_tensor tensors[OPERANDS];
    double products; /* as if no extent were 0 */
} trial;

static sinter_context *open_context(const char *device) {
    sinter_context *ctx = NULL;
    INVARIANT(sinter_context_create(device, &ctx) == SINTER_OK);
    return ctx;
}

/* The ranks are a guess from the text, so that the parser's later checks are reached too. */
static void check_accepts_only_if_sound(sinter_context *ctx, trial *self, choices *from) {
    const char *at = self->spec;
    for (sinter_tensor *t = self->tensors; t < self->tensors + OPERANDS; ++t) {
        for (; *at && *at != ',' && *at != '>'; ++at)
            t->rank += *at >= 'A' && t->rank < SINTER_MAX_RANK;
        at += *at != '\0';
        t->rank = (t->rank + choose_below(from, SINTER_MAX_RANK + 1)) % (SINTER_MAX_RANK + 1);
        for (int axis = 0; axis < t->rank; ++axis)
            t->shape[axis] = 1;
    }
    /* Other ranks give an ellipsis other axes, with which the spec may be sound. */
    int spreads[2];
    const sinter_tensor *t = self->tensors;
    const sinter_status status = ATTEMPT(sinter_contract, ctx, self->spec, sinter_real(1), &t[A],
                                         &t[B], sinter_real(0), &self->tensors[C]);
    if (status != SINTER_OK) {
        INVARIANT(status == SINTER_INVALID_ARGUMENT);
        return;
    }
    INVARIANT(plain_einsum_read(self->spec, (int[]){0, 0}, &self->plain));
    for (int input = A; input <= B; ++input)
        spreads[input] = t[input].rank - (int)strlen(self->plain.labels[input]);
    INVARIANT(spreads[A] >= 0 && spreads[B] >= 0);
    INVARIANT(plain_einsum_read(self->spec, spreads, &self->plain));
    for (int operand = A; operand < OPERANDS; ++operand)
        INVARIANT(t[operand].rank == (int)strlen(self->plain.labels[operand]));
}

/* False if the tensors would be larger than views may be. */
static bool choose_layouts(trial *self, choices *from) {
    int64_t extents[OPERANDS][LABELS];
    bool is_chosen[LABELS] = {false};
    self->products = 1;
    for (int t = A; t <= B; ++t)
        for (const char *at = self->plain.labels[t]; *at; ++at) {
            const int label = (unsigned char)*at;
            if (is_chosen[label])
                continue;
            is_chosen[label] = true;
            const int64_t extent = choose_extent(from);
            extents[A][label] = extents[B][label] = extents[C][label] = extent;
            self->products *= extent > 0 ? (double)extent : 1;
        }
    for (const char *at = self->plain.labels[A]; *at; ++at) {
        const int label = (unsigned char)*at;
        const int repeater = strchr(self->plain.labels[B], label) ? choose_below(from, 8) - 1 : -1;
        if ((repeater == A || repeater == B) && extents[1 - repeater][label] != 1)
            extents[repeater][label] = 1;
    }
    for (int t = A; t < OPERANDS; ++t) {
        sinter_tensor *tensor = &self->tensors[t];
        for (const char *at = self->plain.labels[t]; *at; ++at)
            tensor->shape[tensor->rank++] = extents[t][(unsigned char)*at];
        if (!choose_strides(from, tensor))
            return false;
    }
    return true;
}

static void check_plan(sinter_context *ctx, const trial *self) {
    const sinter_tensor *t = self->tensors;
    sinter_contraction *plan = NULL;
    const sinter_status status = ATTEMPT(sinter_contraction_create, ctx, &self->options, self->spec,
                                         &t[A], &t[B], &t[C], &plan);
    if (status != SINTER_OK) {
        INVARIANT(status == SINTER_INVALID_ARGUMENT && !plan);
        INVARIANT(self->products >= 0x1p62 && last_error_says("more than 2^62 products"));
        return;
    }
    sinter_contraction_info info = SINTER_CONTRACTION_INFO_INIT;
    INVARIANT(sinter_contraction_get_info(plan, &info) == SINTER_OK);
    INVARIANT(*info.description && info.workspace_bytes >= 0);
    INVARIANT(info.batch >= 0 && info.m >= 0 && info.n >= 0 && info.k >= 0);
    if (element_count(&t[C]) > 0)
        INVARIANT(info.batch * info.m * info.n == element_count(&t[C]));
    sinter_contraction_destroy(plan);
}

/* Whether another axis fixes this one's extent. An extent of 1 in the other input does not. */
static bool is_tied(const trial *self, int operand, int axis) {
    for (int t = A; t < OPERANDS; ++t)
        for (int other = 0; other < self->tensors[t].rank; ++other)
            if (self->plain.labels[t][other] == self->plain.labels[operand][axis] &&
                (t == operand ? other != axis
                              : t == C || operand == C || self->tensors[t].shape[other] != 1))
                return true;
    return false;
}

static void check_wrong_extent_is_named(sinter_context *ctx, trial spoiled, choices *from) {
    enum { NEVER_CHOSEN_EXTENT = 11 };
    const int operand = choose_below(from, OPERANDS), axis = choose_below(from, SINTER_MAX_RANK);
    sinter_tensor *t = spoiled.tensors;
    if (axis >= t[operand].rank || !is_tied(&spoiled, operand, axis))
        return;
    t[operand].shape[axis] = NEVER_CHOSEN_EXTENT;
    if (!choose_strides(from, &t[operand]))
        return;
    INVARIANT(ATTEMPT(sinter_contract, ctx, spoiled.spec, sinter_real(1), &t[A], &t[B],
                      sinter_real(0), &t[C]) == SINTER_INVALID_ARGUMENT);
    INVARIANT(last_error_says(": index ") || last_error_says(" of '...' is "));
}

static number element_at(const void *tensor, int64_t offset) {
    const sinter_tensor *t = tensor;
    return load_any(t->dtype, (char *)t->data + offset * (int64_t)sinter_dtype_size(t->dtype));
}

static int64_t span_of(const sinter_tensor *tensor) {
    return element_count(tensor) > 0 ? reach_of(tensor).high - reach_of(tensor).low + 1 : 0;
}

/* Small whole numbers, in a buffer with no room to spare. The caller frees it. */
static char *give_data(sinter_tensor *tensor, random_source *random) {
    const int64_t bytes = (int64_t)sinter_dtype_size(tensor->dtype), span = span_of(tensor);
    char *buffer = malloc((size_t)(span > 0 ? span * bytes : 1));
    INVARIANT(buffer);
    for (int64_t i = 0; i < span; ++i) {
        const double re = (double)random_below(random, 7) - 3, im = (double)random_below(random, 3);
        if (is_complex_type(tensor->dtype))
            store_number(tensor->dtype, make_number(re, im), buffer + i * bytes);
        else
            store_float(tensor->dtype, re, buffer + i * bytes);
    }
    tensor->data = span > 0 ? buffer - reach_of(tensor).low * bytes : NULL;
    return buffer;
}

static void check_values(const trial *self) {
    const sinter_tensor *t = self->tensors;
    labelled_input inputs[2];
    for (int i = A; i <= B; ++i)
        inputs[i] = (labelled_input){&t[i], self->plain.labels[i], self->plain.conjugates[i],
                                     element_at, &t[i]};
    for (int64_t i = 0; i < element_count(&t[C]); ++i) {
        double magnitude;
        const number exact =
            contracted_element(inputs, &t[C], self->plain.labels[C], i, &magnitude);
        INVARIANT(
            cabs(element_at(&t[C], element_offset(&t[C], i)) - exact) <=
            contraction_tolerance(t[A].dtype, t[C].dtype, exact, magnitude, MOST_RUN_PRODUCTS));
    }
}

static void run_if_small(trial *self) {
    sinter_tensor *t = self->tensors;
    if (self->products > MOST_RUN_PRODUCTS || span_of(&t[A]) > MOST_RUN_SPAN ||
        span_of(&t[B]) > MOST_RUN_SPAN || span_of(&t[C]) > MOST_RUN_SPAN)
        return;
    static sinter_context *ctx;
    ctx = ctx ? ctx : open_context("cpu:1");
    random_source random = {1};
    char *buffers[OPERANDS];
    for (int i = A; i < OPERANDS; ++i)
        buffers[i] = give_data(&t[i], &random);
    sinter_contraction *plan = NULL;
    INVARIANT(sinter_contraction_create(ctx, &self->options, self->spec, &t[A], &t[B], &t[C],
                                        &plan) == SINTER_OK);
    INVARIANT(sinter_contraction_run(ctx, plan, sinter_real(1), &t[A], &t[B], sinter_real(0),
                                     &t[C]) == SINTER_OK);
    check_values(self);
    sinter_contraction_destroy(plan);
    for (int i = A; i < OPERANDS; ++i)
        free(buffers[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static sinter_context *ctx;
    ctx = ctx ? ctx : open_context("check");
    choices rest;
    char *spec = split_input(data, size, &rest);
    trial self = {.spec = spec, .options = SINTER_CONTRACTION_OPTIONS_INIT};
    const int dtype = SINTER_F16 + choose_below(&rest, SINTER_C128 - SINTER_F16 + 1);
    for (int t = A; t < OPERANDS; ++t)
        self.tensors[t].dtype = (sinter_dtype)dtype;
    /* The kernels up to this one take any layout. */
    self.options.kernel = (sinter_contraction_kernel)choose_below(&rest, SINTER_KERNEL_TILED + 1);
    int spreads[2];
    for (int t = A; t <= B; ++t)
        spreads[t] = choose_below(&rest, SINTER_MAX_RANK + 1);
    if (!plain_einsum_read(spec, spreads, &self.plain)) {
        check_accepts_only_if_sound(ctx, &self, &rest);
    } else if (choose_layouts(&self, &rest)) {
        check_plan(ctx, &self);
        check_wrong_extent_is_named(ctx, self, &rest);
        run_if_small(&self);
    }
    free(spec);
    return 0;
}
