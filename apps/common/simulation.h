// A world with effects playing in it, stepped as the command's flags say.
#ifndef COMMON_SIMULATION_H
#define COMMON_SIMULATION_H

#include "fleck/compute.h"
#include "fleck/fleck.h"

// More steps than this are taken for a mistake.
#define SIMULATION_MAX_STEPS 1e8

// What it points to must outlive the simulation.
typedef struct simulation_plan {
    fleck_effect *const *effects;
    const char *const *paths; // of the effects, for messages; or NULL
    int effect_count;
    int copies; // of each effect, with seeds that count up
    double fps;
    double fixed_step; // as in fleck_world_definition
    float quality;     // as in fleck_world_set_quality
    uint32_t seed;
    int threads;
    fleck_simd simd;
    fleck_vec3 velocity;         // of every instance, from the origin
    const char *const *settings; // "NAME=VALUE", for each effect that has the parameter
    int setting_count;
    double period;          // as in fleck_play_definition
    bool floor;             // the scene has a collider, which is solid below y = 0
    bool timed;             // the world times each emitter
    bool all_on_gpu;        // as if every emitter asked for it
    fleck_compute *compute; // from gpu.h; with NULL, all runs on the CPU
} simulation_plan;

typedef struct simulation {
    simulation_plan plan;
    fleck_world *world;
    double time;
} simulation;

// No effects yet, 60 steps a second, full quality, seed 1 and every processor.
simulation_plan simulation_defaults(void);

// The same effects on the CPU, for a quick look at them. Those made for a GPU are thinned.
simulation_plan simulation_sketch(const simulation_plan *plan);

// Half of the machine's memory, so that a runaway effect sheds particles and does not swap.
size_t simulation_memory_cap(void);

// Fails with FLECK_ERROR_ARGUMENT if a setting is malformed or no effect has its parameter.
bool simulation_check_settings(const simulation_plan *plan, fleck_error *error);

// Instances stay when they have ended. A simulation that failed to open needs no closing.
bool simulation_open(simulation *sim, const simulation_plan *plan, fleck_error *error);
void simulation_close(simulation *sim);

// Goes on from a snapshot of a simulation of the same effects.
bool simulation_restore(simulation *sim, const void *bytes, size_t size, fleck_error *error);
void simulation_restart(simulation *sim);
void simulation_step(simulation *sim, double seconds);

// Steps to each multiple of 1/fps before `time`, and then to `time`.
void simulation_advance(simulation *sim, double time);

fleck_instance simulation_first(const simulation *sim);
// Moves on to the next instance, from all zeros to the first; false after the last.
bool simulation_next(const simulation *sim, fleck_instance *instance);
fleck_world_stats simulation_measure(const simulation *sim);

// The longest `duration` and `lifetime`, and the most dimensions; all `particles`; endless, or
// asking for the GPU, if any effect is; the first one's name and colour space.
fleck_effect_info simulation_summary(const simulation_plan *plan);

// A time at which the effects look typical, for a still picture.
double simulation_preview_time(const simulation_plan *plan);

double clock_seconds(void);

// Reads numbers separated by commas, and returns how many: 0 if there are more than `max_count`, or
// the text holds anything else.
int parse_numbers(const char *text, double *numbers, int max_count);

#endif
