/* Reads an einsum spec. */
#include "host/contract/labels.h"

#include "host/core/shapes.h"

#include <stdio.h>

/* One tensor's part of the spec. */
typedef struct term {
    int count, before_ellipsis; /* letters; the latter is -1 if there is none */
    char letters[SINTER_MAX_RANK];
} term;

typedef struct reader {
    const char *text, *at;
} reader;

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool accept(reader *in, const char *word) {
    in->at += strspn(in->at, " \t\r\n");
    const bool is_there = strncmp(in->at, word, strlen(word)) == 0;
    in->at += is_there ? strlen(word) : 0;
    return is_there;
}

static sinter_status read_term(reader *in, const char *name, term *out) {
    *out = (term){.before_ellipsis = -1};
    for (;;) {
        if (accept(in, "...")) {
            if (out->before_ellipsis >= 0)
                return REFUSE("\"%.200s\" has a second '...' for %s", in->text, name);
            out->before_ellipsis = out->count;
        } else if (!is_letter(*in->at)) {
            return SINTER_OK;
        } else if (out->count == SINTER_MAX_RANK) {
            return REFUSE("\"%.200s\" has more than %d indices for %s", in->text, SINTER_MAX_RANK,
                          name);
        } else {
            out->letters[out->count++] = *in->at++;
        }
    }
}

/* NumPy's rule: the ellipsis, and then the letters that occur once, in the order of their codes. */
static sinter_status implicit_output(const term inputs[2], term *out) {
    int uses['z' + 1] = {0};
    *out = (term){.before_ellipsis = 0};
    for (int t = 0; t < 2; ++t)
        for (int i = 0; i < inputs[t].count; ++i)
            ++uses[(int)inputs[t].letters[i]];
    for (int letter = 'A'; letter <= 'z'; ++letter) {
        if (uses[letter] == 1 && out->count == SINTER_MAX_RANK)
            return REFUSE("without \"->\", c would have more than %d axes", SINTER_MAX_RANK);
        if (uses[letter] == 1)
            out->letters[out->count++] = (char)letter;
    }
    return SINTER_OK;
}

static sinter_status read_spec(const char *spec, term terms[TENSORS], bool conjugates[2]) {
    reader in = {spec, spec};
    TRY(read_term(&in, "a", &terms[TENSOR_A]));
    conjugates[TENSOR_A] = accept(&in, "*");
    if (!accept(&in, ","))
        return REFUSE_TEXT(spec, in.at,
                           conjugates[TENSOR_A] ? "','" : "a letter, '...', '*' or ','");
    TRY(read_term(&in, "b", &terms[TENSOR_B]));
    conjugates[TENSOR_B] = accept(&in, "*");
    if (!accept(&in, "->"))
        return *in.at ? REFUSE_TEXT(spec, in.at, "\"->\" or the end, after two inputs")
                      : implicit_output(terms, &terms[TENSOR_C]);
    TRY(read_term(&in, "c", &terms[TENSOR_C]));
    return *in.at ? REFUSE_TEXT(spec, in.at, "a letter, '...' or the end") : SINTER_OK;
}

/* `spread` axes go to the ellipsis. */
static sinter_status label_axes(const char *spec, const term *given, int spread, const view *owner,
                                int *out) {
    const int rank = owner->tensor->rank;
    if (given->count + spread != rank)
        return REFUSE("\"%.200s\" gives %s the indices \"%.*s\"%s, which is %d axes, but it is %s",
                      spec, owner->name, given->count, given->letters,
                      spread > 0 ? " and '...'" : "", given->count + spread,
                      shape_text_of(owner->tensor).text);
    for (int axis = 0, letter = 0; axis < rank; ++axis) {
        const int within = axis - given->before_ellipsis;
        out[axis] = within >= 0 && within < spread ? within - spread : given->letters[letter++];
    }
    return SINTER_OK;
}

sinter_status labels_from_spec(const char *spec, const view views[TENSORS], labels *out) {
    term terms[TENSORS];
    int widest = 0;
    out->are_letters = true;
    TRY(read_spec(spec, terms, out->conjugates));
    for (int t = TENSOR_A; t <= TENSOR_B; ++t) {
        const int spare = views[t].tensor->rank - terms[t].count;
        const int spread = terms[t].before_ellipsis >= 0 && spare > 0 ? spare : 0;
        TRY(label_axes(spec, &terms[t], spread, &views[t], out->of[t]));
        widest = spread > widest ? spread : widest;
    }
    if (widest > 0 && terms[TENSOR_C].before_ellipsis < 0)
        return REFUSE("in \"%.200s\", '...' stands for %d axes, so the output needs one too", spec,
                      widest);
    return label_axes(spec, &terms[TENSOR_C], widest, &views[TENSOR_C], out->of[TENSOR_C]);
}

const char *label_name(const labels *all, int label, char room[LABEL_NAME_BYTES]) {
    snprintf(room, LABEL_NAME_BYTES,
             !all->are_letters ? "index %d"
             : label < 0       ? "axis %d of '...'"
                               : "index %c",
             label);
    return room;
}
