/* What a frame was made from, and by which driver. It is stored as text beside each golden, so that
 * a failure can say what has changed since approval:
 *
 *     tidepool-golden 2
 *     image 5f2c...
 *     device llvmpipe
 *     renderer llvmpipe (LLVM 15.0.6, 256 bits)
 *     version OpenGL ES 3.2 Mesa 22.3.6
 *     arithmetic x86_64 fma f16c
 *     tidepool 0.2.0
 *     scene 9a1b... /water
 *     shader 77e0... water.frag
 *     pass c4d3... water
 */
#pragma once

#include "common/digest.h"
#include "common/image/image.h"
#include "harness/gate/driver.h"

enum tp_fact_kind {
    TP_FACT_SCENE,
    TP_FACT_ASSET,
    TP_FACT_SHADER,
    TP_FACT_PASS, /* the others are inputs; passes stand in the order that they ran */
    TP_FACT_KIND_COUNT,
};

extern const char *const tp_fact_kind_names[];

struct tp_fact {
    enum tp_fact_kind kind;
    const char *name;
    const char *digest;
};

/* Zero is a frame of which nothing is known. */
struct tp_provenance {
    const char *image; /* from tp_pixels_digest */
    struct tp_driver driver;
    const char *tidepool; /* the daemon's version, or NULL */
    TP_ARRAY(struct tp_fact) facts;
    struct tp_arena arena;
};

/* Of the size and the pixels, so that a PNG optimiser changes nothing. */
struct tp_digest_text tp_pixels_digest(const struct tp_image *image);

/* Takes the driver, assets, shaders and passes from a render's record. */
void tp_provenance_add_record(struct tp_provenance *provenance, const cJSON *record);
/* Adds a digest of each field of a scene that can affect a pixel. Layout and key order don't count.
 */
void tp_provenance_add_scene(struct tp_provenance *provenance, const cJSON *scene);
void tp_provenance_add_json(struct tp_provenance *provenance, const char *name, const cJSON *json);
void tp_provenance_set_image(struct tp_provenance *provenance, const char *digest);
void tp_provenance_finish(struct tp_provenance *provenance);

/* The caller frees it. */
char *tp_provenance_print(const struct tp_provenance *provenance);
/* Of its text. */
struct tp_digest_text tp_provenance_digest(const struct tp_provenance *provenance);
/* Finish the provenance whether or not this succeeds. An error has the line. */
bool tp_provenance_parse(struct tp_provenance *provenance, struct tp_bytes text,
                         struct tp_error *error);
/* Whether one driver and one version of tidepool made both. */
bool tp_provenance_has_same_maker(const struct tp_provenance *a, const struct tp_provenance *b);
/* Whether git has left the marks of a merge conflict in a text. */
bool tp_has_merge_conflict(const char *text);
/* Whether a file is a golden's text, of any version and however damaged further on. */
bool tp_provenance_recognize(struct tp_bytes text);
