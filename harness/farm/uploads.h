/* Which of this machine's files a daemon may have for a scene. */
#pragma once

#include "harness/base/revision.h"

/* Where on disk the file lies that the scene at `scene_path` calls `path`. The caller frees it. */
char *tp_upload_locate(const struct tp_revision *revision, const char *scene_path,
                       const char *path);

/* Whether the scene gives any reason to send the file that it calls `path`, normalized. */
bool tp_upload_is_allowed(const cJSON *scene, const char *path);
/* Fills an empty buffer with the file that `scene` or one of its files calls `path`, normalized,
 * and that lies at `on_disk`. Refuses one that is not of a kind that the scene takes there. */
bool tp_upload_read(const struct tp_revision *revision, const cJSON *scene, const char *path,
                    const char *on_disk, struct tp_buffer *contents, struct tp_error *error);
