// What the view hands to the drawing kernels, and where they put their records.
#ifndef FLECK_DRAW_SOURCE_H
#define FLECK_DRAW_SOURCE_H

#include "emitter_state.h"
#include "frustum.h"
#include "ordering.h"
#include "uniforms.h"

#include <string.h>
#ifdef FLECK_X86
#include <emmintrin.h>
#endif

// One render of one store of one instance.
typedef struct fleck_source {
    const fleck_uniforms *uniforms;
    const fleck_emitter_state *state;
    fleck_effect *effect;
    const fleck_store *store;
    const fleck_render *render;
    size_t scratch;  // a ribbon's place in the view's scratch floats
    float depth;     // of the instance
    float radius;    // how far a particle's picture reaches from its position
    float tolerance; // how far a trail may be drawn from its path
    int layer;
    uint32_t order; // by play, emitter and render
    int count;
    uint64_t texture;
    uint16_t material;
    bool solid;     // opaque, and drawn before the rest of its layer
    bool by_depth;  // each record takes its own place; otherwise they stay together
    bool partial;   // some particles may not show
    uint8_t planes; // a bit for each of the frustum's that some may be beyond
    bool reversed;
    bool count_is_known; // it gives one record for each particle
    // Small and whole, so that it can share a block with its like.
    bool joinable, like_last; // the second: and like the source before it
    bool in_world;            // its positions have been taken out of its instance's space
    // These spare a visit to its instance and its store.
    float now;
    int stride;
    const float *data;
    const fleck_uniforms *whole; // the instance's own, where `uniforms` are its emitter's
} fleck_source;

// A run of one source's particles.
typedef struct fleck_piece {
    const fleck_source *source;
    int first, count;
    size_t offset, records;
    int trail_stride; // its trails use every so manyth sample; 0 until that is chosen
} fleck_piece;

// A joinable source's store has at most so many columns.
#define FLECK_JOINED_COLUMNS 24

// A ribbon needs so many scratch floats for each particle, and then a row if it has values.
#define FLECK_RIBBON_FLOATS 12

_Static_assert(sizeof(fleck_extra) == sizeof(fleck_record) &&
                   sizeof(fleck_values) == sizeof(fleck_record),
               "all three streams are one kind of row");

#define FLECK_SORT_BINS 4096

// Even steps of depth, from `farthest` toward the eye. There are none if `per_unit` is 0.
typedef struct fleck_bins {
    float farthest, per_unit;
} fleck_bins;

// What is known of a block of records besides themselves.
typedef struct fleck_sort_keys {
    _Alignas(64) fleck_entry entries[FLECK_BLOCK];
    uint32_t bin[FLECK_BLOCK]; // if the output has bins
    uint32_t tie[FLECK_BLOCK]; // the order among records of one source at one depth
    uint64_t visible[FLECK_BLOCK / 64];
    int count;
    bool all_visible;
    // Records that must be culled or turned round wait here.
    _Alignas(64) fleck_record records[FLECK_BLOCK];
    fleck_extra extras[FLECK_BLOCK];
    fleck_values values[FLECK_BLOCK];
} fleck_sort_keys;

typedef struct fleck_output {
    fleck_record *records;
    fleck_extra *extras;
    fleck_values *values;
    float *scratch;
    const uint32_t *places; // or NULL. For quads that were ranked: the place that each goes to
    size_t first_placed;    // the row that they count from
    size_t count;           // where the next record goes
    bool counting;          // only `count` moves
    bool appending;         // each piece follows the last, whatever its offset
    bool streaming;         // the list is too large for the cache, so stores should pass it by
    bool cached;            // the particles are so few that the step has left them in the cache
    struct fleck_sorter *sorter; // or NULL
    // Hands the sorter the records that were just written at `count`.
    void (*sort)(const struct fleck_output *output, const fleck_sort_keys *keys);
    fleck_bins bins;
    int worker;
} fleck_output;

static inline uint32_t entry_flags(const fleck_source *source)
{
    const fleck_material *material = &source->render->plan.material;
    return (material->form != FLECK_FORM_CAMERA ? FLECK_ENTRY_EXTRAS : 0) |
           (material->has_values ? FLECK_ENTRY_VALUES : 0);
}

// Whether two joinable sources of one material can share a block.
static inline bool sources_are_alike(const fleck_source *a, const fleck_source *b)
{
    const fleck_uniforms *first = a->uniforms, *second = b->uniforms;
    const fleck_color tint = first->tint;
    if (a->store->columns != b->store->columns || first->scale != second->scale ||
        first->density != second->density || tint.r != second->tint.r || tint.g != second->tint.g ||
        tint.b != second->tint.b || tint.a != second->tint.a)
        return false;
    for (int i = 0; a->render->plan.reads_parameters && i < 4 * a->effect->parameter_count; i++)
        if (first->parameters[i] != second->parameters[i])
            return false;
    return !a->render->plan.turns ||
           !memcmp(&first->matrix, &second->matrix, offsetof(fleck_affine, origin));
}

static FLECK_INLINE void source_prefetch(const fleck_source *source)
{
    FLECK_PREFETCH(source->uniforms);
    FLECK_PREFETCH((const char *)source->uniforms + 64);
    FLECK_PREFETCH(source->state);
    FLECK_PREFETCH((const char *)source->state + 64);
}

// A row of any stream. A line that is streamed should be streamed whole, or it is read first.
static FLECK_INLINE void copy_row(void *to, const void *from, bool streaming)
{
#ifdef FLECK_X86
    if (streaming) {
        _mm_stream_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
        _mm_stream_si128((__m128i *)to + 1, _mm_loadu_si128((const __m128i *)from + 1));
        return;
    }
#endif
    (void)streaming;
    memcpy(to, from, sizeof(fleck_record));
}

// Stores that pass the cache by are seen by other threads only after this.
static inline void fleck_end_streaming(void)
{
#ifdef FLECK_X86
    _mm_sfence();
#endif
}

static inline bool record_is_visible(const fleck_sort_keys *keys, int i)
{
    return keys->all_visible || (keys->visible[i >> 6] >> (i & 63) & 1);
}

#endif
