// What was read: the parts of an effect, with a member for each field in tables.c.
#ifndef FLECK_DEFINITION_H
#define FLECK_DEFINITION_H

#include "plan.h"

#define FLECK_MAX_PARAMETERS 256
#define FLECK_MAX_ITEMS 256 // bursts, modules or renders of one emitter
#define FLECK_MAX_TRAIL_SEGMENTS 64
#define FLECK_MAX_LIGHTS 16 // of one emitter
#define FLECK_MAX_RATE 1e9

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
enum { FLECK_BY_DEPTH, FLECK_OLDEST_FIRST, FLECK_NEWEST_FIRST, FLECK_UNSORTED, FLECK_BY_Y };
enum { FLECK_BOOK_LIFE, FLECK_BOOK_FPS, FLECK_BOOK_RANDOM, FLECK_BOOK_INDEX, FLECK_BOOK_CURVE };

typedef struct fleck_list {
    int count;
    void *items;
} fleck_list;

enum { FLECK_ALL_LOOPS, FLECK_FIRST_LOOP, FLECK_LATER_LOOPS };

typedef struct fleck_burst {
    double time, interval, probability;
    fleck_scalar count;
    int cycles, loops;
    bool top_up;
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
    fleck_color_value color;
    bool random_axis, align;
} fleck_start;

// How a shape spreads its positions; the struct of a shape that has `spacing` begins with one.
typedef struct fleck_spacing {
    int mode, slots;
    double sweep;
    // Of a line: whether its births need their fleck_strands, and how those are shared out.
    bool is_bolt;
    int branches;
    float branch_share; // a branch's particles for each of the trunk's
    bool both_ends;     // even positions include the shape's far end
} fleck_spacing;

typedef struct fleck_shape {
    fleck_vector position, scale, direction;
    float rotation[4];
    fleck_scalar spread, randomize, swirl;
    fleck_vector swirl_axis;

    int type;
    const fleck_table *table;
    void *data;
    uint32_t salt;
    const fleck_spacing *spacing; // or NULL
    bool turned;
    float extent;    // how far its positions reach, besides what its fields with FLECK_REACH say
    float overshoot; // the fraction of those fields' lengths that it adds to them
    fleck_affine turn;
} fleck_shape;

typedef struct fleck_module_entry {
    bool enabled;

    int type; // in the list of built-in modules, or -1 for the game's
    const fleck_module *game;
    fleck_phase phase;
    const fleck_table *table; // of a built-in one
    bool folded;              // its plan has done its work, so it does not run
    void *data;               // the struct of its type
} fleck_module_entry;

// A field of a game's module.
typedef union fleck_game_value {
    bool flag;
    int integer;
    double number;
    float numbers[4];
    fleck_scalar scalar;
    fleck_vector vector;
    fleck_color_value color;
} fleck_game_value;

typedef struct fleck_flipbook {
    bool given;
    int columns, rows, frames, mode;
    double cycles, fps;
    fleck_scalar start, frame;
    bool blend, random_row;
    int played; // the frames that one particle goes through
} fleck_flipbook;

enum { FLECK_UV_STRETCH, FLECK_UV_TILE, FLECK_UV_ANCHORED };

typedef struct fleck_trail {
    double lifetime, tile_length;
    int segments, uv;
    bool inherit_width, inherit_color;
    fleck_scalar width;
    fleck_color_value color;
} fleck_trail;

// What a render's `texture` or `mask` names: one of Fleck's images, or a texture of the game's.
typedef struct fleck_render_texture {
    const fleck_image *image; // NULL if `game` has a handle
    fleck_game_texture game;
    int size[2]; // of the image as the artist made it; 0 if it is not known
} fleck_render_texture;

enum { FLECK_WRAP_AUTO, FLECK_WRAP_REPEAT, FLECK_WRAP_CLAMP, FLECK_WRAP_BORDER };
enum { FLECK_UV_FLAT, FLECK_UV_POLAR, FLECK_UV_INHERIT };
enum { FLECK_SCROLL_BY_TIME, FLECK_SCROLL_BY_AGE };

typedef struct fleck_scalars {
    int count;
    const fleck_scalar *items;
} fleck_scalars;

// A warp or a detail texture.
typedef struct fleck_texture_layer {
    bool given;
    const fleck_image *texture;
    float uv_scale[4], uv_scroll[4];
    int uv_mode;
    fleck_scalar strength; // of a warp
    int mode;              // of a detail
} fleck_texture_layer;

// A normal map or motion vectors.
typedef struct fleck_vector_map {
    bool given;
    const fleck_image *texture;
    double strength;
} fleck_vector_map;

typedef struct fleck_edge {
    bool given;
    double width;
    fleck_color_value color;
} fleck_edge;

typedef struct fleck_fresnel {
    bool given;
    double power;
    fleck_color_value color;
} fleck_fresnel;

typedef struct fleck_six_way {
    bool given;
    const fleck_image *positive, *negative;
    fleck_color_value glow;
    fleck_scalar glow_strength;
} fleck_six_way;

typedef struct fleck_render {
    int type, facing, sort, layer;
    double stretch, snap, min_pixels;
    float pivot[4], flip[4], region[4], region_pixels[4];
    bool turn_with_instance;
    const fleck_mesh *mesh;
    fleck_flipbook flipbook;
    fleck_trail trail;
    // These may also come from a material file.
    fleck_render_texture texture, mask;
    int blend, filter;
    bool lit, cutout;
    double erosion_softness, distortion, soft, decal;
    float uv_scale[4], uv_scroll[4], mask_scale[4], mask_scroll[4], near_fade[4];
    int uv_scroll_by, wrap, uv_mode, ramp_by, cull;
    fleck_vector uv_offset;
    fleck_scalar emissive, erosion, additive;
    fleck_texture_layer warp, detail;
    fleck_color_value ramp;
    fleck_edge edge;
    fleck_fresnel fresnel;
    fleck_vector_map normal_map, motion_vectors;
    fleck_six_way six_way;
    const char *shader;
    fleck_scalars custom;

    uint32_t salt;
    fleck_render_plan plan;
} fleck_render;

enum { FLECK_UNSEEN_SLEEP, FLECK_UNSEEN_RUN, FLECK_UNSEEN_PAUSE, FLECK_UNSEEN_KILL };

typedef struct fleck_detail {
    double full_distance, max_distance, radius;
    int unseen, max_instances, priority;
} fleck_detail;

#define FLECK_MAX_SPEED 1000

// What an effect does to all of its colours, before the effects around it do.
typedef struct fleck_grade {
    fleck_color_value tint;
    fleck_scalar hue;
    const struct fleck_grade *outer;
} fleck_grade;

// What a file may say of its whole effect, and so may a use of it.
typedef struct fleck_settings {
    double scale, speed;
    fleck_grade grade;
} fleck_settings;

// An item of `effects`.
typedef struct fleck_use {
    const char *file, *name;
    float position[4], rotation[4];
    double delay;
    fleck_settings settings;
} fleck_use;

// How an emitter's file stands in the instance.
typedef struct fleck_placement {
    fleck_affine matrix;
    float scale;
    fleck_color_space color_space;
} fleck_placement;

typedef struct fleck_emitter {
    const fleck_placement *placement; // NULL if it has the instance's own space, time and colours
    const fleck_grade *grade;         // or NULL
    const char *name;
    bool enabled, loop;
    double speed; // its seconds in one of the instance's
    double duration, delay, prewarm, inherit_velocity;
    int capacity; // 0: it grows
    int local;
    int on_gpu; // it asks to be
    bool thin;
    double min_quality;
    fleck_emission emission;
    fleck_shape shape;
    fleck_start start;
    fleck_list modules, renders;
    struct fleck_event_flags {
        bool birth, death, collision;
    } events;
    struct fleck_lighting {
        int count;
        fleck_scalar intensity, range;
    } light;
    int attribute_count;
    const char *attribute_names[FLECK_MAX_ATTRIBUTES];
    fleck_scalar *attributes;

    int index;
    uint32_t salt;
    fleck_emitter_plan plan;
    fleck_emitter_info info;
} fleck_emitter;

// The `spawn` module, which planning reads to find the order of the emitters.
enum { FLECK_ON_BIRTH, FLECK_ON_DEATH, FLECK_ON_COLLISION, FLECK_ON_LIFE };

typedef struct fleck_spawn {
    int emitter, on;
    fleck_scalar count, probability, rate;
    struct fleck_inherit {
        double velocity, motion, color, size;
    } inherit;
    bool follow, end_with_parent;

    uint32_t salt;
    struct fleck_spawn *next; // of the same emitter
    int link; // if they follow: its number among the effect's, from 1, which its children keep
    int counter_column; // among the extra columns: the events so far, then the rate's carry
} fleck_spawn;

#endif
