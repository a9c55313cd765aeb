#include "harness/diff/allowance.h"

#include <string.h>
#include <sys/param.h>

enum {
    /* Smoothing spreads a thin shape out, down to a third of its contrast. */
    THINNING = 2
};

/* The levels that each channel takes round a pixel. */
struct range {
    uint8_t low[4];
    uint8_t high[4];
};

/* At a side of the image the square slides inwards: cut short, it might hold only a thin shape. */
static struct range range_round(const struct tp_image *image, int x, int y, int reach)
{
    int side = 2 * reach + 1;
    int left = MAX(MIN(x - reach, image->width - side), 0);
    int top = MAX(MIN(y - reach, image->height - side), 0);
    struct range range = {.low = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    for (int row = top; row < MIN(top + side, image->height); row++) {
        for (int column = left; column < MIN(left + side, image->width); column++) {
            const uint8_t *pixel = tp_image_at(image, column, row);
            for (int channel = 0; channel < 4; channel++) {
                range.low[channel] = MIN(range.low[channel], pixel[channel]);
                range.high[channel] = MAX(range.high[channel], pixel[channel]);
            }
        }
    }
    return range;
}

/* Whether the pixel is in the range, once that is widened by `stretch` times its own size. */
static bool within(const uint8_t *pixel, const struct range *range, int stretch, int rounding)
{
    for (int channel = 0; channel < 4; channel++) {
        int slack = rounding + stretch * (range->high[channel] - range->low[channel]);
        if (pixel[channel] < range->low[channel] - slack ||
            pixel[channel] > range->high[channel] + slack)
            return false;
    }
    return true;
}

/* One image's pixel must be a blend of what the other has nearby. That alone would excuse a thin
 * shape that vanished, so the other's pixel must have left a trace too. */
bool tp_edge_excuses(const struct tp_comparison *comparison, int x, int y)
{
    const struct tp_limits *limits = &comparison->limits;
    const uint8_t *golden = tp_image_at(comparison->golden, x, y);
    const uint8_t *actual = tp_image_at(comparison->actual, x, y);
    struct range near_golden = range_round(comparison->golden, x, y, limits->edges);
    struct range near_actual = range_round(comparison->actual, x, y, limits->edges);
    return (within(actual, &near_golden, 0, limits->rounding) &&
            within(golden, &near_actual, THINNING, limits->rounding)) ||
           (within(golden, &near_actual, 0, limits->rounding) &&
            within(actual, &near_golden, THINNING, limits->rounding));
}

struct tp_rectangle tp_rectangle_clip(struct tp_rectangle rectangle, const struct tp_image *image)
{
    int x = MIN(rectangle.x, image->width);
    int y = MIN(rectangle.y, image->height);
    return (struct tp_rectangle){x, y, MIN(rectangle.width, image->width - x),
                                 MIN(rectangle.height, image->height - y)};
}

void tp_masks_apply(const struct tp_comparison *comparison, struct tp_image *result)
{
    tp_image_init(result, comparison->actual->width, comparison->actual->height);
    memcpy(result->pixels, comparison->actual->pixels, tp_image_bytes(result));
    TP_EACH (mask, comparison->masks) {
        struct tp_rectangle area = tp_rectangle_clip(*mask, result);
        for (int y = area.y; y < area.y + area.height; y++) {
            memcpy(tp_image_at(result, area.x, y), tp_image_at(comparison->golden, area.x, y),
                   4 * (size_t)area.width);
        }
    }
}

static bool is_masked(struct tp_masks masks, int x, int y)
{
    TP_EACH (mask, masks) {
        if (x >= mask->x && x < mask->x + mask->width && y >= mask->y && y < mask->y + mask->height)
            return true;
    }
    return false;
}

/* The first free pixel, if there is one, has a mask or the frame's side to its left and above. */
bool tp_masks_cover(struct tp_masks masks, const struct tp_image *image)
{
    for (size_t left = 0; left <= masks.count; left++) {
        int x = left < masks.count ? masks.items[left].x + masks.items[left].width : 0;
        for (size_t above = 0; x < image->width && above <= masks.count; above++) {
            int y = above < masks.count ? masks.items[above].y + masks.items[above].height : 0;
            if (y < image->height && !is_masked(masks, x, y))
                return false;
        }
    }
    return true;
}
