/* A graph as Graphviz DOT. A loop is a diamond, and its body a cluster that leads back to it. */
#include "host/graph/graph.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* Graphviz reads backslash escapes and HTML entities in a label. */
static void print_label(FILE *out, const char *text) {
    fputs("label=\"", out);
    for (const unsigned char *at = (const unsigned char *)text; *at; ++at) {
        if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at);
        else if (*at == '&')
            fputs("&amp;", out);
        else if (*at == '\n')
            fputs("\\n", out);
        else
            fputc(*at < ' ' ? ' ' : *at, out);
    }
    fputc('"', out);
}

// NOLINTNEXTLINE(misc-no-recursion): loops nest only a few deep
static void print_nodes(FILE *out, const graph_node *first, int indent) {
    for (const graph_node *node = first; node; node = node->next) {
        fprintf(out, "%*sn%" PRId64 " [%s", indent, "", node->number,
                node->run ? "" : "shape=diamond, ");
        print_label(out, node->label);
        fputs("];\n", out);
        if (!node->body)
            continue;
        fprintf(out, "%*ssubgraph cluster_%" PRId64 " {\n%*slabel=\"\";\n", indent, "",
                node->number, indent + 2, "");
        print_nodes(out, node->body, indent + 2);
        fprintf(out, "%*s}\n", indent, "");
    }
}

/* Edges come last, because one inside a cluster would draw both its nodes there. */
static sinter_status print_dot(const sinter_graph *graph, FILE *out) {
    if (!graph || !out)
        return REFUSE("%s is NULL", graph ? "stream" : "graph");
    fputs("digraph {\n  ", out);
    print_label(out, graph->label);
    fputs(";\n  node [shape=box];\n", out);
    print_nodes(out, graph->nodes.first, 2);
    for (const graph_node *node = graph->nodes.first; node; node = node->recorded_next) {
        if (node->predecessor >= 0)
            fprintf(out, "  n%" PRId64 " -> n%" PRId64 ";\n", node->predecessor, node->number);
        if (node->loop && !node->next)
            fprintf(out, "  n%" PRId64 " -> n%" PRId64 " [style=dashed];\n", node->number,
                    node->loop->number);
    }
    fputs("}\n", out);
    if (fflush(out) != 0 || ferror(out))
        return FAIL(SINTER_IO_ERROR, "cannot write to the stream: %s", strerror(errno));
    return SINTER_OK;
}

sinter_status sinter_graph_print_dot(const sinter_graph *graph, FILE *stream) {
    RETURN_SCOPED(print_dot(graph, stream));
}
