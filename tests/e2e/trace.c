/* Prints a digest of the simulation of the scene in its argument, at each second. */
#include <stdio.h>

#include "tests/unit/support.h"

enum {
    SECONDS = 60
};

int main(int count, char **arguments)
{
    struct tp_test_world test;
    struct tp_space space;
    struct tp_paint_moment moment;
    if (count != 2 || !tp_test_world_init(&test, arguments[1], 0))
        return 1;
    struct tp_paint_scene scene = tp_paint_scene_of(&test.scene);
    tp_space_init(&space, &test.world, test.loader.cache);
    for (int second = 0; second <= SECONDS; second++) {
        test.world.time = second + 0.01;
        if (!tp_simulate(&scene, &test.world, &space, &moment, &test.error))
            return 1;
        struct tp_digest digest = tp_test_moment_digest(&moment);
        puts(tp_digest_format(&digest).hex);
    }
    tp_space_finish(&space);
    tp_test_world_finish(&test);
    return 0;
}
