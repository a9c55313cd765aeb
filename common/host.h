/* The machine: the state that bears on a timing, and the arithmetic that bears on a pixel. */
#pragma once

#include <cjson/cJSON.h>

/* {"cores", "load", "temperatures_c": {sensor: degrees}, "clocks_mhz": {clock: MHz}}, with only
 * what the system exposes. `root` is the folder that holds proc/ and sys/: "" for this machine. */
cJSON *tp_host_describe(const char *root);

/* What decides how a software driver rounds, as in "x86_64 fma f16c". The caller frees it. */
char *tp_host_arithmetic(const char *root);
