#include "renderer/effects/paint/fields.h"

#include "renderer/world/motion.h"

#define SIMULATED_TIME TP_RANGE(0, TP_MAX_SIMULATED_SECONDS)
#define BRUSH_RADIUS TP_RANGE(0.001, 1000)

enum {
    MAX_WAYPOINTS = 10000,
    MAX_BURSTS = 1000
};

#define TP_OWNER struct tp_drips
static const struct tp_field drips_fields[] = {
    TP_FIELD(count, "3", "The runs from each splat.", TP_RANGE(1, 8)),
    TP_FIELD(length, "1.6", "The farthest that they go, in the splat's radii.", TP_RANGE(0.1, 10)),
    TP_FIELD(width, "0.18", "In the splat's radii.", TP_RANGE(0.05, 1)),
    TP_FIELD(duration, "2", "Seconds until they have all stopped.", TP_RANGE(0.05, 60)),
    {0},
};
static const struct tp_table drips_table = TP_TABLE("drips", drips_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_paint
static const struct tp_field paint_fields[] = {
    TP_FIELD(saturation, "0.9", "Of all paint. Lower it for pastels.", TP_FRACTION),
    TP_FIELD(brightness, "0.95", "Likewise. Lower it for mud and grime.", TP_FRACTION),
    TP_FIELD(full_color, "false",
             "Keep each colour whole, as for brown or navy. Without it only the hue counts, except "
             "in black, white and grey."),
    TP_TOGGLE(drips, drips_table, "false", "Fresh paint runs down steep surfaces, and then stops."),
    TP_FIELD(thickness, "1", "How steeply paint rises at its rim.", TP_RANGE(0, 4)),
    TP_FIELD(gloss, "1", "How wet paint and slimes look.", TP_RANGE(0, 2)),
    TP_FIELD(bump, "1", "The strength of the slime texture's lumps.", TP_RANGE(0, 4)),
    TP_FIELD(marbling, "0.5", "How much the slime texture's albedo shows.", TP_FRACTION),
    TP_FIELD(scale, "3", "Metres that one tile of the slime texture covers.", TP_RANGE(0.01, 1e4)),
    TP_FIELD(resolution, "128",
             "Texels a metre that a paint map aims for, as far as the tier's `map_size` allows.",
             TP_RANGE(1, 1e5)),
    TP_FIELD(memory_mb, "128", "The budget for paint maps. The largest shrink to stay inside it.",
             TP_RANGE(1, 512)),
    TP_FIELD(albedo_texture, NULL, "A tiling image whose red replaces the slime's albedo."),
    TP_FIELD(normal_texture, NULL, "A tiling normal map, green up, that replaces the slime's."),
    TP_FIELD(splat_texture, NULL, "An image that replaces the splat shapes: white is paint."),
    TP_FIELD(caustic_texture, NULL, "A tiling image whose red replaces a stream's caustics."),
    {0},
};
static const struct tp_table paint_table = TP_TABLE("paint", paint_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_waypoint
static const struct tp_field waypoint_fields[] = {
    TP_FIELD(position, "[0, 0, 0]", "Metres.", TP_METRES),
    TP_FIELD(radius, NULL, "The brush's radius here. By default the stroke's.", BRUSH_RADIUS),
    {0},
};
static const struct tp_table waypoint_table = TP_TABLE("waypoint", waypoint_fields, NULL);
#undef TP_OWNER

static bool check_stroke(void *object, struct tp_error *error)
{
    const struct tp_stroke *stroke = object;
    if (stroke->has_direction && glms_vec3_norm(stroke->direction) < 1e-6F)
        return TP_REJECT_AT(error, "/direction", "a direction cannot be zero");
    return true;
}

#define TP_OWNER struct tp_stroke
static const struct tp_field stroke_fields[] = {
    TP_FIELD(time, "0", "The moment from which it applies, in seconds.", TP_SECONDS),
    TP_FIELD(tool, "\"paint\"", "What it does.", TP_CHOICES("paint", "clean")),
    TP_FIELD(position, NULL,
             "The brush's centre at that moment: in the world, or in the object that has the "
             "stroke. By default the start of `path`, or else the origin.",
             TP_METRES, TP_GIVEN(has_position)),
    TP_LIST(path, waypoint_table, MAX_WAYPOINTS, "Points that the brush is dragged through."),
    TP_FIELD(duration, "0", "Seconds that the brush takes along the path.", TP_RANGE(0, 1e9)),
    TP_FIELD(spacing, "0.4", "The distance between splats along the path, in radii.",
             TP_RANGE(0.05, 100)),
    TP_FIELD(radius, "0.5",
             "How far the brush reaches, in metres. An object multiplies it by its largest scale.",
             BRUSH_RADIUS),
    TP_FIELD(color, "\"#ff00aa\"", "Black, white, grey or a hue; see `paint.full_color`."),
    TP_FIELD(direction, NULL,
             "The way the paint travels: surfaces that face away stay as they are. By default into "
             "the nearest surface.",
             TP_METRES, TP_GIVEN(has_direction)),
    TP_FIELD(through, "false", "Also reach surfaces that are hidden behind others."),
    TP_FIELD(brush, "\"splat\"", "Lobed splats, or a ball.", TP_CHOICES("splat", "round")),
    TP_FIELD(seed, NULL,
             "Picks each splat's shape, spin and size. By default from the scene's seed and the "
             "position.",
             TP_SEED, TP_GIVEN(has_seed)),
    {0},
};
static const struct tp_table stroke_table = TP_TABLE("stroke", stroke_fields, check_stroke);
#undef TP_OWNER

#define TP_OWNER struct tp_eyes
static const struct tp_field eyes_fields[] = {
    TP_FIELD(color, "\"#fffbe0\"", "The colour that they glow."),
    TP_FIELD(size, "0.22", "Their radius, as a share of the slime's.", TP_RANGE(0.01, 0.5)),
    {0},
};
static const struct tp_table eyes_table = TP_TABLE("eyes", eyes_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_slime
static const struct tp_field slime_fields[] = {
    TP_FIELD(name, NULL, "A label for people."),
    TP_FIELD(time, "0", "The moment at which it appears, in seconds.", SIMULATED_TIME),
    TP_FIELD(position, "[0, 0.5, 0]", "Where its centre starts.", TP_METRES),
    TP_FIELD(radius, "0.5", "Metres.", TP_RANGE(0.01, 100)),
    TP_FIELD(color, NULL, "As a stroke's. By default the seed picks a hue.", TP_GIVEN(has_color)),
    TP_FIELD(seed, NULL, "Picks its hue and its moves. By default from the scene's seed.", TP_SEED,
             TP_GIVEN(has_seed)),
    TP_FIELD(heading, NULL,
             "The way it first faces: degrees from +Z towards +X. By default seeded.", TP_DEGREES,
             TP_GIVEN(has_heading)),
    TP_FIELD(speed, "1.2", "Metres a second.", TP_RANGE(0, 50)),
    TP_FIELD(turn_interval, "2", "The mean seconds between new directions. 0 is never.",
             SIMULATED_TIME),
    TP_FIELD(jump_interval, "4", "The mean seconds between random jumps. 0 is never.",
             SIMULATED_TIME),
    TP_FIELD(jump_height, "0.7", "Metres, at random or on hitting a wall.", TP_RANGE(0, 100)),
    TP_FIELD(roam, "0", "Metres from its start at which it turns back. 0 is no limit.",
             TP_RANGE(0, 1e5)),
    {"float", offsetof(TP_OWNER, floats), "false", "It floats in water. Otherwise it sinks.",
     .type = TP_FIELD_BOOL},
    TP_FIELD(pop_after, "30", "The shots of water that shrink it until it pops. 0 is never.",
             TP_RANGE(0, 1e5)),
    TP_FIELD(trail, "1.3",
             "The radius of the paint that it leaves, in its own radii. 0 leaves none.",
             TP_RANGE(0, 4)),
    TP_FIELD(stretch, "0.5", "How far it swells towards a surface that it touches, in radii.",
             TP_RANGE(0, 2)),
    TP_FIELD(reach, "0.6", "The distance at which a surface starts to pull, in radii.",
             TP_RANGE(0.01, 4)),
    TP_FIELD(edge_opacity, "0.55", "Its opacity at the silhouette. The middle is solid.",
             TP_FRACTION),
    TP_FIELD(flow, "0.12", "How fast the slime texture runs down it, in tiles a second.",
             TP_RANGE(-100, 100)),
    TP_TOGGLE(eyes, eyes_table, "true", "Two glowing eyes."),
    {0},
};
static const struct tp_table slime_table = TP_TABLE("slime", slime_fields, NULL);
#undef TP_OWNER

static bool check_burst(void *object, struct tp_error *error)
{
    const struct tp_burst *burst = object;
    return burst->start < burst->end ||
           TP_REJECT_AT(error, "/end", "`end` (%g) must come after `start` (%g)", burst->end,
                        burst->start);
}

#define TP_OWNER struct tp_burst
static const struct tp_field burst_fields[] = {
    TP_FIELD(start, "0", "The moment of the first shot, in seconds.", SIMULATED_TIME),
    TP_FIELD(end, "600", "The moment at which the trigger is let go.", SIMULATED_TIME),
    {0},
};
static const struct tp_table burst_table = TP_TABLE("burst", burst_fields, check_burst);
#undef TP_OWNER

#define TP_OWNER struct tp_splash
static const struct tp_field splash_fields[] = {
    TP_FIELD(count, "6", "Spheres that each hit throws.", TP_RANGE(1, 16)),
    TP_FIELD(size, "0.3", "Their radius, as a share of the gun's `radius`.", TP_RANGE(0.01, 4)),
    TP_FIELD(duration, "0.5", "Seconds that they take to erode away.", TP_RANGE(0.05, 2)),
    {0},
};
static const struct tp_table splash_table = TP_TABLE("splash", splash_fields, NULL);
#undef TP_OWNER

#define TP_OWNER struct tp_stream
static const struct tp_field stream_fields[] = {
    TP_FIELD(color, "\"#38c4ffe0\"", "The colour of the water between its caustics."),
    TP_FIELD(waves, "0.8", "The height of its waves at the far end, as a share of its radius.",
             TP_RANGE(0, 4)),
    TP_FIELD(flow, "2", "How fast the caustics run along it, in tiles a second.",
             TP_RANGE(-100, 100)),
    {0},
};
static const struct tp_table stream_table = TP_TABLE("stream", stream_fields, NULL);
#undef TP_OWNER

static bool check_gun(void *object, struct tp_error *error)
{
    const struct tp_gun *gun = object;
    const struct tp_burst *bursts = gun->fire.items;
    for (size_t i = 1; i < gun->fire.count; i++) {
        if (bursts[i].start < bursts[i - 1].end) {
            tp_error_set(error, TP_FAULT_INPUT,
                         "this burst starts at %g, before the one before it ends at %g",
                         bursts[i].start, bursts[i - 1].end);
            tp_error_locate(error, "/fire/%zu/start", i);
            return false;
        }
    }
    return tp_track_check(&gun->track, error);
}

#define TP_OWNER struct tp_gun
static const struct tp_field gun_fields[] = {
    TP_FIELD(name, NULL, "A label for people."),
    TP_FIELD(kind, "\"paint\"",
             "`paint` lobs blobs that paint. `water` pours a stream that cleans.",
             TP_CHOICES("paint", "water")),
    TP_FIELD(position, "[0, 1, 4]", "The muzzle.", TP_METRES),
    TP_FIELD(target, "[0, 0, 0]", "The point that shots arc through, if their speed allows.",
             TP_METRES),
    TP_TRACK_FIELDS(tp_aim_keyframe_table),
    TP_LIST(fire, burst_table, MAX_BURSTS, "When it fires, in order. By default all the time.",
            TP_GIVEN(has_fire)),
    TP_FIELD(rate, NULL, "Shots a second: by default 8 for paint, and 30 for water.",
             TP_RANGE(0.01, 60)),
    TP_FIELD(speed, "10", "At the muzzle, in metres a second.", TP_RANGE(0.1, 1000)),
    TP_FIELD(spread, "1", "How far blobs of paint stray from the aim, in degrees.",
             TP_RANGE(0, 45)),
    TP_FIELD(radius, "0.45", "How far a hit paints or cleans, in metres.", BRUSH_RADIUS),
    TP_FIELD(shot_radius, "0.09", "Of a blob or the stream, in metres. It sizes the gun too.",
             TP_RANGE(0.001, 10)),
    TP_FIELD(color, NULL, "Of the paint, as a stroke's. By default each shot has its own hue.",
             TP_GIVEN(has_color)),
    TP_FIELD(seed, NULL, "Picks the spread and the splats. By default from the scene's seed.",
             TP_SEED, TP_GIVEN(has_seed)),
    TP_FIELD(visible, "true", "Draw the gun itself. Turn it off to use a model of your own."),
    TP_TOGGLE(splash, splash_table, "true", "What hits throw up: paint, or white foam."),
    TP_OBJECT(stream, stream_table, "The look of a water gun's stream."),
    {0},
};
static const struct tp_table gun_table = TP_TABLE("gun", gun_fields, check_gun);
#undef TP_OWNER

#define TP_OWNER struct tp_paint_scene
static const struct tp_field scene_fields[] = {
    TP_OBJECT(paint, paint_table, "The look of all paint and slime."),
    TP_LIST(strokes, stroke_table, TP_MAX_STROKES, "What paints or cleans `paintable` objects."),
    TP_LIST(slimes, slime_table, TP_MAX_SLIMES, "Creatures that wander and leave paint."),
    TP_LIST(guns, gun_table, TP_MAX_GUNS, "Paint guns and water guns."),
    TP_FIELD(gravity, "9.8", "What pulls slimes and shots down, in metres a second squared.",
             TP_RANGE(0, 1000)),
    {0},
};
static const struct tp_table scene_table = TP_TABLE("scene", scene_fields, NULL);
#undef TP_OWNER

struct paint_object {
    bool paintable;
    bool has_paintable;
    struct tp_strokes strokes;
};

#define TP_OWNER struct paint_object
static const struct tp_field object_fields[] = {
    TP_FIELD(paintable, NULL,
             "Strokes and guns can paint it. By default true if it has `strokes`, or else as its "
             "group is, or else false.",
             TP_GIVEN(has_paintable)),
    TP_LIST(strokes, stroke_table, TP_MAX_STROKES,
            "Strokes in its own space, which turn and scale with it and touch nothing else."),
    {0},
};
static const struct tp_table object_table = TP_TABLE("object", object_fields, NULL);

struct tp_effect_fields tp_paint_fields = {{&scene_table}, {&object_table}};

struct tp_paint_scene tp_paint_scene_of(const struct tp_scene *scene)
{
    struct tp_paint_scene own =
        *(const struct tp_paint_scene *)tp_extension_of(scene, &tp_paint_fields.scene);
    own.seed = scene->seed;
    return own;
}

static const struct paint_object *fields_of(const struct tp_node *node)
{
    return tp_extension_of(node->object, &tp_paint_fields.object);
}

const struct tp_strokes *tp_node_strokes(const struct tp_node *node)
{
    return &fields_of(node)->strokes;
}

const struct tp_strokes *tp_strokes_of(const struct tp_paint_scene *scene, size_t owner)
{
    return owner ? tp_node_strokes(scene->owners.items[owner - 1]) : &scene->strokes;
}

bool tp_is_paintable(const struct tp_body *body)
{
    for (const struct tp_node *node = body->node; node; node = node->parent) {
        const struct paint_object *own = fields_of(node);
        if (own->has_paintable || own->strokes.count)
            return own->paintable || !own->has_paintable;
    }
    return false;
}
