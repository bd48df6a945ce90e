// How particles come to be: emission says when, and delivery finds them room.
#ifndef FLECK_BIRTHS_H
#define FLECK_BIRTHS_H

#include "state.h"

#define FLECK_BIRTH_ROOM (FLECK_BLOCK + FLECK_WIDEST)

// What children take from the event that makes them, in the space that they simulate in.
typedef struct fleck_legacy {
    bool has_normal;
    uint32_t key[FLECK_BIRTH_ROOM];
    float position[3][FLECK_BIRTH_ROOM], normal[3][FLECK_BIRTH_ROOM];
    float velocity[3][FLECK_BIRTH_ROOM];
    float color[4][FLECK_BIRTH_ROOM], size[FLECK_BIRTH_ROOM];
} fleck_legacy;

// Births that wait to be delivered together.
typedef struct fleck_births {
    fleck_world *world;
    fleck_player *player;
    fleck_stream *stream;
    const fleck_legacy *legacy; // for children
    const fleck_birth *by_hand; // for what the game emits, in the space of the simulation
    bool full;                  // no more will find room in this step
    bool starved;               // and the cause is memory
    int count;
    int delivered, stillborn;
    float share;                   // of the tick, that they are spread over
    float left[FLECK_BIRTH_ROOM];  // the seconds from the birth to the step's end
    float x[FLECK_BIRTH_ROOM];     // the share of the emitter's duration
    float order[FLECK_BIRTH_ROOM]; // along the shape, unless its spacing is random
    uint32_t group[FLECK_BIRTH_ROOM];
} fleck_births;

void fleck_births_open(fleck_births *births, fleck_world *world, fleck_player *player,
                       fleck_stream *stream);

// Adds one, `left` seconds before the step's end. It is number `index` of `count` that are born
// together; `count` is 0 in a steady flow. A full block is delivered at once.
void fleck_births_add(fleck_births *births, double left, uint32_t group, uint64_t index, int count);
void fleck_births_deliver(fleck_births *births);
void fleck_births_drop(fleck_births *births, uint64_t count);

// The emitter's own births in the player's substep.
void fleck_emit(fleck_world *world, fleck_player *player, fleck_stream *stream);
// Whether those are sure to be no more than `room`.
bool fleck_emission_fits(const fleck_player *player, const fleck_stream *stream, int room);
// Moves the counters on between two of the instance's times, as if those births had come and gone.
void fleck_emission_skip(const fleck_player *player, fleck_stream *stream, double from, double to);
// Sets the emitter's clock to 0 at one of the instance's times.
void fleck_emission_rewind(const fleck_player *player, fleck_stream *stream, double origin);
bool fleck_emission_is_over(const fleck_player *player, const fleck_stream *stream);

#endif
