#include "harness/diff/flip.h"

#include <pthread.h>
#include <sys/param.h>

#include "harness/diff/lanes.h"

#define PIXELS_PER_DEGREE 67.020643
#define WHITE_X 0.950428545F
#define WHITE_Z 1.088900371F
/* The colour distance from pure green to pure blue, and the knee of the curve that maps it to 1. */
#define LARGEST_DISTANCE 41.276098F
#define KNEE_DISTANCE (0.4F * LARGEST_DISTANCE)
#define KNEE_ERROR 0.95F
#define DISTANCE_EXPONENT 0.7F

enum {
    TILE = TP_FLIP_TILE,
    REACH = 10,
    FEATURE_REACH = 9,
    /* Past this, the taps of the two narrow blurs are under a float's precision. */
    NARROW_REACH = 6,
    SPAN = TILE + 2 * REACH,
    EVEN = 1,
    ODD = -1
};

/* Each filter is even or odd, so only the taps from the centre outwards are kept. */
struct filters {
    float luminance[REACH + 1];
    float red_green[REACH + 1];
    float blue_wide[REACH + 1];
    float blue_narrow[REACH + 1];
    float wide_share;
    float smooth[REACH + 1];
    float slope[REACH + 1];
    float curve[REACH + 1];
    float linear[UINT8_MAX + 1];
};

/* A row of a tile after the horizontal half of each filter. */
enum plane {
    LUMINANCE,
    RED_GREEN,
    BLUE_WIDE,
    BLUE_NARROW,
    SMOOTH,
    SLOPE,
    CURVE,
    PLANE_COUNT
};

struct planes {
    _Alignas(64) float rows[SPAN][PLANE_COUNT][TILE];
};

/* What the eye makes of a row: Hunt-adjusted L*a*b*, and the strength of edges and points. */
struct percepts {
    _Alignas(64) float lightness[TILE];
    float a[TILE];
    float b[TILE];
    float edge[TILE];
    float point[TILE];
};

static struct filters filters;

/* Fills in a Gaussian that sums to 1, and returns what it summed to before. */
static double make_gaussian(float *taps, int reach, double sigma)
{
    double sum = 0;
    for (int i = -reach; i <= reach; i++)
        sum += exp(-i * i / (2 * sigma * sigma));
    for (int i = 0; i <= reach; i++)
        taps[i] = (float)(exp(-i * i / (2 * sigma * sigma)) / sum);
    return sum;
}

/* One lobe of contrast sensitivity. Returns its weight in two dimensions. */
static double make_sensitivity(float *taps, double spread)
{
    double sum = make_gaussian(taps, REACH, PIXELS_PER_DEGREE * sqrt(spread / 2) / M_PI);
    return sqrt(M_PI / spread) * sum * sum;
}

/* The Gaussian's derivatives, whose positive taps sum to 1 and whose negative ones to -1. */
static void make_feature_filters(void)
{
    const double sigma = 0.041 * PIXELS_PER_DEGREE;
    make_gaussian(filters.smooth, FEATURE_REACH, sigma);
    double curve[FEATURE_REACH + 1];
    double curve_sums[2] = {0};
    double slope_sum = 0;
    for (int i = 0; i <= FEATURE_REACH; i++) {
        curve[i] = (i * i / (sigma * sigma) - 1) * (double)filters.smooth[i];
        curve_sums[curve[i] > 0] += (i ? 2 : 1) * fabs(curve[i]);
        slope_sum += i * (double)filters.smooth[i];
    }
    for (int i = 0; i <= FEATURE_REACH; i++) {
        filters.slope[i] = (float)(i * (double)filters.smooth[i] / slope_sum);
        filters.curve[i] = (float)(curve[i] / curve_sums[curve[i] > 0]);
    }
}

static void make_filters(void)
{
    make_sensitivity(filters.luminance, 0.0047);
    make_sensitivity(filters.red_green, 0.0053);
    double wide = 34.1 * make_sensitivity(filters.blue_wide, 0.04);
    double narrow = 13.5 * make_sensitivity(filters.blue_narrow, 0.025);
    filters.wide_share = (float)(wide / (wide + narrow));
    make_feature_filters();
    for (int level = 0; level <= UINT8_MAX; level++) {
        double value = level / (double)UINT8_MAX;
        filters.linear[level] =
            (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
}

TP_LANEWISE float convolve(const float *centre, int stride, const float *taps, int reach,
                           float parity)
{
    float sum = taps[0] * centre[0];
#pragma GCC unroll 16
    for (int i = 1; i <= reach; i++)
        sum += taps[i] * (centre[i * stride] + parity * centre[-i * stride]);
    return sum;
}

struct triple {
    float x, y, z;
};

/* Linear sRGB to XYZ over the white point, and back. */
TP_LANEWISE struct triple to_xyz(float red, float green, float blue)
{
    return (struct triple){
        0.4123866F / WHITE_X * red + 0.3575915F / WHITE_X * green + 0.1804505F / WHITE_X * blue,
        0.2126368F * red + 0.7151830F * green + 0.0721802F * blue,
        0.0193306F / WHITE_Z * red + 0.1191972F / WHITE_Z * green + 0.9503726F / WHITE_Z * blue,
    };
}

TP_LANEWISE float saturate(float value)
{
    return tp_lane_min(tp_lane_max(value, 0), 1);
}

/* Blurring the opponent channels by different amounts can leave the gamut. */
TP_LANEWISE struct triple clamp_to_gamut(float x, float y, float z)
{
    return to_xyz(saturate(3.2410033F * WHITE_X * x - 1.5373989F * y - 0.4986159F * WHITE_Z * z),
                  saturate(-0.9692243F * WHITE_X * x + 1.8759300F * y + 0.0415542F * WHITE_Z * z),
                  saturate(0.0556394F * WHITE_X * x - 0.2040112F * y + 1.0571490F * WHITE_Z * z));
}

TP_LANEWISE float lab_curve(float value)
{
    const float toe = 216.0F / 24389;
    return tp_lane_select(value > toe, tp_lane_cbrt(tp_lane_max(value, toe)),
                          841.0F / 108 * value + 4.0F / 29);
}

/* Filters one row of the image horizontally. Coordinates past a side take the last pixel. */
TP_VECTORIZED static void filter_row(const struct tp_image *image, int left, int y,
                                     float (*restrict planes)[TILE])
{
    const uint8_t *row = tp_image_at(image, 0, MIN(MAX(y, 0), image->height - 1));
    float rgb[3][SPAN];
    for (int i = 0; i < SPAN; i++) {
        const uint8_t *pixel = row + 4 * MIN(MAX(left - REACH + i, 0), image->width - 1);
        rgb[0][i] = filters.linear[pixel[0]];
        rgb[1][i] = filters.linear[pixel[1]];
        rgb[2][i] = filters.linear[pixel[2]];
    }

    float luminance[SPAN];
    float red_green[SPAN];
    float blue_yellow[SPAN];
    for (int i = 0; i < SPAN; i++) {
        struct triple color = to_xyz(rgb[0][i], rgb[1][i], rgb[2][i]);
        luminance[i] = color.y;
        red_green[i] = color.x - color.y;
        blue_yellow[i] = color.y - color.z;
    }

    for (int x = 0; x < TILE; x++) {
        const float *centre = &luminance[REACH + x];
        planes[LUMINANCE][x] = convolve(centre, 1, filters.luminance, NARROW_REACH, EVEN);
        planes[SMOOTH][x] = convolve(centre, 1, filters.smooth, FEATURE_REACH, EVEN);
        planes[SLOPE][x] = convolve(centre, 1, filters.slope, FEATURE_REACH, ODD);
        planes[CURVE][x] = convolve(centre, 1, filters.curve, FEATURE_REACH, EVEN);
    }
    for (int x = 0; x < TILE; x++) {
        const float *centre = &blue_yellow[REACH + x];
        planes[BLUE_WIDE][x] = convolve(centre, 1, filters.blue_wide, REACH, EVEN);
        planes[BLUE_NARROW][x] = convolve(centre, 1, filters.blue_narrow, REACH, EVEN);
        planes[RED_GREEN][x] =
            convolve(&red_green[REACH + x], 1, filters.red_green, NARROW_REACH, EVEN);
    }
}

/* Finishes the filters vertically for one row of the tile. */
TP_VECTORIZED static void perceive_row(const struct planes *planes, int y,
                                       struct percepts *restrict seen)
{
    const int down = PLANE_COUNT * TILE;
    const float *row = (const float *)planes->rows + (REACH + y) * down;
    for (int x = 0; x < TILE; x++) {
        const float *smooth = &row[SMOOTH * TILE + x];
        float edge_x = convolve(&row[SLOPE * TILE + x], down, filters.smooth, FEATURE_REACH, EVEN);
        float edge_y = convolve(smooth, down, filters.slope, FEATURE_REACH, ODD);
        float point_x = convolve(&row[CURVE * TILE + x], down, filters.smooth, FEATURE_REACH, EVEN);
        float point_y = convolve(smooth, down, filters.curve, FEATURE_REACH, EVEN);
        seen->edge[x] = sqrtf(edge_x * edge_x + edge_y * edge_y);
        seen->point[x] = sqrtf(point_x * point_x + point_y * point_y);
    }

    float xyz[3][TILE];
    for (int x = 0; x < TILE; x++) {
        float luminance =
            convolve(&row[LUMINANCE * TILE + x], down, filters.luminance, NARROW_REACH, EVEN);
        float red_green =
            convolve(&row[RED_GREEN * TILE + x], down, filters.red_green, NARROW_REACH, EVEN);
        float wide = convolve(&row[BLUE_WIDE * TILE + x], down, filters.blue_wide, REACH, EVEN);
        float narrow =
            convolve(&row[BLUE_NARROW * TILE + x], down, filters.blue_narrow, REACH, EVEN);
        float blue_yellow = narrow + filters.wide_share * (wide - narrow);
        struct triple color =
            clamp_to_gamut(luminance + red_green, luminance, luminance - blue_yellow);
        xyz[0][x] = color.x;
        xyz[1][x] = color.y;
        xyz[2][x] = color.z;
    }

    for (int x = 0; x < TILE; x++) {
        float curved_y = lab_curve(xyz[1][x]);
        float lightness = 116 * curved_y - 16;
        seen->lightness[x] = lightness;
        seen->a[x] = 5 * lightness * (lab_curve(xyz[0][x]) - curved_y);
        seen->b[x] = 2 * lightness * (curved_y - lab_curve(xyz[2][x]));
    }
}

/* The colour difference, raised towards 1 where features differ too. */
TP_VECTORIZED static void compare_rows(const struct percepts *first, const struct percepts *second,
                                       float *restrict errors)
{
    for (int x = 0; x < TILE; x++) {
        float a = first->a[x] - second->a[x];
        float b = first->b[x] - second->b[x];
        float hyab = fabsf(first->lightness[x] - second->lightness[x]) + sqrtf(a * a + b * b);
        float distance = tp_lane_pow(hyab, DISTANCE_EXPONENT);
        float past_knee = (1 - KNEE_ERROR) / (LARGEST_DISTANCE - KNEE_DISTANCE);
        errors[x] = tp_lane_min(KNEE_ERROR / KNEE_DISTANCE * distance,
                                KNEE_ERROR + past_knee * (distance - KNEE_DISTANCE));
    }
    for (int x = 0; x < TILE; x++) {
        float feature = tp_lane_max(fabsf(first->edge[x] - second->edge[x]),
                                    fabsf(first->point[x] - second->point[x]));
        errors[x] = tp_lane_pow(errors[x], 1 - sqrtf(feature * (float)M_SQRT1_2));
    }
}

static bool differ_within_reach(const struct tp_image *a, const struct tp_image *b,
                                const struct tp_flip_tile *tile)
{
    int left = MAX(tile->left - REACH, 0);
    size_t size = 4 * (size_t)(MIN(tile->left + TILE + REACH, a->width) - left);
    for (int y = MAX(tile->top - REACH, 0); y < MIN(tile->top + TILE + REACH, a->height); y++) {
        if (memcmp(tp_image_at(a, left, y), tp_image_at(b, left, y), size) != 0)
            return true;
    }
    return false;
}

bool tp_flip_evaluate(const struct tp_image *a, const struct tp_image *b, struct tp_flip_tile *tile)
{
    if (!differ_within_reach(a, b, tile))
        return false;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_filters);

    int height = MIN(TILE, a->height - tile->top);
    struct planes planes;
    struct percepts first[TILE];
    for (int row = 0; row < height + 2 * REACH; row++)
        filter_row(a, tile->left, tile->top - REACH + row, planes.rows[row]);
    for (int y = 0; y < height; y++)
        perceive_row(&planes, y, &first[y]);

    for (int row = 0; row < height + 2 * REACH; row++)
        filter_row(b, tile->left, tile->top - REACH + row, planes.rows[row]);
    for (int y = 0; y < height; y++) {
        struct percepts second;
        perceive_row(&planes, y, &second);
        compare_rows(&first[y], &second, tile->errors[y]);
    }
    return true;
}
