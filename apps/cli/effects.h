// Loads the effects of a command line, and reads the flags that say how they are simulated.
#ifndef CLI_EFFECTS_H
#define CLI_EFFECTS_H

#include "common/simulation.h"
#include "file/internal.h"
#include "options.h"

typedef struct simulation_options {
    double fps, fixed_step, detail, seed;
    word_list settings;
    fleck_vec3 move;
    int threads, simd;
    bool gpu;
} simulation_options;

extern const option simulation_option_table[];

// With no effects yet.
simulation_plan plan_from_options(const simulation_options *options);

typedef struct effect_set {
    fleck_effect **effects;
    simulation_plan plan;
    fleck_inputs inputs; // every file that loading read
} effect_set;

// Each of these returns an exit status.
int check_simulation_options(const simulation_options *options);
// Release the set in any case.
int effect_set_load(effect_set *set, word_list files, const simulation_options *options);
// For a simulation that will run to `time`.
int check_steps(const simulation_plan *plan, double time);
int open_simulation_until(simulation *sim, const simulation_plan *plan, double time);

void effect_set_release(effect_set *set);

#endif
