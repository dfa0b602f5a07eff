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

char *kernel_source(const kernel_request *request) {
    static const char *const types[] = {SINTER_EACH_ELEMENT(TYPE_NAME, ~)};
    static const char *const kinds[REDUCE_KERNEL_KINDS] = {
        [KERNEL_PACKED] = "packed", [KERNEL_STRIDED] = "strided", [KERNEL_STAGED] = "staged"};
    const sinter_functor_text *text = &request->functor->text;
    const char *type = types[request->type], *kind = kinds[request->kind];
    char *source = NULL;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (!out)
        return NULL;
    fprintf(out, "// Sinter %s, headers %s, sm_%d, %s\n", sinter_version(), embedded_headers_digest,
            request->capability, SINTER_STRING(KERNEL_OPTIONS));
    fprintf(out,
            "#include \"reductions/gpu/nvrtc_prelude.cuh\"\n#include \"reductions/gpu/%s.cuh\"\n"
            "#define SINTER_CLAUSES %s\n#line 1 \"clauses\"\n"
            "SINTER_FUNCTOR_CONSTANTS(user, SINTER_CLAUSES)\n"
            "SINTER_BEGIN_PRE(%s, user, SINTER_CLAUSES)\n",
            kind, text->clauses, type);
    if (strstr(text->clauses, "long double")) /* NVRTC would take it for double without a word */
        fputs("#error a GPU has no long double\n", out);
    write_statements(out, "pre", text->pre);
    fprintf(out, "SINTER_BEGIN_OP(%s, user, SINTER_CLAUSES)\n", type);
    write_statements(out, "op", text->op);
    fputs("SINTER_BEGIN_POST\n", out);
    write_statements(out, "post", text->post);
    fputs("SINTER_END_HOOKS SINTER_BEGIN_FINISH(user, SINTER_CLAUSES)\n", out);
    write_statements(out, "finish", text->finish);
    fprintf(out,
            "SINTER_END_FINISH SINTER_FUNCTOR_TYPE(%s, user)\n"
            "#define SINTER_KERNEL sinter::%s_kernel<%s_user_functor>\n",
            type, kind, type);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(source);
        return NULL;
    }
    return source;
}
