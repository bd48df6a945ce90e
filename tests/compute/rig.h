// What the tests of compute share: a device, and one effect in two worlds.
#ifndef COMPUTE_RIG_H
#define COMPUTE_RIG_H

#include "core/rig.h"

#include "fleck/compute.h"

typedef enum test_api { TEST_GL, TEST_ES, TEST_VULKAN } test_api;

// The one device that is open, its compute, and what that has warned of.
typedef struct test_device {
    fleck_compute *compute;
    void *offscreen; // with Vulkan
    char warnings[2000];
    int warning_count;
} test_device;

extern test_device device;

// `definition` may be NULL, for one that takes all emitters.
void open_device(test_api api, const fleck_compute_definition *definition);
void close_device(void);
// For cmocka: OpenGL around a group of tests. The second closes any API.
int open_gl(void **state);
int close_gl(void **state);
fleck_compute_stats device_stats(void);
// That a dispatch of over four million threads, which is folded into rows, runs each of them.
void check_rows_of_workgroups(void);

typedef struct twins {
    scene cpu, gpu;
} twins;

// Runs a statement for each of the two, as `stage`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_TWINS(stage, pair) \
    for (scene *stage = &(pair).cpu; stage; stage = stage == &(pair).cpu ? &(pair).gpu : NULL)
// NOLINTEND(bugprone-macro-parentheses)

// These take the effect's reference, and forget the warnings so far. `definition` may be NULL.
scene gpu_scene_in(const fleck_world_definition *definition, fleck_effect *effect);
twins twins_in(const fleck_world_definition *definition, fleck_effect *effect);
#define twins_of(...) twins_in(NULL, effect_of(__VA_ARGS__))
void twins_end(twins *pair);

// Steps of 1/60 s, in which both move along X and turn about Z.
void run_twins(twins *pair, double seconds, float speed, float degrees_a_second);
fleck_emitter_stats emitter_stats(const scene *stage, int emitter);

// That the emitter is on the GPU, and has the CPU's particles. Returns how many. Children are told
// apart by their lifetimes, which must vary, and others by their ids.
int assert_same_particles(twins *pair, int emitter, double tolerance);

// A list with the GPU's records read back, each in its batch's turn.
typedef struct drawn_records {
    fleck_record *records;
    fleck_extra *extras;
    size_t count;
} drawn_records;

drawn_records read_records(const scene *stage, const fleck_camera *camera);
void free_records(drawn_records *drawn);
// That both draw the same records in the same order. Returns how many.
size_t assert_same_records(twins *pair, const fleck_camera *camera, double tolerance);
// That the device's renderer makes the same picture of both, and nothing has been warned of.
void assert_same_picture(twins *pair, fleck_transparency transparency);

#define CLOUD                                                                                    \
    "'shape':{'type':'sphere','radius':3},'start':{'lifetime':{'min':0.3,'max':0.8},'speed':1,'" \
    "size':0.3}"
// Quads whose materials have values for each particle, opaque meshes, and translucent ones.
extern const char QUADS_AND_MESHES[];

// Sees 60° from a position toward the origin.
fleck_camera camera_at(float x, float y, float z);

#endif
