// The benchmark: trials that are run in turn, round after round, and the tables made of them.
#ifndef BENCH_H
#define BENCH_H

#include "core/base/support.h"
#include "fleck/fleck.h"

#include <stdio.h>

enum { MOST_ROUNDS = 31, MOST_EFFECTS = 6 };

// What a trial measures. Times are nanoseconds for each live particle, in the median frame.
typedef enum figure {
    STEP,
    FRAME,       // step and draw list
    WORST_FRAME, // over the median one
    PARTICLES,
    SLOT_BYTES,
    PARTICLE_BYTES,
    PLAY,     // nanoseconds for each call of fleck_play
    ROLLBACK, // saving and restoring, over copying the snapshot's bytes twice
    FIGURES,
} figure;

typedef enum trial_cores { ONE_THREAD, ALL_THREADS, ALL_PROCESSES } trial_cores;

typedef struct trial {
    const char *name;
    const char *peer;                  // or else:
    const char *effects[MOST_EFFECTS]; // from the root of the checkout, without the suffix
    double scale;                      // the effects' parameter, or a peer's particles
    int instances;                     // of each effect
    bool evolves; // it has no steady state, so every round times the same frames
    fleck_simd simd;
    trial_cores cores;
    double rounds[FIGURES][MOST_ROUNDS];
    int round_count;
} trial;

// Adds a round to the trial. False, with a message, if it could not be run.
bool measure_trial(trial *subject);

// Runs and prints the game's scenes that have `only` in their name: on AVX2 where there is that,
// unless `widest`. False, with a message, if one could not be run.
bool run_game_rows(const char *only, long rounds, bool widest);

fleck_simd best_simd(void);
double median_of(const double *values, int count);
void print_report(const trial *trials, int count);
bool write_chart(const trial *trials, int count, const char *path);

#endif
