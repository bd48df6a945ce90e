// What the parts of `fleck profile` share.
#ifndef CLI_PROFILER_H
#define CLI_PROFILER_H

#include "common/simulation.h"
#include "core/base/support.h"

typedef struct profiler {
    simulation_plan plan;
    double warm_up;
    int frames, emitters;
    bool pictures;   // are timed too
    double *samples; // a run of `frames` for each series
    fleck_camera camera;
    fleck_node *report; // as --json prints it
} profiler;

// compare.c

// The effect as it is, or with one thing changed.
typedef struct variant {
    simulation_plan plan;
    fleck_transparency transparency;
} variant;

// What a variant saves in a frame.
typedef struct saving {
    double nanoseconds, share;       // medians; the share is of the step and the draw list together
    bool is_clear;                   // nearly every frame agreed, so it is not noise
    double records, batches, lights; // the most in any frame
    int fullest_frame;               // where it saves the most records
    // Of each emitter, summed over the frames: as it is, and in the variant.
    double particles[2][FLECK_MAX_EMITTERS];
} saving;

// Sorts the values. The median is at fraction 0.5, and the largest at 1.
double quantile_of(double *values, int count, double fraction);
fleck_view *create_profile_view(const variant *subject, fleck_error *error);
// The pixels that one instance draws in a frame, over those of the picture; NaN if it is too large.
double overdraw_at(const profiler *profile, const variant *subject, int frame);
bool compare_variant(const profiler *profile, const variant *changed, saving *saved,
                     fleck_error *error);

// These two add to the report. The description is that of the plan's effect.
bool find_causes(const profiler *profile, fleck_description *description,
                 const fleck_effect_definition *definition, fleck_error *error);
bool find_detail(const profiler *profile, const fleck_description *description, fleck_error *error);

void print_profile(const fleck_node *report);

static inline double number_at(const fleck_node *node, const char *key)
{
    return fleck_node_number(fleck_node_find(node, key), 0);
}

static inline const char *text_at(const fleck_node *node, const char *key)
{
    return fleck_node_text(fleck_node_find(node, key), "");
}

// Of a description or of the report.
static inline fleck_node *emitter_at(const fleck_node *root, int index)
{
    return fleck_node_child(fleck_node_find(root, "emitters"), index);
}

// An emitter's `render` is a list, one object, or left out for one plain quad.
static inline int count_renders(const fleck_node *emitter)
{
    const fleck_node *render = fleck_node_find(emitter, "render");
    return fleck_node_kind_of(render) == FLECK_NODE_LIST ? fleck_node_count(render) : 1;
}

static inline fleck_node *render_at(fleck_node *emitter, int index)
{
    fleck_node *render = fleck_node_at(emitter, "render");
    return fleck_node_kind_of(render) == FLECK_NODE_LIST ? fleck_node_child(render, index) : render;
}

#endif
