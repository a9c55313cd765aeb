#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "common/file.h"
#include "common/host.h"
#include "common/json.h"

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

/* `files` alternates paths and contents. The number of cores is left out of the comparison. */
static void assert_described(const char *const *files, const char *expected)
{
    char root[] = "/tmp/tidepool-host-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (; *files; files += 2) {
        struct tp_error error;
        char *path = tp_format("%s/%s", root, files[0]);
        assert_true(tp_file_write(path, (struct tp_bytes){files[1], strlen(files[1])}, &error));
        free(path);
    }
    cJSON *host = tp_host_describe(root);
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    assert_true(tp_json_integer(host, "cores") > 0);
    cJSON_DeleteItemFromObject(host, "cores");
    char *text = cJSON_PrintUnformatted(host);
    assert_string_equal(text, expected);
    free(text);
    cJSON_Delete(host);
}

static void a_board_gives_load_degrees_and_megahertz(void **state)
{
    assert_described(TP_NAMES("proc/loadavg", "1.25 0.50 0.10 2/345 6789\n",
                              "sys/class/thermal/thermal_zone0/temp", "48300\n",
                              "sys/class/thermal/thermal_zone0/type", "gpu-thermal\n",
                              "sys/devices/system/cpu/cpufreq/policy4/scaling_cur_freq",
                              "1800000\n", "sys/class/devfreq/fb000000.gpu/cur_freq",
                              "800000000\n"),
                     "{\"load\":1.25,\"temperatures_c\":{\"gpu-thermal (thermal_zone0)\":48.3},"
                     "\"clocks_mhz\":{\"policy4\":1800,\"fb000000.gpu\":800}}");
}

static void what_the_system_does_not_expose_is_left_out(void **state)
{
    assert_described(TP_NAMES("sys/class/thermal/thermal_zone0/temp", "",
                              "sys/class/devfreq/gpu/cur_freq", "<unknown>\n"),
                     "{}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_board_gives_load_degrees_and_megahertz),
        cmocka_unit_test(what_the_system_does_not_expose_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
