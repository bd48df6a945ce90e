// A queue of births. Emission and sub-emitters fill it, and its sink finds them room.
#ifndef FLECK_BIRTHS_H
#define FLECK_BIRTHS_H

#include "emitter_state.h"
#include "uniforms.h"

#include "fleck/instance.h"

#define FLECK_BIRTH_ROOM (FLECK_BLOCK + FLECK_MAX_LANES)

// What children take from the event that makes them, in the space that they simulate in.
typedef struct fleck_inherited {
    bool has_normal;
    int link; // of the spawn, if they follow their parents; else 0
    uint32_t key[FLECK_BIRTH_ROOM], parent[FLECK_BIRTH_ROOM];
    float position[3][FLECK_BIRTH_ROOM], normal[3][FLECK_BIRTH_ROOM];
    float velocity[3][FLECK_BIRTH_ROOM];
    float color[4][FLECK_BIRTH_ROOM], size[FLECK_BIRTH_ROOM];
} fleck_inherited;

// The start values that the game gives, in the space of the simulation.
typedef struct fleck_given {
    unsigned flags; // each fleck_birth_flag that it has
    float position[3][FLECK_BIRTH_ROOM], velocity[3][FLECK_BIRTH_ROOM];
    float lifetime[FLECK_BIRTH_ROOM], width[FLECK_BIRTH_ROOM], color[4][FLECK_BIRTH_ROOM];
} fleck_given;

// Where births lie in a bolt. All of one burst or one parent share a key, and so a shape.
typedef struct fleck_strands {
    uint32_t key[FLECK_BIRTH_ROOM];
    float number[FLECK_BIRTH_ROOM];                                    // 0 for the trunk
    float trunk_gaps[FLECK_BIRTH_ROOM], branch_gaps[FLECK_BIRTH_ROOM]; // between their particles
} fleck_strands;

typedef struct fleck_births fleck_births;

// Births that the GPU works out for itself. The kth is born when the rate's integral has come to
// k, or sooner by jitter.
typedef struct fleck_birth_run {
    int count;
    double left;        // from the first, without its jitter, to the step's end
    double rate, slope; // at the first; with no rate, all are born then
    double jitter;
    uint32_t salt;
    uint64_t index; // these two are as fleck_births_add takes them, for the first
    int together;
    // Children's keys follow from `key`, and they inherit what entry `like` of the queue did.
    uint32_t key;
    int like;
} fleck_birth_run;

// Up to so many births are queued one by one for the GPU too.
#define FLECK_SINGLE_BIRTHS 32

// Spawns the queued particles as far as there is room, and empties the queue. Only an emitter on
// the GPU is given a `run`, which follows them.
typedef struct fleck_birth_sink {
    void (*deliver)(fleck_births *births, const fleck_birth_run *run, void *user);
    void *user;
} fleck_birth_sink;

struct fleck_births {
    fleck_birth_sink sink;
    const fleck_uniforms *uniforms; // the instance's own
    fleck_emitter_state *state;
    const fleck_inherited *inherited; // for children
    const fleck_given *by_hand;       // for what the game emits
    bool full;                        // no more will find room in this step
    bool out_of_memory;               // and the cause is memory
    bool placed;                      // each needs fleck_births_place
    int count;
    int delivered, expired;
    float kept;                    // the fraction that thinning leaves
    uint32_t ribbon;               // added to each group
    float fraction;                // of the tick, that they are spread over
    float left[FLECK_BIRTH_ROOM];  // the seconds from the birth to the step's end
    float x[FLECK_BIRTH_ROOM];     // the fraction of the emitter's duration
    float order[FLECK_BIRTH_ROOM]; // along the shape, unless its spacing is random
    uint32_t group[FLECK_BIRTH_ROOM];
    float thinnable[FLECK_BIRTH_ROOM]; // 0 for the first of a burst, and else 1
    fleck_strands strands;
};

FLECK_API void fleck_births_open(fleck_births *births, fleck_birth_sink sink,
                                 const fleck_uniforms *uniforms, fleck_emitter_state *state);

// Finds where the last one that was added lies in the emitter's duration, and along its shape.
FLECK_API void fleck_births_place(fleck_births *births, double left, uint32_t group, uint64_t index,
                                  int count);
FLECK_API void fleck_births_deliver(fleck_births *births);
FLECK_API void fleck_births_add_run(fleck_births *births, const fleck_birth_run *run);
// The emitter's clock, from the end of its delay, so many seconds before the step's end.
FLECK_API double fleck_birth_clock(const fleck_births *births, double left);
FLECK_API void fleck_births_drop(fleck_births *births, uint64_t count);

// Adds one, `left` of its emitter's seconds before the step's end. It is number `index` of `count`
// that are born together; `count` is 0 in a steady flow. A full block is delivered at once.
static inline void fleck_births_add(fleck_births *births, double left, uint32_t group,
                                    uint64_t index, int count)
{
    const int at = births->count++;
    FLECK_ASSERT(at < FLECK_BLOCK);
    // What rounding leaves of 0 would give a move so short as to depend on the denormal mode.
    births->left[at] = left < 1e-12 ? 0 : (float)left;
    births->group[at] = group + births->ribbon;
    births->x[at] = 0;
    births->thinnable[at] = index || !count || (count == 1 && births->inherited) ? 1.F : 0.F;
    if (births->placed)
        fleck_births_place(births, left, group, index, count);
    if (births->count == FLECK_BLOCK)
        fleck_births_deliver(births);
}

#endif
