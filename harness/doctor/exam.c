#include "harness/doctor/exam.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/embedded.h"
#include "common/json.h"

extern const struct tp_embedded_file tp_doctor_scenes[];

void tp_exam_note(struct tp_exam *exam, enum tp_finding finding, const char *format, ...)
{
    static const char *const names[] = {"good", "note", "fault"};
    char detail[sizeof(((struct tp_error *)0)->detail)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof(detail), format, arguments);
    va_end(arguments);
    const char *tier = exam->tier ? exam->tier : "";
    printf("  %-5s  %-9s  %-4s  %s\n", names[finding], exam->check, tier, detail);
    fflush(stdout);

    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "check", exam->check);
    tp_json_add_known_text(json, "tier", tier);
    tp_json_add_text(json, "finding", names[finding]);
    tp_json_add_text(json, "detail", detail);
    cJSON_AddItemToArray(exam->findings, json);
    exam->faulty |= finding == TP_FINDING_FAULT;
}

void tp_exam_attach(struct tp_exam *exam, const char *name, const struct tp_image *image)
{
    struct tp_buffer file = {0};
    struct tp_error ignored;
    if (tp_png_encode_fast(image, &file, &ignored)) {
        struct tp_buffer text = {0};
        tp_buffer_base64(&text, tp_buffer_bytes(&file));
        tp_json_add_text(exam->findings->child->prev, name, text.data);
        tp_buffer_finish(&text);
    }
    tp_buffer_finish(&file);
}

cJSON *tp_exam_query(const char *device, const char *tier)
{
    cJSON *query = cJSON_CreateObject();
    tp_query_set_text(query, "device", device);
    tp_query_set_text(query, "tier", tier);
    return query;
}

static struct tp_scene_file *open_scene(const char *name)
{
    const struct tp_embedded_file *file = tp_doctor_scenes;
    while (strcmp(tp_path_name(file->name), name) != 0)
        file++;
    return tp_scene_file_create(NULL, name, cJSON_Parse(file->text));
}

bool tp_exam_render(struct tp_exam *exam, const char *scene, cJSON *query, struct tp_image *image,
                    struct tp_error *error)
{
    struct tp_scene_file *opened = open_scene(scene);
    struct tp_buffer file = {0};
    cJSON *record = tp_client_render(exam->client, opened, query, &file, error);
    bool rendered = record && tp_png_decode(tp_buffer_bytes(&file), image, error);
    cJSON_Delete(record);
    cJSON_Delete(query);
    tp_buffer_finish(&file);
    tp_scene_file_destroy(opened);
    return rendered;
}

cJSON *tp_exam_profile(struct tp_exam *exam, const char *scene, cJSON *query,
                       struct tp_error *error)
{
    struct tp_scene_file *opened = open_scene(scene);
    cJSON *profile = tp_client_profile(exam->client, opened, query, error);
    cJSON_Delete(query);
    tp_scene_file_destroy(opened);
    return profile;
}
