#include "server/folder.h"

#include <sys/stat.h>

#include "common/file.h"

char *tp_user_folder(const char *variable, const char *in_home)
{
    const char *base = getenv(variable);
    const char *home = getenv("HOME");
    if (base && base[0] == '/')
        return tp_format("%s/tidepool", base);
    return home && home[0] ? tp_format("%s/%s/tidepool", home, in_home) : NULL;
}

bool tp_folder_prepare(const char *folder, struct tp_error *error)
{
    char *path = tp_format("%s/", folder);
    struct tp_draft draft = {0};
    bool opened = tp_draft_open(&draft, path, error);
    tp_draft_finish(&draft);
    free(path);
    return opened;
}

bool tp_folder_prepare_private(const char *folder, struct tp_error *error)
{
    return tp_folder_prepare(folder, error) &&
           (chmod(folder, S_IRWXU) == 0 ||
            TP_FAIL(error, TP_FAULT_STORAGE, "cannot make %s private to this user: %m", folder));
}
