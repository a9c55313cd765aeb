#include "renderer/cost/counter.h"

#include "renderer/gpu/program.h"

enum {
    CHANNELS = 4,
    MOST_UNREAD = 256,
};

static struct tp_target *take_target(struct tp_counter *counter, struct tp_error *error)
{
    const struct tp_target_spec *own = &counter->pass->spec.target;
    struct tp_target_spec spec = {own->width, own->height,
                                  .depth = own->depth || own->color == TP_COLOR_NONE};
    struct tp_target *target = tp_target_borrow(counter->gpu, spec, "counting target", error);
    if (!target)
        return NULL;
    TP_PUSH(counter->open, (struct tp_counted_target){counter->pass->first, target});
    tp_target_bind(counter->gpu, target);
    tp_target_clear((struct tp_color){0});
    return target;
}

static struct tp_counted_target *find_open(const struct tp_counter *counter,
                                           const struct tp_pass *pass)
{
    TP_EACH (open, counter->open) {
        if (open->first == pass->first)
            return open;
    }
    return NULL;
}

bool tp_counter_begin(struct tp_counter *counter, const struct tp_pass *pass,
                      struct tp_error *error)
{
    counter->pass = pass;
    const struct tp_counted_target *open =
        find_open(counter, pass->underlay ? pass->underlay : pass);
    counter->target = open ? open->target : take_target(counter, error);
    if (counter->target && pass->depth_from)
        tp_target_use_depth(find_open(counter, pass->depth_from)->target);
    return counter->target;
}

static void read_draw(struct tp_counter *counter, const struct tp_counted_draw *draw)
{
    const struct tp_pixel_box *box = &draw->reach;
    const struct tp_fragment_sum *sum = &draw->sum;
    struct tp_image image;
    tp_target_read_box(counter->target, box->min, box->max, &image);
    for (int y = 0; y < image.height; y++) {
        const uint8_t *row = tp_image_at(&image, 0, y) + draw->channel;
        unsigned total = 0;
        uint8_t most = 0;
        for (ptrdiff_t x = 0; x < image.width; x++) {
            total += row[CHANNELS * x];
            most = row[CHANNELS * x] > most ? row[CHANNELS * x] : most;
        }
        counter->overflowed |= most == UINT8_MAX;
        if (sum->total)
            *sum->total += total;
        if (!sum->map || !total)
            continue;
        float *map = sum->map + (ptrdiff_t)(box->min[1] + y) * counter->target->spec.width;
        for (ptrdiff_t x = 0; x < image.width; x++)
            map[box->min[0] + x] += sum->weight * (float)row[CHANNELS * x];
    }
    tp_image_finish(&image);
}

static void read_back(struct tp_counter *counter)
{
    if (!counter->unread.count)
        return;
    TP_EACH (draw, counter->unread)
        read_draw(counter, draw);
    counter->unread.count = 0;
    tp_target_bind(counter->gpu, counter->target);
    tp_target_clear_color((struct tp_color){0});
}

static bool overlap(const struct tp_pixel_box *a, const struct tp_pixel_box *b)
{
    return a->min[0] < b->max[0] && b->min[0] < a->max[0] && a->min[1] < b->max[1] &&
           b->min[1] < a->max[1];
}

static int find_channel(struct tp_counter *counter, const struct tp_pixel_box *reach)
{
    unsigned taken = 0;
    TP_EACH (other, counter->unread)
        taken |= (unsigned)overlap(&other->reach, reach) << other->channel;
    if (taken != TP_ALL_CHANNELS && counter->unread.count < MOST_UNREAD)
        return __builtin_ctz(~taken);
    read_back(counter);
    return 0;
}

/* The passes that a cached one reads were not drawn. */
static void hide_targets(struct tp_draw *counting, const struct tp_draw *draw)
{
    TP_EACH_INPUT (input, draw) {
        if (input->kind == TP_INPUT_TARGET)
            TP_FLOATS(counting, input->name, 0);
    }
}

bool tp_counter_add(struct tp_counter *counter, const struct tp_draw *draw,
                    struct tp_fragment_sum sum, struct tp_error *error)
{
    struct tp_pixel_box reach = tp_draw_reach(draw, &counter->target->spec);
    int channel = find_channel(counter, &reach);
    float one[CHANNELS] = {0};
    one[channel] = 1.0F / UINT8_MAX;

    struct tp_draw counting = *draw;
    counting.fragment = "count.frag";
    counting.state.blend = TP_BLEND_ADD;
    counting.state.masked = 0;
    tp_draw_include(&counting, "counted", draw->fragment);
    TP_UNIFORM(&counting, "tp_count", one);
    if (counter->pass->cached)
        hide_targets(&counting, draw);
    if (!tp_program_find(counter->gpu, &counting, error))
        return false;
    tp_target_bind(counter->gpu, counter->target);
    tp_gpu_draw(counter->gpu, &counting);
    if (reach.max[0] > reach.min[0] && reach.max[1] > reach.min[1])
        TP_PUSH(counter->unread, (struct tp_counted_draw){reach, channel, sum});
    return true;
}

void tp_counter_end(struct tp_counter *counter)
{
    read_back(counter);
    if (counter->pass->depth_from) {
        tp_target_bind(counter->gpu, counter->target);
        tp_target_use_depth(counter->target);
    }
    if (counter->pass->over || counter->pass->underlies)
        return;
    counter->target->taken = false;
    TP_EACH (open, counter->open) {
        if (open->target == counter->target)
            *open = counter->open.items[--counter->open.count];
    }
}

void tp_counter_finish(struct tp_counter *counter)
{
    TP_EACH (open, counter->open)
        open->target->taken = false;
    free(counter->open.items);
    free(counter->unread.items);
}
