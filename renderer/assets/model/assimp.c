/* The only file system that Assimp sees: one file, under a bare name. */
#include "renderer/assets/model/assimp.h"

#include <string.h>
#include <sys/param.h>

#include <assimp/cfileio.h>
#include <assimp/config.h>

#include "common/library.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(aiCreatePropertyStore) X(aiGetErrorString) X(aiGetMaterialString) \
    X(aiImportFileExWithProperties) X(aiReleaseImport) X(aiReleasePropertyStore) \
    X(aiSetImportPropertyInteger)
/* clang-format on */
static struct {
    FUNCTIONS(TP_LIBRARY_MEMBER)
} lib;

struct folder {
    const char *name;
    struct tp_bytes file;
};

struct stream {
    struct aiFile file; /* first, so that Assimp's pointer is to the whole */
    struct tp_bytes bytes;
    size_t position;
};

static size_t read_stream(struct aiFile *file, char *into, size_t size, size_t count)
{
    struct stream *stream = (struct stream *)file;
    count = size ? MIN(count, (stream->bytes.size - stream->position) / size) : 0;
    if (count)
        memcpy(into, (const char *)stream->bytes.data + stream->position, size * count);
    stream->position += size * count;
    return count;
}

static size_t stream_position(struct aiFile *file)
{
    return ((struct stream *)file)->position;
}

static size_t stream_size(struct aiFile *file)
{
    return ((struct stream *)file)->bytes.size;
}

static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    struct stream *stream = (struct stream *)file;
    if (origin != aiOrigin_SET)
        offset += origin == aiOrigin_CUR ? stream->position : stream->bytes.size;
    if (offset > stream->bytes.size)
        return aiReturn_FAILURE;
    stream->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_stream(struct aiFileIO *system, const char *name, const char *mode)
{
    const struct folder *folder = (const struct folder *)system->UserData;
    if (strcmp(name, folder->name) != 0)
        return NULL;
    struct stream *stream = TP_NEW(struct stream);
    stream->bytes = folder->file;
    stream->file = (struct aiFile){.ReadProc = read_stream,
                                   .TellProc = stream_position,
                                   .FileSizeProc = stream_size,
                                   .SeekProc = seek_stream};
    return &stream->file;
}

static void close_stream(struct aiFileIO *system, struct aiFile *file)
{
    free(file);
}

const struct aiScene *tp_assimp_read(struct tp_bytes file, const char *format,
                                     struct tp_error *error)
{
    static const char *const unwanted[] = {
        AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS,
        AI_CONFIG_IMPORT_FBX_READ_CAMERAS,    AI_CONFIG_IMPORT_FBX_READ_LIGHTS,
        AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
    };
    if (!lib.aiReleaseImport)
        tp_library_load(TP_SONAME(TP_ASSIMP), TP_LIBRARY_NAMES(FUNCTIONS), &lib);
    struct aiPropertyStore *settings = lib.aiCreatePropertyStore();
    for (size_t i = 0; i < TP_COUNT(unwanted); i++)
        lib.aiSetImportPropertyInteger(settings, unwanted[i], false);
    char *name = tp_format("model.%s", format);
    struct folder folder = {name, file};
    struct aiFileIO system = {open_stream, close_stream, (aiUserData)&folder};
    const struct aiScene *scene = lib.aiImportFileExWithProperties(name, 0, &system, settings);
    lib.aiReleasePropertyStore(settings);
    free(name);
    if (!scene && strstr(lib.aiGetErrorString(), "bad_alloc"))
        tp_error_set(error, TP_FAULT_TOO_LARGE, "reading it takes more memory than a worker has");
    else if (!scene)
        tp_error_set(error, TP_FAULT_INPUT, "cannot be read as %s: %s", format,
                     lib.aiGetErrorString());
    return scene;
}

void tp_assimp_release(const struct aiScene *scene)
{
    if (scene)
        lib.aiReleaseImport(scene);
}

void tp_assimp_name_material(const struct aiMaterial *material, struct aiString *name)
{
    lib.aiGetMaterialString(material, AI_MATKEY_NAME, name);
}
