/* The only file system that Assimp sees: the model under a bare name, and the request's files. */
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>

#include "renderer/assets/model/import.h"

struct folder {
    struct tp_import *import;
    char *model_name;
    struct tp_error *error;
    bool failed;
    struct tp_buffer mended; /* takes the model's place unless it is empty */
};

struct stream {
    struct aiFile file; /* first, so that Assimp's pointer is to the whole */
    struct tp_bytes bytes;
    size_t position;
};

static void decode_percents(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (in[0] == '%' && isxdigit((uint8_t)in[1]) && isxdigit((uint8_t)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], 0}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = 0;
}

void tp_import_trim(char *name)
{
    for (char *end = name + strlen(name); end > name && isspace((uint8_t)end[-1]);)
        *--end = 0;
}

/* An absolute path is from the artist's machine, so the file is sought beside the model. */
static char *resolve(const struct tp_import *import, const char *name)
{
    char *spelled = tp_format("%s", name);
    tp_import_trim(spelled);
    if (import->is_gltf)
        decode_percents(spelled);
    bool is_absolute = spelled[0] == '/' || spelled[0] == '\\' ||
                       tp_starts_with(spelled, "file:") ||
                       (isalpha((uint8_t)spelled[0]) && spelled[1] == ':');
    char *relative = tp_path_normalize(spelled);
    char *model = tp_path_normalize(import->path);
    char *joined = tp_path_beside(model, is_absolute ? tp_path_name(relative) : relative);
    char *path = tp_path_normalize(joined);
    free(joined);
    free(model);
    free(relative);
    free(spelled);
    return path;
}

static const struct tp_side_file *fetch(struct tp_import *import, const char *path,
                                        struct tp_error *error)
{
    TP_EACH (file, import->side_files) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    if (import->side_files.count == TP_MAX_MODEL_FILES) {
        tp_error_set(error, TP_FAULT_TOO_LARGE, "it names over %d files, the limit",
                     TP_MAX_MODEL_FILES);
        return NULL;
    }
    struct tp_buffer contents = {0};
    const struct tp_digest *digest = tp_loader_find(import->loader, path, error);
    if (!digest || !tp_loader_read(import->loader, path, &contents, error))
        return NULL;
    TP_PUSH(import->side_files, (struct tp_side_file){tp_format("%s", path), *digest, contents});
    return &import->side_files.items[import->side_files.count - 1];
}

bool tp_import_side_file(struct tp_import *import, const char *name, struct tp_bytes *contents,
                         struct tp_error *error)
{
    if (strstr(name, "://") && !tp_starts_with(name, "file:"))
        return TP_REJECT(error, "it names %.200s, and tidepool does not fetch URLs", name);
    if (tp_utf8_span((struct tp_bytes){name, strlen(name)}) < strlen(name))
        return TP_REJECT(error, "the name of its file %.200s is not UTF-8; save it as that", name);
    char *path = resolve(import, name);
    const struct tp_side_file *file = fetch(import, path, error);
    free(path);
    if (file)
        *contents = tp_buffer_bytes(&file->contents);
    return file != NULL;
}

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
    struct folder *folder = (struct folder *)system->UserData;
    struct tp_bytes bytes = folder->import->file;
    if (strcmp(name, folder->model_name) == 0) {
        if (folder->mended.size)
            bytes = tp_buffer_bytes(&folder->mended);
    } else {
        /* After one miss Assimp guesses at other names, which no client should be asked for. */
        folder->failed =
            folder->failed || !tp_import_side_file(folder->import, name, &bytes, folder->error);
        if (folder->failed)
            return NULL;
        if (!folder->import->is_gltf && !tp_check_not_utf16(bytes, folder->error)) {
            tp_error_prefix(folder->error, "%.200s", name);
            folder->failed = true;
            return NULL;
        }
        if (!folder->import->is_gltf)
            bytes = tp_skip_bom(bytes);
    }
    struct stream *stream = TP_NEW(struct stream);
    stream->bytes = bytes;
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

bool tp_import_scene(struct tp_import *import, struct tp_error *error)
{
    struct folder folder = {import, tp_format("model.%s", import->format), error};
    struct aiFileIO system = {open_stream, close_stream, (aiUserData)&folder};
    unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
    if (!import->is_gltf)
        steps |= aiProcess_JoinIdenticalVertices;
    if (strcmp(import->format, "obj") == 0)
        tp_obj_add_zeros(import->file, &folder.mended);
    import->scene = aiImportFileEx(folder.model_name, steps, &system);
    tp_buffer_finish(&folder.mended);
    free(folder.model_name);
    if (folder.failed)
        return false;
    if (!import->scene && strstr(aiGetErrorString(), "bad_alloc"))
        return TP_FAIL(error, TP_FAULT_TOO_LARGE, "reading it takes more memory than a worker has");
    return import->scene ||
           TP_REJECT(error, "cannot be read as %s: %s", import->format, aiGetErrorString());
}
