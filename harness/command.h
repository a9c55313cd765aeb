/* A subcommand of `tidepool`. Each is a file harness/commands/NAME.c that defines
 * `const struct tp_command tp_NAME_command`, and the build lists them. */
#pragma once

#include "common/options.h"
#include "harness/farm/farm.h"

enum tp_exit {
    TP_EXIT_PASSED,
    TP_EXIT_DIFFERENT, /* a difference or a regression */
    TP_EXIT_USAGE,     /* bad usage or input */
    TP_EXIT_FARM,      /* no device, no server */
};

/* Which of the shared options a command takes. */
enum tp_shared_options {
    TP_TAKES_SERVER = 1 << 0, /* --server, --token-file, --ca-file, --request-timeout */
    TP_TAKES_SCENES = 1 << 1, /* --tiers, --shaders */
    TP_TAKES_DEVICE = 1 << 2,
    TP_TAKES_DEVICES = 1 << 3, /* --device, any number of times */
    TP_TAKES_TIER = 1 << 4,
    TP_TAKES_TIERS = 1 << 5, /* --tier, any number of times */
    TP_RENDERS = TP_TAKES_SERVER | TP_TAKES_SCENES | TP_TAKES_DEVICE | TP_TAKES_TIER,
};

/* Everything here belongs to main(), list options included. */
struct tp_invocation {
    const void *options; /* the command's own struct */
    struct tp_strings operands;
    struct tp_farm_options shared;
    struct tp_farm *farm; /* open if the command has TP_TAKES_SERVER, but not `opens_farm` */
};

struct tp_command {
    const char *name;
    const char *usage;       /* what follows the name: "SCENE -o FILE" */
    const char *summary;     /* one line, for the list of commands */
    const char *description; /* optional paragraphs for --help */
    const struct tp_option *options;
    const void *defaults; /* the struct that `options` describes, with its defaults */
    size_t options_size;
    size_t min_operands;
    size_t max_operands; /* SIZE_MAX for any number */
    unsigned shared;     /* enum tp_shared_options */
    bool opens_farm;     /* itself, since its files have a say in the farm's options */
    enum tp_exit (*run)(const struct tp_invocation *call);
    /* Optional. Called in place of `run` after bad usage, with the options that were valid. */
    void (*on_bad_usage)(const struct tp_invocation *call);
};

#define TP_DEFAULTS(value) .defaults = &(value), .options_size = sizeof(value)

/* In order of name, and ended by NULL. */
extern const struct tp_command *const tp_commands[];

/* Whether the input or the farm is at fault. */
enum tp_exit tp_exit_for(const struct tp_error *error);
/* Prints the error, and returns the exit code for it. */
enum tp_exit tp_complain(const struct tp_error *error);
/* Prints "warning: ..." to stderr. */
void tp_warn(const char *format, ...) TP_PRINTF(1);
/* Puts "FILE:LINE:COLUMN: " or "FILE: POINTER: " before the detail. */
void tp_error_in_file(struct tp_error *error, const char *path);
/* Reads a user's JSON file. An error has the name, the line and the column in its detail. */
cJSON *tp_read_json(const struct tp_revision *revision, const char *path, struct tp_error *error);
/* Prints indented JSON to stdout. */
void tp_print_json(const cJSON *json);
