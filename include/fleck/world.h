// A world holds playing effects and steps them. One thread at a time may use it.
// The same seed, calls and steps give the same bits on any machine, instruction set and number
// of threads.
#ifndef FLECK_WORLD_H
#define FLECK_WORLD_H

#include "fleck/effect.h"
#include "fleck/tasks.h"

#define FLECK_MAX_FORCES 32
#define FLECK_MAX_COLLIDERS 64

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_world fleck_world;

// A playing effect. The id of one that has ended is harmless to use; so is all zeros.
typedef struct fleck_instance {
    uint32_t index, generation;
} fleck_instance;

typedef enum fleck_simd {
    FLECK_SIMD_BEST,
    FLECK_SIMD_SCALAR,
    FLECK_SIMD_SSE2,
    FLECK_SIMD_AVX2,
    FLECK_SIMD_AVX512,
    FLECK_SIMD_NEON,
    FLECK_SIMD_WASM,
} fleck_simd;

FLECK_API bool fleck_simd_available(fleck_simd simd);
FLECK_API const char *fleck_simd_name(fleck_simd simd); // "avx2"; NULL past the last

// Spheres that move from `from` to `to`, in world space. For one that hits the game's geometry
// sooner than `fraction` says (it is above 1 for none), write `fraction`, `normal` and `surface`.
typedef struct fleck_segments {
    int count;
    const float *from[3], *to[3];
    const float *radius;
    float *fraction;
    float *normal[3];  // of unit length
    uint32_t *surface; // the game's own id, handed back in events
} fleck_segments;

// Called on worker threads; may not call the world.
typedef void fleck_trace_function(void *user, const fleck_segments *segments);

typedef struct fleck_world_definition {
    size_t size;
    fleck_allocator allocator;
    size_t memory_cap;      // bytes; at the cap new particles are dropped and counted
    size_t particle_budget; // of all instances together, by priority and then in play order
    int event_capacity;     // events kept in one step
    int threads;            // the caller's included; with `tasks`, how many tasks to enqueue
    fleck_task_hooks tasks; // with NULL functions the world starts threads of its own
    fleck_simd simd;
    uint32_t seed;     // instances that are given no seed take theirs from it
    bool y_down;       // positions and velocities are in screen coordinates; effects stay upright
    double fixed_step; // above 0: simulate in steps of this length, and interpolate what is drawn
    fleck_trace_function *trace; // for `collide` modules of shape `scene`
    void *trace_user;
    // Seconds, on any thread. Given one, the world times each emitter.
    double (*clock)(void *user);
    void *clock_user;
    // The game's axes, for every position, vector and rotation in the API. Effects stay upright,
    // and are not mirrored. Neither goes with `y_down`.
    bool z_up, left_handed;
} fleck_world_definition;

FLECK_INLINE_API fleck_world_definition fleck_world_defaults(void)
{
    fleck_world_definition definition = {sizeof definition,
                                         {NULL, NULL, NULL},
                                         SIZE_MAX,
                                         SIZE_MAX,
                                         1024,
                                         1,
                                         {NULL, NULL, NULL},
                                         FLECK_SIMD_BEST,
                                         1,
                                         false,
                                         0,
                                         NULL,
                                         NULL,
                                         NULL,
                                         NULL,
                                         false,
                                         false};
    return definition;
}

FLECK_API fleck_world *fleck_world_create(const fleck_world_definition *definition,
                                          fleck_error *error);
FLECK_API void fleck_world_destroy(fleck_world *world);

// Any step gives the same births and ballistic motion. A step that is negative, not finite or
// above 1e9 is refused: false, and nothing changes.
FLECK_API bool fleck_world_step(fleck_world *world, double seconds);

// Gives every instance of `old` the new effect, at the same time, position, seed and parameters.
// One that has been stopped plays out as it is, and takes the new effect if it is started again.
FLECK_API bool fleck_world_replace_effect(fleck_world *world, const fleck_effect *old,
                                          fleck_effect *replacement, fleck_error *error);

// A vector of an effect file, where +Y is up, in the world's axes.
FLECK_API fleck_vec3 fleck_world_upright(const fleck_world *world, fleck_vec3 vector);

// Stands an effect on a surface: the shortest turn that takes the world's up to `normal`, which may
// have any length. Upright if that is zero or not finite.
FLECK_API fleck_transform fleck_on_surface(const fleck_world *world, fleck_vec3 position,
                                           fleck_vec3 normal);

// Makes `origin` the new (0, 0, 0), by subtracting it from every position that the world holds.
// Nothing is emitted or stretched. False, with nothing changed, if it is not finite or would put
// something beyond 1e12.
FLECK_API bool fleck_world_shift_origin(fleck_world *world, fleck_vec3 origin);

typedef struct fleck_world_stats {
    size_t size;
    size_t instances, particles;
    size_t slots; // room in all pools
    size_t bytes;
    uint64_t dropped;        // births refused by a full pool or the budget
    uint64_t shed;           // births refused for want of memory
    uint64_t dropped_events; // events past `event_capacity`
    fleck_simd simd;
    int threads;
    double unsimulated_seconds; // under a fixed step: given, but less than a step
    size_t asleep;              // of `instances`; their particles are not among `particles`
    size_t thinning;            // instances that are below full detail for their size on the screen
    uint64_t thinned;           // births left out for that, or for the quality
    uint64_t refused;           // instances refused or ended by their effect's `max_instances`
    float quality;              // as set, times what fleck_world_fit_time has made of it
} fleck_world_stats;

// Set `size` first: fleck_world_stats stats = {.size = sizeof stats};
FLECK_API void fleck_world_measure(const fleck_world *world, fleck_world_stats *stats);

// Events, of the emitters that ask for them in `events`.

typedef enum fleck_event_kind {
    FLECK_EVENT_BIRTH,
    FLECK_EVENT_DEATH,
    FLECK_EVENT_COLLISION,
} fleck_event_kind;

typedef struct fleck_event {
    fleck_event_kind kind;
    fleck_instance instance;
    int emitter;
    uint64_t user;     // the instance's
    uint64_t particle; // its birth number
    fleck_vec3 position;
    fleck_vec3 velocity; // of a collision: before the bounce
    fleck_vec3 normal;   // of a collision
    uint32_t surface;    // of a collision with the scene
} fleck_event;

// The events of the last step, in the same order on every machine; NULL past the last.
FLECK_API const fleck_event *fleck_world_event(const fleck_world *world, int index);

// While muted, steps raise no events: for a game that is catching up after a rollback.
FLECK_API void fleck_world_mute_events(fleck_world *world, bool muted);

// Forces of the world push every emitter that has a `world_forces` module.

typedef enum fleck_force_kind {
    FLECK_FORCE_WIND,   // along `direction`
    FLECK_FORCE_BLAST,  // away from `position`; toward it if `strength` is negative
    FLECK_FORCE_VORTEX, // around `direction` through `position`
} fleck_force_kind;

typedef struct fleck_force {
    size_t size;
    fleck_force_kind kind;
    fleck_vec3 position, direction;
    float strength; // an acceleration
    float radius;   // it fades linearly to nothing there; 0 for no limit
} fleck_force;

FLECK_INLINE_API fleck_force fleck_force_defaults(fleck_force_kind kind)
{
    fleck_force force = {sizeof force, kind, {0, 0, 0}, {0, 1, 0}, 1, 0};
    return force;
}

// Fills a slot below FLECK_MAX_FORCES, or with NULL empties it. False for a bad slot or value.
FLECK_API bool fleck_world_set_force(fleck_world *world, int slot, const fleck_force *force);

// Colliders of the world stop every emitter that has a `collide` module of shape `scene`.

typedef enum fleck_collider_kind {
    FLECK_COLLIDER_PLANE,
    FLECK_COLLIDER_SPHERE,
    FLECK_COLLIDER_BOX,
} fleck_collider_kind;

typedef struct fleck_collider {
    size_t size;
    fleck_collider_kind kind;
    fleck_vec3 position;
    fleck_vec3 normal;    // of a plane
    float radius;         // of a sphere
    fleck_vec3 full_size; // of a box
    fleck_quat rotation;  // of a box
    uint32_t surface;     // handed back in events
} fleck_collider;

FLECK_INLINE_API fleck_collider fleck_collider_defaults(fleck_collider_kind kind)
{
    fleck_collider collider = {sizeof collider, kind,         {0, 0, 0}, {0, 1, 0}, 1,
                               {1, 1, 1},       {0, 0, 0, 1}, 0};
    return collider;
}

// Fills a slot below FLECK_MAX_COLLIDERS, or with NULL empties it. False for a bad slot or value.
// If the slot has a collider of the same kind, surface and box size, it travels here during the
// next step and pushes what it meets. To teleport it, empty the slot first.
FLECK_API bool fleck_world_set_collider(fleck_world *world, int slot,
                                        const fleck_collider *collider);

// The whole state: instances, ids, seeds, particles, forces and colliders.

FLECK_API uint64_t fleck_world_hash(const fleck_world *world);

typedef enum fleck_snapshot_kind {
    FLECK_SNAPSHOT_FILE,   // with a checksum, to store or send
    FLECK_SNAPSHOT_MEMORY, // without one, for rollback: it costs about a copy of the particles
} fleck_snapshot_kind;

// Returns the bytes that the snapshot takes, and writes it only if they fit.
FLECK_API size_t fleck_world_save(const fleck_world *world, fleck_snapshot_kind kind, void *bytes,
                                  size_t capacity);

// The snapshot's effects are looked for in `effects` and among those that are playing. One that
// is damaged, or is of other effects, is refused and the world stays as it was. The error names the
// effect.
FLECK_API bool fleck_world_restore(fleck_world *world, const void *bytes, size_t size,
                                   fleck_effect *const *effects, int effect_count,
                                   fleck_error *error);

// A saved instance whose effect is no longer as it was.
typedef struct fleck_changed_instance {
    fleck_instance instance;
    uint64_t user;
    const char *name;     // of its effect; empty if it had none, or was saved by release 0.1
    fleck_effect *effect; // that it goes on with; NULL if it ends
} fleck_changed_instance;

typedef struct fleck_restore_definition {
    size_t size;
    fleck_effect *const *effects;
    int effect_count;
    // Instances of a changed effect go on with the new one, at the same time, place, seed and id.
    // Those of a missing one end. An effect is known by its `name`, or else by its emitters' names.
    bool tolerant;
    // Each is called for each such instance, and may be NULL. `choose` comes first, and may not
    // call the world; it returns the effect to go on with. `report` comes once all is restored.
    fleck_effect *(*choose)(void *user, const fleck_changed_instance *proposed);
    void (*report)(void *user, const fleck_changed_instance *changed);
    void *user;
} fleck_restore_definition;

FLECK_INLINE_API fleck_restore_definition fleck_restore_defaults(void)
{
    fleck_restore_definition definition = {sizeof definition, NULL, 0, false, NULL, NULL, NULL};
    return definition;
}

FLECK_API bool fleck_world_restore_with(fleck_world *world, const void *bytes, size_t size,
                                        const fleck_restore_definition *definition,
                                        fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
