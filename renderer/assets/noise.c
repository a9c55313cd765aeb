#include "renderer/assets/noise.h"

#include "common/memory.h"

void tp_noise_init(struct tp_noise *noise, int size)
{
    *noise = (struct tp_noise){size, tp_alloc((size_t)size * (size_t)size, sizeof(float))};
}

void tp_noise_finish(struct tp_noise *noise)
{
    free(noise->values);
    *noise = (struct tp_noise){0};
}

/* A lattice point's own vector, with both parts from 0 to 1. */
static vec2s lattice_vector(uint32_t seed, int cells, int x, int y)
{
    uint32_t index = (uint32_t)((y + cells) % cells * cells + (x + cells) % cells);
    return tp_vec2(tp_random(seed, 2 * index), tp_random(seed, 2 * index + 1));
}

static float ease(float t)
{
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static void add_octave(struct tp_noise *noise, uint32_t seed, int cells, float weight)
{
    int stride = cells + 1;
    vec2s *slopes = tp_alloc((size_t)stride * (size_t)stride, sizeof(*slopes));
    for (int i = 0; i < stride * stride; i++) {
        vec2s vector = glms_vec2_subs(lattice_vector(seed, cells, i % stride, i / stride), 0.5F);
        slopes[i] = glms_vec2_scale(glms_vec2_normalize(vector), weight);
    }
    /* Octaves are shifted apart, since gradient noise is zero at each lattice point. */
    int shift = (int)(tp_mix(seed, 0) % (uint32_t)noise->size);
    float step = (float)cells / (float)noise->size;
    for (int y = 0; y < noise->size; y++) {
        int row = (int)((float)y * step);
        float v = (float)y * step - (float)row;
        float down = ease(v);
        float *values = noise->values + (y + shift) % noise->size * noise->size;
        for (int x = 0, out = shift; x < noise->size; x++, out++) {
            int column = (int)((float)x * step);
            float u = (float)x * step - (float)column;
            const vec2s *top = &slopes[row * stride + column];
            const vec2s *bottom = top + stride;
            float upper =
                glm_lerp(top[0].x * u + top[0].y * v, top[1].x * (u - 1) + top[1].y * v, ease(u));
            float lower = glm_lerp(bottom[0].x * u + bottom[0].y * (v - 1),
                                   bottom[1].x * (u - 1) + bottom[1].y * (v - 1), ease(u));
            values[out < noise->size ? out : out - noise->size] += glm_lerp(upper, lower, down);
        }
    }
    free(slopes);
}

void tp_noise_add(struct tp_noise *noise, struct tp_octaves octaves)
{
    float weight = 1;
    for (int i = 0; i < octaves.count; i++) {
        add_octave(noise, tp_mix(octaves.seed, (uint32_t)i), octaves.cells << i, weight);
        weight *= octaves.gain;
    }
}

void tp_noise_normalize(struct tp_noise *noise, float mean, float deviation)
{
    int count = noise->size * noise->size;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < count; i++) {
        sum += (double)noise->values[i];
        squares += (double)(noise->values[i] * noise->values[i]);
    }
    float center = (float)(sum / count);
    float scale = deviation / sqrtf((float)(squares / count) - center * center);
    for (int i = 0; i < count; i++)
        noise->values[i] = mean + (noise->values[i] - center) * scale;
}

vec2s tp_voronoi(uint32_t seed, int cells, vec2s point)
{
    vec2s place = tp_vec2((point.x - floorf(point.x)) * (float)cells,
                          (point.y - floorf(point.y)) * (float)cells);
    float nearest = FLT_MAX;
    float second = FLT_MAX;
    for (int i = 0; i < 9; i++) {
        int x = (int)place.x + i % 3 - 1;
        int y = (int)place.y + i / 3 - 1;
        vec2s site = glms_vec2_add(tp_vec2((float)x, (float)y), lattice_vector(seed, cells, x, y));
        float distance = glms_vec2_distance2(site, place);
        second = glm_min(second, glm_max(nearest, distance));
        nearest = glm_min(nearest, distance);
    }
    return tp_vec2(sqrtf(nearest), sqrtf(second));
}
