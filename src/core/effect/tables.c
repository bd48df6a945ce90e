// The fields of an effect and of its emitters. Each module and shape has its own table in its file.
#include "table.h"

#include "material_fields.inl"

#define NOTE_FIELD(field_name, field_help)                                   \
    {                                                                        \
        .name = (field_name), .kind = FLECK_FIELD_FREE, .help = (field_help) \
    }

static const fleck_field burst_fields[] = {
    FLECK_FIELD(NUMBER, fleck_burst, time, FLECK_AT_LEAST(0), .unit = "s",
                .help = "When it fires, from the start of each loop."),
    FLECK_FIELD(
        SCALAR, fleck_burst, count, .initial = {10},
        FLECK_WITHIN_AND(0, FLECK_MAX_PARTICLES, FLECK_FLAG_REQUIRED | FLECK_FLAG_OF_EMITTER),
        .help = "How many particles it makes."),
    FLECK_FIELD(INTEGER, fleck_burst, cycles, .initial = {1}, FLECK_AT_LEAST(0),
                .help = "How many times it fires in a loop; 0 repeats to the loop's end."),
    FLECK_FIELD(NUMBER, fleck_burst, interval, .initial = {0.1}, FLECK_AT_LEAST(0), .unit = "s",
                .help = "The time between cycles."),
    FLECK_FIELD(NUMBER, fleck_burst, probability, .initial = {1}, FLECK_WITHIN(0, 1),
                .help = "The chance that each cycle fires."),
    FLECK_FIELD(CHOICE, fleck_burst, loops, FLECK_CHOICES("all", "first", "later"),
                .help = "Which of the emitter's loops it fires in."),
    FLECK_FIELD(BOOL, fleck_burst, top_up,
                .help = "Makes only as many as bring the emitter's live particles up to `count`."),
};
static const fleck_table burst_table =
    FLECK_TABLE("burst", "Many particles at one instant.", fleck_burst, burst_fields);

static const fleck_field emission_fields[] = {
    FLECK_FIELD(SCALAR, fleck_emission, rate, FLECK_AT_LEAST_AND(0, FLECK_FLAG_OF_EMITTER),
                .unit = "/s",
                .help = "Particles born each second. A range is sampled once for each instance."),
    FLECK_FIELD(SCALAR, fleck_emission, per_distance, FLECK_AT_LEAST_AND(0, FLECK_FLAG_OF_EMITTER),
                .unit = "/unit", .help = "Particles born for each unit that the instance travels."),
    FLECK_FIELD(NUMBER, fleck_emission, jitter, FLECK_WITHIN(0, 1),
                .help = "Each birth comes early by a random fraction of its interval, up to this."),
    FLECK_FIELD(LIST, fleck_emission, bursts, .table = &burst_table,
                .help = "Particles born all at once, in every loop."),
};
static const fleck_table emission_table =
    FLECK_TABLE("emission", "When particles are born. Curves run over the emitter's duration.",
                fleck_emission, emission_fields);

static const fleck_field start_fields[] = {
    FLECK_FIELD(SCALAR, fleck_start, lifetime, .initial = {1}, .unit = "s",
                .help =
                    "How long a particle lives. A value that is not positive gives no particle."),
    FLECK_FIELD(SCALAR, fleck_start, speed, .unit = "units/s",
                .help = "Along the shape's direction."),
    FLECK_FIELD(VECTOR, fleck_start, velocity, .unit = "units/s",
                .help = "Added to the speed, in the instance's axes."),
    FLECK_FIELD(SIZE, fleck_start, size, .initial = {1, 1, 1}, .unit = "units",
                .help = "The full width, or the width, height and depth."),
    FLECK_FIELD(COLOR, fleck_start, color, .initial = {1, 1, 1, 1},
                .help = "Multiplies the texture."),
    FLECK_FIELD(SCALAR, fleck_start, rotation, .unit = "°",
                .help = "Counter-clockwise, as the camera sees it."),
    FLECK_FIELD(SCALAR, fleck_start, spin, .unit = "°/s", .help = "How fast the rotation grows."),
    FLECK_FIELD(BOOL, fleck_start, align,
                .help = "Adds to the rotation, so that the texture's top points along the "
                        "direction of birth in the XY plane."),
    FLECK_FIELD(VECTOR, fleck_start, orientation, .unit = "°",
                .help = "Euler angles, for meshes and for quads that face nothing or tumble."),
    FLECK_FIELD(VECTOR, fleck_start, spin_axis, .initial = {0, 0, 1},
                .flags = FLECK_FLAG_OF_EMITTER,
                .help = "The particle's own axis that rotation and spin turn it about."),
    FLECK_FIELD(BOOL, fleck_start, random_axis,
                .help = "Each particle tumbles about a random axis."),
    FLECK_FIELD(SCALAR, fleck_start, age, FLECK_AT_LEAST(0), .unit = "s",
                .help = "A particle is born as if it had already lived, and moved, for so long."),
};
static const fleck_table start_table =
    FLECK_TABLE("start", "What a particle is born with. Curves run over the emitter's duration.",
                fleck_start, start_fields);

static const fleck_field shape_fields[] = {
    FLECK_FIELD(VECTOR, fleck_shape, position, .unit = "units",
                .help = "Where the shape stands in the instance."),
    FLECK_FIELD(NUMBERS, fleck_shape, rotation, .count = 3, .unit = "°",
                .help = "Euler angles about the fixed axes: X, then Y, then Z."),
    FLECK_FIELD(SIZE, fleck_shape, scale, .initial = {1, 1, 1}, .flags = FLECK_FLAG_UNIFORM,
                .help = "Stretches the shape."),
    FLECK_FIELD(VECTOR, fleck_shape, direction, .initial = {0, 1, 0}, .flags = FLECK_FLAG_OPTIONAL,
                .help = "Replaces the shape's own direction."),
    FLECK_FIELD(SCALAR, fleck_shape, spread, FLECK_WITHIN(0, 180), .unit = "°",
                .help = "The half-angle of a cone of directions about the direction."),
    FLECK_FIELD(SCALAR, fleck_shape, randomize, FLECK_WITHIN(0, 1),
                .help = "Blends the direction toward a random one."),
    FLECK_FIELD(SCALAR, fleck_shape, swirl, .unit = "°",
                .help =
                    "Turns the direction about `swirl_axis`; at 90 a circle emits along its rim."),
    FLECK_FIELD(VECTOR, fleck_shape, swirl_axis, .initial = {0, 1, 0}, .flags = FLECK_FLAG_UNIFORM,
                .help =
                    "In the shape's own axes. In 2D the direction always turns counter-clockwise."),
};
static const fleck_table shape_table = FLECK_TABLE(
    "shape", "Where particles are born, and their direction.", fleck_shape, shape_fields);

static const fleck_field module_fields[] = {
    FLECK_FIELD(BOOL, fleck_module_entry, enabled, .initial = {1},
                .help = "Switches the module on."),
    {.name = "seed",
     .kind = FLECK_FIELD_SEED,
     .flags = FLECK_FLAG_OPTIONAL,
     .help = "Salts its random numbers. The default is its type and its number among that type, as "
             "in \"size1\"."},
};
static const fleck_table module_table =
    FLECK_TABLE("module", "What happens to a particle. Curves run over its life.",
                fleck_module_entry, module_fields);

static const fleck_field flipbook_fields[] = {
    FLECK_FIELD(INTEGER, fleck_flipbook, columns, .initial = {1}, FLECK_WITHIN(1, 256),
                .help = "Frames across."),
    FLECK_FIELD(INTEGER, fleck_flipbook, rows, .initial = {1}, FLECK_WITHIN(1, 256),
                .help = "Frames down."),
    FLECK_FIELD(INTEGER, fleck_flipbook, frames, FLECK_WITHIN(0, 65536),
                .help = "How many cells are in use, by rows from the top left; 0 for all."),
    FLECK_FIELD(CHOICE, fleck_flipbook, mode,
                FLECK_CHOICES("life", "fps", "random", "index", "curve"),
                .help = "What picks the frame: the fraction of life, the age, chance, the birth "
                        "number, or `frame`."),
    FLECK_FIELD(NUMBER, fleck_flipbook, cycles, .initial = {1}, FLECK_WITHIN(0, 10000),
                .when = "mode=life", .help = "How many times it plays in a life."),
    FLECK_FIELD(NUMBER, fleck_flipbook, fps, .initial = {30}, FLECK_WITHIN(0, 10000), .unit = "/s",
                .when = "mode=fps", .help = "Frames a second."),
    FLECK_FIELD(SCALAR, fleck_flipbook, frame, .when = "mode=curve",
                .help = "The frame's number, over the life."),
    FLECK_FIELD(SCALAR, fleck_flipbook, start, .help = "Added to the frame's number."),
    FLECK_FIELD(BOOL, fleck_flipbook, blend, .help = "Fades each frame into the next."),
    FLECK_FIELD(BOOL, fleck_flipbook, random_row,
                .help = "Each row is an animation, and each particle plays one of them."),
};
static const fleck_table flipbook_table =
    FLECK_TABLE("flipbook", "A texture that is a grid of frames.", fleck_flipbook, flipbook_fields);

static const fleck_field trail_fields[] = {
    FLECK_FIELD(NUMBER, fleck_trail, lifetime, .initial = {0.5}, FLECK_WITHIN(1e-3, 1e4),
                .unit = "s", .help = "How long a point of a trail lasts."),
    FLECK_FIELD(SCALAR, fleck_trail, width, .initial = {1}, .flags = FLECK_FLAG_OF_EMITTER,
                .help = "Multiplies the particle's width, from head to tail."),
    FLECK_FIELD(COLOR, fleck_trail, color, .initial = {1, 1, 1, 1}, .flags = FLECK_FLAG_OF_EMITTER,
                .help = "Multiplies the particle's colour, from head to tail."),
    FLECK_FIELD(BOOL, fleck_trail, inherit_width, .initial = {1},
                .help = "Off, `width` is the whole width, whatever the particle's size."),
    FLECK_FIELD(BOOL, fleck_trail, inherit_color, .initial = {1},
                .help = "Off, `color` is the whole colour, whatever the particle's."),
    FLECK_FIELD(INTEGER, fleck_trail, segments, .initial = {16},
                FLECK_WITHIN(1, FLECK_MAX_TRAIL_SEGMENTS),
                .help = "How many straight pieces make a trail."),
    FLECK_FIELD(CHOICE, fleck_trail, uv, FLECK_CHOICES("stretch", "tile", "anchored"),
                .help = "Whether the texture spans the whole length, repeats from the head, or "
                        "repeats and stays where it was laid, as tyre marks do."),
    FLECK_FIELD(
        NUMBER, fleck_trail, tile_length, FLECK_AT_LEAST(0), .unit = "units",
        .when = "uv=tile|anchored",
        .help = "The length of one tile; 0 for the particle's width, or if anchored for one unit."),
};
static const fleck_table trail_table =
    FLECK_TABLE("trail", "The look of a trail or a ribbon. The texture's left is at the head.",
                fleck_trail, trail_fields);

static const fleck_field material_fields[] = {
    MATERIAL_FIELDS,
    NOTE_FIELD("version", "The version of the format."),
    NOTE_FIELD("$schema", "For text editors."),
};
static const fleck_table material_table = FLECK_TABLE(
    "material", "A look that several effects share. Its paths are relative to its own file.",
    fleck_render, material_fields);

static const fleck_field render_fields[] = {
    FLECK_FIELD(
        CHOICE, fleck_render, type, FLECK_CHOICES("quad", "mesh", "trail", "ribbon", "none"),
        .help =
            "A trail follows each particle; a ribbon runs through those of one burst or parent."),
    {.name = "material",
     .kind = FLECK_FIELD_MATERIAL,
     .flags = FLECK_FLAG_OPTIONAL,
     .help = "A material file. Fields that are written here win over it."},
    FLECK_FIELD(MESH, fleck_render, mesh, .flags = FLECK_FLAG_OPTIONAL, .when = "type=mesh",
                .help = "A mesh file, a built-in mesh or one made from numbers, scaled by the "
                        "particle's size."),
    MATERIAL_FIELDS,
    FLECK_FIELD(
        CHOICE, fleck_render, facing,
        FLECK_CHOICES("camera", "velocity", "vertical", "horizontal", "direction", "none"),
        .help =
            "How it faces. `velocity` and `direction` lay the texture's top along that direction."),
    FLECK_FIELD(BOOL, fleck_render, turn_with_instance, .when = "facing=camera",
                .help = "Sprites of a `local` emitter turn as the instance turns about Z."),
    FLECK_FIELD(NUMBER, fleck_render, stretch, .unit = "s", .when = "facing=velocity",
                .help = "The length is the size plus this times the speed."),
    FLECK_FIELD(CHOICE, fleck_render, sort,
                FLECK_CHOICES("depth", "oldest_first", "newest_first", "none", "y"),
                .initial_2d = {FLECK_OLDEST_FIRST}, .flags = FLECK_FLAG_DEFAULT_2D,
                .help =
                    "With `depth` each particle takes its own place among those of all effects. "
                    "`y` is the same, and by its own y where a 2D game sorts whole effects."),
    FLECK_FIELD(INTEGER, fleck_render, layer, FLECK_WITHIN(-1e6, 1e6),
                .help = "Higher layers draw later."),
    FLECK_FIELD(
        NUMBERS, fleck_render, pivot, .count = 2, .when = "type=quad",
        .help = "The point that stands at the particle's position; [0, -0.5] is the bottom edge."),
    FLECK_FIELD(
        NUMBERS, fleck_render, flip, .count = 2, FLECK_WITHIN(0, 1), .when = "type=quad|mesh",
        .help = "The chances that a particle is mirrored left to right, and top to bottom."),
    FLECK_FIELD(
        NUMBERS, fleck_render, region, .count = 4, .initial = {0, 0, 1, 1}, FLECK_WITHIN(0, 1),
        .help = "The part of an atlas: left, top, width and height, as fractions of the texture."),
    FLECK_FIELD(NUMBERS, fleck_render, region_pixels, .count = 4, .unit = "px",
                FLECK_WITHIN(0, 65536),
                .help = "The same in pixels, in place of `region`. All 0 is the whole texture."),
    FLECK_FIELD(NUMBER, fleck_render, snap, FLECK_AT_LEAST(0), .unit = "units", .when = "type=quad",
                .help = "Rounds the position to a grid of this size."),
    FLECK_FIELD(NUMBER, fleck_render, min_pixels, FLECK_WITHIN(0, 1000), .unit = "px",
                .when = "type=quad", .help = "It is never drawn smaller than this."),
    FLECK_FIELD(CHOICE, fleck_render, cull, FLECK_CHOICES("none", "back", "front"),
                .when = "type=mesh",
                .help = "Leaves out the faces that turn this side to the camera."),
    FLECK_FIELD(NUMBER, fleck_render, decal, FLECK_WITHIN(0, 100), .when = "type=quad",
                .help =
                    "Projects it on the scene's surfaces that lie within so many of its widths. "
                    "It lies flat, unless it faces `none`."),
    FLECK_FIELD(GROUP, fleck_render, flipbook, .table = &flipbook_table,
                .flags = FLECK_FLAG_OPTIONAL, .when = "type=quad|mesh",
                .help = "Plays frames of the texture."),
    FLECK_FIELD(GROUP, fleck_render, trail, .table = &trail_table, .when = "type=trail|ribbon",
                .help = "The look of a trail or a ribbon."),
};
static const fleck_table render_table =
    FLECK_TABLE("render", "How particles are drawn.", fleck_render, render_fields);

static const fleck_field event_fields[] = {
    FLECK_FIELD(BOOL, struct fleck_event_flags, birth, .help = "Tells the game of each birth."),
    FLECK_FIELD(BOOL, struct fleck_event_flags, death, .help = "Tells the game of each death."),
    FLECK_FIELD(BOOL, struct fleck_event_flags, collision,
                .help = "Tells the game of a particle's first contact in each step."),
};
static const fleck_table event_table = FLECK_TABLE("events", "What the game can read after a step.",
                                                   struct fleck_event_flags, event_fields);

static const fleck_field light_fields[] = {
    FLECK_FIELD(INTEGER, struct fleck_lighting, count, FLECK_WITHIN(0, FLECK_MAX_LIGHTS),
                .help = "How many particles carry a light."),
    FLECK_FIELD(SCALAR, struct fleck_lighting, intensity, .initial = {1}, FLECK_AT_LEAST(0),
                .help = "Multiplies the particle's colour and alpha."),
    FLECK_FIELD(SCALAR, struct fleck_lighting, range, .initial = {5}, FLECK_AT_LEAST(0),
                .unit = "units", .help = "How far the light reaches."),
};
static const fleck_table light_table =
    FLECK_TABLE("light", "Point lights that the draw list hands to the game.",
                struct fleck_lighting, light_fields);

static const fleck_field emitter_fields[] = {
    FLECK_FIELD(TEXT, fleck_emitter, name, .flags = FLECK_FLAG_OPTIONAL,
                .help = "Unique in the effect. The default is emitter1, emitter2 and so on."),
    {.name = "seed",
     .kind = FLECK_FIELD_SEED,
     .flags = FLECK_FLAG_OPTIONAL,
     .help = "Salts its random numbers. The default is its name."},
    FLECK_FIELD(BOOL, fleck_emitter, enabled, .initial = {1}, .help = "Switches the emitter on."),
    FLECK_FIELD(NUMBER, fleck_emitter, duration, .initial = {1},
                FLECK_AT_LEAST_AND(0, FLECK_FLAG_ABOVE_ZERO), .unit = "s",
                .help = "How long it emits, in each loop."),
    FLECK_FIELD(BOOL, fleck_emitter, loop, .initial = {1}, .help = "Emits again and again."),
    FLECK_FIELD(NUMBER, fleck_emitter, delay, FLECK_AT_LEAST(0), .unit = "s",
                .help = "The wait before the first loop."),
    FLECK_FIELD(NUMBER, fleck_emitter, prewarm, FLECK_AT_LEAST(0), .unit = "s",
                .help = "Starts as if it had already run for so long."),
    FLECK_FIELD(
        INTEGER, fleck_emitter, capacity,
        FLECK_WITHIN_AND(1, FLECK_MAX_PARTICLES, FLECK_FLAG_OPTIONAL),
        .help =
            "A fixed pool, which drops new particles when it is full. Without one the pool grows."),
    FLECK_NAMED_FIELD("space", CHOICE, fleck_emitter, local, FLECK_CHOICES("world", "local"),
                      .help = "With `local`, live particles move with the instance."),
    FLECK_FIELD(NUMBER, fleck_emitter, inherit_velocity, .when = "space=world",
                .help = "The fraction of the instance's velocity that is added at birth."),
    FLECK_NAMED_FIELD("simulation", CHOICE, fleck_emitter, on_gpu, FLECK_CHOICES("cpu", "gpu"),
                      .help =
                          "With `gpu` it runs in compute shaders where the game has attached them, "
                          "and else on the CPU."),
    FLECK_FIELD(BOOL, fleck_emitter, thin, .initial = {1},
                .help =
                    "At a lower quality, or when small on the screen, only some births happen."),
    FLECK_FIELD(NUMBER, fleck_emitter, min_quality, FLECK_WITHIN(0, 1),
                .help = "Below this quality of the world it emits nothing."),
    FLECK_FIELD(GROUP, fleck_emitter, emission, .table = &emission_table,
                .help = "When particles are born."),
    FLECK_FIELD(SHAPE, fleck_emitter, shape, .table = &shape_table, .initial_text = "point",
                .help = "Where particles are born."),
    FLECK_FIELD(GROUP, fleck_emitter, start, .table = &start_table,
                .help = "What a particle is born with."),
    FLECK_FIELD(ATTRIBUTES, fleck_emitter, attributes,
                .help = "Columns of your own, set at birth, for `times` and for the game."),
    FLECK_FIELD(MODULES, fleck_emitter, modules, .table = &module_table,
                .help = "What happens to a particle during its life."),
    FLECK_NAMED_FIELD("render", LIST, fleck_emitter, renders, .table = &render_table, .count = 1,
                      .help = "How particles are drawn: one object, or a list of them."),
    FLECK_FIELD(GROUP, fleck_emitter, events, .table = &event_table,
                .help = "What the game is told of."),
    FLECK_FIELD(GROUP, fleck_emitter, light, .table = &light_table,
                .help = "Point lights for the game."),
    NOTE_FIELD("editor", "Kept by the editor, ignored by the engine."),
};
static const fleck_table emitter_table =
    FLECK_TABLE("emitter", "One kind of particle.", fleck_emitter, emitter_fields);

static const fleck_field detail_fields[] = {
    FLECK_FIELD(NUMBER, fleck_detail, full_distance, FLECK_AT_LEAST(0), .unit = "units",
                .help = "Farther from a viewer it thins; 0 to go by its size on the screen."),
    FLECK_FIELD(NUMBER, fleck_detail, max_distance, FLECK_AT_LEAST(0), .unit = "units",
                .help = "Farther from a viewer it counts as unseen; 0 for no limit."),
    FLECK_FIELD(NUMBER, fleck_detail, radius, FLECK_AT_LEAST(0), .unit = "units",
                .help = "How far from the instance it can be seen; 0 to work that out."),
    FLECK_FIELD(CHOICE, fleck_detail, unseen, FLECK_CHOICES("sleep", "run", "pause", "kill"),
                .help = "While no viewer sees it: it sleeps and catches up, runs on, stops its "
                        "clock, or ends."),
    FLECK_FIELD(INTEGER, fleck_detail, max_instances, FLECK_AT_LEAST(0),
                .help = "How many play at once, of the highest priority, the nearest and the "
                        "newest; 0 for any number."),
    FLECK_FIELD(INTEGER, fleck_detail, priority,
                FLECK_WITHIN(-FLECK_MAX_PRIORITY, FLECK_MAX_PRIORITY),
                .help = "Under a particle budget, it takes room from effects of a lower one."),
};
static const fleck_table detail_table =
    FLECK_TABLE("detail", "How an effect gives way when it is far, unseen or short of room.",
                fleck_detail, detail_fields);

// clang-format off
#define SETTINGS_FIELDS(owner) \
    FLECK_NAMED_FIELD("scale", NUMBER, owner, settings.scale, .initial = {1}, \
                      FLECK_WITHIN(1e-6, 1e6), .help = "As if the instance were scaled."), \
    FLECK_NAMED_FIELD("speed", NUMBER, owner, settings.speed, .initial = {1}, \
                      FLECK_WITHIN(1.0 / FLECK_MAX_SPEED, FLECK_MAX_SPEED), \
                      .help = "As if its time ran so many times as fast."), \
    FLECK_NAMED_FIELD("tint", COLOR, owner, settings.grade.tint, .initial = {1, 1, 1, 1}, \
                      .flags = FLECK_FLAG_UNIFORM, .help = "Multiplies every colour."), \
    FLECK_NAMED_FIELD("hue", SCALAR, owner, settings.grade.hue, .flags = FLECK_FLAG_UNIFORM, \
                      .unit = "°", .help = "Then shifts it, as the `hue` module does.")
// clang-format on

static const fleck_field use_fields[] = {
    FLECK_FIELD(EFFECT, fleck_use, file, .flags = FLECK_FLAG_REQUIRED,
                .help = "An effect file. Its own paths are relative to it."),
    FLECK_FIELD(TEXT, fleck_use, name, .flags = FLECK_FLAG_OPTIONAL,
                .help = "Its emitters and parameters are called NAME/…. The default is the file's, "
                        "less `.fleck.json`."),
    FLECK_FIELD(NUMBERS, fleck_use, position, .count = 3, .unit = "units",
                .help = "Where it stands in this effect."),
    FLECK_FIELD(NUMBERS, fleck_use, rotation, .count = 3, .unit = "°",
                .help = "Euler angles about the fixed axes: X, then Y, then Z."),
    SETTINGS_FIELDS(fleck_use),
    FLECK_FIELD(NUMBER, fleck_use, delay, FLECK_AT_LEAST(0), .unit = "s",
                .help = "The wait before it starts. One that waits is not prewarmed."),
    {.name = "parameters",
     .kind = FLECK_FIELD_PARAMETERS,
     .help = "Sets its parameters: each to a value, or to `{\"parameter\": NAME}` of this effect."},
};
static const fleck_table use_table = FLECK_TABLE(
    "inner_effect", "Another effect that plays as a part of this one.", fleck_use, use_fields);

static const fleck_field effect_fields[] = {
    NOTE_FIELD("$schema", "For text editors; ignored by the engine."),
    FLECK_FIELD(INTEGER, fleck_effect, version, .initial = {1},
                FLECK_AT_LEAST_AND(1, FLECK_FLAG_OPTIONAL), .help = "The version of the format."),
    FLECK_FIELD(TEXT, fleck_effect, name, .initial_text = "",
                .help = "What people call the effect."),
    FLECK_FIELD(INTEGER, fleck_effect, dimensions, .initial = {3}, FLECK_WITHIN(2, 3),
                .help = "With 2, shapes, directions and noise lie in the XY plane."),
    FLECK_FIELD(CHOICE, fleck_effect, color_space, FLECK_CHOICES("linear", "gamma"),
                .initial_2d = {FLECK_GAMMA}, .flags = FLECK_FLAG_DEFAULT_2D,
                .help = "Where colours mix and blend; `gamma` takes sRGB values as they are."),
    FLECK_FIELD(PARAMETERS, fleck_effect, parameters,
                .help = "Named numbers, vectors and colours that the game sets for each instance."),
    SETTINGS_FIELDS(fleck_effect),
    FLECK_FIELD(GROUP, fleck_effect, detail, .table = &detail_table,
                .help = "How it gives way when it is far, unseen or short of room."),
    FLECK_FIELD(LIST, fleck_effect, emitters, .table = &emitter_table,
                .help = "One or more, unless it has `effects`."),
    {.name = "effects",
     .kind = FLECK_FIELD_LIST,
     .table = &use_table,
     .help = "Other effects that play as part of this one."},
    NOTE_FIELD("editor", "Kept by the editor, ignored by the engine."),
};
static const fleck_table effect_table =
    FLECK_TABLE("effect", "An effect file.", fleck_effect, effect_fields);

const fleck_table *fleck_effect_table(void)
{
    return &effect_table;
}

const fleck_table *fleck_use_table(void)
{
    return &use_table;
}

const fleck_table *fleck_material_table(void)
{
    return &material_table;
}
