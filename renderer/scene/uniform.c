#include "renderer/scene/uniform.h"

enum {
    MAX_GRADIENT_STOPS = 64,
    MAX_KEYED_NUMBERS = 4,
};

#define TP_OWNER struct tp_noise_recipe
static const struct tp_field noise_fields[] = {
    TP_FIELD(kind, "\"smooth\"", "Clouds, or the distance to the nearest of scattered points.",
             TP_CHOICES("smooth", "cells")),
    TP_FIELD(seed, "1", "Picks the pattern.", TP_SEED),
    TP_FIELD(cells, "4", "How many blobs fit along a side.", TP_RANGE(1, 128)),
    TP_FIELD(octaves, "3", "Layers, each twice as fine and half as strong as the last.",
             TP_RANGE(1, 6)),
    TP_FIELD(size, "256", "Pixels along a side.", TP_RANGE(8, 1024)),
    TP_FIELD(bump, "0",
             "Above 0, it is a normal map: of hills this high, as a share of their width.",
             TP_RANGE(0, 10)),
    {0},
};
static const struct tp_table noise_table = TP_TABLE("noise_picture", noise_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_gradient_stop
static const struct tp_field stop_fields[] = {
    TP_FIELD(color, "\"#ffffff\"", "The colour there."),
    TP_FIELD(at, NULL, "Its place along U. By default the stops are evenly spread.", TP_FRACTION,
             TP_GIVEN(has_at)),
    {0},
};
static const struct tp_field color_alone = TP_FIELD(color, NULL, "a colour");
static const struct tp_table stop_table =
    TP_TABLE("gradient_stop", stop_fields, NULL, &color_alone);
#undef TP_OWNER

#define TP_OWNER struct tp_value_keyframe
static const struct tp_field keyframe_fields[] = {
    TP_FIELD(time, "0", "Seconds.", TP_SECONDS),
    TP_FIELD(value, NULL, "A boolean, a colour, or up to four numbers."),
    {0},
};
static const struct tp_table keyframe_table = TP_TABLE("value_keyframe", keyframe_fields, NULL);
#undef TP_OWNER

static bool check_keyframes(const struct tp_uniform *uniform, struct tp_error *error)
{
    const struct tp_value_keyframe *first = uniform->keyframes.items;
    TP_EACH (key, uniform->keyframes) {
        size_t count = key->value.numbers.count;
        if (!count || count > MAX_KEYED_NUMBERS)
            tp_error_set(error, TP_FAULT_INPUT,
                         "its `value` is a boolean, a colour, or up to %d numbers",
                         MAX_KEYED_NUMBERS);
        else if (count != first->value.numbers.count ||
                 key->value.is_boolean != first->value.is_boolean)
            tp_error_set(error, TP_FAULT_INPUT,
                         "its `value` is of another kind than the first one");
        else if (key > first && key->time <= key[-1].time)
            tp_error_set(error, TP_FAULT_INPUT, "keyframe times must rise, but %g follows %g",
                         key->time, key[-1].time);
        else
            continue;
        tp_error_locate(error, "/keyframes/%td", key - first);
        return false;
    }
    return true;
}

static bool check_uniform(void *object, struct tp_error *error)
{
    const struct tp_uniform *uniform = object;
    int sources = (uniform->value.numbers.count || uniform->value.text) +
                  (uniform->keyframes.count > 0) +
                  (uniform->noise.enabled || uniform->gradient.count) + uniform->has_from;
    if (sources != 1)
        return TP_REJECT(error,
                         "give one of `value`, `keyframes`, `from`, and `noise` or `gradient`");
    if (uniform->noise.bump > 0 && uniform->gradient.count)
        return TP_REJECT_AT(error, "/gradient", "a normal map cannot be coloured");
    return check_keyframes(uniform, error);
}

#define TP_OWNER struct tp_uniform
static const struct tp_field uniform_fields[] = {
    TP_FIELD(value, NULL, "For a sampler, a picture's path, a target's name or a colour."),
    TP_FIELD(slices, NULL,
             "For a `sampler3D`, `sampler2DArray` or `samplerCube`: how many lie across and down "
             "the picture. By default they are square.",
             TP_RANGE(1, 1024)),
    TP_LIST(keyframes, keyframe_table, TP_MAX_KEYFRAMES, "Values in order of time."),
    TP_EASING_FIELDS,
    TP_TOGGLE(noise, noise_table, "false", "For a sampler: a generated picture, which tiles."),
    TP_LIST(
        gradient, stop_table, MAX_GRADIENT_STOPS,
        "For a sampler: colours along U, which pass by `easing`. With `noise`, they colour it."),
    TP_FIELD(from, NULL, "The base colour or texture that each part would have with no shader.",
             TP_CHOICES("color", "texture"), TP_GIVEN(has_from)),
    {0},
};
static const struct tp_field value_alone = TP_FIELD(value, NULL, "its `value` alone");
const struct tp_table tp_uniform_table =
    TP_TABLE("uniform", uniform_fields, check_uniform, &value_alone);
