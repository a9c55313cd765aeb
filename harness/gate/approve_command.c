#include "harness/gate/approve_command.h"

#include <fnmatch.h>
#include <string.h>

#include "harness/gate/paths.h"

static void append_option(struct tp_buffer *command, const char *name, const char *value)
{
    const char *quote = fnmatch("+([A-Za-z0-9_./+@-])", value, FNM_EXTMATCH) == 0 ? "" : "'";
    tp_buffer_printf(command, " %s %s", name, quote);
    for (; *value; value++) {
        const char *escaped = "'\\''";
        if (*value == '\'')
            tp_buffer_append(command, escaped, strlen(escaped));
        else
            tp_buffer_append(command, value, 1);
    }
    tp_buffer_printf(command, "%s", quote);
}

static bool is_in_reach(const char *path, enum tp_command_reach reach)
{
    return reach == TP_FOR_THIS_MACHINE || path[0] != '/';
}

char *tp_approve_command_line(const struct tp_results *results, enum tp_command_reach reach,
                              const char *action)
{
    struct tp_buffer command = {0};
    tp_buffer_printf(&command, "tidepool approve%s%s", action ? " " : "", action ? action : "");
    if (results->run)
        append_option(&command, "--run", results->run);
    /* `approve` follows the run to any golden folder below the working one. */
    if (tp_path_leads_away(results->golden) && is_in_reach(results->golden, reach))
        append_option(&command, "--golden", results->golden);
    if (strcmp(results->out, TP_DEFAULT_OUT) != 0 && is_in_reach(results->out, reach))
        append_option(&command, "--out", results->out);
    return command.data;
}
