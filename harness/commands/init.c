/* `tidepool init`: starts a suite, from the files in harness/starter and deploy/ci. */
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "common/embedded.h"
#include "common/file.h"
#include "harness/command.h"
#include "harness/gate/paths.h"
#include "harness/gate/suite_settings.h"

extern const struct tp_embedded_file tp_starter_files[];

#define IMAGE_MARK "YOUR-TIDEPOOL-IMAGE"

struct init_options {
    const char *ci;
    const char *image;
};

static const struct init_options defaults = {.image = IMAGE_MARK};

static const struct tp_option options[] = {
    {"ci", "SYSTEM", "Also set up the gate in CI: github or gitlab", TP_OPTION_TEXT,
     offsetof(struct init_options, ci)},
    {"image", "NAME", "The container image for it, a build of deploy/Containerfile", TP_OPTION_TEXT,
     offsetof(struct init_options, image)},
    {0},
};

/* Where each starter file goes. */
static const struct {
    const char *name;
    const char *path;
    const char *name_with_shaders; /* replaces `name` in a project that has shaders of its own */
    const char *ci;                /* the system that it is for, or NULL */
} places[] = {
    {"suite.json", "scenes/suite.json", "suite-with-shaders.json"},
    {"pool.json", "scenes/pool.json"},
    {"gitattributes", "golden/.gitattributes"},
    {"gitignore", ".gitignore"},
    {"action.yml", ".github/actions/tidepool/action.yml", .ci = "github"},
    {"github-actions.yml", ".github/workflows/frames.yml", .ci = "github"},
    {"gitlab-ci.yml", ".gitlab/tidepool.yml", .ci = "gitlab"},
};

/* The caller frees it. */
static char *fill_in(const char *name, const char *image)
{
    const struct tp_embedded_file *file = tp_starter_files;
    while (strcmp(file->name, name) != 0)
        file++;
    const char *mark = strstr(file->text, IMAGE_MARK);
    return mark ? tp_format("%.*s%s%s", (int)(mark - file->text), file->text, image,
                            mark + strlen(IMAGE_MARK))
                : tp_format("%s", file->text);
}

static bool create(const char *folder, const char *text, const char *relative,
                   struct tp_error *error)
{
    char *path = folder ? tp_format("%s/%s", folder, relative) : tp_format("%s", relative);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    bool done = exists || tp_file_write(path, (struct tp_bytes){text, strlen(text)}, error);
    if (done)
        printf("%-7s %s\n", exists ? "kept" : "created", path);
    free(path);
    return done;
}

static bool check_usage(const struct init_options *given, const char *folder,
                        struct tp_error *error)
{
    const char *const *systems = TP_NAMES("github", "gitlab");
    if (given->ci && tp_name_index(systems, given->ci) < 0) {
        tp_reject_name(error, "CI system", given->ci, systems);
        return false;
    }
    if (fnmatch("[A-Za-z0-9]*([-A-Za-z0-9._/:@])", given->image, FNM_EXTMATCH) != 0)
        return TP_REJECT(error, "\"%s\" is not the name of a container image", given->image);
    return !folder || folder[0] || TP_REJECT(error, "the folder's name is empty");
}

static bool create_all(const struct init_options *given, const char *folder, struct tp_error *error)
{
    char *interface = tp_format("%s/shaders/interface.version", folder ? folder : ".");
    bool has_shaders = tp_file_exists(interface);
    free(interface);
    char *scenes = tp_format("%s/" TP_DEFAULT_SCENES, folder ? folder : ".");
    /* A suite that is only being given CI needs no sample. */
    bool wants_suite = !given->ci || !tp_folder_has_suite_file(scenes);
    free(scenes);
    bool created = true;
    for (size_t i = 0; created && i < TP_COUNT(places); i++) {
        if (places[i].ci ? !given->ci || strcasecmp(given->ci, places[i].ci) != 0 : !wants_suite)
            continue;
        const char *variant = has_shaders ? places[i].name_with_shaders : NULL;
        char *text = fill_in(variant ? variant : places[i].name, given->image);
        created = create(folder, text, places[i].path, error);
        free(text);
    }
    return created;
}

static void advise_on_ci(const struct init_options *given)
{
    if (!given->ci)
        puts("`tidepool init --ci github` or `--ci gitlab` sets up the gate in CI.");
    else if (strcmp(given->image, IMAGE_MARK) == 0)
        puts("In the CI file, replace " IMAGE_MARK " with your build of deploy/Containerfile.");
    if (given->ci && strcasecmp(given->ci, "gitlab") == 0)
        puts("Add `include: [{local: .gitlab/tidepool.yml}]` to .gitlab-ci.yml.");
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const char *folder = call->operands.count ? call->operands.items[0] : NULL;
    struct tp_error error;
    if (!check_usage(call->options, folder, &error) || !create_all(call->options, folder, &error))
        return tp_complain(&error);
    printf(
        "\nNext%s%s:\n"
        "  tidepool check                     renders each tier; it fails, as all frames are new\n"
        "  tidepool approve --all             makes them the goldens, to commit\n"
        "  tidepool preview scenes/pool.json  opens the scene in a browser\n"
        "\nA check sees changes to the shaders that \"shaders\" names in scenes/suite.json.\n",
        folder ? ", in " : "", folder ? folder : "");
    advise_on_ci(call->options);
    return TP_EXIT_PASSED;
}

const struct tp_command tp_init_command = {
    .name = "init",
    .usage = "[DIR]",
    .summary = "Start a suite, with one scene to build on",
    .description = "It never replaces a file that is already there.",
    .options = options,
    TP_DEFAULTS(defaults),
    .max_operands = 1,
    .run = run,
};
