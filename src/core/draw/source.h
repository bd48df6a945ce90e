// What the view hands to the drawing kernels, and where they put their records.
#ifndef FLECK_SOURCE_H
#define FLECK_SOURCE_H

#include "../world/state.h"

// The camera, as the kernels need it.
typedef struct fleck_lens {
    const fleck_world *world;
    fleck_vec3 eye, right, up, forward;
    float planes[4][4]; // the sides of what it sees, with unit normals that point inward
    float pixel[2];     // a pixel's size at depth d is pixel[0] + pixel[1] × d
    bool perspective;
    fleck_color_space color_space;
} fleck_lens;

// One render of one store of one instance.
typedef struct fleck_source {
    const fleck_player *player;
    const fleck_stream *stream;
    const fleck_store *store;
    const fleck_render *render;
    size_t scratch; // a ribbon's place in the view's scratch floats
    float depth;    // of the instance
    float radius;   // how far a particle's picture reaches from its place
    int layer;
    uint32_t order; // by play, emitter and render
    int count;
    uint64_t texture;
    uint16_t material;
    bool by_depth; // each record takes its own place; otherwise they stay together
    bool partial;  // some particles may be out of view
    bool reversed;
} fleck_source;

// A ribbon needs so many scratch floats for each particle.
#define FLECK_RIBBON_FLOATS 12
// At a turn, a strip is at most so many times as wide.
#define FLECK_LONGEST_MITRE 2.F

// Records on their way to being culled, turned round or sorted.
typedef struct fleck_made {
    _Alignas(64) fleck_record records[FLECK_BLOCK];
    fleck_extra extras[FLECK_BLOCK];
    float depth[FLECK_BLOCK];
    uint32_t tie[FLECK_BLOCK]; // the order among records of one source at one depth
    uint64_t visible[FLECK_BLOCK / 64];
    int count;
} fleck_made;

typedef struct fleck_output {
    fleck_record *records;
    fleck_extra *extras;
    float *scratch;
    size_t count;                // where the next record goes
    bool counting;               // only `count` moves
    bool streaming;              // the list is too large for the cache, so stores should pass it by
    struct fleck_sorter *sorter; // or NULL
    int worker;
} fleck_output;

void fleck_output_take(fleck_output *output, const fleck_source *source, const fleck_made *made,
                       bool only_visible);

// How far a particle's picture can reach from its place, and the box that holds all of them.
float fleck_render_radius(const fleck_player *player, const fleck_stream *stream,
                          const fleck_render *render);
fleck_box fleck_stream_box(const fleck_world *world, const fleck_player *player,
                           const fleck_stream *stream);

#endif
