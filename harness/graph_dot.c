#include "harness/graph_dot.h"

#include <ctype.h>
#include <string.h>

#include "common/json.h"

const struct tp_output_kind tp_dot_output = {"a frame's graph in DOT", TP_NAMES("digraph frame")};

static void add_text(struct tp_buffer *dot, const char *text)
{
    for (; *text; text++) {
        if (*text == '&')
            tp_buffer_printf(dot, "&amp;");
        else
            tp_buffer_printf(dot, "%s%c", strchr("\"\\", *text) ? "\\" : "",
                             iscntrl((unsigned char)*text) ? ' ' : *text);
    }
}

static void add_pass(struct tp_buffer *dot, const cJSON *pass, int index)
{
    const cJSON *target = tp_json_member(pass, "target");
    bool cached = tp_json_flag(pass, "cached");
    tp_buffer_printf(dot, "    p%d [label=\"", index);
    add_text(dot, tp_json_text(pass, "name"));
    tp_buffer_printf(dot, cached ? "\\ncached" : "\\n%.2f ms", tp_json_number(pass, "ms"));
    tp_buffer_printf(dot, "\\n%dx%d ", tp_json_integer(target, "width"),
                     tp_json_integer(target, "height"));
    add_text(dot, tp_json_text(target, "format"));
    if (tp_json_integer(target, "samples") > 1)
        tp_buffer_printf(dot, ", %d samples", tp_json_integer(target, "samples"));
    tp_buffer_printf(dot, ", %.1f MiB\"%s];\n", tp_json_number(target, "bytes") / (1 << 20),
                     cached ? ", style=dashed" : "");

    const cJSON *read = NULL;
    cJSON_ArrayForEach (read, tp_json_member(pass, "reads"))
        tp_buffer_printf(dot, "    p%d -> p%d;\n", read->valueint, index);
    if (tp_json_member(pass, "over"))
        tp_buffer_printf(dot, "    p%d -> p%d [style=bold, weight=8, label=\"draws over\"];\n",
                         tp_json_integer(pass, "over"), index);
}

bool tp_graph_write_dot(const char *path, const cJSON *graph, struct tp_error *error)
{
    struct tp_buffer dot = {0};
    tp_buffer_printf(&dot, "digraph frame {\n    node [shape=box];\n");
    int index = 0;
    const cJSON *pass = NULL;
    cJSON_ArrayForEach (pass, graph)
        add_pass(&dot, pass, index++);
    tp_buffer_printf(&dot, "}\n");
    bool written = tp_output_write(path, &tp_dot_output, tp_buffer_bytes(&dot), error);
    tp_buffer_finish(&dot);
    return written;
}
