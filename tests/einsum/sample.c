#include "tests/einsum/sample.h"

#include "tests/reference/slices.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void split_spec(sample *s) {
    for (const char *at = s->spec;; ++s->count) {
        const size_t length = strcspn(at, "*,-");
        memcpy(s->terms[s->count], at, length);
        s->conjugates[s->count] = at[length] == '*';
        at += length + s->conjugates[s->count];
        if (!*at)
            return;
        at += *at == ',' ? 1 : 2;
    }
}

static void place_units(sample *s, random_source *random, sinter_dtype dtype, int t,
                        arrangement where) {
    const int64_t count = element_count(&where.view);
    const size_t size = sinter_dtype_size(dtype);
    char *elements = must_allocate(count, size);
    for (int64_t i = 0; i < count; ++i) {
        const double sign = random_below(random, 2) ? 1 : -1;
        if (is_complex_type(dtype))
            store_number(dtype, random_below(random, 2) ? sign : make_number(0, sign),
                         elements + (size_t)i * size);
        else
            store_float(dtype, sign, elements + (size_t)i * size);
    }
    s->tensors[t] = place_raw(s->ctx, dtype, where, elements);
    s->values[t] = fetch(&s->tensors[t]);
    s->inputs[t] = &s->tensors[t].view;
    free(elements);
}

sample *mixed_sample_open(sinter_context *ctx, random_source *random, sample_types types,
                          const char *spec, const char *extents, bool is_plain) {
    sample *s = must_allocate(1, sizeof *s);
    s->ctx = ctx;
    snprintf(s->spec, sizeof s->spec, "%s", spec);
    split_spec(s);
    bool is_known[LETTERS] = {0};
    for (int t = 0; t <= s->count; ++t) {
        const int rank = (int)strlen(s->terms[t]);
        const bool is_input = t < s->count;
        const int64_t broadcast = is_plain || !is_input ? 0 : 'a' + random_below(random, 20);
        int64_t shape[SINTER_MAX_RANK];
        for (int axis = 0; axis < rank; ++axis) {
            const int letter = (unsigned char)s->terms[t][axis];
            const char *given = strchr(extents, letter);
            s->extents[letter] = given ? strtoll(given + 2, NULL, 10) : 2;
            shape[axis] = letter == broadcast && is_known[letter] ? 1 : s->extents[letter];
        }
        for (int axis = 0; axis < rank; ++axis)
            is_known[(int)s->terms[t][axis]] = true;
        const sinter_dtype dtype = !is_input               ? types.output
                                   : types.others >> t & 1 ? types.other
                                                           : types.usual;
        place_units(s, random, dtype, t,
                    is_plain ? row_major(rank, shape)
                             : random_layout(random, rank, shape, is_input));
    }
    s->output = &s->tensors[s->count].view;
    return s;
}

sample *sample_open(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                    const char *spec, const char *extents, bool is_plain) {
    return mixed_sample_open(ctx, random, (sample_types){dtype, dtype, dtype, 0}, spec, extents,
                             is_plain);
}

void sample_close(sample *s) {
    for (int t = 0; t <= s->count; ++t) {
        discard(&s->tensors[t]);
        free(s->values[t]);
    }
    free(s);
}

void random_spec(random_source *random, int count, int letters, char spec[SPEC_BYTES]) {
    bool is_used[LETTERS] = {0};
    for (int t = 0; t < count; ++t) {
        for (int64_t rank = random_below(random, 5); rank > 0; --rank, ++spec) {
            *spec = (char)('a' + random_below(random, letters));
            is_used[(int)*spec] = true;
        }
        spec +=
            sprintf(spec, "%s%s", random_below(random, 4) ? "" : "*", t + 1 < count ? "," : "->");
    }
    for (int letter = 'a' + letters - 1; letter >= 'a'; --letter)
        if (is_used[letter] && random_below(random, 3) == 0)
            *spec++ = (char)letter;
    *spec = 0;
}

static number term_at(const sample *s, const int64_t *positions) {
    number term = 1;
    for (int t = 0; t < s->count; ++t) {
        const int64_t *shape = s->inputs[t]->shape;
        int64_t index = 0;
        for (int axis = 0; s->terms[t][axis]; ++axis)
            index = index * shape[axis] + (shape[axis] > 1 ? positions[(int)s->terms[t][axis]] : 0);
        term *= s->conjugates[t] ? conj(s->values[t][index]) : s->values[t][index];
    }
    return term;
}

static number element_by_loops(const sample *s, int64_t index, int64_t *terms) {
    const char *kept = s->terms[s->count];
    int64_t positions[LETTERS] = {0};
    int summed[LETTERS], count = 0;
    for (int axis = s->output->rank - 1; axis >= 0; index /= s->output->shape[axis--])
        positions[(int)kept[axis]] = index % s->output->shape[axis];
    *terms = 1;
    for (int letter = 'A'; letter <= 'z'; ++letter)
        if (strchr(s->spec, letter) && !strchr(kept, letter)) {
            summed[count++] = letter;
            *terms *= s->extents[letter];
        }
    number sum = 0;
    for (int64_t term = 0; term < *terms; ++term) {
        sum += term_at(s, positions);
        for (int i = 0; i < count && ++positions[summed[i]] == s->extents[summed[i]]; ++i)
            positions[summed[i]] = 0;
    }
    return sum;
}

static number rounded_once(sinter_dtype dtype, number exact) {
    uint16_t element;
    if (dtype >= SINTER_F32)
        return exact;
    store_float(dtype, creal(exact), &element);
    return load_any(dtype, &element);
}

void sample_check(sample *s, number alpha, number beta) {
    enum { MOST_TERMS = 400000 };
    const int64_t count = s->tensors[s->count].count;
    number *got = fetch(&s->tensors[s->count]), *before = s->values[s->count];
    for (int64_t i = 0, terms; i < count; i += 1 + count * terms / MOST_TERMS) {
        const number exact = rounded_once(s->output->dtype, alpha * element_by_loops(s, i, &terms) +
                                                                beta * before[i]);
        REQUIRE(got[i] == exact, "%s in %s: element %" PRId64 " is %g%+gi, not %g%+gi", s->spec,
                sinter_dtype_name(s->output->dtype), i, creal(got[i]), cimag(got[i]), creal(exact),
                cimag(exact));
    }
    free(before);
    s->values[s->count] = got;
}

sinter_einsum_plan *sample_plan(const sample *s, int64_t limit, const int *order) {
    sinter_einsum_options options = SINTER_EINSUM_OPTIONS_INIT;
    sinter_einsum_plan *plan = NULL;
    options.workspace_limit = limit;
    options.order = order;
    const sinter_status status =
        sinter_einsum_create(s->ctx, &options, s->spec, s->count, s->inputs, s->output, &plan);
    if (status != SINTER_OK)
        REFUSED(status, "bytes of workspace, but the limit is");
    return plan;
}

sinter_einsum_info einsum_info_of(const sinter_einsum_plan *plan) {
    sinter_einsum_info info = SINTER_EINSUM_INFO_INIT;
    OK(sinter_einsum_get_info(plan, &info));
    return info;
}
