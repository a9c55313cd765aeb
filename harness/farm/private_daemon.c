#include "harness/farm/private_daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/text.h"

#define GREETING "listening on "
#define RESUMABLE_ADDRESS "127.0.0.1:8471"

static const char *const option_for[] = {
    [TP_DAEMON_RESUMABLE] = "--resumable",
    [TP_DAEMON_FOR_SCENES] = "--cache-size=256",
    [TP_DAEMON_FOR_MODELS] = "--cache-size=64",
};

struct tp_private_daemon {
    pid_t pid;
    int lifeline; /* its stdin */
    FILE *output;
    int log; /* its stderr, which is shown only if it fails to start */
    pthread_mutex_t lock;
    char first_line[256];
    bool waited;
};

static bool spawn(struct tp_private_daemon *daemon, int input, int output, double timeout,
                  enum tp_daemon_use use, struct tp_error *error)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        return TP_FAIL(error, TP_FAULT_UNAVAILABLE, "cannot find this program's folder: %m");
    char *program = tp_path_beside(self, "tidepoold");
    char *seconds = tp_format("%g", timeout);
    const char *arguments[] = {
        program,         "--private",
        "--timeout",     seconds,
        "--listen",      use == TP_DAEMON_RESUMABLE ? RESUMABLE_ADDRESS : "127.0.0.1:0",
        option_for[use], NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, daemon->log, STDERR_FILENO);
    errno = posix_spawn(&daemon->pid, program, &actions, NULL, (char *const *)arguments, environ);
    bool started = !errno || TP_FAIL(error, TP_FAULT_UNAVAILABLE, "cannot start %s: %m", program);
    posix_spawn_file_actions_destroy(&actions);
    free(seconds);
    free(program);
    free(self);
    return started;
}

struct tp_private_daemon *tp_private_daemon_start(double timeout, enum tp_daemon_use use,
                                                  struct tp_error *error)
{
    int input[2];
    int output[2];
    int log = memfd_create("tidepoold.log", MFD_CLOEXEC);
    bool piped = log >= 0 && pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0;
    FILE *lines = piped ? fdopen(output[0], "r") : NULL;
    if (!lines) {
        tp_error_set(error, TP_FAULT_UNAVAILABLE, "cannot start tidepoold: %m");
        return NULL;
    }
    struct tp_private_daemon *daemon = TP_NEW(struct tp_private_daemon);
    *daemon = (struct tp_private_daemon){
        .lifeline = input[1], .output = lines, .log = log, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool started = spawn(daemon, input[0], output[1], timeout, use, error);
    close(input[0]);
    close(output[1]);
    if (started)
        return daemon;
    daemon->pid = 0;
    tp_private_daemon_stop(daemon);
    return NULL;
}

const char *tp_private_daemon_url(struct tp_private_daemon *daemon, struct tp_error *error)
{
    pthread_mutex_lock(&daemon->lock);
    if (!daemon->waited && fgets(daemon->first_line, sizeof(daemon->first_line), daemon->output))
        daemon->first_line[strcspn(daemon->first_line, "\n")] = '\0';
    daemon->waited = true;
    pthread_mutex_unlock(&daemon->lock);
    if (tp_starts_with(daemon->first_line, GREETING))
        return daemon->first_line + strlen(GREETING);

    char log[sizeof(error->detail)];
    ssize_t size = pread(daemon->log, log, sizeof(log), 0);
    tp_error_set(error, TP_FAULT_UNAVAILABLE, "tidepoold did not start: %.*s",
                 size > 0 ? (int)size - 1 : 0, log);
    return NULL;
}

void tp_private_daemon_dismiss(struct tp_private_daemon *daemon)
{
    if (!daemon || daemon->lifeline < 0)
        return;
    close(daemon->lifeline);
    daemon->lifeline = -1;
}

void tp_private_daemon_stop(struct tp_private_daemon *daemon)
{
    if (!daemon)
        return;
    tp_private_daemon_dismiss(daemon);
    if (daemon->pid)
        waitpid(daemon->pid, NULL, 0);
    fclose(daemon->output);
    close(daemon->log);
    free(daemon);
}
