// The code that touches particles is written once, over wide/, and compiled into one set of
// kernels for each instruction set. This is what a set offers to the rest of the core.
#ifndef FLECK_KERNELS_H
#define FLECK_KERNELS_H

#include "draw/source.h"
#include "effect/reader.h"
#include "world/births.h"

// One step of a run of particles.
typedef struct fleck_pass {
    const fleck_world *world;
    const fleck_player *player;
    const fleck_stream *stream;
    int first, count;
    int mark_base; // the slot of the first mark; `first` is a whole number of blocks past it
    bool newborn;
    const fleck_store *coming; // to be fetched meanwhile, or NULL
    // What it found:
    int deaths;
    fleck_box bounds;
    float fastest;
    float largest[3];
} fleck_pass;

// Lines of memory that will be needed soon. A processor can wait for only a few at once, so the
// loops over a block each ask for a share of them as they go, two for every sixteen particles.
#define FLECK_ERRAND_SHARE (FLECK_BLOCK / 8)

typedef struct fleck_errands {
    const void *lines[8 * FLECK_ERRAND_SHARE];
    int count, done;
} fleck_errands;

// Up to FLECK_BLOCK particles of one store, and the arrays that the stage at hand has made for
// them.
typedef struct fleck_slice {
    const fleck_world *world;
    const fleck_player *player;
    const fleck_stream *stream;
    const fleck_emitter *emitter;
    const fleck_store *store;
    int first, count;
    bool flat, newborn;
    float unit; // an effect's unit of length, in the space of the simulation

    float *position[3], *velocity[3], *born, *lifetime;
    uint32_t *key;
    const float *age;
    const float *x;        // what curves run over
    const float *step;     // the seconds that each lives through
    const float *progress; // when drawing between fixed steps: the share of the last one

    fleck_errands *errands; // or NULL
    struct fleck_motion *motion;
    struct fleck_birthplace *birthplace;
    struct fleck_harvest *harvest;
    struct fleck_look *look;
} fleck_slice;

// A value for each particle of a slice, or one for all, which then fills the first vector.
typedef struct fleck_lanes {
    _Alignas(64) float value[FLECK_BLOCK];
    int mask; // of an index: all ones, or 0
} fleck_lanes;

// What modules add up for the integrator.
typedef struct fleck_motion {
    fleck_lanes acceleration[3], drag, friction;
    fleck_lanes drift[3]; // velocity that is not stored
    fleck_lanes pace;     // multiplies the whole move
    float start[3][FLECK_BLOCK], start_velocity[3][FLECK_BLOCK], middle[3][FLECK_BLOCK];
    float middle_x[FLECK_BLOCK];
} fleck_motion;

// A shape writes places to the slice, and directions here, both in its own space.
typedef struct fleck_birthplace {
    _Alignas(64) float direction[3][FLECK_BLOCK];
    float order[FLECK_BLOCK]; // from 0 to 1 along the shape, by its spacing
    float tint[3][FLECK_BLOCK];
    bool tinted;
    uint64_t first_id;
} fleck_birthplace;

typedef struct fleck_look {
    fleck_lanes size[3], color[4], rotation, spin, frame;
    bool square; // size[0] stands for all three
} fleck_look;

typedef struct fleck_harvest {
    fleck_world *world;
    fleck_player *player;
    const uint64_t *dead; // a bit for each particle of the slice
} fleck_harvest;

// Checks what was read and asks the emitter for what the kernel will need.
typedef bool fleck_plan_function(void *data, fleck_emitter *emitter, fleck_reader *reader);
typedef void fleck_kernel_function(const void *data, fleck_slice *slice);
// Runs once for a whole stream, before the pass.
typedef void fleck_prepare_function(const void *data, const fleck_world *world,
                                    const fleck_player *player, fleck_stream *stream);

typedef struct fleck_module_type {
    fleck_table table;
    fleck_phase phase;
    unsigned needs;
    fleck_kernel_function *kernel;
    fleck_plan_function *plan;
    fleck_prepare_function *prepare;
} fleck_module_type;

typedef struct fleck_shape_type {
    fleck_table table;
    bool spaced; // its struct begins with a fleck_spacing
    fleck_kernel_function *kernel;
    fleck_plan_function *plan;
    fleck_prepare_function *prepare;
    fleck_kernel_function *carry; // moves live particles with the shape
} fleck_shape_type;

typedef struct fleck_kernels {
    const fleck_module_type *const *modules;
    const fleck_shape_type *const *shapes;
    int module_count, shape_count;

    // Writes `count` of the births past the store's last particle, and marks those that are
    // already dead and of no use to a harvest. Returns how many it marked.
    int (*bear)(const fleck_births *births, int first, int count);
    void (*update)(fleck_pass *pass);
    // Raises the events and makes the children of the particles from `first` on.
    void (*harvest)(fleck_world *world, fleck_player *player, fleck_stream *stream, int first,
                    bool newborn);
    // Widens a box to all the places that a store's particles are drawn at.
    void (*enclose)(const fleck_store *store, const fleck_emitter *emitter, fleck_box *box);
    // Fills the start values' columns that a store has just gained.
    void (*backfill)(const fleck_world *world, const fleck_player *player,
                     const fleck_stream *stream, const fleck_store *store, uint64_t gained);
    void (*read)(const fleck_world *world, const fleck_player *player, const fleck_stream *stream,
                 int first, int count, bool as_drawn, fleck_particle *particles);
    // Draws pieces, each from its `offset`, and notes how many `records` each gave.
    void (*draw)(fleck_piece *pieces, int count, const fleck_lens *lens, fleck_output output);
} fleck_kernels;

// What a game's module is handed; its address is that of the public part.
typedef struct fleck_game_block {
    fleck_block block;
    const fleck_slice *slice;
    const fleck_slot *slot;
    void (*field)(const struct fleck_game_block *block, int field, int part, float *values);
} fleck_game_block;

extern const fleck_kernels fleck_kernels_scalar, fleck_kernels_sse2, fleck_kernels_avx2,
    fleck_kernels_avx512, fleck_kernels_neon, fleck_kernels_wasm;

// All sets give the same bits, so where whole vectors would run over the end of a small store's
// columns, the scalar one stands in.
static inline const fleck_kernels *kernels_for_run(const fleck_world *world,
                                                   const fleck_store *store, int first, int count)
{
    return first + (count + FLECK_WIDEST - 1) / FLECK_WIDEST * FLECK_WIDEST <= store->stride
               ? world->kernels
               : &fleck_kernels_scalar;
}

// NULL if this machine cannot run them. FLECK_SIMD_BEST is replaced by the set that was picked.
const fleck_kernels *fleck_pick_kernels(fleck_simd *simd);

#endif
