/* GL tells which uniforms a program uses, but neither its varyings nor which stage uses what. For
 * those it is linked again, on trial, with less to spare or with a feature taken away. */
#include "renderer/gpu/limits.h"

#include <string.h>
#include <sys/param.h>

#include "renderer/gpu/source.h"

enum trial {
    FEW_VARYINGS = 1,
    NO_HIGHP = 2,
    NO_DERIVATIVES = 4,
    NO_VERTEX_TEXTURES = 8,
};

/* What the built-in programs are tested to fit, by API. */
static const int proven_varyings[] = {[TP_API_GLES2] = 8, [TP_API_GLES3] = 16};

const char *tp_caveat_text(enum tp_caveat caveat)
{
    return caveat == TP_CAVEAT_DERIVATIVES ? "uses dFdx, dFdy or fwidth"
                                           : "reads a texture in its vertex shader";
}

static bool check_uniforms(const struct tp_program *program, const struct tp_tier_limits *limits,
                           struct tp_error *error)
{
    int samplers = 0;
    int components = 0;
    TP_EACH (uniform, program->uniforms) {
        const struct tp_variable_type *type = uniform->type;
        bool packs = uniform->length == 1 && type->columns == 1;
        samplers += !type->base;
        components += packs ? type->rows : 4 * uniform->length * type->columns;
    }
    int vectors = (components + 3) / 4;
    if (limits->samplers && samplers > limits->samplers)
        return TP_REJECT(error, "it reads %d samplers, and the limit is %d", samplers,
                         limits->samplers);
    return !limits->uniform_vectors || vectors <= limits->uniform_vectors ||
           TP_REJECT(error, "it reads %d uniform vectors, and the limit is %d", vectors,
                     limits->uniform_vectors);
}

static void define_spare(struct tp_draw *draw, const char *name, int count)
{
    if (count > 0)
        tp_draw_add(draw, name, TP_INPUT_DEFINE)->text =
            tp_arena_adopt(draw->arena, tp_format("%d", count));
}

/* A linker goes by each stage's own limit, which may be above the one that GLES 2.0 tells. */
static int most_varyings(const struct tp_gpu *gpu)
{
    if (!gpu->capabilities.gles3)
        return tp_gl_integer(GL_MAX_VARYING_VECTORS);
    return MIN(tp_gl_integer(GL_MAX_VERTEX_OUTPUT_COMPONENTS),
               tp_gl_integer(GL_MAX_FRAGMENT_INPUT_COMPONENTS)) /
           4;
}

static bool passes(const struct tp_gpu *gpu, const struct tp_draw *draw, unsigned trials,
                   struct tp_error *error)
{
    struct tp_draw tried = *draw;
    tried.vertex = "trial.vert";
    tried.fragment = "trial.frag";
    tp_draw_include(&tried, "tried-vertex", draw->vertex);
    tp_draw_include(&tried, "tried-fragment", draw->fragment);
    tp_draw_define(&tried, "NO_FRAGMENT_HIGHP", trials & NO_HIGHP);
    tp_draw_define(&tried, "NO_DERIVATIVES", trials & NO_DERIVATIVES);
    if (trials & FEW_VARYINGS)
        define_spare(&tried, "SPARE_VARYINGS", most_varyings(gpu) - gpu->tier->limits.varyings);
    if (trials & NO_VERTEX_TEXTURES)
        define_spare(&tried, "SPARE_SAMPLERS", tp_gl_integer(GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS));
    return tp_program_links(gpu, &tried, error);
}

static unsigned list_trials(const struct tp_gpu *gpu, const struct tp_draw *draw)
{
    const struct tp_tier *tier = gpu->tier;
    bool is_proven =
        !tp_draw_code(draw) && tp_shaders_are_built_in(gpu->shaders, &draw->program->files);
    unsigned trials = 0;
    if (tier->limits.varyings && (!is_proven || tier->limits.varyings < proven_varyings[tier->api]))
        trials |= FEW_VARYINGS;
    if (!is_proven && tier->fragment_highp == TP_ON_SOME_GPUS)
        trials |= NO_HIGHP;
    if (!is_proven && tier->derivatives != TP_ON_ALL_GPUS)
        trials |= NO_DERIVATIVES;
    if (!is_proven && tier->vertex_textures != TP_ON_ALL_GPUS)
        trials |= NO_VERTEX_TEXTURES;
    return trials;
}

/* `error` is the trial's. */
static bool admit(struct tp_program *program, enum tp_caveat caveat, enum tp_prevalence prevalence,
                  struct tp_error *error)
{
    program->caveats |= caveat;
    tp_error_prefix(error, "it %s, which the tier's GPUs can't", tp_caveat_text(caveat));
    return prevalence == TP_ON_SOME_GPUS;
}

/* Nearly all programs pass them together, so they are taken apart only to find the cause. */
static bool run_trials(const struct tp_gpu *gpu, const struct tp_draw *draw, struct tp_error *error)
{
    const struct tp_tier *tier = gpu->tier;
    unsigned trials = list_trials(gpu, draw);
    if (!trials || passes(gpu, draw, trials, error))
        return true;
    if (trials & FEW_VARYINGS && !passes(gpu, draw, FEW_VARYINGS, error))
        return TP_REJECT(error,
                         "its varyings, with those that lighting needs, take more than %d vectors",
                         tier->limits.varyings);
    if (trials & NO_HIGHP && !passes(gpu, draw, NO_HIGHP, error)) {
        tp_error_prefix(error, "it does not link where fragment shaders have no highp");
        return false;
    }
    if (trials & NO_DERIVATIVES && !passes(gpu, draw, NO_DERIVATIVES, error) &&
        !admit(draw->program, TP_CAVEAT_DERIVATIVES, tier->derivatives, error))
        return false;
    return !(trials & NO_VERTEX_TEXTURES) || passes(gpu, draw, NO_VERTEX_TEXTURES, error) ||
           admit(draw->program, TP_CAVEAT_VERTEX_TEXTURES, tier->vertex_textures, error);
}

static struct tp_digest limits_key(const struct tp_tier *tier)
{
    struct tp_hasher hasher = tp_hasher_start("limits");
    TP_HASH(&hasher, tier->limits);
    TP_HASH(&hasher, tier->fragment_highp);
    TP_HASH(&hasher, tier->derivatives);
    TP_HASH(&hasher, tier->vertex_textures);
    return tp_hasher_end(&hasher);
}

bool tp_program_check_limits(struct tp_gpu *gpu, const struct tp_draw *draw, struct tp_error *error)
{
    struct tp_program *program = draw->program;
    struct tp_digest key = limits_key(gpu->tier);
    if (tp_digest_equal(&program->fits, &key) || strcmp(draw->fragment, TP_RESOLVE_SHADER) == 0)
        return true;
    program->fits = (struct tp_digest){0};
    program->caveats = 0;
    if (check_uniforms(program, &gpu->tier->limits, error) && run_trials(gpu, draw, error)) {
        program->fits = key;
        return true;
    }
    const struct tp_code *code = tp_draw_code(draw);
    tp_error_untranslate(error, code);
    tp_error_prefix(error, "%s is past the limits of the tier %s", tp_draw_title(draw),
                    gpu->tier->name);
    if (code)
        tp_error_locate(error, "%s", code->pointer);
    return false;
}
