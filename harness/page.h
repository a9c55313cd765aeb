/* Self-contained HTML reports: one file that opens from anywhere, with no server and no network. */
#pragma once

#include "common/embedded.h"
#include "common/file.h"

/* Writes the embedded file `name`, atomically. Each `{{NAME}}` in it becomes the text of another of
 * `files`, and `{{data}}` becomes `data`, which is safe inside a <script type="application/json">
 * whatever its strings hold. */
bool tp_page_write(const char *path, const struct tp_embedded_file *files, const char *name,
                   const cJSON *data, struct tp_error *error);
