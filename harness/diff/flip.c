#include "harness/diff/flip.h"

#include <assert.h>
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
    AREA = TILE * TILE,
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

/* A tile, and the rows within reach of it, after the horizontal half of each filter. */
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
    _Alignas(64) float of[PLANE_COUNT][SPAN * TILE];
};

/* What the eye makes of a tile: Hunt-adjusted L*a*b*, and the strength of edges and points. */
struct percepts {
    _Alignas(64) float lightness[AREA];
    float a[AREA];
    float b[AREA];
    float edge[AREA];
    float point[AREA];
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

/* The pixels within reach of a row of a tile. Coordinates past a side take the last pixel. */
static void read_row(const struct tp_image *image, int left, int y, uint8_t (*pixels)[4])
{
    y = MIN(MAX(y, 0), image->height - 1);
    int first = MAX(REACH - left, 0);
    int end = MIN(image->width - left + REACH, SPAN);
    memcpy(pixels[first], tp_image_at(image, left - REACH + first, y), 4 * (size_t)(end - first));
    for (int i = 0; i < first; i++)
        memcpy(pixels[i], pixels[first], 4);
    for (int i = end; i < SPAN; i++)
        memcpy(pixels[i], pixels[end - 1], 4);
}

struct opponents {
    float luminance[SPAN][SPAN];
    float red_green[SPAN][SPAN];
    float blue_yellow[SPAN][SPAN];
};

TP_VECTORIZED static void read_tile(const struct tp_image *image, const struct tp_flip_tile *tile,
                                    int rows, struct opponents *restrict colors)
{
    for (int row = 0; row < rows; row++) {
        uint8_t pixels[SPAN][4];
        read_row(image, tile->left, tile->top - REACH + row, pixels);
        float rgb[3][SPAN];
#pragma GCC unroll 4
        for (int x = 0; x < SPAN; x++) {
            rgb[0][x] = filters.linear[pixels[x][0]];
            rgb[1][x] = filters.linear[pixels[x][1]];
            rgb[2][x] = filters.linear[pixels[x][2]];
        }
        for (int x = 0; x < SPAN; x++) {
            struct triple color = to_xyz(rgb[0][x], rgb[1][x], rgb[2][x]);
            colors->luminance[row][x] = color.y;
            colors->red_green[row][x] = color.x - color.y;
            colors->blue_yellow[row][x] = color.y - color.z;
        }
    }
}

TP_VECTORIZED static void filter_across(const struct opponents *colors, int rows,
                                        struct planes *restrict planes)
{
    for (int row = 0; row < rows; row++) {
        for (int x = 0, i = row * TILE; x < TILE; x++, i++) {
            const float *centre = &colors->luminance[row][REACH + x];
            planes->of[LUMINANCE][i] = convolve(centre, 1, filters.luminance, NARROW_REACH, EVEN);
            planes->of[SMOOTH][i] = convolve(centre, 1, filters.smooth, FEATURE_REACH, EVEN);
            planes->of[SLOPE][i] = convolve(centre, 1, filters.slope, FEATURE_REACH, ODD);
            planes->of[CURVE][i] = convolve(centre, 1, filters.curve, FEATURE_REACH, EVEN);
        }
    }
    for (int row = 0; row < rows; row++) {
        for (int x = 0, i = row * TILE; x < TILE; x++, i++) {
            const float *centre = &colors->blue_yellow[row][REACH + x];
            planes->of[BLUE_WIDE][i] = convolve(centre, 1, filters.blue_wide, REACH, EVEN);
            planes->of[BLUE_NARROW][i] = convolve(centre, 1, filters.blue_narrow, REACH, EVEN);
            planes->of[RED_GREEN][i] = convolve(&colors->red_green[row][REACH + x], 1,
                                                filters.red_green, NARROW_REACH, EVEN);
        }
    }
}

/* Finishes a filter at the tile's `i`th pixel. */
TP_LANEWISE float filter_down(const float *plane, long i, const float *taps, int reach,
                              float parity)
{
    return convolve(&plane[REACH * TILE + i], TILE, taps, reach, parity);
}

TP_VECTORIZED static void perceive_features(const struct planes *planes, long count,
                                            struct percepts *restrict seen)
{
    for (long i = 0; i < count; i++) {
        float edge_x = filter_down(planes->of[SLOPE], i, filters.smooth, FEATURE_REACH, EVEN);
        float edge_y = filter_down(planes->of[SMOOTH], i, filters.slope, FEATURE_REACH, ODD);
        float point_x = filter_down(planes->of[CURVE], i, filters.smooth, FEATURE_REACH, EVEN);
        float point_y = filter_down(planes->of[SMOOTH], i, filters.curve, FEATURE_REACH, EVEN);
        seen->edge[i] = sqrtf(edge_x * edge_x + edge_y * edge_y);
        seen->point[i] = sqrtf(point_x * point_x + point_y * point_y);
    }
}

TP_VECTORIZED static void perceive_colors(const struct planes *planes, long count,
                                          struct percepts *restrict seen)
{
    float xyz[3][AREA];
    for (long i = 0; i < count; i++) {
        float luminance =
            filter_down(planes->of[LUMINANCE], i, filters.luminance, NARROW_REACH, EVEN);
        float red_green =
            filter_down(planes->of[RED_GREEN], i, filters.red_green, NARROW_REACH, EVEN);
        float wide = filter_down(planes->of[BLUE_WIDE], i, filters.blue_wide, REACH, EVEN);
        float narrow = filter_down(planes->of[BLUE_NARROW], i, filters.blue_narrow, REACH, EVEN);
        float blue_yellow = narrow + filters.wide_share * (wide - narrow);
        struct triple color =
            clamp_to_gamut(luminance + red_green, luminance, luminance - blue_yellow);
        xyz[0][i] = color.x;
        xyz[1][i] = color.y;
        xyz[2][i] = color.z;
    }
    for (long i = 0; i < count; i++) {
        float curved_y = lab_curve(xyz[1][i]);
        float lightness = 116 * curved_y - 16;
        seen->lightness[i] = lightness;
        seen->a[i] = 5 * lightness * (lab_curve(xyz[0][i]) - curved_y);
        seen->b[i] = 2 * lightness * (curved_y - lab_curve(xyz[2][i]));
    }
}

static void perceive(const struct tp_image *image, const struct tp_flip_tile *tile, int height,
                     struct percepts *seen)
{
    assert(height > 0 && height <= TILE);
    struct opponents colors;
    struct planes planes;
    read_tile(image, tile, height + 2 * REACH, &colors);
    filter_across(&colors, height + 2 * REACH, &planes);
    perceive_features(&planes, height * TILE, seen);
    perceive_colors(&planes, height * TILE, seen);
}

/* The colour difference, raised towards 1 where features differ too. */
TP_VECTORIZED static void compare(const struct percepts *first, const struct percepts *second,
                                  long count, float *restrict errors)
{
    for (long i = 0; i < count; i++) {
        float a = first->a[i] - second->a[i];
        float b = first->b[i] - second->b[i];
        float hyab = fabsf(first->lightness[i] - second->lightness[i]) + sqrtf(a * a + b * b);
        float distance = tp_lane_pow(hyab, DISTANCE_EXPONENT);
        float past_knee = (1 - KNEE_ERROR) / (LARGEST_DISTANCE - KNEE_DISTANCE);
        errors[i] = tp_lane_min(KNEE_ERROR / KNEE_DISTANCE * distance,
                                KNEE_ERROR + past_knee * (distance - KNEE_DISTANCE));
    }
    for (long i = 0; i < count; i++) {
        float feature = tp_lane_max(fabsf(first->edge[i] - second->edge[i]),
                                    fabsf(first->point[i] - second->point[i]));
        errors[i] = tp_lane_pow(errors[i], 1 - sqrtf(feature * (float)M_SQRT1_2));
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
    struct percepts first;
    struct percepts second;
    perceive(a, tile, height, &first);
    perceive(b, tile, height, &second);
    compare(&first, &second, height * TILE, tile->errors);
    return true;
}
