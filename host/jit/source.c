/* Writes the CUDA text of one kernel. It expands the macros that the user's compiler did, around
   the same statements. */
#include "host/jit/headers.h"
#include "host/jit/kernel.h"

#include <sinter/functor.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The preprocessor left the statements on one line. With a line each, and the hook as the file's
   name, the compiler's log points at the one that it refuses. */
static void write_statements(FILE *out, const char *hook, const char *text) {
    fprintf(out, "#line 1 \"%s\"\n", hook);
    char quote = 0;
    for (int depth = 0; *text; ++text) {
        fputc(*text, out);
        if (quote && *text == '\\')
            fputc(*++text, out);
        else if (quote ? *text == quote : *text == '"' || *text == '\'')
            quote = (char)(quote ? 0 : *text);
        else if (!quote && (*text == '(' || *text == ')'))
            depth += *text == '(' ? 1 : -1;
        else if (!quote && depth == 0 && (*text == ';' || *text == '{' || *text == '}'))
            fputc('\n', out);
    }
    fputs("\n#line 1 \"clauses\"\n", out);
}

#define TYPE_NAME(T, unused) #T,

/* A part of the functor's text, with the macros that go before it. */
typedef struct text_part {
    const char *name, *opening;
} text_part;

static const text_part site_parts[] = {{"pre", "SINTER_BEGIN_PRE"},
                                       {"op", "SINTER_BEGIN_OP"},
                                       {"post", "SINTER_BEGIN_POST"},
                                       {"finish", "SINTER_END_HOOKS SINTER_BEGIN_FINISH"}};

static const text_part row_parts[] = {{"op", "SINTER_BEGIN_OPS"},
                                      {"row_sum, row_min or row_max", "SINTER_BEGIN_TERMS"},
                                      {"row_op", "SINTER_BEGIN_ROW_OPS"},
                                      {"finish", "SINTER_END_ROW_HOOK SINTER_BEGIN_FINISH"}};

/* The file and the template are named after `family`. */
static const struct {
    const char *family, *further_arguments;
} kinds[REDUCE_KERNEL_KINDS] = {
    [KERNEL_PACKED] = {"packed", ""},           [KERNEL_PITCHED] = {"pitched", ""},
    [KERNEL_STRIDED] = {"strided", ""},         [KERNEL_STAGED] = {"staged", ""},
    [KERNEL_ALIGNED_ROWS] = {"rows", ", true"}, [KERNEL_ANY_ROWS] = {"rows", ", false"},
    [KERNEL_PACKED_SHARE] = {"packed", ""},     [KERNEL_STRIDED_SHARE] = {"strided", ""},
    [KERNEL_STAGED_SHARE] = {"staged", ""}};

char *kernel_source(const kernel_request *request) {
    static const char *const elements[] = {SINTER_EACH_ELEMENT(TYPE_NAME, ~)};
    const sinter_functor_text *text = &request->functor->text;
    const text_part *parts = request->functor->rows.is_row_functor ? row_parts : site_parts;
    const char *element = elements[element_type_for(request->type)];
    const char *family = kinds[request->kind].family;
    const bool is_for_share = kernel_is_for_shares(request->kind);
    char *source = NULL;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (!out)
        return NULL;
    fprintf(out, "// Sinter %s, headers %s, sm_%d, %s\n", sinter_version(), embedded_headers_digest,
            request->capability, SINTER_STRING(KERNEL_OPTIONS));
    fprintf(out,
            "#include \"reductions/gpu/nvrtc_prelude.cuh\"\n#include \"reductions/gpu/%s.cuh\"\n"
            "%s#define SINTER_CLAUSES %s\n#line 1 \"clauses\"\n"
            "SINTER_FUNCTOR_CONSTANTS(user, SINTER_CLAUSES) SINTER_ROW_CONSTANTS(user, "
            "SINTER_CLAUSES)\n",
            family, is_for_share ? "#include \"reductions/gpu/for_share.cuh\"\n" : "",
            text->clauses);
    if (strstr(text->clauses, "long double")) /* NVRTC would take it for double without a word */
        fputs("#error a GPU has no long double\n", out);
    for (size_t p = 0; p < sizeof text->parts / sizeof *text->parts; ++p) {
        fprintf(out, "%s(%s, user, SINTER_CLAUSES)\n", parts[p].opening, element);
        write_statements(out, parts[p].name, text->parts[p]);
    }
    fprintf(out,
            "SINTER_END_FINISH SINTER_FUNCTOR_TYPE(%s, user, SINTER_CLAUSES)\n"
            "#define SINTER_KERNEL sinter::%s_kernel<%ssinter::Typed<%s_user_functor, %d>%s%s>\n",
            element, family, is_for_share ? "sinter::ForShare<" : "", element, request->type,
            is_for_share ? ">" : "", kinds[request->kind].further_arguments);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(source);
        return NULL;
    }
    return source;
}
