#include "renderer/materials/uniforms.h"

#include <string.h>

#include "common/color.h"
#include "renderer/assets/generated.h"
#include "renderer/materials/material.h"
#include "renderer/world/motion.h"

enum {
    CUBE_FACES = 6,
    LARGEST_WHOLE = 1 << 24, /* since a draw holds floats */
};

/* One parameter on its way into a draw. */
struct binding {
    struct tp_draw *draw;
    struct tp_code_context *context;
    const struct tp_scene_shader *shader;
    const struct tp_surface *surface; /* NULL until the wearer is known */
    const struct tp_parameter *parameter;
    const struct tp_uniform *uniform; /* NULL for the default */
};

static struct tp_sampling sampling_of(const struct tp_parameter *parameter, bool repeats)
{
    if (parameter->hints & TP_HINT_REPEAT)
        repeats = !(parameter->hints & TP_HINT_CLAMP);
    uint8_t edge = repeats ? TP_EDGE_REPEAT : TP_EDGE_CLAMP;
    return (struct tp_sampling){{edge, edge},
                                parameter->hints & TP_HINT_NEAREST,
                                !(parameter->hints & TP_HINT_NO_MIPMAPS) && !parameter->grid};
}

/* A texture holds its own filter and edges, so a draw that reads it in two ways needs a copy. */
static bool is_read_otherwise(const struct tp_draw *draw, const void *source,
                              struct tp_sampling sampling)
{
    TP_EACH_INPUT (input, draw) {
        bool same = (input->kind == TP_INPUT_PICTURE && input->picture == source) ||
                    (input->kind == TP_INPUT_TARGET && input->promise == source);
        if (same && memcmp(&input->sampling, &sampling, sizeof(sampling)) != 0)
            return true;
    }
    return false;
}

static bool is_power_of_two(int side)
{
    return !(side & (side - 1));
}

void tp_draw_sampled_target(struct tp_draw *draw, const struct tp_code_context *context,
                            const struct tp_parameter *parameter, struct tp_pass *target)
{
    const struct tp_target_spec *spec = &target->spec.target;
    struct tp_sampling sampling = sampling_of(parameter, false);
    const struct tp_sampling *own = &target->spec.sampling;
    if (!(parameter->hints & TP_HINT_FILTER)) {
        sampling.nearest = own->nearest;
        sampling.mipmaps = own->mipmaps;
    }
    if (!(parameter->hints & TP_HINT_REPEAT))
        sampling.edges[0] = sampling.edges[1] = own->edges[0];
    if (context->es100 && !(is_power_of_two(spec->width) && is_power_of_two(spec->height)))
        sampling = (struct tp_sampling){.nearest = sampling.nearest};
    if (spec->color == TP_COLOR_NONE)
        sampling = TP_NEAREST;
    if (is_read_otherwise(draw, &target->output, sampling))
        target = tp_graph_copy(context->graph, target->name, target, spec->color);
    tp_draw_read(draw, parameter->uniform, target, sampling);
    if (parameter->form)
        TP_FLOATS(draw, parameter->form, (float)spec->width, (float)spec->height, -1);
}

/* A material's V runs down a picture, and a pass's up. */
static void add_picture(const struct binding *binding, const struct tp_picture *picture,
                        struct tp_sampling sampling)
{
    const struct tp_parameter *parameter = binding->parameter;
    if (parameter->form)
        TP_FLOATS(binding->draw, parameter->form, (float)picture->image.width,
                  (float)picture->image.height, 1);
    else
        picture = tp_flipped_picture(binding->context->loader->cache, picture);
    if (tp_tree_add_address(&binding->context->pictures, picture))
        binding->context->picture_bytes += tp_image_bytes(&picture->image);
    if (is_read_otherwise(binding->draw, picture, sampling)) {
        struct tp_picture *copy = tp_arena_alloc(binding->draw->arena, 1, sizeof(*copy));
        struct tp_hasher hasher = tp_hasher_start("picture read otherwise");
        TP_HASH(&hasher, picture->key);
        TP_HASH(&hasher, sampling);
        *copy = *picture;
        copy->key = tp_hasher_end(&hasher);
        picture = copy;
    }
    tp_draw_picture(binding->draw, parameter->uniform, picture, sampling);
}

static void add_solid(const struct binding *binding, const double *color)
{
    add_picture(binding, tp_solid_picture(binding->context->loader->cache, color), TP_NEAREST);
}

static bool add_named(const struct binding *binding, const char *name, struct tp_error *error)
{
    const struct tp_code_context *context = binding->context;
    struct tp_pass *target = NULL;
    if (context->find_target && !context->find_target(context->owner, name, &target, error))
        return false;
    if (target) {
        tp_draw_sampled_target(binding->draw, context, binding->parameter, target);
        return true;
    }
    const struct tp_picture *picture = tp_picture_load(context->loader, name, error);
    if (picture)
        add_picture(binding, picture, sampling_of(binding->parameter, true));
    return picture;
}

/* With the model's own filter and edges, unless the shader names some. */
static void add_own_texture(const struct binding *binding)
{
    static const double white[] = {1, 1, 1, 1};
    const struct tp_surface *surface = binding->surface;
    if (!surface || !surface->picture) {
        add_solid(binding, white);
        return;
    }
    struct tp_sampling sampling = sampling_of(binding->parameter, true);
    struct tp_sampling own = tp_sampling_of(surface->wrap, surface->filter);
    if (!(binding->parameter->hints & TP_HINT_FILTER))
        sampling.nearest = own.nearest;
    for (int i = 0; i < 2 && !(binding->parameter->hints & TP_HINT_REPEAT); i++)
        sampling.edges[i] = own.edges[i];
    add_picture(binding, surface->picture, sampling);
}

/* Square slices: a cube's six in any grid, and any other's in one row or one column. */
static vec2s guess_grid(enum tp_sampler_shape shape, vec2s size)
{
    float side =
        shape == TP_SAMPLER_CUBE ? sqrtf(size.x * size.y / CUBE_FACES) : fminf(size.x, size.y);
    return glms_vec2_divs(size, fmaxf(side, 1));
}

/* Once the sampler has its picture. */
static bool add_grid(const struct binding *binding, struct tp_error *error)
{
    const struct tp_parameter *parameter = binding->parameter;
    const struct tp_uniform *uniform = binding->uniform;
    bool is_given = uniform && uniform->slices[0];
    if (!parameter->grid)
        return !is_given ||
               TP_REJECT(error, "%s is a sampler2D, which has no slices", parameter->name);
    const float *form = tp_draw_uniform(binding->draw, parameter->form)->floats;
    vec2s size = tp_vec2(form[0], form[1]);
    enum tp_sampler_shape shape = (enum tp_sampler_shape)parameter->type.rows;
    vec2s grid = guess_grid(shape, size);
    if (is_given)
        grid = tp_vec2((float)uniform->slices[0], (float)uniform->slices[1]);
    else if (uniform && uniform->noise.enabled && shape == TP_SAMPLER_VOLUME)
        grid = tp_vec2(TP_VOLUME_GRID, TP_VOLUME_GRID);
    bool is_whole = grid.x == floorf(grid.x) && grid.y == floorf(grid.y) &&
                    fmodf(size.x, grid.x) == 0 && fmodf(size.y, grid.y) == 0;
    if (!is_whole ||
        (shape == TP_SAMPLER_CUBE && size.x * size.y > 1 && grid.x * grid.y != CUBE_FACES))
        return TP_REJECT(
            error,
            "%s is a %s, and a picture of %.0fx%.0f does not divide into its slices; give `slices`",
            parameter->name, tp_type_name(parameter->type), (double)size.x, (double)size.y);
    TP_FLOATS(binding->draw, parameter->grid, grid.x, grid.y, !(parameter->hints & TP_HINT_CLAMP));
    return true;
}

static bool add_sampler(const struct binding *binding, struct tp_error *error)
{
    const struct tp_parameter *parameter = binding->parameter;
    const struct tp_uniform *uniform = binding->uniform;
    if (!uniform)
        add_solid(binding, parameter->fallback);
    else if (parameter->hints & TP_SCREEN_HINTS)
        return TP_REJECT(error, "%s reads the screen, so it takes no value", parameter->name);
    else if (uniform->noise.bump > 0 && parameter->type.rows == TP_SAMPLER_VOLUME)
        return TP_REJECT(error, "%s is a sampler3D, and `bump` is for flat noise", parameter->name);
    else if (uniform->has_from && uniform->from == TP_SURFACE_TEXTURE)
        add_own_texture(binding);
    else if (uniform->noise.enabled || uniform->gradient.count)
        add_picture(binding,
                    tp_generated_picture(binding->context->loader->cache, uniform,
                                         parameter->type.rows == TP_SAMPLER_VOLUME),
                    sampling_of(parameter, uniform->noise.enabled));
    else if (!uniform->value.text)
        return TP_REJECT(
            error,
            "%s is a sampler, so it takes a picture's path, a target's name, a colour, "
            "`noise`, `gradient` or {\"from\": \"texture\"}",
            parameter->name);
    else if (uniform->value.is_color)
        add_solid(binding, uniform->value.numbers.items);
    else if (!add_named(binding, uniform->value.text, error))
        return false;
    return binding->context->picture_bytes <= TP_MAX_WORLD_BYTES
               ? add_grid(binding, error)
               : TP_FAIL(error, TP_FAULT_TOO_LARGE,
                         "this takes the pictures of the scene's uniforms over the limit of %d MiB",
                         TP_MAX_WORLD_BYTES >> 20);
}

/* By way of the track of an object, whose position and rotation carry the numbers. */
static struct tp_value sample(const struct tp_uniform *uniform, bool steps, double time,
                              double *numbers)
{
    struct tp_track track = {.easing = steps ? TP_EASING_STEP : uniform->track.easing,
                             uniform->track.loop};
    TP_EACH (key, uniform->keyframes) {
        struct tp_keyframe pose = {key->time, .has = {true, true}};
        for (size_t i = 0; i < key->value.numbers.count; i++)
            pose.values[i / 3].raw[i % 3] = (float)key->value.numbers.items[i];
        TP_PUSH(track.keyframes, pose);
    }
    struct tp_value value = uniform->keyframes.items[0].value;
    value.numbers.items = numbers;
    for (size_t i = 0; i < value.numbers.count; i++)
        numbers[i] =
            (double)tp_track_sample(&track, (enum tp_channel)(i / 3), time, glms_vec3_zero())
                .raw[i % 3];
    free(track.keyframes.items);
    return value;
}

/* An array may be given in part, and one number may stand for all of a vector's. */
static bool fits(struct tp_type type, const struct tp_value *value)
{
    size_t count = value->numbers.count;
    size_t element = (size_t)tp_type_size(tp_element_type(type));
    if (value->is_color && (type.base != TP_BASE_FLOAT || type.rows < 3 || type.columns > 1))
        return false;
    if (value->is_color)
        element = 4;
    if (count == 1 && !type.length && type.columns == 1)
        element = 1;
    if (!count || count % element || count / element > (size_t)(type.length ? type.length : 1))
        return false;
    for (size_t i = 0; type.base != TP_BASE_FLOAT && i < count; i++) {
        double number = value->numbers.items[i];
        if (number != floor(number) ||
            fabs(number) > (type.base == TP_BASE_BOOL ? 1 : LARGEST_WHOLE) ||
            (number < 0 && type.base != TP_BASE_INT))
            return false;
    }
    return !value->is_boolean || type.base == TP_BASE_BOOL;
}

static bool reject_value(const struct tp_parameter *parameter, struct tp_error *error)
{
    struct tp_type type = parameter->type;
    int size = tp_type_size(tp_element_type(type));
    struct tp_buffer wanted = {0};
    if (type.length)
        tp_buffer_printf(&wanted, "a list of up to %d of these: ", type.length);
    tp_buffer_printf(&wanted, size > 1 ? "%d " : "a ", size);
    tp_buffer_printf(&wanted, "%s%s%s",
                     type.base == TP_BASE_INT || type.base == TP_BASE_UINT ? "whole " : "",
                     type.base == TP_BASE_BOOL ? "boolean" : "number", size > 1 ? "s" : "");
    if (type.base == TP_BASE_INT || type.base == TP_BASE_UINT)
        tp_buffer_printf(&wanted, " from %d to %d", type.base == TP_BASE_INT ? -LARGEST_WHOLE : 0,
                         LARGEST_WHOLE);
    if (type.base == TP_BASE_FLOAT && type.rows >= 3 && type.columns == 1)
        tp_buffer_printf(&wanted, ", or a colour such as \"#ff8800\"");
    tp_error_set(error, TP_FAULT_INPUT, "%s has the type %s, so it takes %s", parameter->name,
                 tp_type_name(type), wanted.data);
    tp_buffer_finish(&wanted);
    return false;
}

/* A material works in linear light, and a pass in sRGB. */
static void add_floats(const struct binding *binding, const struct tp_value *value, bool moves)
{
    const struct tp_parameter *parameter = binding->parameter;
    size_t size = (size_t)tp_type_size(parameter->type);
    size_t rows = (size_t)parameter->type.rows;
    bool is_light =
        parameter->hints & TP_HINT_COLOR && binding->shader->language == TP_LANGUAGE_SPATIAL;
    float *floats = tp_alloc(size, sizeof(*floats));
    for (size_t i = 0; i < size; i++) {
        size_t given = value->is_color ? i / rows * 4 + i % rows : i;
        if (value->numbers.count == 1 && !parameter->type.length)
            given = 0;
        floats[i] = (float)(given < value->numbers.count ? value->numbers.items[given]
                                                         : parameter->fallback[i]);
        if (is_light && i % rows < 3)
            floats[i] = tp_srgb_to_linear(floats[i]);
    }
    tp_draw_floats(binding->draw, parameter->uniform, floats, size * sizeof(*floats))->moves =
        moves;
    free(floats);
}

static bool add_numbers(const struct binding *binding, struct tp_error *error)
{
    const struct tp_uniform *uniform = binding->uniform;
    struct tp_type type = binding->parameter->type;
    struct tp_value value = uniform ? uniform->value : (struct tp_value){0};
    double numbers[4] = {1, 1, 1, 1};
    if (uniform && uniform->keyframes.count) {
        TP_EACH (key, uniform->keyframes) {
            if (!fits(type, &key->value))
                return reject_value(binding->parameter, error);
        }
        value = sample(uniform, type.base != TP_BASE_FLOAT, binding->context->time, numbers);
    } else if (uniform && uniform->has_from && uniform->from == TP_SURFACE_COLOR) {
        struct tp_color own =
            binding->surface ? binding->surface->color : (struct tp_color){1, 1, 1, 1};
        const float channels[] = {own.r, own.g, own.b, own.a};
        for (size_t i = 0; i < TP_COUNT(channels); i++)
            numbers[i] = (double)channels[i];
        value = (struct tp_value){{numbers, TP_COUNT(numbers)}, .is_color = true};
    }
    if (uniform && !fits(type, &value))
        return reject_value(binding->parameter, error);
    add_floats(binding, &value, uniform && uniform->keyframes.count > 1);
    return true;
}

/* The uniform stands in the map at `owner` and `field`. */
static bool bind(const struct binding *binding, const char *owner, const char *field,
                 struct tp_error *error)
{
    bool is_sampler = binding->parameter->type.base == TP_BASE_SAMPLER;
    if (binding->uniform && binding->uniform->has_from &&
        binding->shader->language != TP_LANGUAGE_SPATIAL)
        tp_error_set(error, TP_FAULT_INPUT, "`from` is for materials, which have a surface");
    else if ((is_sampler ? add_sampler : add_numbers)(binding, error))
        return true;
    tp_error_locate(error, "%s/%s/%s", owner, field, binding->parameter->name);
    return false;
}

static bool check_names(const struct tp_scene_shader *shader, const struct tp_uniforms *values,
                        struct tp_error *error)
{
    const struct tp_parameters *parameters = &shader->translation->parameters;
    TP_EACH (uniform, *values) {
        if (tp_parameters_find(parameters, uniform->name))
            continue;
        const char **names = tp_alloc(parameters->count + 1, sizeof(*names));
        for (size_t i = 0; i < parameters->count; i++)
            names[i] = parameters->items[i].name;
        tp_reject_name(error, "uniform", uniform->name, names);
        free(names);
        tp_error_prefix(error, "%s", shader->code.name);
        tp_error_locate_key(error, uniform->name);
        tp_error_locate(error, "%s/uniforms", shader->pointer);
        return false;
    }
    return true;
}

/* Sets the binding's uniform, and returns whether that is one of the scene's globals. */
static bool choose(struct binding *binding, const struct tp_uniforms *values)
{
    const struct tp_parameter *parameter = binding->parameter;
    binding->uniform = TP_MAP_FIND(*values, parameter->name);
    if (binding->uniform || parameter->scope != TP_SCOPE_GLOBAL)
        return false;
    binding->uniform = TP_MAP_FIND(*binding->context->globals, parameter->name);
    return true;
}

bool tp_draw_uniforms(struct tp_draw *draw, struct tp_code_context *context,
                      const struct tp_scene_shader *shader, const struct tp_uniforms *values,
                      struct tp_error *error)
{
    if (!check_names(shader, values, error))
        return false;
    bool complete = true;
    TP_EACH (parameter, shader->translation->parameters) {
        struct binding binding = {draw, context, shader, .parameter = parameter};
        bool is_global = choose(&binding, values);
        if (is_global && !binding.uniform && parameter->is_read)
            tp_strings_add(&context->loader->warnings,
                           "%s: the global uniform %s has no value in the scene's `globals`",
                           shader->code.name, parameter->name);
        if (bind(&binding, is_global ? "" : shader->pointer, is_global ? "globals" : "uniforms",
                 error))
            continue;
        /* So that all the missing pictures are asked for at once. */
        if (error->fault != TP_FAULT_MISSING_FILES)
            return false;
        complete = false;
    }
    return complete;
}

bool tp_draw_wearer_uniforms(struct tp_draw *draw, struct tp_code_context *context,
                             const struct tp_scene_shader *shader, const struct tp_uniforms *values,
                             const struct tp_wearer *wearer, struct tp_error *error)
{
    TP_EACH (parameter, shader->translation->parameters) {
        struct binding binding = {draw, context, shader, wearer->surface, parameter};
        if (parameter->scope == TP_SCOPE_INSTANCE)
            binding.uniform = TP_MAP_FIND(*wearer->uniforms, parameter->name);
        bool is_own = binding.uniform;
        if (!is_own)
            choose(&binding, values);
        if (binding.uniform && (is_own || binding.uniform->has_from) &&
            !bind(&binding, wearer->pointer, "uniforms", error))
            return false;
    }
    return true;
}
