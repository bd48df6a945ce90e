// What the core's tests share. Effects are written as JSON with ' for ", and may hold printf
// formats.
#ifndef CORE_RIG_H
#define CORE_RIG_H

#include "testing.h"

#include "core/base/support.h"
#include "fleck/file.h"
#include "fleck/fleck.h"

#include <stdlib.h>
#include <string.h>

// The start of an emitter that fires `count` particles once, and of one that flows.
#define BURST(count) "'loop':false,'emission':{'bursts':[{'count':" #count "}]},"
#define FLOW(rate) "'emission':{'rate':" #rate "},"
#define GRAVITY "{'type':'force','acceleration':[0,-10,0]}"

// Fixed pools, with children, events, trails, ribbons, meshes and lights.
#define BUSY_EFFECT                                                                                \
    "{'emitters':[{'name':'child','capacity':500,'start':{'lifetime':0.3,'speed':1},'render':{'"   \
    "type':'ribbon'}},{" FLOW(                                                                     \
        900) "'capacity':1000,'shape':{'position':[0,1,0]},"                                       \
             "'start':{'lifetime':{'min':0.2,'max':1},'speed':4},'events':{'death':true},'light':" \
             "{'count':2},'render':[{'type':'trail'},{'type':'mesh','mesh':'builtin:cube'}],"      \
             "'modules':[" GRAVITY ",{'type':'noise'},{'type':'flock'},{'type':'collide'},{'type'" \
             ":'spawn','emitter':'child','on':'collision'}]}]}"

// An allocator that counts, and refuses once `allowed` allocations have been made.
typedef struct ledger {
    long made, live, allowed;
    size_t bytes;
} ledger;

fleck_allocator ledger_allocator(ledger *book);

// A whole effect file, or if the text does not begin with {, the inside of its one emitter.
fleck_effect *try_effect(const fleck_effect_definition *definition, fleck_error *error,
                         const char *text);
fleck_effect *effect_of(const char *format, ...) FLECK_PRINTF(1);

// One instance in a world of its own, and the particles that were last read from it.
typedef struct scene {
    fleck_effect *effect;
    fleck_world *world;
    fleck_view *view;
    fleck_instance instance;
    fleck_particle *particles;
    int count;
} scene;

// The scene takes the effect's reference. `definition` may be NULL.
scene scene_in(const fleck_world_definition *definition, fleck_effect *effect);
#define scene_of(...) scene_in(NULL, effect_of(__VA_ARGS__))
void scene_end(scene *stage);

// Steps of 1/fps, the last one shortened. Then reads the first emitter, and returns its count.
int run(scene *stage, double seconds, double fps);
// Reads an emitter's particles, in order of birth.
int look(scene *stage, int emitter);
// Looks down -Z from z = 100 at the square from -50 to 50.
const fleck_draw_list *draw(scene *stage);

// A camera at the origin, 1,000 pixels high, that sees 60° and 100 units along +Z or -Z.
fleck_camera camera_along_z(float direction);
// Makes that the world's viewer.
void look_along_z(fleck_world *world, float direction);
// Steps of 1/60 s.
void step_world(fleck_world *world, double seconds);
fleck_instance_stats instance_stats(const fleck_world *world, fleck_instance instance);

// Of the records, the extras and values that are in use, and the lights.
uint64_t hash_list(uint64_t hash, const fleck_draw_list *list);

// For a world's `clock`.
double stopped_clock(void *user);

fleck_world_stats world_stats(const fleck_world *world);
double length_of(fleck_vec3 vector);

#define assert_vector(actual, ex, ey, ez, tolerance) \
    do {                                             \
        fleck_vec3 found = (actual);                 \
        assert_near(found.x, ex, tolerance);         \
        assert_near(found.y, ey, tolerance);         \
        assert_near(found.z, ez, tolerance);         \
    } while (0)

// The share of the scene's particles `p` for which a condition holds.
#define assert_share(stage, condition, expected, tolerance)                                      \
    do {                                                                                         \
        double share = 0;                                                                        \
        for (const fleck_particle *p = (stage).particles; p < (stage).particles + (stage).count; \
             p++)                                                                                \
            share += (condition) ? 1 : 0;                                                        \
        assert_near(share / (stage).count, expected, tolerance);                                 \
    } while (0)

// An effect of random emitters, shapes, modules and values, made from the field tables.
fleck_effect *random_effect(uint32_t seed);

#endif
