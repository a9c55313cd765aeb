/* A library to preload. It kills the process just before its Nth rename or unlink, where N is in
 * KILL_AT_STEP. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void take_step(void)
{
    static long steps;
    const char *last = getenv("KILL_AT_STEP");
    if (last && ++steps == strtol(last, NULL, 10))
        raise(SIGKILL);
}

int rename(const char *old, const char *new)
{
    take_step();
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}

int unlink(const char *name)
{
    take_step();
    return unlinkat(AT_FDCWD, name, 0);
}
