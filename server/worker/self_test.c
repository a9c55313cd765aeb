#include "server/worker/self_test.h"

#include "common/embedded.h"
#include "common/image/image.h"
#include "common/json.h"

/* self_test.json; see make/server.mk. */
extern const struct tp_embedded_file tp_self_test_files[];

enum {
    TOLERANCE = 16 /* levels; only a gross fault should cost a device its place */
};

/* Together they show clearing, drawing, the depth test, and which way is up. */
static const struct sample {
    int x, y;
    uint8_t color[3];
} samples[] = {
    {1, 1, {255, 0, 0}},
    {1, 6, {0, 255, 0}},
    {6, 1, {0, 0, 255}},
};

static bool check_sample(const struct tp_image *image, const struct sample *sample,
                         struct tp_error *error)
{
    const uint8_t *drawn = tp_image_at(image, sample->x, sample->y);
    const uint8_t *wanted = sample->color;
    for (size_t i = 0; i < TP_COUNT(sample->color); i++) {
        if (abs(drawn[i] - wanted[i]) > TOLERANCE) {
            return TP_FAIL(error, TP_FAULT_NO_DEVICE, "it drew #%02x%02x%02x for #%02x%02x%02x",
                           drawn[0], drawn[1], drawn[2], wanted[0], wanted[1], wanted[2]);
        }
    }
    return true;
}

bool tp_self_test(struct tp_renderer *renderer, struct tp_error *error)
{
    cJSON *query = cJSON_CreateObject();
    tp_json_add_text(query, "tier", "low");
    struct tp_request request = {{tp_self_test_files->text, tp_self_test_files->size}, query};
    struct tp_buffer file = {0};
    struct tp_image image = {0};
    cJSON *reply = NULL;
    bool passed = tp_renderer_render(renderer, &request, &file, &reply);
    if (!passed)
        tp_error_from_problem(error, reply);
    passed = passed && tp_image_decode(tp_buffer_bytes(&file), &image, error);
    for (size_t i = 0; passed && i < TP_COUNT(samples); i++)
        passed = check_sample(&image, &samples[i], error);
    if (!passed)
        tp_error_set(error, TP_FAULT_NO_DEVICE, "it failed on a test picture: %s", error->detail);
    tp_image_finish(&image);
    tp_buffer_finish(&file);
    cJSON_Delete(reply);
    cJSON_Delete(query);
    return passed;
}
