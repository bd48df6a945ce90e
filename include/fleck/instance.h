// Playing effects and steering them. Every call does nothing to an instance that has ended, and
// ignores numbers that are not finite.
#ifndef FLECK_INSTANCE_H
#define FLECK_INSTANCE_H

#include "fleck/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_play_definition {
    size_t size;
    fleck_transform transform;
    bool seeded; // false: the world picks a seed, so that no two plays are alike
    uint32_t seed;
    double age;    // starts as if it had played for so long
    double period; // above 0: births and noise repeat with this period, a seamless loop
    bool keep;     // stays, also with nothing to show, until it is stopped or killed
    uint64_t user; // handed back in events and to the game's modules
    // It never sleeps or thins, and the budget serves it first. One that raises events always is.
    bool essential;
    int priority; // added to its effect's; the sum is held within ±FLECK_MAX_PRIORITY
} fleck_play_definition;

FLECK_INLINE_API fleck_play_definition fleck_play_defaults(void)
{
    fleck_play_definition definition = {
        sizeof definition, fleck_at(0, 0, 0), false, 0, 0, 0, false, 0, false, 0};
    return definition;
}

// An instance ends, and frees itself, when nothing is alive and nothing is to come. Parameters
// that are set before its first step count from its start, prewarm included. If memory runs out,
// or the effect has its `max_instances` and all matter more, the id is all zeros.
FLECK_API fleck_instance fleck_play(fleck_world *world, fleck_effect *effect,
                                    fleck_transform transform);
FLECK_API fleck_instance fleck_play_with(fleck_world *world, fleck_effect *effect,
                                         const fleck_play_definition *definition,
                                         fleck_error *error);

FLECK_API bool fleck_instance_alive(const fleck_world *world, fleck_instance instance);

// The live instances in play order: all zeros gives the first, and follows the last. The
// instance may have just been killed.
FLECK_API fleck_instance fleck_instance_next(const fleck_world *world, fleck_instance instance);

// It travels there during the next step, and emits along the way.
FLECK_API void fleck_instance_move(fleck_world *world, fleck_instance instance,
                                   fleck_transform transform);
// It is there at once: nothing is emitted along the jump, and no velocity is inherited from it.
FLECK_API void fleck_instance_teleport(fleck_world *world, fleck_instance instance,
                                       fleck_transform transform);

// Stop ends the emission and lets the particles live on; kill removes them too.
FLECK_API void fleck_instance_stop(fleck_world *world, fleck_instance instance);
FLECK_API void fleck_instance_kill(fleck_world *world, fleck_instance instance);
FLECK_API void fleck_instance_pause(fleck_world *world, fleck_instance instance, bool paused);

// Restart clears the particles and plays again with the same seed; retrigger starts the emission
// again and leaves them. Both, and seek, also revive an instance that ended in the last step.
FLECK_API void fleck_instance_restart(fleck_world *world, fleck_instance instance);
FLECK_API void fleck_instance_retrigger(fleck_world *world, fleck_instance instance);

// Restarts and replays to a time, standing where it is and raising no events. It takes the
// world's fixed step, or else steps of 1/60 s.
FLECK_API void fleck_instance_seek(fleck_world *world, fleck_instance instance, double seconds);

FLECK_API void fleck_instance_set_time_scale(fleck_world *world, fleck_instance instance,
                                             float scale);
FLECK_API void fleck_instance_set_tint(fleck_world *world, fleck_instance instance,
                                       fleck_color tint);
// Added to the `layer` of each of its renders.
FLECK_API void fleck_instance_set_layer(fleck_world *world, fleck_instance instance, int layer);

// Draws an emitter (-1: all) with a texture of the game's: batches carry the handle as it is.
// For fleck/gl.h it is a GL texture's name. 0 gives the emitter its own texture back.
FLECK_API void fleck_instance_set_texture(fleck_world *world, fleck_instance instance, int emitter,
                                          uint64_t texture);

// False if the effect has no such parameter of that kind. A vector is a position or a velocity, so
// it is in the world's axes: in a `y_down` world its y points down.
FLECK_API bool fleck_instance_set_number(fleck_world *world, fleck_instance instance,
                                         const char *name, float value);
FLECK_API bool fleck_instance_set_vector(fleck_world *world, fleck_instance instance,
                                         const char *name, fleck_vec3 value);
FLECK_API bool fleck_instance_set_color(fleck_world *world, fleck_instance instance,
                                        const char *name, fleck_color value);

// Which members of a fleck_birth replace the emitter's own start values.
typedef enum fleck_birth_flag {
    FLECK_BIRTH_POSITION = 1,
    FLECK_BIRTH_VELOCITY = 2,
    FLECK_BIRTH_LIFETIME = 4,
    FLECK_BIRTH_WIDTH = 8,
    FLECK_BIRTH_COLOR = 16,
} fleck_birth_flag;

typedef struct fleck_birth {
    size_t size;
    unsigned given;
    fleck_vec3 position, velocity; // in world space
    float lifetime;
    float width; // and height and depth, before the instance's scale
    fleck_color color;
} fleck_birth;

FLECK_INLINE_API fleck_birth fleck_birth_defaults(void)
{
    fleck_birth birth = {sizeof birth, 0, {0, 0, 0}, {0, 0, 0}, 1, 1, {1, 1, 1, 1}};
    return birth;
}

// Emits `count` particles now, and returns how many found room. `birth` may be NULL.
FLECK_API int fleck_instance_emit(fleck_world *world, fleck_instance instance, int emitter,
                                  int count, const fleck_birth *birth);

typedef struct fleck_instance_stats {
    size_t size;
    fleck_effect *effect;
    fleck_transform transform;
    double time;
    uint32_t seed;
    uint64_t user;
    size_t particles;
    bool paused, stopped;
    bool essential, asleep;
    float detail; // the fraction of its births that happen, for its size on the screen
} fleck_instance_stats;

typedef struct fleck_emitter_stats {
    size_t size;
    size_t particles, slots, bytes;
    uint64_t births, dropped;
    // The time that the last step spent on it, on all threads, if the world has a clock.
    double update_seconds, birth_seconds, removal_seconds;
    bool on_gpu; // then the counts are a few steps old: see fleck/compute.h
} fleck_emitter_stats;

// Set `size` first. False if there is no such instance or emitter.
FLECK_API bool fleck_instance_measure(const fleck_world *world, fleck_instance instance,
                                      fleck_instance_stats *stats);
FLECK_API bool fleck_emitter_measure(const fleck_world *world, fleck_instance instance, int emitter,
                                     fleck_emitter_stats *stats);

// A box in world space that holds all that an emitter (-1: every one) draws. False if it is empty.
FLECK_API bool fleck_instance_bounds(const fleck_world *world, fleck_instance instance, int emitter,
                                     fleck_box *bounds);

// A particle as it is drawn at the end of the last step, in world space.
typedef struct fleck_particle {
    uint64_t id; // its birth number in its emitter
    float age, lifetime;
    fleck_vec3 position;
    fleck_vec3 velocity; // the stored one, without `velocity`, `orbit` and `noise` modules
    fleck_vec3 size;
    float rotation; // degrees
    fleck_color color;
    float frame;
} fleck_particle;

// Reads up to `count` particles from slot `first` on, and returns how many there were. Pass
// sizeof(fleck_particle) as `stride`. Slots change with every step.
FLECK_API size_t fleck_emitter_read(const fleck_world *world, fleck_instance instance, int emitter,
                                    size_t first, size_t count, fleck_particle *particles,
                                    size_t stride);

// An attribute's column, by slot, valid until the world changes; or NULL.
FLECK_API const float *fleck_emitter_attribute(const fleck_world *world, fleck_instance instance,
                                               int emitter, int attribute);

#ifdef __cplusplus
}
#endif
#endif
