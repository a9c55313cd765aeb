#include "renderer/effects/paint/raster.h"

static int first_cell_from(float coordinate)
{
    return (int)ceilf(coordinate - 0.5F);
}

static void order(vec2s *low, vec2s *high)
{
    if (low->y > high->y) {
        vec2s swapped = *low;
        *low = *high;
        *high = swapped;
    }
}

struct tp_raster tp_raster_start(const vec2s corners[3])
{
    struct tp_raster raster = {.corners = {corners[0], corners[1], corners[2]}};
    order(&raster.corners[0], &raster.corners[1]);
    order(&raster.corners[1], &raster.corners[2]);
    order(&raster.corners[0], &raster.corners[1]);
    raster.y = first_cell_from(raster.corners[0].y) - 1;
    return raster;
}

static float crossing(vec2s low, vec2s high, float y)
{
    return low.x + (high.x - low.x) * glm_clamp_zo((y - low.y) / (high.y - low.y));
}

bool tp_raster_next(struct tp_raster *raster)
{
    const vec2s *corners = raster->corners;
    float y = (float)++raster->y + 0.5F;
    if (y >= corners[2].y)
        return false;
    float across = crossing(corners[0], corners[2], y);
    float bent = y < corners[1].y ? crossing(corners[0], corners[1], y)
                                  : crossing(corners[1], corners[2], y);
    raster->start = first_cell_from(glm_min(across, bent));
    raster->end = first_cell_from(glm_max(across, bent));
    return true;
}
