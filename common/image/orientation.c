/* A JPEG's EXIF orientation, by which a camera or an editor turns a picture without coding it
 * again. */
#include <string.h>

#include <libexif/exif-data.h>

#include "common/image/image.h"

/* How to find an upright pixel among the stored ones. */
struct orientation {
    bool transposed;
    bool from_right;
    bool from_bottom;
};

/* By the tag's value. 1 is upright, and 0 stands for no tag. */
static const struct orientation orientations[] = {
    [2] = {.from_right = true},
    [3] = {.from_right = true, .from_bottom = true},
    [4] = {.from_bottom = true},
    [5] = {.transposed = true},
    [6] = {.transposed = true, .from_bottom = true},
    [7] = {.transposed = true, .from_right = true, .from_bottom = true},
    [8] = {.transposed = true, .from_right = true},
};

static size_t read_tag(struct tp_bytes jpeg)
{
    ExifData *exif = exif_data_new_from_data(jpeg.data, (unsigned)jpeg.size);
    if (!exif)
        return 0;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    size_t value = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        value = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return value;
}

void tp_jpeg_turn_upright(struct tp_bytes file, struct tp_image *image)
{
    size_t tag = read_tag(file);
    if (tag <= 1 || tag >= TP_COUNT(orientations))
        return;
    struct orientation way = orientations[tag];
    struct tp_image stored = *image;
    tp_image_init(image, way.transposed ? stored.height : stored.width,
                  way.transposed ? stored.width : stored.height);
    for (int y = 0; y < stored.height; y++) {
        int row = way.from_bottom ? stored.height - 1 - y : y;
        for (int x = 0; x < stored.width; x++) {
            int column = way.from_right ? stored.width - 1 - x : x;
            memcpy(way.transposed ? tp_image_at(image, y, x) : tp_image_at(image, x, y),
                   tp_image_at(&stored, column, row), 4);
        }
    }
    tp_image_finish(&stored);
}
