#include "tests/contract/trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void split_spec(const char *spec, char labels[3][SINTER_MAX_RANK + 1], bool conjugates[2]) {
    for (int t = A; t <= C; ++t) {
        const size_t length = strcspn(spec, "*,-");
        snprintf(labels[t], SINTER_MAX_RANK + 1, "%.*s", (int)length, spec);
        spec += length;
        if (t != C)
            conjugates[t] = *spec == '*';
        spec += *spec == '*';
        spec += t == A ? 1 : t == B ? 2 : 0;
    }
}

/* A 16-bit number gets random bits under an exponent near 1. */
static char *random_elements(random_source *random, sinter_dtype dtype, int64_t count) {
    char *elements = random_bytes(random, count * (int64_t)sinter_dtype_size(dtype));
    uint16_t *halves = (uint16_t *)elements;
    for (int64_t i = 0; i < count; ++i)
        if (dtype >= SINTER_F32)
            store_number(dtype, random_number(random, dtype, 0),
                         elements + (size_t)i * sinter_dtype_size(dtype));
        else
            halves[i] = (uint16_t)(dtype == SINTER_F16 ? (halves[i] & 0x87ff) | 0x3000
                                                       : (halves[i] & 0x80ff) | 0x3e00);
    return elements;
}

trial trial_open(sinter_context *ctx, random_source *random, trial_types types, const char *spec,
                 int64_t shapes[3][SINTER_MAX_RANK], bool is_plain) {
    const sinter_dtype dtype = types.of[C];
    /* A real input times a complex one runs in other ways with real scalars. */
    const bool has_complex_scalars =
        is_complex_type(dtype) && (types.of[A] == types.of[B] || random_below(random, 2));
    const sinter_dtype scalar_type = has_complex_scalars ? SINTER_C64 : SINTER_F32;
    trial t = {ctx, dtype, .alpha = random_number(random, scalar_type, 0)};
    t.beta = random_below(random, 2) ? random_number(random, scalar_type, 0) : 0;
    snprintf(t.spec, sizeof t.spec, "%s", spec);
    split_spec(spec, t.labels, t.conjugates);
    for (int which = A; which <= C; ++which) {
        const int rank = (int)strlen(t.labels[which]);
        const arrangement where = is_plain ? row_major(rank, shapes[which])
                                           : random_layout(random, rank, shapes[which], which != C);
        char *elements = random_elements(random, types.of[which], element_count(&where.view));
        t.tensors[which] = place_raw(ctx, types.of[which], where, elements);
        t.values[which] = fetch(&t.tensors[which]); /* an input may repeat elements */
        if (which == C)
            t.c_image = elements;
        else
            free(elements);
    }
    if (t.beta == 0)
        memset(t.c_image, GUARD_BYTE, (size_t)t.tensors[C].count * sinter_dtype_size(dtype));
    return t;
}

trial mixed_trial_of(sinter_context *ctx, random_source *random, trial_types types,
                     const char *spec, const char *extents, bool is_plain) {
    char labels[3][SINTER_MAX_RANK + 1];
    int64_t shapes[3][SINTER_MAX_RANK];
    split_spec(spec, labels, (bool[2]){0});
    for (int t = A; t <= C; ++t)
        for (int axis = 0; labels[t][axis]; ++axis) {
            const char *given = strchr(extents, labels[t][axis]);
            shapes[t][axis] = given ? strtoll(given + 2, NULL, 10) : 2;
        }
    return trial_open(ctx, random, types, spec, shapes, is_plain);
}

trial trial_of(sinter_context *ctx, random_source *random, sinter_dtype dtype, const char *spec,
               const char *extents, bool is_plain) {
    return mixed_trial_of(ctx, random, all_in(dtype), spec, extents, is_plain);
}

static void insert_label(random_source *random, char *labels, int64_t *shape, char label,
                         int64_t extent) {
    const size_t rank = strlen(labels), at = (size_t)random_below(random, (int64_t)rank + 1);
    memmove(labels + at + 1, labels + at, rank - at + 1);
    memmove(shape + at + 1, shape + at, (rank - at) * sizeof *shape);
    labels[at] = label;
    shape[at] = extent;
}

/* A role says how often an index is in a, b and c, and 'o' gives it the extent 1 there. */
trial random_trial(sinter_context *ctx, random_source *random, trial_types types) {
    static const char *const roles[] = {"101", "011", "110", "101", "011", "110", "101",
                                        "011", "110", "111", "111", "100", "010", "200",
                                        "201", "120", "o11", "1o1", "o10"};
    static const int64_t extents[] = {1, 2, 3, 4, 5, 7, 8, 8, 12, 16, 16, 24, 33, 40, 64, 72, 130};
    char labels[3][SINTER_MAX_RANK + 1] = {""}, spec[3 * SINTER_MAX_RANK + 8];
    int64_t shapes[3][SINTER_MAX_RANK], counts[3] = {1, 1, 1}, products = 1;
    for (int index = 0, wanted = (int)random_below(random, 9); index < wanted; ++index) {
        const char *role = roles[random_below(random, COUNT_OF(roles))];
        const int64_t extent =
            random_below(random, 80) ? extents[random_below(random, COUNT_OF(extents))] : 0;
        const int64_t size = extent > 0 ? extent : 1;
        bool fits = products * size <= 1000000;
        for (int t = A; t <= C; ++t)
            fits &= counts[t] * (role[t] == '2' ? size * size : role[t] == '1' ? size : 1) <= 20000;
        for (int t = A; t <= C && fits; ++t)
            for (int use = role[t] == 'o' ? 1 : role[t] - '0'; use > 0; --use) {
                insert_label(random, labels[t], shapes[t], "aBcDeFgH"[index],
                             role[t] == 'o' ? 1 : extent);
                counts[t] *= role[t] == 'o' ? 1 : size;
            }
        products *= fits ? size : 1;
    }
    const int64_t stars = random_below(random, 4);
    snprintf(spec, sizeof spec, "%s%s,%s%s->%s", labels[A], stars & 1 ? "*" : "", labels[B],
             stars & 2 ? "*" : "", labels[C]);
    return trial_open(ctx, random, types, spec, shapes, random_below(random, 2));
}

void trial_close(trial *t) {
    for (int which = A; which <= C; ++which) {
        discard(&t->tensors[which]);
        free(t->values[which]);
    }
    free(t->c_image);
}

void trial_reset(trial *t) {
    OK(sinter_upload(t->ctx, t->c_image, &t->tensors[C].view));
}

static number value_at(const void *values, int64_t offset) {
    return ((const number *)values)[offset];
}

void trial_check(const trial *t, const char *how) {
    enum { MOST_PRODUCTS = 150000, FEWEST_SAMPLES = 6 };
    sinter_tensor layouts[2];
    labelled_input inputs[2];
    for (int which = A; which <= B; ++which) {
        layouts[which] = row_major(t->tensors[which].view.rank, t->tensors[which].view.shape).view;
        inputs[which] = (labelled_input){&layouts[which], t->labels[which], t->conjugates[which],
                                         value_at, t->values[which]};
    }
    const placed *c = &t->tensors[C];
    number *got = fetch(c);
    for (int64_t i = 0; i < c->count; ++i)
        REQUIRE(!isnan(creal(got[i]) + cimag(got[i])), "%s in %s by %s left a NaN at %" PRId64,
                t->spec, sinter_dtype_name(t->dtype), how, i);
    const int64_t terms = 1 + (int64_t)sqrt((double)t->tensors[A].count *
                                            (double)t->tensors[B].count / (double)(c->count + 1));
    const int64_t samples = FEWEST_SAMPLES + MOST_PRODUCTS / (terms + 8);
    random_source random = {(uint64_t)c->count};
    for (int64_t s = 0; s < samples && s < c->count; ++s) {
        const int64_t i = samples >= c->count ? s
                          : s == 0            ? c->count - 1
                                              : random_below(&random, c->count);
        double magnitude;
        const number sum = contracted_element(inputs, &c->view, t->labels[C], i, &magnitude);
        const number wanted = t->alpha * sum + t->beta * t->values[C][i];
        const double tolerance = contraction_tolerance(
            t->tensors[A].view.dtype, t->dtype, wanted,
            cabs(t->alpha) * magnitude + cabs(t->beta * t->values[C][i]), terms);
        REQUIRE(cabs(got[i] - wanted) <= tolerance,
                "%s in %s by %s: element %" PRId64 " of %" PRId64 " is %g, not %g", t->spec,
                sinter_dtype_name(t->dtype), how, i, c->count, creal(got[i]), creal(wanted));
    }
    free(got);
}

sinter_contraction_info info_of(const sinter_contraction *plan) {
    sinter_contraction_info info = SINTER_CONTRACTION_INFO_INIT;
    OK(sinter_contraction_get_info(plan, &info));
    return info;
}

sinter_contraction *trial_plan(const trial *t, sinter_contraction_kernel kernel,
                               int64_t workspace_limit) {
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    sinter_contraction *plan;
    options.kernel = kernel;
    options.workspace_limit = workspace_limit;
    const sinter_status status =
        sinter_contraction_create(t->ctx, &options, t->spec, &t->tensors[A].view,
                                  &t->tensors[B].view, &t->tensors[C].view, &plan);
    if (status != SINTER_OK && kernel >= SINTER_KERNEL_BLAS &&
        strstr(sinter_last_error(), "asks for"))
        return NULL;
    OK(status);
    int64_t own_size = 0;
    for (int which = A; which <= C; ++which)
        own_size +=
            t->tensors[which].count * (int64_t)sinter_dtype_size(t->tensors[which].view.dtype);
    const sinter_contraction_info info = info_of(plan);
    REQUIRE(info.workspace_bytes <= (workspace_limit < 0 ? own_size : workspace_limit),
            "%s takes too much workspace", info.description);
    REQUIRE(t->tensors[C].count == 0 ? info.kernel == SINTER_KERNEL_ANY
                                     : kernel == SINTER_KERNEL_ANY || info.kernel == kernel,
            "got %s", info.description);
    return plan;
}

void trial_run(trial *t, const sinter_contraction *plan) {
    trial_reset(t);
    OK(sinter_contraction_run(t->ctx, plan, scalar_for(t->dtype, t->alpha), &t->tensors[A].view,
                              &t->tensors[B].view, scalar_for(t->dtype, t->beta),
                              &t->tensors[C].view));
    trial_check(t, info_of(plan).description);
}
