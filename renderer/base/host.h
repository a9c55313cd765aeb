/* The state of the machine that bears on a timing: load, temperatures and clocks. */
#pragma once

#include <cjson/cJSON.h>

/* {"cores", "load", "temperatures_c": {sensor: degrees}, "clocks_mhz": {clock: MHz}}, with only
 * what the system exposes. `root` is the folder that holds proc/ and sys/: "" for this machine. */
cJSON *tp_host_describe(const char *root);
