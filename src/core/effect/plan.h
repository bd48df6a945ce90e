// What was planned: the columns that an emitter stores, and what its step must do.
#ifndef FLECK_PLAN_H
#define FLECK_PLAN_H

#include "value.h"

#include "core/base/support.h"
#include "fleck/draw.h"

#define FLECK_MAX_ATTRIBUTES 32

// The columns that an emitter may store; it always has those up to FLECK_KEY.
typedef enum fleck_column {
    FLECK_POSITION,
    FLECK_VELOCITY = FLECK_POSITION + 3,
    // The instant of birth, since the instance's epoch. Unlike an age, it needs no writing in each
    // step and gathers no rounding.
    FLECK_BORN = FLECK_VELOCITY + 3,
    FLECK_LIFETIME,
    FLECK_KEY, // without FLECK_ID, this is the birth number plus the emitter's key_offset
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
    FLECK_ALONG = FLECK_ORIENTATION + 3, // the fraction of a line's length
    FLECK_GROUP,                         // the burst or parent, for ribbons
    // Column c as it was a fixed step ago is FLECK_PREVIOUS + c.
    FLECK_PREVIOUS,
    FLECK_HEADING = FLECK_PREVIOUS + FLECK_SPIN, // the last velocity that was not zero
    FLECK_COLUMN_KINDS = FLECK_HEADING + 3,
} fleck_column;

#define FLECK_COLUMNS(first, count) ((((uint64_t)1 << (count)) - 1) << (first))

#define FLECK_PREVIOUS_COLUMNS FLECK_COLUMNS(FLECK_PREVIOUS, FLECK_SPIN)
_Static_assert(FLECK_COLUMN_KINDS <= 64, "a store has a bit for each kind of column");

// When a module runs.
typedef enum fleck_phase {
    FLECK_PHASE_BIRTH,
    FLECK_PHASE_FORCES, // adds to what the one integrator takes
    FLECK_PHASE_LIMIT,  // on the stored velocity and its move
    FLECK_PHASE_MOVE,
    FLECK_PHASE_COLLIDE,
    FLECK_PHASE_CONSTRAIN,
    FLECK_PHASE_EVENTS, // after the join, on the step's births, deaths and contacts
    FLECK_PHASE_SPIN,
    FLECK_PHASE_SIZE,
    FLECK_PHASE_COLOR,
    FLECK_PHASE_ROTATION,
    FLECK_PHASE_GAME_LOOK,
    FLECK_PHASES,
} fleck_phase;

// What an emitter's step must provide.
enum {
    FLECK_NEEDS_SUBSTEPS = 1 << 0,       // its motion is not exact at any step
    FLECK_NEEDS_START = 1 << 1,          // the position and velocity at the step's start
    FLECK_NEEDS_MIDDLE = 1 << 2,         // the position that is expected halfway through the step
    FLECK_NEEDS_DEATH_POSITION = 1 << 3, // a particle stops at the instant of its death
    FLECK_NEEDS_PATHS = 1 << 4,          // the start, kept for the events phase
    FLECK_NEEDS_CONTACTS = 1 << 5,       // each particle's first contact, kept for the events phase
    FLECK_NEEDS_EVENTS = 1 << 6,
    FLECK_NEEDS_SPIN = 1 << 7,        // the rotation is summed step by step
    FLECK_NEEDS_ORDER = 1 << 8,       // particles stay in birth order
    FLECK_NEEDS_SPEED = 1 << 9,       // the highest speed, for the bounds of stretched quads
    FLECK_NEEDS_MIDDLE_AGE = 1 << 10, // a value that is summed over the step has a curve
    FLECK_MOVES_UNSTORED = 1 << 11,
    FLECK_NEEDS_PREPARING = 1 << 12,         // its shape or a module has a `prepare` function
    FLECK_MAY_STOP = 1 << 13,                // a particle can come to rest
    FLECK_NEEDS_PARAMETERS_BEFORE = 1 << 14, // a parameter moves a collider
    FLECK_MOVES_TRAILS = 1 << 15,            // their old points too
    FLECK_NEEDS_PARENTS = 1 << 20,           // its particles follow those that spawned them
};

// What in the world an emitter's motion depends on, so that a copy of its particles is right only
// where that is the same.
enum {
    FLECK_TIED_TO_AXES = 1 << 0, // which way the instance is turned about the vertical
    FLECK_TIED_TO_FORCES = 1 << 1,
    FLECK_TIED_TO_POSITION = 1 << 2,
    FLECK_UNBOUNDED = 1 << 3, // and its fields do not say how far it goes
};

// What a `mesh` shape samples.
enum { FLECK_MESH_FACES = 1 << 0, FLECK_MESH_EDGES = 1 << 1, FLECK_MESH_VERTICES = 1 << 2 };

// A sphere about the instance, in its units, and how far world forces draw that out.
typedef struct fleck_reach {
    float radius;
    fleck_vec3 fall;
} fleck_reach;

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

// What a render asks of a view.
enum {
    FLECK_HAS_EXTRAS = 1 << 0,
    FLECK_HAS_VALUES = 1 << 1,
    FLECK_HAS_LAYERS = 1 << 2,
    FLECK_SORTS_BY_Y = 1 << 3,
    FLECK_SORTS_EACH = 1 << 4, // particle, by depth or by y
    FLECK_BLENDS_IN_ORDER = 1 << 5,
    FLECK_SPLITS_BATCHES = 1 << 6, // it cannot share one with plain billboards
    FLECK_TRAITS_OF_ORDER = FLECK_SORTS_EACH | FLECK_BLENDS_IN_ORDER | FLECK_SPLITS_BATCHES,
};

typedef struct fleck_render_plan {
    fleck_material material;
    unsigned traits;
    unsigned depends;  // what the material's scalars vary with
    bool scrolls;      // some texture moves with the instance's time
    bool own_material; // for that or for a parameter, each instance has its own
    bool tumbles;      // it spins about an axis of its own
    bool joins;        // instances that are alike can share a block
    bool turns;        // the axes of its instance bear on more than its positions
    bool reads_velocity, reads_parameters;
    float mesh_reach; // the furthest vertex
} fleck_render_plan;

// What one module multiplies the size by.
typedef struct fleck_size_term {
    const fleck_vector *factor;
    const struct fleck_size_term *next;
} fleck_size_term;

typedef struct fleck_emitter_plan {
    unsigned needs, ties;
    uint64_t columns;
    int extra_columns;   // stored after the kinds above: attributes, then what modules ask for
    int scratch_columns; // after those, and no part of the state
    int path_column, contact_column; // among the scratch columns
    int parent_column; // among the extra columns: the `link` of its spawn, then its parent's id
    int ring_column, ring_size; // among the extra columns: the points of a trail
    double ring_interval, trail_lifetime;
    // For anchored textures, or -1. Among the extra columns: how far along its trail each point of
    // the ring is, and how far along its ribbon a particle is.
    int ring_distance_column, ribbon_distance_column;
    const struct fleck_module_entry *running; // the enabled modules, by phase
    int phase_start[FLECK_PHASES + 1];
    // Modules that bear on other parts of the plan list themselves here, in the file's order.
    struct fleck_spawn *spawns;
    const fleck_size_term *size_terms;
    // Constant forces, by their `space`, and constant drag are summed here and need no module.
    fleck_vec3 steady_forces[2];
    float steady_drag;
    unsigned expressions;                 // what its expressions vary with
    unsigned force_depends, move_depends; // what its modules vary with, in the step
    unsigned look_depends;                // what its appearance modules vary with
    bool ballistic;                       // under those, and nothing else moves it

    // Its births are a steady flow, and nothing tells them from the others but their ages. So they
    // can be made before the update, and need no pass of their own.
    bool emits_early;

    // Whether its own births are thinned, and those that its parents give it: not if they are
    // thinned already. For distance it keeps at least `min_density` of them, so that a few are
    // left.
    bool thins, thins_inherited, is_thinned;
    float min_density;
    bool lives_start_age; // `start.age` takes substeps of its own
    bool life_varies;     // with the parameters
    bool emits, is_child, has_game_module;
    bool shape_only_shifts;  // what it gives is moved by a constant, and that is all
    bool steps_by_x;         // the step reads the fractions of the lifetimes at its end
    bool births_go_by_clock; // a start value has a curve, or the shape a spacing
    bool size_varies;        // the reach of its size must be worked out for each instance
    bool size_unknown;       // a module of the game sets it when it is drawn
    float size_reach[3], size_factor[3]; // the most that the start size and the modules give
    double max_life;                     // whatever the parameters are
    fleck_span attribute_spans[FLECK_MAX_ATTRIBUTES];
    // The births that its parents are expected to give it: a second, in one instant, and in all.
    double parent_rate, parent_at_once, parent_total;
    unsigned mesh_parts; // 0 unless its shape is a mesh
} fleck_emitter_plan;

typedef struct fleck_effect_plan {
    const int *order; // of the emitters, parents first
    unsigned needs;   // of any emitter
    double prewarm;
    double max_chain;  // of lifetimes, whatever the parameters are
    bool chain_varies; // with the parameters
    int max_substeps;
    double substep_speed; // the highest `speed` among the emitters that need substeps
    unsigned ties;        // of any emitter
    bool raises_events;
    bool samples_mesh_file;
    bool settles;      // once it has run for `info.duration`, it looks alike at any time
    bool is_regular;   // one run shows how far any reaches
    double loop;       // the longest duration of a loop that varies in time
    double particles;  // expected at once
    fleck_reach reach; // with the initial parameters
} fleck_effect_plan;

#endif
