// A compiled effect.
#ifndef FLECK_CORE_EFFECT_H
#define FLECK_CORE_EFFECT_H

#include "core/description/content.h"
#include "definition.h"

typedef struct fleck_arena_block {
    struct fleck_arena_block *next;
    size_t size, used;
} fleck_arena_block;

typedef struct fleck_held_asset {
    struct fleck_held_asset *next;
    fleck_content content;
} fleck_held_asset;

struct fleck_effect {
    const char *name;
    int version, dimensions, color_space;
    fleck_list emitters;
    fleck_settings settings;
    fleck_detail detail;
    int parameter_count;
    fleck_parameter_info *parameters;

    float *initial_parameters; // four floats each
    uint8_t *position_axes; // for each of those: 0, or if it is a world position its axis plus one
    fleck_effect_plan plan;
    uint64_t fingerprint; // of all that was read, by which a snapshot knows its effect
    fleck_effect_info info;
    int references;
    fleck_allocator allocator;
    fleck_arena_block *arena;
    fleck_held_asset *assets; // in the arena
};

static inline fleck_emitter *effect_emitter(const fleck_effect *effect, int index)
{
    FLECK_ASSERT(index >= 0 && index < effect->emitters.count);
    return (fleck_emitter *)effect->emitters.items + index;
}

static inline fleck_render *emitter_render(const fleck_emitter *emitter, int index)
{
    FLECK_ASSERT(index >= 0 && index < emitter->renders.count);
    return (fleck_render *)emitter->renders.items + index;
}

static inline bool emitter_has_phase(const fleck_emitter *emitter, fleck_phase phase)
{
    return emitter->plan.phase_start[phase] < emitter->plan.phase_start[phase + 1];
}

// Trails take point n at the emitter's time n × ring_interval. This is the last one by `time`.
static inline int64_t ring_sample(const fleck_emitter *emitter, double time)
{
    return (int64_t)floor(FLECK_CLAMP(time / emitter->plan.ring_interval, -1e18, 1e18));
}

static inline int ring_index(const fleck_emitter *emitter, int64_t sample)
{
    const int size = emitter->plan.ring_size;
    FLECK_ASSERT(size > 0);
    const int index = (int)(sample % size);
    return index < 0 ? index + size : index;
}

// The extra column of a point's x.
static inline int ring_column_of(const fleck_emitter *emitter, int64_t sample)
{
    return emitter->plan.ring_column + 3 * ring_index(emitter, sample);
}

// Applies the hues to a colour, and with `tinted` the tints. `grade` may be NULL.
void fleck_grade_color(const fleck_grade *grade, const float *parameters, bool tinted,
                       float color[4]);
unsigned fleck_grade_depends(const fleck_grade *grade);

// The most that the size modules multiply an axis by.
double fleck_size_factor(const fleck_emitter *emitter, int axis, const fleck_unknowns *unknowns);

// What an emitter's values may depend on, for an instance's parameters. It points to `attributes`.
fleck_unknowns fleck_emitter_unknowns(const fleck_emitter *emitter, const float *parameters,
                                      fleck_span attributes[FLECK_MAX_ATTRIBUTES]);

// The same, for estimates.
fleck_unknowns fleck_usual_unknowns(const fleck_emitter *emitter, const float *parameters,
                                    fleck_span attributes[FLECK_MAX_ATTRIBUTES]);

// These bound, for an instance's parameters: a scalar of an emitter; the lifetime of its particles;
// and the instance's time from any birth until its trail and all its descendants are gone.
FLECK_API fleck_span fleck_emitter_span(const fleck_emitter *emitter, const fleck_scalar *scalar,
                                        const float *parameters);
FLECK_API double fleck_max_life(const fleck_emitter *emitter, const float *parameters);
FLECK_API double fleck_max_chain(const fleck_effect *effect, const float *parameters);
// The most that an emitter of fixed capacity is expected to lose in so many seconds.
double fleck_expected_deaths(const fleck_emitter *emitter, const float *parameters, double seconds);

// An estimate of how far from an instance its pictures reach, that errs on the large side.
fleck_reach fleck_effect_reach(const fleck_effect *effect, const float *parameters);
float fleck_mesh_reach(const fleck_mesh *mesh);

// The particles that an emitter is expected to have alive at once.
FLECK_API double fleck_expected_peak(const fleck_emitter *emitter, const float *parameters);

#endif
