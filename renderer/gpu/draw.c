#include "renderer/gpu/draw.h"

#include <string.h>

#include "renderer/gpu/program.h"

struct tp_draw tp_screen_draw(struct tp_arena *arena, const char *fragment)
{
    return (struct tp_draw){arena, "screen.vert", fragment, tp_geometry_screen()};
}

static struct tp_input *add(struct tp_draw *draw, const char *name, enum tp_input_kind kind,
                            size_t bytes)
{
    struct tp_input *input = tp_arena_alloc(draw->arena, 1, sizeof(*input) + bytes);
    *input = (struct tp_input){draw->inputs, name, kind};
    draw->inputs = input;
    return input;
}

struct tp_input *tp_draw_add(struct tp_draw *draw, const char *name, enum tp_input_kind kind)
{
    return add(draw, name, kind, 0);
}

bool tp_draw_define(struct tp_draw *draw, const char *name, bool wanted)
{
    if (wanted)
        tp_draw_add(draw, name, TP_INPUT_DEFINE)->text = "";
    return wanted;
}

void tp_draw_include(struct tp_draw *draw, const char *slot, const char *file)
{
    tp_draw_add(draw, slot, TP_INPUT_FILE)->text = file;
}

struct tp_input *tp_draw_floats(struct tp_draw *draw, const char *name, const void *floats,
                                size_t bytes)
{
    struct tp_input *input = add(draw, name, TP_INPUT_FLOATS, bytes);
    input->count = bytes / sizeof(float);
    memcpy(input->floats, floats, bytes);
    return input;
}

void tp_draw_picture(struct tp_draw *draw, const char *name, const struct tp_picture *picture,
                     struct tp_sampling sampling)
{
    struct tp_input *input = tp_draw_add(draw, name, TP_INPUT_PICTURE);
    input->sampling = sampling;
    input->picture = picture;
}

struct tp_draw tp_draw_instance(const struct tp_draw *draw, size_t index)
{
    struct tp_draw one = *draw;
    one.subject = draw->subjects[index];
    one.instances += index;
    one.subjects += index;
    one.instance_count = 1;
    return one;
}

/* Names mostly differ by their third letter, which is sooner than strcmp could be called. */
static bool is_named(const struct tp_input *input, const char *name)
{
    for (const char *own = input->name; *own == *name; own++, name++) {
        if (!*own)
            return true;
    }
    return false;
}

static const struct tp_input *next_source(const struct tp_input *input)
{
    while (input && input->kind >= TP_INPUT_FLOATS)
        input = input->older;
    return input;
}

bool tp_draws_share_source(const struct tp_draw *first, const struct tp_draw *second)
{
    if (first->vertex != second->vertex || first->fragment != second->fragment ||
        first->shared != second->shared)
        return false;
    const struct tp_input *a = next_source(first->inputs);
    const struct tp_input *b = next_source(second->inputs);
    while (a && b && a->name == b->name && a->kind == b->kind &&
           (a->kind == TP_INPUT_CODE ? a->code == b->code : a->text == b->text)) {
        a = next_source(a->older);
        b = next_source(b->older);
    }
    return !a && !b;
}

static int compare_addresses(const void *a, const void *b)
{
    return TP_ORDER((uintptr_t)a, (uintptr_t)b);
}

static int compare_inputs(const struct tp_input *a, const struct tp_input *b)
{
    if (a->name != b->name)
        return compare_addresses(a->name, b->name);
    if (a->kind != b->kind || a->of_place)
        return TP_ORDER(a->kind, b->kind);
    if (a->kind == TP_INPUT_FLOATS)
        return a->count != b->count ? TP_ORDER(a->count, b->count)
                                    : memcmp(a->floats, b->floats, a->count * sizeof(float));
    if (a->kind <= TP_INPUT_FILE)
        return a->text == b->text ? 0 : strcmp(a->text, b->text);
    int order = compare_addresses(a->picture, b->picture);
    return order ? order : memcmp(&a->sampling, &b->sampling, sizeof(a->sampling));
}

int tp_draw_compare_looks(const struct tp_draw *first, const struct tp_draw *second)
{
    const void *firsts[] = {first->vertex, first->fragment, first->shared, first->geometry.layout};
    const void *seconds[] = {second->vertex, second->fragment, second->shared,
                             second->geometry.layout};
    int order = memcmp(first->geometry.key, second->geometry.key, sizeof(struct tp_digest));
    order = order ? order : TP_ORDER(first->geometry.primitive, second->geometry.primitive);
    order = order ? order : memcmp(firsts, seconds, sizeof(firsts));
    /* NOLINTNEXTLINE(*-memory-comparison,cert-*): at worst, -0 keeps two draws apart */
    order = order ? order : memcmp(&first->state, &second->state, sizeof(first->state));
    const struct tp_input *a = first->inputs;
    const struct tp_input *b = second->inputs;
    for (; !order && a && b && a != b; a = a->older, b = b->older)
        order = compare_inputs(a, b);
    return order ? order : TP_ORDER(a != NULL, b != NULL);
}

const struct tp_input *tp_draw_uniform(const struct tp_draw *draw, const char *name)
{
    TP_EACH_INPUT (input, draw) {
        if (input->kind >= TP_INPUT_FLOATS && is_named(input, name))
            return input;
    }
    return NULL;
}

static void hash_uniform(const struct tp_input *input, struct tp_hasher *hasher)
{
    tp_hasher_add_text(hasher, input->name);
    if (input->kind == TP_INPUT_FLOATS) {
        tp_hasher_add(hasher, input->floats, input->count * sizeof(float));
        return;
    }
    TP_HASH(hasher, input->sampling);
    TP_HASH(hasher,
            *(input->kind == TP_INPUT_TARGET ? &input->promise->key : &input->picture->key));
}

bool tp_draw_hash(const struct tp_draw *draw, struct tp_hasher *hasher)
{
    bool moves = draw->geometry.moves;
    TP_HASH(hasher, draw->program->key);
    TP_HASH(hasher, draw->state);
    tp_geometry_hash(&draw->geometry, hasher);
    tp_hasher_add(hasher, draw->instances, draw->instance_count * sizeof(*draw->instances));
    TP_EACH (uniform, draw->program->uniforms) {
        const struct tp_input *input = tp_draw_uniform(draw, uniform->name);
        if (input) {
            hash_uniform(input, hasher);
            moves |= input->moves;
        }
    }
    return moves;
}
