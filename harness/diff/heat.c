#include "harness/diff/heat.h"

#include <string.h>
#include <sys/param.h>

#include "harness/diff/allowance.h"

enum {
    DIMMING = 4,
    HATCH_PERIOD = 8,
    HATCH_WIDTH = 2
};

static const uint8_t hatch_color[3] = {40, 130, 140};

/* Evenly spaced in the square root of the error, to give faint errors room. Lightness only rises,
 * so the order is plain without colour vision. The first stop is the pixel as it was. */
static const uint8_t ramp[][3] = {
    {0}, {84, 28, 150}, {190, 44, 130}, {248, 108, 62}, {255, 200, 70}, {255, 255, 235},
};

static void hatch(struct tp_image *heat, struct tp_rectangle area)
{
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            if ((x + y) % HATCH_PERIOD < HATCH_WIDTH)
                memcpy(tp_image_at(heat, x, y), hatch_color, sizeof(hatch_color));
        }
    }
}

void tp_heat_init(struct tp_image *heat, const struct tp_image *golden, struct tp_masks masks)
{
    tp_image_init(heat, golden->width, golden->height);
    size_t size = tp_image_bytes(golden);
    for (size_t i = 0; i < size; i += 4) {
        const uint8_t *pixel = &golden->pixels[i];
        int grey = (pixel[0] + 2 * pixel[1] + pixel[2]) / 4 * pixel[3] / UINT8_MAX;
        memset(&heat->pixels[i], grey / DIMMING, 3);
        heat->pixels[i + 3] = UINT8_MAX;
    }
    TP_EACH (mask, masks)
        hatch(heat, tp_rectangle_clip(*mask, heat));
}

void tp_heat_paint(uint8_t *pixel, float error)
{
    const int last = TP_COUNT(ramp) - 1;
    float position = sqrtf(MIN(error, 1)) * (float)last;
    int stop = MIN((int)position, last - 1);
    float share = position - (float)stop;
    const uint8_t *from = stop ? ramp[stop] : pixel;
    for (int channel = 0; channel < 3; channel++) {
        int rise = ramp[stop + 1][channel] - from[channel];
        pixel[channel] = (uint8_t)(from[channel] + (int)(share * (float)rise));
    }
}
