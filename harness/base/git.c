#include "harness/base/git.h"

#include <errno.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/field.h"
#include "common/file.h"

enum {
    READ_CHUNK = 1 << 16,
    HEADER_BYTES = 256
};

struct process {
    pid_t id;
    FILE *channel; /* its stdin and stdout: a socket, since a write to a dead pipe would kill us */
    int log;       /* its stderr */
};

struct tp_git_objects {
    struct process process;
    pthread_mutex_t lock;
};

static bool start(struct process *process, const char *folder, const char *const *arguments,
                  struct tp_error *error)
{
    int ends[2];
    process->log = memfd_create("git.log", MFD_CLOEXEC);
    if (process->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return TP_FAIL(error, TP_FAULT_STORAGE, "cannot run git: %m");
    struct tp_names words = {0};
    for (const char *const *word = TP_NAMES("git", "-C", folder); *word; word++)
        TP_PUSH(words, *word);
    do
        TP_PUSH(words, *arguments);
    while (*arguments++);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, process->log, STDERR_FILENO);
    int cause =
        posix_spawnp(&process->id, "git", &actions, NULL, (char *const *)words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words.items);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        close(process->log);
        return TP_FAIL(error, TP_FAULT_STORAGE, "cannot run git: %s", strerror(cause));
    }
    process->channel = fdopen(ends[0], "r");
    return true;
}

static void quote_log(const struct process *process, struct tp_error *error)
{
    char log[sizeof(error->detail)];
    ssize_t size = pread(process->log, log, sizeof(log), 0);
    tp_error_set(error, TP_FAULT_STORAGE, "git failed%s%.*s", size > 0 ? ": " : "",
                 size > 0 ? (int)size - 1 : 0, log);
}

static bool stop(struct process *process, struct tp_error *error)
{
    fclose(process->channel);
    int status = -1;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status != 0)
        quote_log(process, error);
    close(process->log);
    return status == 0;
}

bool tp_git_run(const char *folder, const char *const *arguments, struct tp_buffer *output,
                struct tp_error *error)
{
    struct process process;
    if (!start(&process, folder, arguments, error))
        return false;
    shutdown(fileno(process.channel), SHUT_WR);
    for (size_t got = READ_CHUNK; got == READ_CHUNK && output->size <= TP_MAX_FILE_BYTES;) {
        got = fread(tp_buffer_extend(output, READ_CHUNK), 1, READ_CHUNK, process.channel);
        tp_buffer_truncate(output, output->size - READ_CHUNK + got);
    }
    bool succeeded = stop(&process, error);
    if (output->size > TP_MAX_FILE_BYTES)
        succeeded = TP_FAIL(error, TP_FAULT_TOO_LARGE, "git gives more than the limit of %d MiB",
                            TP_MAX_FILE_BYTES >> 20);
    if (!succeeded)
        tp_buffer_finish(output);
    return succeeded;
}

char *tp_git_line(const char *folder, const char *const *arguments, struct tp_error *error)
{
    struct tp_buffer output = {0};
    if (!tp_git_run(folder, arguments, &output, error))
        return NULL;
    output.data[strcspn(output.data, "\n")] = '\0';
    return output.data;
}

struct tp_git_objects *tp_git_objects_open(const char *folder, struct tp_error *error)
{
    struct process process;
    if (!start(&process, folder, TP_NAMES("cat-file", "--batch"), error))
        return NULL;
    struct tp_git_objects *objects = TP_NEW(struct tp_git_objects);
    *objects = (struct tp_git_objects){process, PTHREAD_MUTEX_INITIALIZER};
    return objects;
}

void tp_git_objects_close(struct tp_git_objects *objects)
{
    struct tp_error ignored;
    if (objects)
        stop(&objects->process, &ignored);
    free(objects);
}

/* The answer is "ID blob SIZE\n", the contents and "\n"; or "ID missing\n". */
static bool read_answer(const struct process *process, struct tp_buffer *contents,
                        struct tp_error *error)
{
    char header[HEADER_BYTES];
    const char *blob =
        fgets(header, sizeof(header), process->channel) ? strstr(header, " blob ") : NULL;
    if (!blob) {
        quote_log(process, error);
        tp_error_prefix(error, "the repository lacks this file's contents");
        return false;
    }
    size_t size = strtoull(blob + strlen(" blob "), NULL, 10);
    if (size > TP_MAX_FILE_BYTES) {
        for (size_t i = 0; i <= size; i++)
            getc_unlocked(process->channel);
        return TP_FAIL(error, TP_FAULT_TOO_LARGE, "it is over the limit of %d MiB",
                       TP_MAX_FILE_BYTES >> 20);
    }
    if (fread(tp_buffer_extend(contents, size), 1, size, process->channel) == size &&
        getc(process->channel) == '\n')
        return true;
    tp_buffer_finish(contents);
    quote_log(process, error);
    return false;
}

bool tp_git_objects_read(struct tp_git_objects *objects, const char *id, struct tp_buffer *contents,
                         struct tp_error *error)
{
    char *line = tp_format("%s\n", id);
    pthread_mutex_lock(&objects->lock);
    send(fileno(objects->process.channel), line, strlen(line), MSG_NOSIGNAL);
    bool read = read_answer(&objects->process, contents, error);
    pthread_mutex_unlock(&objects->lock);
    free(line);
    return read;
}
