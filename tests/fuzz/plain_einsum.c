#include "tests/fuzz/plain_einsum.h"

#include <ctype.h>
#include <string.h>

enum { ELLIPSIS = '.', ARROW = '>', MOST_TOKENS = 4 * SINTER_MAX_RANK };

/* A character for each token, without the spaces. */
static bool tokenize(const char *spec, char tokens[MOST_TOKENS + 1]) {
    int count = 0;
    for (; *spec; ++spec) {
        if (strchr(" \t\r\n", *spec))
            continue;
        if (strncmp(spec, "...", 3) == 0)
            spec += 2;
        else if (strncmp(spec, "->", 2) == 0)
            spec += 1;
        else if (!isalpha((unsigned char)*spec) && *spec != ',' && *spec != '*')
            return false;
        if (count == MOST_TOKENS)
            return false;
        tokens[count++] = *spec;
    }
    tokens[count] = '\0';
    return true;
}

static int occurrences(const char *text, int wanted) {
    int count = 0;
    for (; *text; ++text)
        count += *text == wanted;
    return count;
}

static bool expand(const char *term, int spread, char labels[SINTER_MAX_RANK + 1]) {
    const int ellipses = occurrences(term, ELLIPSIS);
    if (ellipses > 1 || strpbrk(term, ",*>") ||
        (int)strlen(term) + ellipses * (spread - 1) > SINTER_MAX_RANK)
        return false;
    for (; *term; ++term) {
        if (*term != ELLIPSIS)
            *labels++ = *term;
        else
            for (int code = spread; code > 0; --code)
                *labels++ = (char)code;
    }
    *labels = '\0';
    return true;
}

/* Ends `text` at the first `separator`, and gives what follows that, or NULL. */
static char *cut_at(char *text, int separator) {
    char *found = strchr(text, separator);
    if (found)
        *found++ = '\0';
    return found;
}

static bool output_is_sound(const plain_einsum *spec) {
    for (const char *label = spec->labels[C]; *label; ++label)
        if (occurrences(spec->labels[C], *label) > 1 ||
            (!strchr(spec->labels[A], *label) && !strchr(spec->labels[B], *label)))
            return false;
    return true;
}

bool plain_einsum_read(const char *spec, const int spreads[2], plain_einsum *out) {
    char tokens[MOST_TOKENS + 1], implicit[MOST_TOKENS + 1] = {ELLIPSIS};
    if (!tokenize(spec, tokens))
        return false;
    const char *output = cut_at(tokens, ARROW);
    for (int letter = 'A', count = 1; letter <= 'z'; ++letter)
        if (occurrences(tokens, letter) == 1)
            implicit[count++] = (char)letter;
    char *inputs[2] = {tokens, cut_at(tokens, ',')};
    if (!inputs[B])
        return false;
    int widest = 0;
    for (int t = A; t <= B; ++t) {
        const char *after_star = cut_at(inputs[t], '*');
        out->conjugates[t] = after_star != NULL;
        if ((after_star && *after_star) || !expand(inputs[t], spreads[t], out->labels[t]))
            return false;
        if (strchr(inputs[t], ELLIPSIS) && spreads[t] > widest)
            widest = spreads[t];
    }
    output = output ? output : implicit;
    return (widest == 0 || strchr(output, ELLIPSIS)) && expand(output, widest, out->labels[C]) &&
           output_is_sound(out);
}
