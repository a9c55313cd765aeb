/* report.html. The page draws itself from the results; this only gives it them and the images. */
#include <string.h>

#include "harness/gate/results_json.h"
#include "harness/outputs.h"
#include "harness/page.h"
#include "harness/report/formats.h"

#define SCRIPT_START "document.currentScript.png = "

extern const struct tp_embedded_file tp_report_page[];

enum {
    /* Past this a page opens slowly, so further images are linked to where they lie. */
    EMBEDDED_BYTES = 16 << 20
};

static const struct tp_output_kind script_output = {"a report's copy of an image",
                                                    TP_NAMES(SCRIPT_START)};

/* Results may come from elsewhere, so a path gets no further than a PNG inside the folder. */
static bool read_image(const char *folder, const char *name, struct tp_buffer *file)
{
    char *inside = tp_path_normalize(name);
    char *path = tp_format("%s/%s", folder, inside);
    struct tp_error ignored;
    bool found = !tp_starts_with(inside, "../") && tp_file_read(path, file, &ignored) &&
                 tp_starts_with(tp_buffer_text(file), "\x89PNG");
    free(path);
    free(inside);
    return found;
}

/* A page that is opened as a file may show a linked image, but not read its pixels. It may run a
 * script, so the image is written again as one. */
static bool write_script(const char *folder, const char *name, const char *base64,
                         struct tp_error *error)
{
    char *path = tp_format("%s/%s" TP_IMAGE_SCRIPT_SUFFIX, folder, name);
    char *script = tp_format(SCRIPT_START "\"%s\";\n", base64);
    bool written =
        tp_output_write(path, &script_output, (struct tp_bytes){script, strlen(script)}, error);
    free(script);
    free(path);
    return written;
}

static bool add_images(const struct tp_frame_result *frame, const char *folder, cJSON *embedded,
                       size_t *bytes, struct tp_error *error)
{
    bool added = true;
    for (int role = 0; added && role < TP_IMAGE_ROLE_COUNT; role++) {
        const char *name = frame->images[role];
        struct tp_buffer file = {0};
        if (name && read_image(folder, name, &file)) {
            struct tp_buffer text = {0};
            tp_buffer_base64(&text, tp_buffer_bytes(&file));
            if (*bytes + file.size <= EMBEDDED_BYTES) {
                cJSON_AddStringToObject(embedded, name, text.data);
                *bytes += file.size;
            } else if (role != TP_IMAGE_HEAT) {
                added = write_script(folder, name, text.data, error);
            }
            tp_buffer_finish(&text);
        }
        tp_buffer_finish(&file);
    }
    return added;
}

bool tp_html_report_write(const struct tp_results *results, const char *folder,
                          struct tp_error *error)
{
    cJSON *data = cJSON_CreateObject();
    cJSON_AddItemToObject(data, "results", tp_results_to_json(results));
    cJSON *embedded = cJSON_AddObjectToObject(data, "images");
    size_t bytes = 0;
    bool written = true;
    for (int passing = 0; passing <= 1; passing++) {
        TP_EACH (frame, results->frames) {
            if (frame->pass == passing)
                written = written && add_images(frame, folder, embedded, &bytes, error);
        }
    }
    char *path = tp_format("%s/" TP_HTML_REPORT, folder);
    written = written && tp_page_write(path, tp_report_page, "report.html", data, error);
    free(path);
    cJSON_Delete(data);
    return written;
}
