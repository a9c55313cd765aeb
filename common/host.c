#include "common/host.h"

#include <fnmatch.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"
#include "common/text.h"

/* A family of one-number files. A reading is named after its folder. */
struct gauge {
    const char *group;
    const char *pattern;
    double scale;      /* from the file's unit to the group's */
    const char *label; /* a file in the same folder that says what is measured, or NULL */
};

static const struct gauge gauges[] = {
    {"temperatures_c", "class/thermal/thermal_zone*/temp", 1e-3, "type"},
    {"temperatures_c", "class/hwmon/hwmon*/temp1_input", 1e-3, "name"},
    {"clocks_mhz", "devices/system/cpu/cpufreq/policy*/scaling_cur_freq", 1e-3, NULL},
    {"clocks_mhz", "class/devfreq/*/cur_freq", 1e-6, NULL},         /* Mali, Adreno, Tegra */
    {"clocks_mhz", "class/drm/card*/gt_act_freq_mhz", 1, NULL},     /* Intel */
    {"clocks_mhz", "class/hwmon/hwmon*/freq1_input", 1e-6, "name"}, /* AMD */
};

struct line {
    char text[128];
};

/* Empty if the file cannot be read, as with a sensor that is powered down. */
static struct line first_line(const char *path)
{
    struct line line = {0};
    FILE *file = fopen(path, "re");
    if (!file)
        return line;
    if (fgets(line.text, sizeof(line.text), file))
        line.text[strcspn(line.text, "\n")] = '\0';
    fclose(file);
    return line;
}

static bool read_number(const char *path, double *number)
{
    struct line line = first_line(path);
    char *end = NULL;
    *number = strtod(line.text, &end);
    return end != line.text && isfinite(*number);
}

static char *reading_name(const struct gauge *gauge, const char *path)
{
    char *folder = tp_format("%.*s", (int)(tp_path_name(path) - path - 1), path);
    char *name = NULL;
    if (gauge->label) {
        char *label_path = tp_path_beside(path, gauge->label);
        name = tp_format("%s (%s)", first_line(label_path).text, tp_path_name(folder));
        free(label_path);
    } else {
        name = tp_format("%s", tp_path_name(folder));
    }
    free(folder);
    return name;
}

static void add_readings(cJSON *host, const char *root, const struct gauge *gauge)
{
    char *pattern = tp_format("%s/sys/%s", root, gauge->pattern);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        double number = 0;
        if (!read_number(found.gl_pathv[i], &number))
            continue;
        cJSON *group = tp_json_member(host, gauge->group);
        if (!group)
            group = cJSON_AddObjectToObject(host, gauge->group);
        char *name = reading_name(gauge, found.gl_pathv[i]);
        tp_json_add_rounded(group, name, number * gauge->scale, 1);
        free(name);
    }
    globfree(&found);
    free(pattern);
}

cJSON *tp_host_describe(const char *root)
{
    cJSON *host = cJSON_CreateObject();
    cJSON_AddNumberToObject(host, "cores", (double)sysconf(_SC_NPROCESSORS_ONLN));
    char *path = tp_format("%s/proc/loadavg", root);
    double load = 0;
    if (read_number(path, &load))
        cJSON_AddNumberToObject(host, "load", load);
    free(path);
    for (size_t i = 0; i < TP_COUNT(gauges); i++)
        add_readings(host, root, &gauges[i]);
    return host;
}

char *tp_host_arithmetic(const char *root)
{
    /* Fused multiply-adds, half-float conversions, and half-float arithmetic on x86 and on Arm. */
    static const char *const features[] = {"fma", "f16c", "avx512_fp16", "asimdhp"};
    char *path = tp_format("%s/proc/cpuinfo", root);
    struct tp_buffer info = {0};
    struct tp_error ignored;
    tp_file_read(path, &info, &ignored);
    struct utsname system;
    uname(&system);
    struct tp_buffer text = {0};
    tp_buffer_printf(&text, "%s", system.machine);
    for (size_t i = 0; i < TP_COUNT(features); i++) {
        char *word = tp_format("* %s[ \n]*", features[i]);
        if (fnmatch(word, tp_buffer_text(&info), 0) == 0)
            tp_buffer_printf(&text, " %s", features[i]);
        free(word);
    }
    tp_buffer_finish(&info);
    free(path);
    return text.data;
}
