#include "common/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_NO_LIBRARY = 127 /* as from the dynamic loader */
};

void tp_library_load(const char *soname, const char *const *names, void *functions)
{
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; names[i]; i++) {
        void *function = library ? dlsym(library, names[i]) : NULL;
        if (!function) {
            fprintf(stderr, "tidepool: %s\n", dlerror());
            _exit(EXIT_NO_LIBRARY);
        }
        memcpy((char *)functions + i * sizeof(function), &function, sizeof(function));
    }
}
