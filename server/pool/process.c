#include "server/pool/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "server/worker/worker.h"

enum {
    EXIT_PATIENCE_MS = 2000
};

static struct tp_process forked;

/* It starts as spawn_worker would leave it. */
static int become_worker(int socket)
{
    sigset_t none;
    sigemptyset(&none);
    int nothing = open("/dev/null", O_RDONLY);
    bool ready = nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
                 dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && dup2(socket, TP_WORKER_SOCKET) >= 0 &&
                 setpgid(0, 0) == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0;
    closefrom(TP_WORKER_SOCKET + 1);
    return ready ? tp_worker_main() : EXIT_FAILURE;
}

void tp_process_fork_first(void)
{
    /* A preloaded library may have opened files by now, which a forked worker would close. */
    int sockets[2];
    if (getenv("LD_PRELOAD") || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return;
    pid_t id = fork();
    if (!id)
        exit(become_worker(sockets[1]));
    close(sockets[1]);
    if (id < 0)
        close(sockets[0]);
    forked.socket = sockets[0];
    forked.id = MAX(id, 0);
}

static int spawn_worker(pid_t *id, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, TP_WORKER_SOCKET);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, TP_WORKER_SOCKET + 1);

    /* In a process group of its own, a worker can finish its frame after a Ctrl-C. */
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

    /* This is the daemon's own program even after an upgrade has replaced the file. */
    char *words[] = {program_invocation_name, (char[]){TP_WORKER_FLAG}, NULL};
    int failure = posix_spawn(id, "/proc/self/exe", &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool tp_process_start(struct tp_process *process, struct tp_error *error)
{
    pid_t id = atomic_exchange(&forked.id, 0);
    if (id) {
        process->socket = forked.socket;
        process->id = id;
        return true;
    }
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return TP_FAIL(error, TP_FAULT_UNAVAILABLE, "cannot start a worker: %m");
    int failure = spawn_worker(&id, sockets[1]);
    close(sockets[1]);
    if (failure) {
        close(sockets[0]);
        return TP_FAIL(error, TP_FAULT_UNAVAILABLE, "cannot start a worker: %s", strerror(failure));
    }
    process->socket = sockets[0];
    process->id = id;
    return true;
}

/* Returns the wait status. A process that is already dying keeps its own. */
static int kill_and_reap(struct tp_process *process)
{
    pid_t id = atomic_exchange(&process->id, 0);
    int status = 0;
    kill(id, SIGKILL);
    waitpid(id, &status, 0);
    close(process->socket);
    process->is_spread = false;
    return status;
}

void tp_process_stop(struct tp_process *process)
{
    if (!process->id)
        return;
    shutdown(process->socket, SHUT_WR);
    poll(&(struct pollfd){.fd = process->socket, .events = POLLRDHUP}, 1, EXIT_PATIENCE_MS);
    kill_and_reap(process);
}

bool tp_process_is_alive(const struct tp_process *process)
{
    pid_t id = process->id;
    siginfo_t change = {0};
    return id && waitid(P_PID, (id_t)id, &change, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
           !change.si_pid;
}

bool tp_process_has_hung_up(const struct tp_process *process)
{
    return poll(&(struct pollfd){.fd = process->socket, .events = POLLRDHUP}, 1, 0) > 0;
}

static bool await_answer(int socket, const struct tp_worker_call *call, struct tp_error *error)
{
    double end_ms = tp_clock_ms() + call->seconds * 1000;
    struct pollfd events[] = {
        {.fd = socket, .events = POLLIN},
        {.fd = call->cancel, .events = POLLIN},
        {.fd = call->abandoned_seconds > 0 ? call->client_socket : -1, .events = POLLRDHUP},
    };
    TEMP_FAILURE_RETRY(poll(events, TP_COUNT(events), (int)(call->seconds * 1000)));
    bool abandoned = events[2].revents;
    if (abandoned) {
        double left_ms = MIN(end_ms - tp_clock_ms(), call->abandoned_seconds * 1000);
        TEMP_FAILURE_RETRY(poll(events, TP_COUNT(events) - 1, (int)MAX(left_ms, 0)));
    }
    if (events[0].revents)
        return true;
    if (events[1].revents)
        return TP_FAIL(error, TP_FAULT_UNAVAILABLE, "the daemon is stopping");
    if (abandoned)
        return TP_FAIL(error, TP_FAULT_UNAVAILABLE, "the client closed its connection");
    return TP_FAIL(error, TP_FAULT_DEADLINE,
                   "the worker passed its deadline of %g s (--timeout) and was killed",
                   call->seconds);
}

bool tp_process_call(struct tp_process *process, const struct tp_worker_call *call,
                     struct tp_message *answer, struct tp_error *error)
{
    if (tp_message_send(process->socket, call->request, error) &&
        await_answer(process->socket, call, error) &&
        tp_message_receive(process->socket, answer, error))
        return true;
    int status = kill_and_reap(process);
    if (error->fault == TP_FAULT_CRASH && WIFSIGNALED(status))
        tp_error_prefix(error, "the worker died of SIG%s", sigabbrev_np(WTERMSIG(status)));
    else if (error->fault == TP_FAULT_CRASH)
        tp_error_prefix(error, "the worker exited with status %d", WEXITSTATUS(status));
    return false;
}
