/* Users' text in Markdown and in XML, where it must stay text. */
#pragma once

#include "common/buffer.h"

/* A span or a block of code must be fenced by more backticks than it holds in a row. */
void tp_markdown_fence(struct tp_buffer *out, const char *text, size_t shortest);
/* A code span, of which a forge makes no link, mention or markup. A long text is cut short. */
void tp_markdown_code(struct tp_buffer *out, const char *whole, bool in_table);

/* Escapes for an attribute or for content. What XML can't hold at all becomes "?". */
void tp_xml_text(struct tp_buffer *xml, const char *text);
void tp_xml_attribute(struct tp_buffer *xml, const char *name, const char *value);

struct tp_junit_totals {
    const char *name;
    size_t tests;
    int failures;
    int errors;
    double seconds; /* or 0 to leave it out */
};

/* What goes before and after the test cases of a JUnit file. */
void tp_junit_open(struct tp_buffer *xml, const struct tp_junit_totals *totals);
void tp_junit_close(struct tp_buffer *xml);
