/* Reads an einsum spec. */
#include "host/contract/labels.h"

#include "host/core/shapes.h"

#include <sinter/einsum.h>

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
static sinter_status implicit_output(const term *inputs, int count, const char *name, term *out) {
    int uses['z' + 1] = {0};
    *out = (term){.before_ellipsis = 0};
    for (int t = 0; t < count; ++t)
        for (int i = 0; i < inputs[t].count; ++i)
            ++uses[(int)inputs[t].letters[i]];
    for (int letter = 'A'; letter <= 'z'; ++letter) {
        if (uses[letter] == 1 && out->count == SINTER_MAX_RANK)
            return REFUSE("without \"->\", %s would have more than %d axes", name, SINTER_MAX_RANK);
        if (uses[letter] == 1)
            out->letters[out->count++] = (char)letter;
    }
    return SINTER_OK;
}

static sinter_status read_spec(const char *spec, int count, const view *views, term *terms,
                               bool *conjugates) {
    reader in = {spec, spec};
    for (int t = 0; t < count; ++t) {
        TRY(read_term(&in, views[t].name, &terms[t]));
        conjugates[t] = accept(&in, "*");
        if (t + 1 < count && !accept(&in, ","))
            return REFUSE_TEXT(spec, in.at, conjugates[t] ? "','" : "a letter, '...', '*' or ','");
    }
    if (!accept(&in, "->"))
        return *in.at ? REFUSE_TEXT(spec, in.at,
                                    count == 2 ? "\"->\" or the end, after two inputs"
                                               : "\"->\" or the end")
                      : implicit_output(terms, count, views[count].name, &terms[count]);
    TRY(read_term(&in, views[count].name, &terms[count]));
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

sinter_status spec_label_axes(const char *spec, int count, const view *views,
                              int (*of)[SINTER_MAX_RANK], bool *conjugates) {
    term terms[SINTER_EINSUM_MAX_INPUTS + 1];
    int widest = 0;
    TRY(read_spec(spec, count, views, terms, conjugates));
    for (int t = 0; t < count; ++t) {
        const int spare = views[t].tensor->rank - terms[t].count;
        const int spread = terms[t].before_ellipsis >= 0 && spare > 0 ? spare : 0;
        TRY(label_axes(spec, &terms[t], spread, &views[t], of[t]));
        widest = spread > widest ? spread : widest;
    }
    if (widest > 0 && terms[count].before_ellipsis < 0)
        return REFUSE("in \"%.200s\", '...' stands for %d axes, so the output needs one too", spec,
                      widest);
    return label_axes(spec, &terms[count], widest, &views[count], of[count]);
}

sinter_status labels_from_spec(const char *spec, const view views[TENSORS], labels *out) {
    out->are_letters = true;
    return spec_label_axes(spec, 2, views, out->of, out->conjugates);
}
