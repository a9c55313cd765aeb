/* `tidepool render`: a frame with its pass timings, or a range of time as frames or an animation.
 */
#include <string.h>

#include "common/json.h"
#include "harness/animation.h"
#include "harness/command.h"
#include "harness/farm/client.h"
#include "harness/graph_dot.h"
#include "harness/outputs.h"
#include "harness/progress.h"
#include "renderer/scene/scene.h"

enum {
    FASTEST_ANIMATION = 90, /* frames a second: a delay under 11 ms is played as 100 */
    MAX_FRAMES = 100000
};

/* 0.3 s at 10 frames a second is 3 frames, though the product is a hair over 3. */
#define FRAME_COUNT_SLACK 1e-6

struct render_options {
    const char *out;
    double time; /* NAN if not given */
    double until;
    double fps;
    int width;
    int height;
    const char *output;
    const char *camera;
    int warmup;
    const char *graph;
    bool json;
};

static const struct render_options defaults = {
    .time = (double)NAN, .until = (double)NAN, .fps = 30};

#define AT(member) offsetof(struct render_options, member)
static const struct tp_option options[] = {
    {"out", "FILE", "The PNG or JPEG to write, or - for standard output", TP_OPTION_TEXT, AT(out),
     .letter = 'o'},
    {"time", "S", "The moment to render, in place of the scene's", TP_OPTION_NUMBER, AT(time),
     TP_SECONDS},
    {"until", "S", "Render each frame from that moment up to this one", TP_OPTION_NUMBER, AT(until),
     TP_SECONDS},
    {"fps", "N", "Frames a second, with --until (default 30)", TP_OPTION_NUMBER, AT(fps),
     TP_RANGE(0.01, 1000)},
    {"width", "N", "Pixels across; alone, it keeps the aspect ratio", TP_OPTION_INTEGER, AT(width),
     TP_RANGE(1, TP_MAX_FRAME_SIDE)},
    {"height", "N", "Pixels down, likewise", TP_OPTION_INTEGER, AT(height),
     TP_RANGE(1, TP_MAX_FRAME_SIDE)},
    {"output", "TARGET", "Show a target such as depth, overdraw, or cost:GPU", TP_OPTION_TEXT,
     AT(output)},
    {"camera", "NAME", "Look through one of the scene's cameras, or one inside a model",
     TP_OPTION_TEXT, AT(camera)},
    {"warmup", "N", "Frames to render first, so that timings leave out compiles", TP_OPTION_INTEGER,
     AT(warmup), TP_RANGE(0, 100)},
    {"graph", "FILE", "Also write the frame's graph of passes, as DOT", TP_OPTION_TEXT, AT(graph)},
    {"json", "", "Print the frame's record as JSON", TP_OPTION_FLAG, AT(json)},
    {0},
};

struct rendering {
    const struct render_options *options;
    struct tp_farm *farm;
    struct tp_client *client;
    struct tp_scene_file *scene;
    cJSON *query;
    struct tp_strings warnings; /* each is shown once, however many frames have it */
};

static bool is_jpeg(const char *path)
{
    return tp_name_index(TP_NAMES("jpg", "jpeg"), tp_path_extension(path)) >= 0;
}

static bool is_stdout(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool is_numbered(const char *path)
{
    return strchr(tp_path_name(path), '#');
}

static bool check_options(const struct render_options *given, struct tp_error *error)
{
    if (!given->out)
        return TP_REJECT(error, "say where the picture goes with -o FILE");
    if (!is_jpeg(given->out) &&
        tp_name_index(TP_NAMES("png", "apng", ""), tp_path_extension(given->out)) < 0)
        return TP_REJECT(error, "cannot write %s: the formats are .png and .jpg", given->out);
    if (!isnan(given->until) && !is_numbered(given->out) &&
        (is_jpeg(given->out) || is_stdout(given->out))) {
        return TP_REJECT(error, "with --until, -o takes a .png to animate, or a name with # for "
                                "the frame's number");
    }
    if (!isnan(given->until) && !is_numbered(given->out) && given->fps > FASTEST_ANIMATION) {
        return TP_REJECT(error,
                         "browsers slow an animated PNG of over %d frames a second to 10: lower "
                         "--fps, or put # in the name for a file a frame",
                         FASTEST_ANIMATION);
    }
    if (given->graph && !isnan(given->until))
        return TP_REJECT(error, "--graph shows one frame, so it does not go with --until");
    const struct tp_output outputs[] = {
        {is_stdout(given->out) ? NULL : given->out, &tp_picture_output},
        {given->graph, &tp_dot_output}};
    if (given->graph && !tp_outputs_check(outputs, TP_COUNT(outputs), error))
        return false;
    return !given->json || (isnan(given->until) && !is_stdout(given->out)) ||
           TP_REJECT(error, "--json goes with neither --until nor `-o -`");
}

static cJSON *create_query(const struct tp_farm *farm, const struct render_options *given)
{
    cJSON *query = tp_query_create(farm);
    tp_query_set_text(query, "output", given->output);
    tp_query_set_text(query, "camera", given->camera);
    tp_query_set_text(query, "format", is_jpeg(given->out) ? "jpeg" : NULL);
    if (!isnan(given->time))
        cJSON_AddNumberToObject(query, "time", given->time);
    if (given->width)
        cJSON_AddNumberToObject(query, "width", given->width);
    if (given->height)
        cJSON_AddNumberToObject(query, "height", given->height);
    if (given->warmup)
        cJSON_AddNumberToObject(query, "warmup", given->warmup);
    if (given->graph)
        cJSON_AddTrueToObject(query, "graph");
    return query;
}

static cJSON *render(struct rendering *job, struct tp_buffer *image, struct tp_error *error)
{
    cJSON *record = tp_client_render(job->client, job->scene, job->query, image, error);
    const cJSON *warning = NULL;
    cJSON_ArrayForEach (warning, tp_json_member(record, "warnings")) {
        size_t shown = job->warnings.count;
        if (cJSON_IsString(warning))
            tp_strings_add(&job->warnings, "%s", warning->valuestring);
        if (job->warnings.count > shown)
            tp_warn("%s", warning->valuestring);
    }
    return record;
}

static void print_timings(const cJSON *record, const char *path, FILE *stream)
{
    fprintf(stream, "%s\n%dx%d at %g s, tier %s, on %s (%s clock)\n", path,
            tp_json_integer(record, "width"), tp_json_integer(record, "height"),
            tp_json_number(record, "time"), tp_json_text(record, "tier"),
            tp_json_text(tp_json_member(record, "device"), "id"), tp_json_text(record, "clock"));
    fprintf(stream, "  %-20s %9s %7s %10s\n", "pass", "ms", "draws", "triangles");
    const cJSON *pass = NULL;
    cJSON_ArrayForEach (pass, tp_json_member(record, "passes")) {
        fprintf(stream, "  %-20s %9.2f %7d %10d%s\n", tp_json_text(pass, "name"),
                tp_json_number(pass, "ms"), tp_json_integer(pass, "draws"),
                tp_json_integer(pass, "triangles"), tp_json_flag(pass, "cached") ? "  cached" : "");
    }
    fprintf(stream, "  %-20s %9.2f\n", "frame", tp_json_number(record, "frame_ms"));
    const cJSON *legend = tp_json_member(record, "legend");
    if (legend)
        fprintf(stream, "white is %g %s a pixel%s%s; the mean is %g, and the most %g\n",
                tp_json_number(legend, "hottest"), tp_json_text(legend, "unit"),
                tp_json_member(legend, "gpu") ? ", as modelled for " : "",
                tp_json_text(legend, "title"), tp_json_number(legend, "mean"),
                tp_json_number(legend, "most"));
    const cJSON *lowered = NULL;
    cJSON_ArrayForEach (lowered, tp_json_member(record, "lowered"))
        fprintf(stream, "lowered %s\n", cJSON_IsString(lowered) ? lowered->valuestring : "");
    const cJSON *surface = NULL;
    cJSON_ArrayForEach (surface, tp_json_member(record, "coverage"))
        fprintf(stream, "paint covers %.1f%% of %s\n", 100 * surface->valuedouble, surface->string);
}

static bool render_still(struct rendering *job, struct tp_error *error)
{
    const char *path = job->options->out;
    struct tp_buffer image = {0};
    cJSON *record = render(job, &image, error);
    /* It takes as long to stop as the picture does to reach the disk. */
    tp_private_daemon_dismiss(job->farm->daemon);
    bool written = record && (is_stdout(path) || tp_output_write(path, &tp_picture_output,
                                                                 tp_buffer_bytes(&image), error));
    if (written && job->options->graph)
        written = tp_graph_write_dot(job->options->graph, tp_json_member(record, "graph"), error);
    if (written && is_stdout(path))
        fwrite(image.data, 1, image.size, stdout);
    if (written && job->options->json) {
        tp_json_add_text(record, "path", path);
        tp_print_json(record);
    } else if (written) {
        print_timings(record, path, is_stdout(path) ? stderr : stdout);
    }
    cJSON_Delete(record);
    tp_buffer_finish(&image);
    return written;
}

/* The last run of # in the name becomes the frame's number. */
static char *numbered_path(const char *pattern, size_t number)
{
    const char *end = strrchr(pattern, '#') + 1;
    const char *start = end;
    while (start > pattern && start[-1] == '#')
        start--;
    return tp_format("%.*s%0*zu%s", (int)(start - pattern), pattern, (int)(end - start), number,
                     end);
}

static bool check_numbered(const char *pattern, size_t count, struct tp_error *error)
{
    bool allowed = true;
    for (size_t i = 0; allowed && i < count; i++) {
        char *path = numbered_path(pattern, i);
        allowed = tp_output_check(path, &tp_picture_output, error);
        free(path);
    }
    return allowed;
}

static bool write_numbered(const char *pattern, size_t number, struct tp_bytes file,
                           struct tp_error *error)
{
    char *path = numbered_path(pattern, number);
    bool written = tp_output_write(path, &tp_picture_output, file, error);
    free(path);
    return written;
}

static bool add_to_animation(struct tp_animation *animation, struct tp_bytes file,
                             struct tp_error *error)
{
    struct tp_image frame = {0};
    bool added = tp_png_decode(file, &frame, error) && tp_animation_add(animation, &frame, error);
    tp_image_finish(&frame);
    return added;
}

static bool render_range(struct rendering *job, struct tp_error *error)
{
    const struct render_options *given = job->options;
    double start = isnan(given->time) ? tp_json_number(job->scene->json, "time") : given->time;
    double frames = ceil((given->until - start) * given->fps - FRAME_COUNT_SLACK);
    if (frames < 1)
        return TP_REJECT(error, "--until must be later than the start, which is %g s", start);
    if (frames > MAX_FRAMES)
        return TP_REJECT(error, "that is %.0f frames, over the limit of %d", frames, MAX_FRAMES);

    size_t count = (size_t)frames;
    bool animated = !is_numbered(given->out);
    struct tp_animation animation = {.frame_count = (uint32_t)count,
                                     .frames_per_second = given->fps};
    bool written = animated ? tp_animation_open(&animation, given->out, error)
                            : check_numbered(given->out, count, error);
    for (size_t i = 0; written && i < count; i++) {
        tp_progress_show(i, count, given->out);
        tp_json_set(job->query, "time", cJSON_CreateNumber(start + (double)i / given->fps));
        struct tp_buffer image = {0};
        cJSON *record = render(job, &image, error);
        struct tp_bytes file = tp_buffer_bytes(&image);
        written = record && (animated ? add_to_animation(&animation, file, error)
                                      : write_numbered(given->out, i, file, error));
        cJSON_Delete(record);
        tp_buffer_finish(&image);
    }
    written = written && (!animated || tp_animation_commit(&animation, error));
    tp_animation_finish(&animation);
    tp_progress_clear();
    if (written)
        printf("%s\n%zu frames from %g s, %g a second\n", given->out, count, start, given->fps);
    return written;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    struct tp_error error;
    struct rendering job = {call->options, call->farm};
    if (check_options(job.options, &error))
        job.scene = tp_farm_load_scene(call->farm, call->operands.items[0], &error);
    if (!job.scene)
        return tp_complain(&error);
    job.client = tp_client_create(call->farm);
    job.query = create_query(call->farm, job.options);
    bool done = isnan(job.options->until) ? render_still(&job, &error) : render_range(&job, &error);
    tp_strings_finish(&job.warnings);
    cJSON_Delete(job.query);
    tp_client_destroy(job.client);
    tp_scene_file_destroy(job.scene);
    return done ? TP_EXIT_PASSED : tp_complain(&error);
}

const struct tp_command tp_render_command = {
    .name = "render",
    .usage = "SCENE -o FILE",
    .summary = "Render a scene to a picture, and show what each pass cost",
    .description = "With --until, FILE is an animated PNG. If its name has a run of #, as in\n"
                   "frames/pond-###.png, each frame is a file of its own, numbered from 0.",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 1,
    .max_operands = 1,
    .shared = TP_RENDERS,
    .run = run,
};
