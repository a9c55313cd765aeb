/* Mesa's drivers each print a line for a stage that they have compiled, such as
 * "MESA_SHADER_FRAGMENT shader: 17 inst, 0.5 cycles, 2 threads, 0 loops, 0:0 spills:fills". */
#include "renderer/cost/figures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"

enum {
    REASON_LINES = 3 /* the rest mostly follow from the first */
};

static const double largest_figure = 1e9;

static bool is_among(const char *const *words, const char *word)
{
    return tp_name_index(words, word) >= 0;
}

static struct tp_stage_figures read_stage(char *list)
{
    struct tp_stage_figures stage = {0};
    while (list) {
        char *label = NULL;
        double value = strtod(strsep(&list, ","), &label);
        if (!(value >= 0 && value <= largest_figure))
            continue;
        label += strspn(label, ":0123456789 ");
        if (strcmp(label, "inst") == 0)
            stage.instructions = value;
        else if (is_among(TP_NAMES("cycles", "estimated-cycles"), label))
            stage.cycles = value;
        else if (is_among(TP_NAMES("spills:fills", "stp"), label))
            stage.spills = value;
        else if (is_among(TP_NAMES("threads", "waves"), label))
            stage.threads = value;
        else if (strcmp(label, "loops") == 0)
            stage.loops = value > 0;
    }
    return stage;
}

static void add_run(struct tp_stage_figures *sum, const struct tp_stage_figures *run)
{
    sum->threads = sum->threads ? fmin(sum->threads, run->threads) : run->threads;
    sum->instructions += run->instructions;
    sum->cycles += run->cycles;
    sum->spills += run->spills;
    sum->loops |= run->loops;
}

/* A failed back end prints its whole listing too, and a bad call every overload. */
static bool is_complaint(const char *line)
{
    if (line[0] == ' ' || tp_starts_with(line, "decl_") || strstr(line, "warning: ") ||
        strstr(line, "error:    "))
        return false;
    for (const char *const *word =
             TP_NAMES("error", "fail", "support", "assert", "too many", "too big", "unknown");
         *word; word++) {
        if (strcasestr(line, *word))
            return true;
    }
    return false;
}

static void add_reason(struct tp_figures *figures, const char *line)
{
    size_t length = strlen(figures->reason);
    int lines = length > 0;
    for (const char *at = figures->reason; (at = strchr(at, '\n')); at++)
        lines++;
    if (lines < REASON_LINES && !strstr(figures->reason, line))
        snprintf(figures->reason + length, sizeof(figures->reason) - length, "%s%s",
                 length ? "\n" : "", line);
}

struct reading {
    struct tp_figures *figures;
    bool has_vertex;
    bool has_fragment;
    bool saw_loop; /* in a listing, since the last stage */
};

static void read_line(struct reading *reading, char *line)
{
    static const char mark[] = " shader: ";
    char *rest = line + strcspn(line, " ");
    reading->saw_loop |= strcmp(line + strspn(line, " \t"), "loop {") == 0;
    if (!tp_starts_with(rest, mark) || !strstr(rest, " inst")) {
        if (is_complaint(line))
            add_reason(reading->figures, line);
        return;
    }
    *rest = '\0';
    struct tp_stage_figures stage = read_stage(rest + strlen(mark));
    stage.loops |= reading->saw_loop;
    if (is_among(TP_NAMES("MESA_SHADER_FRAGMENT", "FRAG"), line)) {
        reading->figures->fragment = stage;
        reading->has_fragment = true;
    } else if (tp_starts_with(line, "MESA_SHADER_") || is_among(TP_NAMES("VERT", "BVERT"), line)) {
        add_run(&reading->figures->vertex, &stage);
        reading->has_vertex = true;
    }
    reading->saw_loop = false;
}

static enum tp_compiler_verdict judge(const struct reading *reading, const char *last_line)
{
    if (strcmp(last_line, "bad vertex") == 0)
        return TP_BAD_VERTEX_SHADER;
    if (strcmp(last_line, "bad fragment") == 0)
        return TP_BAD_FRAGMENT_SHADER;
    /* A link succeeds even where the back end gives up, and then a stage has no figures. */
    bool whole = strcmp(last_line, "linked") == 0 && reading->has_vertex && reading->has_fragment;
    return whole ? TP_COMPILES : TP_BAD_PROGRAM;
}

void tp_figures_parse(struct tp_bytes record, struct tp_figures *figures)
{
    memset(figures, 0, sizeof(*figures));
    struct reading reading = {figures};
    struct tp_buffer text = {0};
    tp_buffer_append(&text, record.data, record.size);
    const char *last_line = "";
    for (char *rest = text.data; rest;) {
        char *line = strsep(&rest, "\n");
        read_line(&reading, line);
        last_line = line;
    }
    figures->verdict = judge(&reading, last_line);
    if (figures->verdict == TP_COMPILES) {
        memset(figures->reason, 0, sizeof(figures->reason));
    } else {
        if (!figures->reason[0])
            add_reason(figures, reading.has_vertex ? "the compiler gave up on its fragment shader"
                                                   : "the compiler gave up on its vertex shader");
        figures->vertex = figures->fragment = (struct tp_stage_figures){0};
    }
    tp_buffer_finish(&text);
}
