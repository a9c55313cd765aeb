#include "harness/farm/project.h"

#include <string.h>

#include "common/file.h"
#include "harness/farm/uploads.h"

static void add_project_above(struct tp_strings *projects, const char *file)
{
    char *real = realpath(file, NULL);
    for (char *slash = NULL; real && (slash = strrchr(real, '/'));) {
        *slash = '\0';
        char *marker = tp_format("%s/project.godot", real);
        bool found = tp_file_exists(marker);
        if (found)
            tp_strings_add(projects, "%s", marker);
        free(marker);
        if (found)
            break;
    }
    free(real);
}

static void add_shaders_projects(struct tp_strings *projects, const char *scene_path,
                                 const cJSON *json)
{
    if (cJSON_IsString(json) && json->string && strcmp(json->string, "shader") == 0) {
        char *path = tp_path_normalize(json->valuestring);
        char *on_disk = tp_upload_locate(scene_path, path);
        add_project_above(projects, on_disk);
        free(on_disk);
        free(path);
    }
    for (const cJSON *child = json->child; child; child = child->next)
        add_shaders_projects(projects, scene_path, child);
}

char *tp_project_locate(const char *scene_path, const cJSON *scene, const char *path,
                        struct tp_error *error)
{
    const char *relative = path + strlen(TP_PROJECT_ROOT);
    struct tp_strings projects = {0};
    add_shaders_projects(&projects, scene_path, scene);
    if (!projects.count)
        add_project_above(&projects, scene_path);
    char *on_disk = projects.count == 1 ? tp_upload_locate(projects.items[0], relative) : NULL;
    if (!projects.count)
        tp_error_set(
            error, TP_FAULT_INPUT,
            "a shader includes res://%s, and no folder above it or the scene holds project.godot",
            relative);
    else if (!on_disk)
        tp_error_set(
            error, TP_FAULT_INPUT,
            "a shader includes res://%s, and the scene's shaders lie in two projects: %s and %s",
            relative, projects.items[0], projects.items[1]);
    tp_strings_finish(&projects);
    return on_disk;
}
