#include "harness/farm/project.h"

#include <string.h>
#include <unistd.h>

#include "harness/farm/uploads.h"

static void add_project_above(const struct tp_revision *revision, struct tp_strings *projects,
                              const char *file)
{
    char *real = realpath(file, NULL);
    /* The working tree may have lost a revision's file. */
    if (!real && revision && tp_revision_has(revision, file)) {
        char *here = getcwd(NULL, 0);
        char *joined = tp_format("%s/%s", file[0] == '/' ? "" : here, file);
        real = tp_path_normalize(joined);
        free(joined);
        free(here);
    }
    for (char *slash = NULL; real && (slash = strrchr(real, '/'));) {
        *slash = '\0';
        char *marker = tp_format("%s/project.godot", real);
        bool found = tp_revision_has(revision, marker);
        if (found)
            tp_strings_add(projects, "%s", marker);
        free(marker);
        if (found)
            break;
    }
    free(real);
}

static void add_shaders_projects(const struct tp_revision *revision, struct tp_strings *projects,
                                 const char *scene_path, const cJSON *json)
{
    if (cJSON_IsString(json) && json->string && strcmp(json->string, "shader") == 0) {
        char *path = tp_path_normalize(json->valuestring);
        char *on_disk = tp_upload_locate(revision, scene_path, path);
        add_project_above(revision, projects, on_disk);
        free(on_disk);
        free(path);
    }
    for (const cJSON *child = json->child; child; child = child->next)
        add_shaders_projects(revision, projects, scene_path, child);
}

char *tp_project_locate(const struct tp_revision *revision, const char *scene_path,
                        const cJSON *scene, const char *path, struct tp_error *error)
{
    const char *relative = path + strlen(TP_PROJECT_ROOT);
    struct tp_strings projects = {0};
    add_shaders_projects(revision, &projects, scene_path, scene);
    if (!projects.count)
        add_project_above(revision, &projects, scene_path);
    char *on_disk =
        projects.count == 1 ? tp_upload_locate(revision, projects.items[0], relative) : NULL;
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
