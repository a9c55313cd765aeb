#include "harness/gate/clips.h"

#include <search.h>
#include <string.h>

#include "common/json.h"

struct answer {
    struct tp_digest model; /* first, for by_digest() */
    cJSON *clips;
};

struct tp_clip_finder {
    struct tp_farm *farm;
    void *answers; /* a search tree */
    pthread_mutex_t lock;
};

struct tp_clip_finder *tp_clip_finder_create(struct tp_farm *farm)
{
    struct tp_clip_finder *finder = TP_NEW(struct tp_clip_finder);
    *finder = (struct tp_clip_finder){farm, .lock = PTHREAD_MUTEX_INITIALIZER};
    return finder;
}

static void forget(void *answer)
{
    cJSON_Delete(((struct answer *)answer)->clips);
    free(answer);
}

void tp_clip_finder_destroy(struct tp_clip_finder *finder)
{
    if (finder)
        tdestroy(finder->answers, forget);
    free(finder);
}

static int by_digest(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct tp_digest));
}

/* A glTF lists its clips under the first word, and an FBX has the second or the third. */
static bool may_have_clips(struct tp_bytes model)
{
    for (const char *const *word = TP_NAMES("animations", "AnimationCurve", "AnimCurve"); *word;
         word++) {
        if (model.size && memmem(model.data, model.size, *word, strlen(*word)))
            return true;
    }
    return false;
}

static cJSON *ask(const struct tp_clip_finder *finder, const struct tp_revision *revision,
                  const char *path, struct tp_error *error)
{
    struct tp_scene_file *scene = tp_scene_file_of_model(revision, path);
    tp_scene_file_offer(scene, tp_path_name(path));
    struct tp_client *client = tp_client_create(finder->farm);
    cJSON *reply = tp_client_inspect(client, scene, error);
    const cJSON *model = tp_json_member(tp_json_member(reply, "models"), tp_path_name(path));
    const cJSON *listed = tp_json_member(model, "animations");
    cJSON *clips = cJSON_IsArray(listed) ? cJSON_Duplicate(listed, true) : NULL;
    if (reply && !clips)
        tp_error_set(error, TP_FAULT_INTERNAL, "the daemon did not describe it");
    if (!clips)
        tp_error_prefix(error, "%s", path);
    cJSON_Delete(reply);
    tp_client_destroy(client);
    tp_scene_file_destroy(scene);
    return clips;
}

static cJSON *recall(struct tp_clip_finder *finder, const struct tp_digest *model)
{
    pthread_mutex_lock(&finder->lock);
    struct answer **known = tfind(model, &finder->answers, by_digest);
    cJSON *clips = known ? cJSON_Duplicate((*known)->clips, true) : NULL;
    pthread_mutex_unlock(&finder->lock);
    return clips;
}

static void remember(struct tp_clip_finder *finder, const struct tp_digest *model,
                     const cJSON *clips)
{
    struct answer *answer = TP_NEW(struct answer);
    *answer = (struct answer){*model, cJSON_Duplicate(clips, true)};
    pthread_mutex_lock(&finder->lock);
    struct answer **kept = tsearch(answer, &finder->answers, by_digest);
    if (!kept || *kept != answer)
        forget(answer);
    pthread_mutex_unlock(&finder->lock);
}

cJSON *tp_clips_find(struct tp_clip_finder *finder, const struct tp_revision *revision,
                     const char *path, struct tp_error *error)
{
    /* So that no LFS object is fetched for a model that has not changed. */
    if (revision && tp_revision_agrees(revision, path))
        revision = NULL;
    struct tp_buffer file = {0};
    if (!tp_revision_read(revision, path, &file, error))
        return NULL;
    /* What lies behind a pointer is not known, and the upload will say so. */
    bool is_still = !may_have_clips(tp_buffer_bytes(&file)) &&
                    tp_check_not_lfs_pointer(tp_buffer_bytes(&file), error);
    struct tp_digest digest =
        is_still ? (struct tp_digest){0} : tp_digest_of(tp_buffer_bytes(&file));
    tp_buffer_finish(&file);
    cJSON *clips = is_still ? cJSON_CreateArray() : recall(finder, &digest);
    if (clips)
        return clips;
    clips = ask(finder, revision, path, error);
    if (clips)
        remember(finder, &digest, clips);
    return clips;
}
