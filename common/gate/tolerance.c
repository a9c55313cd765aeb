#include "common/gate/tolerance.h"

#include "common/image/image.h"

/* clang-format off */
#define LIMIT_FIELDS(rounding_json, edges_json, local_json, mean_json, alpha_json) \
    TP_FIELD(rounding, rounding_json, \
             "A pixel is unchanged while no channel differs by more than this many levels.", \
             TP_RANGE(0, 255)), \
    TP_FIELD(edges, edges_json, \
             "Pixels by which an edge may move or be smoothed differently. 0 allows neither.", \
             TP_RANGE(0, TP_MAX_EDGE_SHIFT)), \
    TP_FIELD(local, local_json, \
             "The most FLIP error that changed pixels may average over any 16x16 window.", \
             TP_FRACTION), \
    TP_FIELD(mean, mean_json, "The same over the whole frame.", TP_FRACTION), \
    TP_FIELD(alpha, alpha_json, \
             "The most that changes of alpha may average over any 16x16 window.", TP_FRACTION)
/* clang-format on */

#define TP_OWNER struct tp_limits
static const struct tp_field same_driver_fields[] = {
    LIMIT_FIELDS("1", "0", "0.0005", "0.00002", "0"),
    {0},
};
static const struct tp_table same_driver_table = TP_TABLE("same_driver", same_driver_fields, NULL);

/* docs/gate.md measures these against other drivers and against mutants. */
static const struct tp_field other_driver_fields[] = {
    LIMIT_FIELDS("3", "1", "0.03", "0.001", "0.03"),
    {0},
};
static const struct tp_table other_driver_table =
    TP_TABLE("other_driver", other_driver_fields, NULL);
#undef TP_OWNER

static bool check_mask(void *object, struct tp_error *error)
{
    const struct tp_rectangle *mask = object;
    return (mask->width && mask->height) ||
           TP_REJECT(error, "a mask needs a `width` and a `height`");
}

#define TP_OWNER struct tp_rectangle
static const struct tp_field mask_fields[] = {
    TP_FIELD(x, "0", "Pixels from the frame's left side.", TP_RANGE(0, TP_MAX_IMAGE_SIDE)),
    TP_FIELD(y, "0", "Pixels from its top.", TP_RANGE(0, TP_MAX_IMAGE_SIDE)),
    TP_FIELD(width, NULL, "In pixels.", TP_RANGE(1, TP_MAX_IMAGE_SIDE)),
    TP_FIELD(height, NULL, "In pixels.", TP_RANGE(1, TP_MAX_IMAGE_SIDE)),
    {0},
};
static const struct tp_table mask_table = TP_TABLE("mask", mask_fields, check_mask);
#undef TP_OWNER

#define TP_OWNER struct tp_tolerance
static const struct tp_field tolerance_fields[] = {
    TP_OBJECT(same_driver, same_driver_table,
              "The limits where the golden came from the driver under test."),
    TP_OBJECT(other_driver, other_driver_table,
              "The limits where the driver alone has changed. Any that is looser in "
              "`same_driver` applies too."),
    TP_LIST(masks, mask_table, TP_MAX_MASKS, "Rectangles that are not judged."),
    {0},
};
const struct tp_table tp_tolerance_table = TP_TABLE("tolerance", tolerance_fields, NULL);
