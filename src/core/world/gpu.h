// What a world knows of the GPU that src/compute attaches to it. An emitter that is placed there
// keeps its state and its emission here, and has stores with no particles.
#ifndef FLECK_CORE_GPU_H
#define FLECK_CORE_GPU_H

#include "instance.h"

#include "core/particles/births.h"
#include "core/particles/draw_source.h"

typedef struct fleck_gpu fleck_gpu;

// A source on the GPU, or `count` records of the list that the CPU has drawn.
typedef struct fleck_gpu_part {
    const fleck_source *source; // or NULL
    size_t first, count;
    bool by_depth, extras, values;
    float depth; // of them all, unless `by_depth`
} fleck_gpu_part;

// What one call draws. Unless it is sorted, all of its parts are on the GPU.
typedef struct fleck_gpu_group {
    const fleck_view *view;
    int index; // among the list's groups
    const fleck_draw_list *list;
    const fleck_frustum *frustum;
    const fleck_gpu_part *parts;
    int part_count;
    bool sorted, culled;
    bool cut; // it is sorted, and had more than one group can hold
} fleck_gpu_group;

typedef struct fleck_gpu_calls {
    // Gives pools to those of a new instance's emitters that can have them.
    void (*place)(fleck_gpu *gpu, fleck_instance_state *instance);
    // Its pools have been another instance's.
    void (*adopt)(fleck_instance_state *instance);
    void (*release)(fleck_gpu *gpu, fleck_emitter_state *state);
    // Removes the particles, and with `rewind` numbers births from 0 again.
    void (*clear)(fleck_gpu *gpu, fleck_emitter_state *state, bool rewind);

    void (*begin_step)(fleck_gpu *gpu);
    // A substep moves the old particles, takes births in any number of deliveries, and finishes.
    void (*update)(fleck_gpu *gpu, fleck_instance_state *instance);
    // With no `run`, those of the queue.
    void (*deliver)(fleck_gpu *gpu, fleck_births *births, const fleck_birth_run *run);
    // An emitter's old particles have their children, and then its newborn move and have theirs.
    // Each is called where the CPU would do it, so that births are numbered in one order.
    void (*spawn)(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state);
    void (*step_newborn)(fleck_gpu *gpu, fleck_instance_state *instance,
                         fleck_emitter_state *state);
    void (*finish)(fleck_gpu *gpu, fleck_instance_state *instance);
    void (*end_step)(fleck_gpu *gpu);

    void (*shift)(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state,
                  fleck_vec3 offset);
    bool (*gain_columns)(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state,
                         uint64_t gained);
    // Waits for a copy with the particles in its store, which lasts until the world next changes.
    // NULL if memory runs out.
    const fleck_emitter_state *(*fetch)(fleck_gpu *gpu, const fleck_emitter_state *state);

    // False if it cannot.
    bool (*draw)(fleck_gpu *gpu, const fleck_gpu_group *group, fleck_gpu_records *records);
    void (*end_draw)(fleck_gpu *gpu);
    void (*destroy)(fleck_gpu *gpu);
} fleck_gpu_calls;

struct fleck_gpu {
    const fleck_gpu_calls *calls;
    size_t max_records; // of one group
    bool sorts_by_y;    // a camera has, which the GPU cannot
};

// Has some emitters start again wherever they would be placed now, and replays them to the
// instance's time: those on the GPU, those that were there in a snapshot, and those that can go.
FLECK_API void fleck_replay_gpu_emitters(fleck_world *world, fleck_instance_state *instance);
// An instance at its start that is not in the world's order. NULL if memory runs out.
FLECK_API fleck_instance_state *fleck_create_model(fleck_world *world, fleck_effect *effect);
FLECK_API void fleck_destroy_model(fleck_world *world, fleck_instance_state *model);
// Draws the sources of a model, to no purpose but that their shaders be compiled.
FLECK_API void fleck_draw_model(fleck_view *view, const fleck_world *world,
                                const fleck_instance_state *model);

#endif
