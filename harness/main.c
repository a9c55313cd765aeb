/* The `tidepool` program: finds the command, parses its options, and opens the farm for it. */
#include <signal.h>
#include <string.h>

#include "common/version.h"
#include "harness/command.h"
#include "harness/outputs.h"
#include "harness/progress.h"

#define SHARED(member, group) .offset = offsetof(struct tp_farm_options, member), .groups = (group)
static const struct tp_option shared_options[] = {
    {"tier", "NAME", "The tier to render on (default high)", TP_OPTION_TEXT,
     SHARED(tier, TP_TAKES_TIER)},
    {"tier", "NAME,...", "The tiers to render on", TP_OPTION_LIST, SHARED(tiers, TP_TAKES_TIERS)},
    {"device", "ID", "The device to render on; see `tidepool devices`", TP_OPTION_TEXT,
     SHARED(device, TP_TAKES_DEVICE)},
    {"device", "ID,...", "The devices to render on; see `tidepool devices`", TP_OPTION_LIST,
     SHARED(devices, TP_TAKES_DEVICES)},
    {"tiers", "FILE", "A file that defines more tiers", TP_OPTION_TEXT,
     SHARED(tiers_file, TP_TAKES_SCENES)},
    {"shaders", "DIR", "Shaders to use in place of the daemon's own", TP_OPTION_TEXT,
     SHARED(shaders, TP_TAKES_SCENES)},
    {"server", "URL", "A daemon or a fleet (default: start a private daemon)", TP_OPTION_TEXT,
     SHARED(server, TP_TAKES_SERVER)},
    {"token-file", "FILE", "A file that holds the server's token", TP_OPTION_TEXT,
     SHARED(token_file, TP_TAKES_SERVER)},
    {"ca-file", "FILE", "Certificates to trust for an https server", TP_OPTION_TEXT,
     SHARED(ca_file, TP_TAKES_SERVER)},
    {"request-timeout", "S", "Seconds to wait for one answer (default 300)", TP_OPTION_NUMBER,
     SHARED(request_timeout, TP_TAKES_SERVER), .min = 0.1, .max = 86400},
    {0},
};

/* What one command line sets. */
struct values {
    struct tp_farm_options shared;
    bool help;
    max_align_t own[]; /* the command's struct */
};

/* The command's options, then the shared ones that it takes, as one table over `struct values`. */
static struct tp_option *join_options(const struct tp_command *command)
{
    TP_ARRAY(struct tp_option) table = {0};
    for (const struct tp_option *own = command->options; own && own->name; own++) {
        TP_PUSH(table, *own);
        table.items[table.count - 1].offset += offsetof(struct values, own);
    }
    for (const struct tp_option *shared = shared_options; shared->name; shared++) {
        if (shared->groups & command->shared)
            TP_PUSH(table, *shared);
    }
    TP_PUSH(table, (struct tp_option){"help", "", "Show this help", TP_OPTION_FLAG,
                                      offsetof(struct values, help), .letter = 'h'});
    TP_PUSH(table, (struct tp_option){0});
    return table.items;
}

static void print_commands(FILE *stream)
{
    fputs("Usage: tidepool COMMAND [OPTION...]\n\n"
          "Renders scenes on every tier, and says what changed and what it costs.\n\n"
          "Commands:\n",
          stream);
    for (const struct tp_command *const *command = tp_commands; *command; command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\n`tidepool COMMAND --help` lists a command's options.\n"
          "Exit codes: 0 passed, 1 a difference or a regression, 2 bad usage or input, "
          "3 the farm failed.\n",
          stream);
}

static void print_help(const struct tp_command *command, const struct tp_option *options)
{
    printf("Usage: tidepool %s %s%s[OPTION...]\n\n%s.\n\n", command->name, command->usage,
           command->usage[0] ? " " : "", command->summary);
    if (command->description)
        printf("%s\n\n", command->description);
    puts("Options:");
    tp_options_print(options, command->shared, stdout);
}

static bool check_operands(const struct tp_command *command, const struct tp_strings *operands,
                           struct tp_error *error)
{
    if (operands->count > command->max_operands) {
        return TP_REJECT(error, "unexpected \"%s\". Usage: tidepool %s %s",
                         operands->items[command->max_operands], command->name, command->usage);
    }
    return operands->count >= command->min_operands ||
           TP_REJECT(error, "too few arguments. Usage: tidepool %s %s", command->name,
                     command->usage);
}

static enum tp_exit invoke(const struct tp_command *command, struct tp_invocation *call)
{
    struct tp_error error;
    if ((command->shared & TP_TAKES_SERVER) && !command->opens_farm) {
        call->farm = tp_farm_open(&call->shared, &error);
        if (!call->farm)
            return tp_complain(&error);
    }
    enum tp_exit code = command->run(call);
    tp_progress_clear();
    fflush(stdout);
    tp_farm_close(call->farm);
    return code;
}

static enum tp_exit run(const struct tp_command *command, int count, char **words)
{
    struct tp_option *options = join_options(command);
    struct values *values = tp_alloc(1, sizeof(*values) + command->options_size);
    values->shared.request_timeout = TP_DEFAULT_REQUEST_TIMEOUT;
    if (command->defaults)
        memcpy(values->own, command->defaults, command->options_size);

    struct tp_command_line line = {count, words, options, command->shared};
    struct tp_invocation call = {.options = values->own};
    struct tp_error error;
    enum tp_exit code = TP_EXIT_PASSED;
    if (!tp_options_parse(&line, values, &call.operands, &error) ||
        (!values->help && !check_operands(command, &call.operands, &error))) {
        code = tp_complain(&error);
        if (command->on_bad_usage)
            command->on_bad_usage(&call);
    } else if (values->help) {
        print_help(command, options);
    } else {
        call.shared = values->shared;
        code = invoke(command, &call);
    }

    for (const struct tp_option *option = options; option->name; option++) {
        if (option->type == TP_OPTION_LIST || option->type == TP_OPTION_REPEATED)
            tp_strings_finish((void *)((char *)values + option->offset));
    }
    tp_strings_finish(&call.operands);
    free(values);
    free(options);
    return code;
}

static const struct tp_command *find_command(const char *name, struct tp_error *error)
{
    TP_ARRAY(const char *) names = {0};
    const struct tp_command *const *command = tp_commands;
    for (; *command && strcmp((*command)->name, name) != 0; command++)
        TP_PUSH(names, (*command)->name);
    TP_PUSH(names, NULL);
    if (!*command)
        tp_reject_name(error, "command", name, names.items);
    free(names.items);
    return *command;
}

static enum tp_exit dispatch(int count, char **words)
{
    if (!count) {
        print_commands(stderr);
        return TP_EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("tidepool " TP_VERSION);
        return TP_EXIT_PASSED;
    }
    bool wants_help = tp_name_index(TP_NAMES("help", "--help", "-h"), words[0]) >= 0;
    if (wants_help && count == 1) {
        print_commands(stdout);
        return TP_EXIT_PASSED;
    }
    struct tp_error error;
    const struct tp_command *command = find_command(words[wants_help], &error);
    if (!command)
        return tp_complain(&error);
    if (wants_help)
        return run(command, 2, (char *[]){words[1], (char[]){"--help"}});
    return run(command, count, words);
}

int main(int count, char **words)
{
    /* A file size limit is then an error from write(), like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* A private daemon's first worker is a fork of it, so the daemon cannot ask in time. */
    tp_ask_for_large_pages();
    tp_outputs_track_inputs();
    enum tp_exit code = dispatch(count - 1, words + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("tidepool: cannot write to standard output\n", stderr);
        return TP_EXIT_USAGE;
    }
    return (int)code;
}
