// A world with effects playing in it, stepped as the command's flags say.
#ifndef COMMON_STAGE_H
#define COMMON_STAGE_H

#include "fleck/fleck.h"

// More steps than this are taken for a mistake.
#define STAGE_MAX_STEPS 1e8

// What it points to must outlive the stage.
typedef struct stage_plan {
    fleck_effect *const *effects;
    const char *const *paths; // of the effects, for messages; or NULL
    int effect_count;
    int copies; // of each effect, with seeds that count up
    double fps;
    uint32_t seed;
    int threads;
    fleck_simd simd;
    fleck_vec3 velocity;         // of every instance, from the origin
    const char *const *settings; // "NAME=VALUE", for each effect that has the parameter
    int setting_count;
    double period; // as in fleck_play_definition
    bool timed;    // the world times each emitter
} stage_plan;

typedef struct stage {
    stage_plan plan;
    fleck_world *world;
    double time;
} stage;

// No effects yet, 60 steps a second, seed 1 and every processor.
stage_plan stage_defaults(void);

// Fails with FLECK_ERROR_ARGUMENT if a setting is malformed or no effect has its parameter.
bool stage_check_settings(const stage_plan *plan, fleck_error *error);

// Instances stay when they have ended. A stage that failed to open needs no closing.
bool stage_open(stage *scene, const stage_plan *plan, fleck_error *error);
void stage_close(stage *scene);

// Goes on from a snapshot of a stage of the same effects.
bool stage_restore(stage *scene, const void *bytes, size_t size, fleck_error *error);
void stage_restart(stage *scene);
void stage_step(stage *scene, double seconds);

// Steps to each multiple of 1/fps before `time`, and then to `time`.
void stage_advance(stage *scene, double time);

fleck_instance stage_first(const stage *scene);
// Moves on to the next instance, from all zeros to the first; false after the last.
bool stage_next(const stage *scene, fleck_instance *instance);
fleck_world_stats stage_measure(const stage *scene);

// The longest `duration` and `lifetime`, and the most dimensions; endless if any effect is; the
// first one's name and colour space.
fleck_effect_info stage_summary(const stage_plan *plan);

// A time at which the effects are in full swing.
double stage_telling_time(const stage_plan *plan);

double clock_seconds(void);

// Reads numbers separated by commas, and returns how many: 0 if there are more than `most`, or
// the text holds anything else.
int parse_numbers(const char *text, double *numbers, int most);

#endif
