// An effect after compiling. Reading fills the members that have a field in tables.c; planning
// works out the rest.
#ifndef FLECK_COMPILED_H
#define FLECK_COMPILED_H

#include "value.h"

#include "core/base/support.h"
#include "fleck/draw.h"

#define FLECK_MAX_ATTRIBUTES 32
#define FLECK_MAX_PARAMETERS 256
#define FLECK_MAX_ITEMS 256 // bursts, modules or renders of one emitter
#define FLECK_MAX_TRAIL_SEGMENTS 64
#define FLECK_MAX_LIGHTS 16 // of one emitter
#define FLECK_MAX_RATE 1e9

// The columns that an emitter may store; it always has those up to FLECK_KEY.
typedef enum fleck_column {
    FLECK_POSITION,
    FLECK_VELOCITY = FLECK_POSITION + 3,
    // The instant of birth, since the instance's epoch. Unlike an age, it needs no writing in each
    // step and gathers no rounding.
    FLECK_BORN = FLECK_VELOCITY + 3,
    FLECK_LIFETIME,
    FLECK_KEY, // without FLECK_ID, this is the birth number plus the stream's key_offset
    FLECK_ID,
    FLECK_SIZE,
    FLECK_COLOR = FLECK_SIZE + 3,
    FLECK_ROTATION = FLECK_COLOR + 4,
    FLECK_MOTION, // the velocity as seen, with the moves that are not stored
    FLECK_SPIN = FLECK_MOTION + 3,
    FLECK_FRAME,
    FLECK_CENTER,                       // where the emitter stood at the birth
    FLECK_DIRECTION = FLECK_CENTER + 3, // of the birth
    FLECK_ORIENTATION = FLECK_DIRECTION + 3,
    FLECK_ALONG = FLECK_ORIENTATION + 3, // the share of a line's length
    FLECK_GROUP,                         // the burst or parent, for ribbons
    // Column c as it was a fixed step ago is FLECK_PREVIOUS + c.
    FLECK_PREVIOUS,
    FLECK_COLUMN_KINDS = FLECK_PREVIOUS + FLECK_SPIN,
} fleck_column;

#define FLECK_COLUMNS(first, count) ((((uint64_t)1 << (count)) - 1) << (first))

// When a module runs.
typedef enum fleck_phase {
    FLECK_AT_BIRTH,
    FLECK_ACCUMULATE, // adds to what the one integrator takes
    FLECK_LIMIT,      // on the stored velocity and its move
    FLECK_MOVE,
    FLECK_COLLIDE,
    FLECK_CONSTRAIN,
    FLECK_HARVEST, // after the join, on the step's births, deaths and contacts
    FLECK_LOOK_SPIN,
    FLECK_LOOK_SIZE, // the module's struct begins with its factor, a fleck_vector
    FLECK_LOOK_COLOR,
    FLECK_LOOK_TURN,
    FLECK_LOOK_LAST,
    FLECK_PHASES,
} fleck_phase;

// What an emitter's step must provide.
enum {
    FLECK_NEEDS_SUBSTEPS = 1 << 0,    // its motion is not exact at any step
    FLECK_NEEDS_START = 1 << 1,       // the place and velocity at the step's start
    FLECK_NEEDS_MIDDLE = 1 << 2,      // the place that is expected halfway through the step
    FLECK_NEEDS_DEATH_PLACE = 1 << 3, // a particle stops at the instant of its death
    FLECK_NEEDS_PATHS = 1 << 4,       // the start, kept for the harvest
    FLECK_NEEDS_CONTACTS = 1 << 5,    // each particle's first contact, kept for the harvest
    FLECK_NEEDS_HARVEST = 1 << 6,
    FLECK_NEEDS_SPIN = 1 << 7,        // the rotation is summed step by step
    FLECK_NEEDS_ORDER = 1 << 8,       // slots stay in birth order
    FLECK_NEEDS_SPEED = 1 << 9,       // the highest speed, for the bounds of stretched quads
    FLECK_NEEDS_MIDDLE_AGE = 1 << 10, // a value that is summed over the step has a curve
    FLECK_MOVES_UNSTORED = 1 << 11,
    FLECK_NEEDS_PREPARING = 1 << 12, // its shape or a module has a `prepare` function
};

// A contact takes these scratch columns.
enum {
    FLECK_CONTACT_LEFT, // the seconds from the contact to the step's end; negative for none
    FLECK_CONTACT_POSITION,
    FLECK_CONTACT_NORMAL = FLECK_CONTACT_POSITION + 3,
    FLECK_CONTACT_VELOCITY = FLECK_CONTACT_NORMAL + 3,
    FLECK_CONTACT_REBOUND = FLECK_CONTACT_VELOCITY + 3,
    FLECK_CONTACT_SURFACE = FLECK_CONTACT_REBOUND + 3,
    FLECK_CONTACT_COLUMNS,
};

enum { FLECK_INSTANCE_SPACE, FLECK_WORLD_SPACE };
enum { FLECK_SPACING_RANDOM, FLECK_SPACING_EVEN, FLECK_SPACING_SWEEP, FLECK_SPACING_PING_PONG };
enum { FLECK_QUAD, FLECK_MESH, FLECK_TRAIL, FLECK_RIBBON, FLECK_UNSEEN };
enum {
    FLECK_FACE_CAMERA,
    FLECK_FACE_VELOCITY,
    FLECK_FACE_VERTICAL,
    FLECK_FACE_HORIZONTAL,
    FLECK_FACE_DIRECTION,
    FLECK_FACE_NONE,
};
enum { FLECK_BY_DEPTH, FLECK_OLDEST_FIRST, FLECK_NEWEST_FIRST, FLECK_UNSORTED };
enum { FLECK_BOOK_LIFE, FLECK_BOOK_FPS, FLECK_BOOK_RANDOM, FLECK_BOOK_INDEX, FLECK_BOOK_CURVE };

typedef struct fleck_list {
    int count;
    void *items;
} fleck_list;

typedef struct fleck_burst {
    double time, interval, probability;
    fleck_scalar count;
    int cycles;
} fleck_burst;

typedef struct fleck_emission {
    fleck_scalar rate, per_distance;
    double jitter;
    fleck_list bursts;

    // Between these values of x the rates are as good as linear. None if they are constant.
    const float *knots;
    int knot_count;
} fleck_emission;

typedef struct fleck_start {
    fleck_scalar lifetime, speed, rotation, spin, age;
    fleck_vector velocity, size, orientation, spin_axis;
    fleck_paint color;
    bool random_axis, align;
} fleck_start;

// How a shape deals out its places; the struct of a shape that has `spacing` begins with one.
typedef struct fleck_spacing {
    int mode, slots;
    double sweep;
    bool both_ends; // even places include the shape's far end
} fleck_spacing;

typedef struct fleck_shape {
    fleck_vector position, scale, direction;
    float rotation[4];
    fleck_scalar spread, randomize;

    int type;
    void *data;
    uint32_t salt;
    const fleck_spacing *spacing; // or NULL
    bool turned;
    fleck_affine turn;
} fleck_shape;

typedef struct fleck_slot {
    bool enabled;

    int type; // in the list of built-in modules, or -1 for the game's
    const fleck_module *game;
    fleck_phase phase;
    void *data;
} fleck_slot;

// A field of a game's module.
typedef union fleck_game_value {
    bool flag;
    int integer;
    double number;
    float numbers[4];
    fleck_scalar scalar;
    fleck_vector vector;
    fleck_paint paint;
} fleck_game_value;

typedef struct fleck_flipbook {
    bool given;
    int columns, rows, frames, mode;
    double cycles, fps;
    fleck_scalar start, frame;
    bool blend, random_row;
    int played; // the frames that one particle goes through
} fleck_flipbook;

typedef struct fleck_trail {
    double lifetime, tile_length;
    int segments, uv;
    bool inherit_width, inherit_color;
    fleck_scalar width;
    fleck_paint color;
} fleck_trail;

typedef struct fleck_render {
    int type, facing, sort, layer;
    double stretch, snap, min_pixels;
    float pivot[4], flip[4], region[4];
    const fleck_mesh *mesh;
    fleck_flipbook flipbook;
    fleck_trail trail;
    // These may also come from a material file.
    const fleck_image *texture, *mask;
    int blend, filter;
    bool lit;
    double emissive, erosion_softness, distortion, soft;
    float uv_scale[4], uv_scroll[4], near_fade[4];

    uint32_t salt;
    fleck_material material;
    bool tumbles;     // it spins about an axis of its own
    bool joins;       // nothing of an instance bears on its records but the scale and the tint
    float mesh_reach; // the furthest vertex
} fleck_render;

typedef struct fleck_emitter {
    const char *name;
    bool enabled, loop;
    double duration, delay, prewarm, inherit_velocity;
    int capacity; // 0: it grows
    int local;
    fleck_emission emission;
    fleck_shape shape;
    fleck_start start;
    fleck_list modules, renders;
    struct fleck_raises {
        bool birth, death, collision;
    } events;
    struct fleck_lighting {
        int count;
        double intensity, range;
    } light;
    int attribute_count;
    const char *attribute_names[FLECK_MAX_ATTRIBUTES];
    fleck_scalar *attributes;

    int index;
    uint32_t salt;
    unsigned needs;
    uint64_t columns;
    int extra_columns;   // stored after the kinds above: attributes, then what modules ask for
    int scratch_columns; // after those, and no part of the state
    int path_column, contact_column; // among the scratch columns
    int ring_column, ring_size;      // among the extra columns: the points of a trail
    double ring_interval, trail_lifetime;
    const fleck_slot *running; // the enabled modules, by phase
    int phase_start[FLECK_PHASES + 1];
    // Constant forces, by their `space`, and constant drag are summed here and need no module.
    fleck_vec3 steady_forces[2];
    float steady_drag;
    unsigned look_depends; // what its appearance modules vary with
    bool only_flies;       // under those, and nothing else moves it

    bool emits, is_child, has_game_module;
    bool births_go_by_clock; // a start value has a curve, or the shape a spacing
    bool size_varies;        // the reach of its size must be worked out for each instance
    bool size_unknown;       // a module of the game sets it when it is drawn
    float size_reach[3], size_factor[3]; // the most that the start size and the modules give
    double longest_life;                 // whatever the parameters are
    fleck_span attribute_spans[FLECK_MAX_ATTRIBUTES];
    // The births that its parents are expected to give it: a second, in one instant, and in all.
    double parent_rate, parent_at_once, parent_total;
    fleck_emitter_info info;
} fleck_emitter;

typedef struct fleck_arena_block {
    struct fleck_arena_block *next;
    size_t size, used;
} fleck_arena_block;

struct fleck_effect {
    const char *name;
    int version, dimensions, color_space;
    fleck_list emitters;
    int parameter_count;
    fleck_parameter_info *parameters;

    float *initial_parameters; // four floats each
    const int *order;          // of the emitters, parents first
    unsigned needs;            // of any emitter
    double prewarm;
    double longest_chain; // of lifetimes, whatever the parameters are
    int most_substeps;
    uint64_t fingerprint; // of all that was read, by which a snapshot knows its effect
    fleck_effect_info info;
    int references;
    fleck_allocator allocator;
    fleck_arena_block *arena;
};

static inline fleck_emitter *effect_emitter(const fleck_effect *effect, int index)
{
    return (fleck_emitter *)effect->emitters.items + index;
}

static inline fleck_render *emitter_render(const fleck_emitter *emitter, int index)
{
    return (fleck_render *)emitter->renders.items + index;
}

static inline bool emitter_has_phase(const fleck_emitter *emitter, fleck_phase phase)
{
    return emitter->phase_start[phase] < emitter->phase_start[phase + 1];
}

// Trails take point n at the instance's time n × ring_interval. This is the last one by `time`.
static inline int64_t ring_sample(const fleck_emitter *emitter, double time)
{
    return (int64_t)floor(FLECK_CLAMP(time / emitter->ring_interval, -1e18, 1e18));
}

// The extra column of a point's x.
static inline int ring_column_of(const fleck_emitter *emitter, int64_t sample)
{
    int size = emitter->ring_size;
    return emitter->ring_column + 3 * (int)((sample % size + size) % size);
}

// The `spawn` module, which planning reads to find the order of the emitters.
enum { FLECK_ON_BIRTH, FLECK_ON_DEATH, FLECK_ON_COLLISION, FLECK_ON_LIFE };

typedef struct fleck_spawn {
    int emitter, on;
    fleck_scalar count, probability, rate;
    struct fleck_inherit {
        double velocity, color, size;
    } inherit;

    uint32_t salt;
    int tally_column; // among the extra columns: the events so far, then the rate's carry
} fleck_spawn;

// The most that the size modules multiply an axis by.
double fleck_size_factor(const fleck_emitter *emitter, int axis, const fleck_unknowns *unknowns);

// The particles that an emitter is expected to have alive at once.
double fleck_expected_peak(const fleck_emitter *emitter, const float *parameters);

#endif
