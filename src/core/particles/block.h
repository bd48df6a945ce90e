// The block of particles that a kernel sees, and the arrays that the phases make for it.
#ifndef FLECK_BLOCK_H
#define FLECK_BLOCK_H

#include "births.h"
#include "prefetch.h"

#define FLECK_NONE_NEWBORN INT32_MAX

// Up to FLECK_BLOCK particles of one store, and the arrays that the phase at hand has made for
// them.
typedef struct fleck_particle_block {
    const fleck_uniforms *uniforms;
    const fleck_emitter_state *state;
    const fleck_emitter *emitter;
    const fleck_store *store;
    int first, count;
    bool flat, newborn;
    bool game_axes;   // it is simulated in a world that is Z-up or left-handed
    int newborn_from; // where it is not `newborn` as a whole: the store's first particle that is
    float max_step;   // of a newborn particle, if it has lived its `start.age` already
    float unit;       // an effect's unit of length, in the space of the simulation

    float *position[3], *velocity[3], *born, *lifetime;
    uint32_t *key;
    const float *age;
    const float *x;        // what curves run over
    const float *step;     // the seconds that each lives through
    const float *progress; // when drawing between fixed steps: the fraction of the last one
    const fleck_affine *drawn_matrix; // that has taken local positions to the world; or NULL

    fleck_prefetch_queue *prefetches; // or NULL
    struct fleck_motion *motion;
    struct fleck_shape_output *shape_output;
    struct fleck_event_context *events;
    struct fleck_block_look *look;
} fleck_particle_block;

// A value for each particle of a block, or one for all, which then fills the first vector.
typedef struct fleck_lanes {
    _Alignas(64) float value[FLECK_BLOCK];
    ptrdiff_t mask; // of an index: all ones, or 0
} fleck_lanes;

// What modules add up for the integrator.
typedef struct fleck_motion {
    fleck_lanes acceleration[3], drag, friction;
    fleck_lanes drift[3];    // velocity that is not stored
    fleck_lanes speed_scale; // multiplies the whole move
    float start[3][FLECK_BLOCK], start_velocity[3][FLECK_BLOCK], middle[3][FLECK_BLOCK];
    float middle_x[FLECK_BLOCK];
} fleck_motion;

// A shape writes positions to the block, and directions here, both in its own space.
typedef struct fleck_shape_output {
    _Alignas(64) float direction[3][FLECK_BLOCK];
    float order[FLECK_BLOCK]; // from 0 to 1 along the shape, by its spacing
    float tint[3][FLECK_BLOCK];
    // What a moving surface adds to the velocity, in the space of the simulation.
    float carried[3][FLECK_BLOCK];
    float size[FLECK_BLOCK]; // multiplies the start size
    bool tinted, carries, sized;
    const fleck_strands *strands; // of a bolt, from `first_birth` on
    int first_birth;
    const float *left; // the seconds from each birth to the step's end
    uint64_t first_id;
} fleck_shape_output;

typedef struct fleck_block_look {
    fleck_lanes size[3], color[4], rotation, spin, frame;
    bool square; // size[0] stands for all three
} fleck_block_look;

// The events of a step, for the game.
typedef struct fleck_event_queue {
    fleck_event *items;
    int count, capacity;
    uint64_t dropped;
} fleck_event_queue;

// Where the events phase sends what it finds.
typedef struct fleck_event_context {
    fleck_event_queue *queue; // NULL if the game is not listening
    fleck_instance instance;
    const fleck_uniforms *uniforms; // the instance's own
    fleck_emitter_state *emitters;  // all of the instance's, for its sub-emitters
    fleck_birth_sink sink;
    const uint64_t *dead; // a bit for each particle of the block
} fleck_event_context;

// What a game's module is handed; its address is that of the public part.
typedef struct fleck_game_block {
    fleck_block block;
    const fleck_particle_block *source;
    const fleck_module_entry *entry;
    void (*field)(const struct fleck_game_block *block, int field, int part, float *values);
} fleck_game_block;

_Static_assert(offsetof(fleck_game_block, block) == 0, "the public part is cast to the whole");

#endif
