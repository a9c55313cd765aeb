/* What the unit tests share: cmocka, scratch folders, and scenes built from JSON text. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "renderer/effects/paint/simulation.h"

/* JSON as it stands, without escaped quotes. */
#define TP_JSON(...) #__VA_ARGS__

#define tp_assert_contains(text, part)                       \
    do {                                                     \
        if (!strstr(text, part))                             \
            fail_msg("\"%s\" lacks \"%s\"", (text), (part)); \
    } while (0)

#define tp_assert_near(vector, ...) \
    tp_assert_near_at(vector, tp_vec3(__VA_ARGS__), __FILE__, __LINE__)
void tp_assert_near_at(vec3s found, vec3s expected, const char *file, int line);

struct tp_bytes tp_test_bytes(const char *text);

/* A cmocka setup and teardown. The state is the path of an empty folder. */
int tp_test_folder_create(void **state);
int tp_test_folder_destroy(void **state);

struct tp_test_world {
    struct tp_parser parser;
    struct tp_scene scene;
    struct tp_loader loader;
    struct tp_world world;
    struct tp_error error;
};

/* Parses a scene that needs no files, and builds it. Finish it whatever the result. */
bool tp_test_world_init(struct tp_test_world *test, const char *json, double time);
void tp_test_world_finish(struct tp_test_world *test);

/* Of every bit of its slimes' poses and its simulated dabs. */
struct tp_digest tp_test_moment_digest(const struct tp_paint_moment *moment);
