#include "tests/unit/support.h"

#include <dlfcn.h>
#include <ftw.h>
#include <stdio.h>

/* Keeps the driver loaded. What its globals point to would otherwise count as leaked. */
int dlclose(void *handle)
{
    return 0;
}

void tp_assert_near_at(vec3s found, vec3s expected, const char *file, int line)
{
    if (!(glms_vec3_distance(found, expected) < 1e-4F)) {
        print_error("(%g, %g, %g) is not (%g, %g, %g)\n", (double)found.x, (double)found.y,
                    (double)found.z, (double)expected.x, (double)expected.y, (double)expected.z);
        _fail(file, line);
    }
}

struct tp_bytes tp_test_bytes(const char *text)
{
    return (struct tp_bytes){text, strlen(text)};
}

int tp_test_folder_create(void **state)
{
    *state = tp_format("%s/tidepool-test-XXXXXX", P_tmpdir);
    return mkdtemp(*state) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

int tp_test_folder_destroy(void **state)
{
    int result = nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

bool tp_test_world_init(struct tp_test_world *test, const char *json, double time)
{
    *test = (struct tp_test_world){0};
    test->loader = (struct tp_loader){"", &test->scene.assets, tp_cache_create(0)};
    return tp_scene_parse_text(&test->parser, tp_test_bytes(json), &test->scene, &test->error) &&
           tp_world_init(&test->world, &test->scene, time, (struct tp_liquids){0}, &test->loader,
                         &test->error);
}

void tp_test_world_finish(struct tp_test_world *test)
{
    tp_world_finish(&test->world);
    tp_cache_destroy(test->loader.cache);
    tp_loader_finish(&test->loader);
    tp_parser_finish(&test->parser);
}

struct tp_digest tp_test_moment_digest(const struct tp_paint_moment *moment)
{
    struct tp_hasher hasher = tp_hasher_start(NULL);
    for (size_t i = 0; i < moment->slime_count; i++) {
        const struct tp_slime_pose *pose = &moment->slimes[i];
        vec3s values[] = {pose->position, pose->velocity, tp_vec3(pose->yaw, pose->stretch, 0)};
        TP_HASH(&hasher, values);
    }
    TP_EACH (dab, moment->simulated_dabs) {
        vec3s values[] = {dab->position, dab->direction,
                          tp_vec3(dab->radius, dab->depth, dab->ink.hue)};
        TP_HASH(&hasher, values);
        TP_HASH(&hasher, dab->time);
        TP_HASH(&hasher, dab->seed);
    }
    return tp_hasher_end(&hasher);
}
