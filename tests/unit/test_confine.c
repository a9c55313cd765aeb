/* What a confined process can and cannot do. Each probe runs in a child, on the test's own files
 * and socket. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <linux/landlock.h>
#include <netinet/in.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "common/file.h"
#include "server/worker/confine.h"

static char folder[] = P_tmpdir "/tidepool-confine-XXXXXX";
static struct sockaddr_in listening = {.sin_family = AF_INET};

static int make_files(void **state)
{
    struct tp_error error;
    struct tp_bytes text = {"x", 1};
    unsetenv("MESA_SHADER_CACHE_DIR");
    return !(mkdtemp(folder) && chdir(folder) == 0 && tp_file_write("assets/a", text, &error) &&
             tp_file_write("driver/lib.so", text, &error) && tp_file_write("token", text, &error));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

static int remove_files(void **state)
{
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void need_landlock(long version)
{
    if (syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) < version)
        skip();
}

static bool holds_when_confined(bool (*probe)(void))
{
    pid_t child = fork();
    if (child == 0) {
        struct tp_error error;
        cJSON *config = cJSON_Parse("{\"assets\": \"assets\", \"shader_cache\": \"cache\","
                                    " \"memory_mib\": 256, \"driver_paths\": [\"driver\"]}");
        _exit(tp_confine(config, &error) && probe() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

static bool can_open(const char *path, int flags)
{
    return open(path, flags, 0600) >= 0;
}

static bool is_denied(const char *path, int flags)
{
    return !can_open(path, flags) && errno == EACCES;
}

static bool probe_what_drivers_need(void)
{
    int anonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *code = mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE, anonymous, -1, 0);
    return can_open("assets/a", O_RDONLY) && can_open("driver/lib.so", O_RDONLY) &&
           can_open("/proc/cpuinfo", O_RDONLY) && can_open("/dev/null", O_RDWR) &&
           mkdir("cache/ab", 0700) == 0 && can_open("cache/ab/new", O_WRONLY | O_CREAT | O_TRUNC) &&
           rename("cache/ab/new", "cache/ab/entry") == 0 &&
           mprotect(code, 1 << 16, PROT_READ | PROT_EXEC) == 0 &&
           mmap(NULL, SIZE_MAX > UINT32_MAX ? (size_t)(1ULL << 36) : 1 << 30, PROT_NONE, anonymous,
                -1, 0) != MAP_FAILED;
}

static void a_driver_keeps_its_files_cache_jit_and_reservations(void **state)
{
    assert_true(holds_when_confined(probe_what_drivers_need));
}

static bool probe_other_files(void)
{
    return is_denied("token", O_RDONLY) && is_denied("assets/../token", O_RDONLY) &&
           is_denied("assets", O_RDONLY | O_DIRECTORY) && is_denied("assets/a", O_WRONLY) &&
           is_denied("assets/new", O_WRONLY | O_CREAT) && is_denied("driver/lib.so", O_WRONLY) &&
           unlink("assets/a") != 0 && execl("/bin/false", "false", NULL) != 0;
}

static void other_files_are_shut_out_and_the_store_is_read_only(void **state)
{
    need_landlock(1);
    assert_true(holds_when_confined(probe_other_files));
}

static bool probe_connection(void)
{
    int client = socket(AF_INET, SOCK_STREAM, 0);
    return connect(client, (struct sockaddr *)&listening, sizeof(listening)) != 0 &&
           errno == EACCES;
}

static void tcp_is_shut_out(void **state)
{
    need_landlock(4);
    int server = socket(AF_INET, SOCK_STREAM, 0);
    socklen_t size = sizeof(listening);
    listening.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    assert_int_equal(bind(server, (struct sockaddr *)&listening, size), 0);
    assert_int_equal(listen(server, 1), 0);
    assert_int_equal(getsockname(server, (struct sockaddr *)&listening, &size), 0);
    assert_true(holds_when_confined(probe_connection));
    close(server);
}

static bool probe_signal(void)
{
    return kill(getppid(), 0) != 0 && errno == EPERM;
}

static void the_daemon_cannot_be_signalled(void **state)
{
    need_landlock(6);
    assert_true(holds_when_confined(probe_signal));
}

static bool probe_memory(void)
{
    return mmap(NULL, 512 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
           MAP_FAILED;
}

static void memory_past_the_limit_is_refused(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
    assert_true(holds_when_confined(probe_memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_keeps_its_files_cache_jit_and_reservations),
        cmocka_unit_test(other_files_are_shut_out_and_the_store_is_read_only),
        cmocka_unit_test(tcp_is_shut_out),
        cmocka_unit_test(the_daemon_cannot_be_signalled),
        cmocka_unit_test(memory_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests_name("confine", tests, make_files, remove_files);
}
