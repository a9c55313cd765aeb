#include "server/worker/confine.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"
#include "server/folder.h"

/* What Landlock has gained since Debian 12's headers. */
enum {
    ACCESS_TRUNCATE = 1 << 14,
    ACCESS_TCP = 3,         /* bind and connect */
    SCOPE_SIGNALS = 1 << 1, /* no signals to other processes */
};

struct ruleset {
    uint64_t files;
    uint64_t network;
    uint64_t scopes;
};

enum {
    FIRST_FILE_RIGHTS = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1,
    READ = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    USE = READ | LANDLOCK_ACCESS_FS_WRITE_FILE,
    OWN = USE | ACCESS_TRUNCATE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
          LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REFER,
    RIGHTS_OF_A_FILE =
        LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE,

    MAX_DESCRIPTORS = 4096,
};

/* The least that will do: a phone's compiler has a sparse file of this size for its GPU's memory.
 */
static const rlim_t max_file_bytes = (rlim_t)4 << 30;

/* What each version of Landlock adds. */
static const struct ruleset additions[] = {
    [1] = {.files = FIRST_FILE_RIGHTS}, [2] = {.files = LANDLOCK_ACCESS_FS_REFER},
    [3] = {.files = ACCESS_TRUNCATE},   [4] = {.network = ACCESS_TCP},
    [6] = {.scopes = SCOPE_SIGNALS},
};

static const struct {
    const char *pattern;
    uint64_t rights;
} system_paths[] = {
    /* Libraries, and what drivers read about themselves and the hardware. Not all of /etc, which
     * holds the token. */
    {"/{usr,lib,lib32,lib64,opt,nix/store,run/opengl-driver,run/udev,sys,proc}", READ},
    {"/etc/{ld.so.cache,localtime,drirc,glvnd,egl,vulkan,nvidia,amd}", READ},
    {"/proc/self/exe", READ},
    {"/dev", LANDLOCK_ACCESS_FS_READ_DIR},
    {"/dev/{null,zero,random,urandom}", USE},
    /* Mesa, NVIDIA and its Tegra boards, Arm, Qualcomm, Vivante, and WSL. */
    {"/dev/{dri,dma_heap,udmabuf,nvidia*,nvgpu,nvhost*,nvmap,mali*,kgsl*,galcore,dxg}", USE},
};

/* Each is a list of paths through which a driver is loaded from elsewhere. */
static const char *const driver_variables[] = {
    "LD_LIBRARY_PATH",           "LIBGL_DRIVERS_PATH",
    "__EGL_VENDOR_LIBRARY_DIRS", "__EGL_VENDOR_LIBRARY_FILENAMES",
    "VK_DRIVER_FILES",           "VK_ICD_FILENAMES",
};

static const char *const shader_cache_variables[] = {
    "MESA_SHADER_CACHE_DIR",
    "__GL_SHADER_DISK_CACHE_PATH",
};

static void lower_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    getrlimit((unsigned)resource, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, value);
    setrlimit((unsigned)resource, &limit);
}

static void limit_resources(int memory_mib)
{
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_NOFILE, MAX_DESCRIPTORS);
    lower_limit(RLIMIT_FSIZE, max_file_bytes);
#ifndef __SANITIZE_ADDRESS__ /* whose shadow memory is terabytes of data */
    /* Unlike RLIMIT_AS, this leaves out the address space that GPU drivers only reserve. */
    lower_limit(RLIMIT_DATA, (rlim_t)memory_mib << 20);
#endif
    /* If the machine runs short of memory, a worker should go before the daemon does. */
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0) {
        tp_write_all(score, (struct tp_bytes){"1000", strlen("1000")});
        close(score);
    }
}

/* A path that this machine lacks is passed over. */
static void allow(int rules, const char *path, uint64_t rights)
{
    int descriptor = path ? open(path, O_PATH | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return;
    struct stat status;
    bool is_folder = fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode);
    struct landlock_path_beneath_attr rule = {
        .allowed_access = is_folder ? rights : rights & RIGHTS_OF_A_FILE,
        .parent_fd = descriptor,
    };
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(descriptor);
}

static void allow_drivers(int rules, const cJSON *extra_paths)
{
    for (size_t i = 0; i < TP_COUNT(system_paths); i++) {
        glob_t found = {0};
        glob(system_paths[i].pattern, GLOB_BRACE, NULL, &found);
        for (size_t j = 0; j < found.gl_pathc; j++)
            allow(rules, found.gl_pathv[j], system_paths[i].rights);
        globfree(&found);
    }
    for (size_t i = 0; i < TP_COUNT(driver_variables); i++) {
        const char *value = getenv(driver_variables[i]);
        char *list = tp_format("%s", value ? value : "");
        for (char *rest = list; rest;)
            allow(rules, strsep(&rest, ":"), READ);
        free(list);
    }
    const cJSON *path = NULL;
    cJSON_ArrayForEach (path, extra_paths)
        allow(rules, path->valuestring, tp_starts_with(path->valuestring, "/dev/") ? USE : READ);
}

/* Left alone, each driver would choose a folder of its own, which would differ by version. */
static void place_shader_caches(const char *folder)
{
    for (size_t i = 0; i < TP_COUNT(shader_cache_variables); i++) {
        setenv(shader_cache_variables[i], folder, false);
        /* A rule can name only a folder that exists. Without one, shaders are just not cached. */
        struct tp_error ignored;
        tp_folder_prepare(getenv(shader_cache_variables[i]), &ignored);
    }
    /* A Mesa built without memfd_create keeps its memory in an unlinked file here. */
    const char *mesa_cache = getenv(shader_cache_variables[0]);
    setenv("XDG_RUNTIME_DIR", mesa_cache ? mesa_cache : folder, true);
}

static bool restrict_access(const cJSON *config, struct tp_error *error)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 1)
        return true;
    struct ruleset handled = {0};
    for (size_t i = 1; i <= (size_t)version && i < TP_COUNT(additions); i++) {
        handled.files |= additions[i].files;
        handled.network |= additions[i].network;
        handled.scopes |= additions[i].scopes;
    }
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);
    if (rules < 0)
        return TP_FAIL(error, TP_FAULT_INTERNAL, "cannot make Landlock rules: %m");
    allow_drivers(rules, tp_json_member(config, "driver_paths"));
    allow(rules, tp_json_text(config, "assets"), LANDLOCK_ACCESS_FS_READ_FILE);
    for (size_t i = 0; i < TP_COUNT(shader_cache_variables); i++)
        allow(rules, getenv(shader_cache_variables[i]), OWN & handled.files);
    allow(rules, tp_json_text(config, "figure_cache"), OWN & handled.files);
    allow(rules, tp_json_text(config, "compilers"), READ | LANDLOCK_ACCESS_FS_EXECUTE);
    bool restricted = syscall(SYS_landlock_restrict_self, rules, 0) == 0 ||
                      TP_FAIL(error, TP_FAULT_INTERNAL, "cannot apply Landlock rules: %m");
    close(rules);
    return restricted;
}

bool tp_confine(const cJSON *config, struct tp_error *error)
{
    limit_resources(tp_json_integer(config, "memory_mib"));
    place_shader_caches(tp_json_text(config, "shader_cache"));
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return TP_FAIL(error, TP_FAULT_INTERNAL, "cannot give up new privileges: %m");
    return restrict_access(config, error);
}
