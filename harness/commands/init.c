/* `tidepool init`: starts a suite, from the files in harness/starter. */
#include <string.h>
#include <sys/stat.h>

#include "common/embedded.h"
#include "common/file.h"
#include "harness/command.h"

extern const struct tp_embedded_file tp_starter_files[];

/* Where each starter file goes. */
static const struct {
    const char *name;
    const char *path;
    const char *name_with_shaders; /* replaces `name` in a project that has shaders of its own */
} places[] = {
    {"suite.json", "scenes/suite.json", "suite-with-shaders.json"},
    {"pool.json", "scenes/pool.json"},
    {"gitattributes", "golden/.gitattributes"},
    {"gitignore", ".gitignore"},
};

static bool create(const char *folder, const char *name, const char *relative,
                   struct tp_error *error)
{
    const struct tp_embedded_file *file = tp_starter_files;
    while (strcmp(file->name, name) != 0)
        file++;
    char *path = folder ? tp_format("%s/%s", folder, relative) : tp_format("%s", relative);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    bool done = exists || tp_file_write(path, (struct tp_bytes){file->text, file->size}, error);
    if (done)
        printf("%-7s %s\n", exists ? "kept" : "created", path);
    free(path);
    return done;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const char *folder = call->operands.count ? call->operands.items[0] : NULL;
    struct tp_error error;
    if (folder && !folder[0]) {
        tp_error_set(&error, TP_FAULT_INPUT, "the folder's name is empty");
        return tp_complain(&error);
    }
    char *interface = tp_format("%s/shaders/interface.version", folder ? folder : ".");
    bool has_shaders = tp_file_exists(interface);
    free(interface);
    for (size_t i = 0; i < TP_COUNT(places); i++) {
        const char *variant = has_shaders ? places[i].name_with_shaders : NULL;
        if (!create(folder, variant ? variant : places[i].name, places[i].path, &error))
            return tp_complain(&error);
    }
    printf(
        "\nNext%s%s:\n"
        "  tidepool check                     renders each tier; it fails, as all frames are new\n"
        "  tidepool approve --all             makes them the goldens, to commit\n"
        "  tidepool preview scenes/pool.json  opens the scene in a browser\n"
        "\nA check sees changes to the shaders that \"shaders\" names in scenes/suite.json.\n",
        folder ? ", in " : "", folder ? folder : "");
    return TP_EXIT_PASSED;
}

const struct tp_command tp_init_command = {
    .name = "init",
    .usage = "[DIR]",
    .summary = "Start a suite, with one scene to build on",
    .description = "It never replaces a file that is already there.",
    .max_operands = 1,
    .run = run,
};
