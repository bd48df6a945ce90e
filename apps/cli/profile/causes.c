// What makes an effect slow: each part is taken out in turn, and the time that this saves is
// measured.
#include "profiler.h"

#include <math.h>
#include <stdio.h>

// A smaller share of the frame is not told. Plain quads are the cheapest render, so they need more.
static const double min_share = 0.05, min_share_of_quads = 0.3;
// After so long, no further part is tried.
static const double max_seconds = 8;

typedef struct advice {
    const char *type, *cause, *text;
} advice;

// The last row of each is for all other types.
static const advice module_advice[] = {
    {"noise", "noise", "Lower its `quality` or `octaves`."},
    {"collide", "collisions", "Use fewer colliders, or let only a few particles collide."},
    {"flock", "flocking", "Lower its `radius`, or have fewer particles."},
    {"spawn", "sub-emitter", "This includes its children. Lower `count`, `rate` or `probability`."},
    {NULL, "module", "Take it out if it hardly shows."}};
static const advice render_advice[] = {
    {"trail", "trails", "Lower `trail.segments`, or stretch quads with `facing`: `velocity`."},
    {"ribbon", "ribbons", "Each particle is a segment, so lower the rate."},
    {"mesh", "meshes", "Have fewer particles, or draw the small ones as quads."},
    {NULL, "quads", "Have fewer and larger particles; `facing`: `camera` costs the least."}};

typedef struct search {
    const profiler *profile;
    fleck_description *description;
    const fleck_effect_definition *definition;
    fleck_node *backup; // of the emitter that is being changed
    int emitter;        // or -1
    double deadline;
    bool complete;
} search;

static const advice *advice_for(const advice *table, const char *type)
{
    while (table->type && !fleck_same_word(table->type, type))
        table++;
    return table;
}

static fleck_node *described_emitter(const search *work)
{
    return emitter_at(fleck_description_root(work->description), work->emitter);
}

static fleck_node *reported_emitter(const search *work)
{
    return emitter_at(work->profile->report, work->emitter);
}

static fleck_node *add_cause(const search *work, const char *part, const char *cause,
                             const char *text)
{
    fleck_node *node = fleck_node_at(work->profile->report, "causes[+]");
    fleck_node_set_text(node, "cause", cause);
    if (work->emitter >= 0) {
        fleck_node_set_text(node, "emitter", text_at(reported_emitter(work), "name"));
        fleck_node_set_text(node, "part", part);
    }
    fleck_node_set_text(node, "advice", text);
    return node;
}

static void set_time(fleck_node *node, const saving *saved)
{
    fleck_node_set_number(node, "ns", round(saved->nanoseconds));
    fleck_node_set_number(node, "share", round(saved->share * 1000) / 1000);
}

// Keeps the list in order, with the largest share first.
static void add_timed_cause(const search *work, const char *part, const char *cause,
                            const char *text, const saving *saved)
{
    if (!saved->is_clear || saved->share < min_share)
        return;
    fleck_node *node = add_cause(work, part, cause, text);
    set_time(node, saved);

    const fleck_node *causes = fleck_node_find(work->profile->report, "causes");
    int place = 0;
    while (number_at(fleck_node_child(causes, place), "share") > number_at(node, "share"))
        place++;
    fleck_node_reorder(node, place);
}

static bool try_variant(search *work, const variant *changed, saving *saved)
{
    const bool tried =
        clock_seconds() < work->deadline && compare_variant(work->profile, changed, saved, NULL);
    work->complete &= tried;
    return tried;
}

// Times the description as it has been changed, and undoes the change. Not every change leaves a
// valid effect. `overdraw` may be NULL.
static bool try_change(search *work, saving *saved, double *overdraw)
{
    const profiler *profile = work->profile;
    fleck_effect *effect = fleck_effect_compile(work->description, work->definition, NULL);
    fleck_node_set_copy(described_emitter(work), "", work->backup);

    const variant original = {profile->plan, FLECK_TRANSPARENCY_SORT};
    variant changed = original;
    changed.plan.effects = &effect;
    const bool tried = effect && try_variant(work, &changed, saved);
    if (tried && overdraw)
        *overdraw = overdraw_at(profile, &original, saved->fullest_frame) -
                    overdraw_at(profile, &changed, saved->fullest_frame);
    fleck_effect_release(effect);
    return tried;
}

static void report_render(const search *work, const char *part, const char *type,
                          const saving *saved, double overdraw)
{
    fleck_node *node = fleck_node_at(reported_emitter(work), "renders[+]");
    fleck_node_set_text(node, "part", part);
    fleck_node_set_text(node, "type", type);
    set_time(node, saved);
    fleck_node_set_number(node, "records", saved->records);
    fleck_node_set_number(node, "batches", saved->batches);
    if (!isnan(overdraw))
        fleck_node_set_number(node, "overdraw", round(fmax(overdraw, 0) * 1000) / 1000);

    const advice *told = advice_for(render_advice, type);
    if (told->type || saved->share >= min_share_of_quads)
        add_timed_cause(work, part, told->cause, told->text, saved);

    char text[256];
    if (overdraw >= 1) {
        snprintf(text, sizeof text,
                 "Close up, it draws %.1f times the picture's pixels. Have fewer or smaller "
                 "particles, or set `near_fade`.",
                 overdraw);
        add_cause(work, part, "overdraw", text);
    }
    if (saved->batches >= 2) {
        snprintf(text, sizeof text,
                 "It adds %.0f: each mesh, blend or distortion splits the calls around it. "
                 "Share meshes, or give it a `layer` of its own.",
                 saved->batches);
        add_cause(work, part, "draw calls", text);
    }
}

static void try_render(search *work, int index)
{
    char part[32], type[16];
    fleck_node *render = render_at(described_emitter(work), index);
    snprintf(part, sizeof part, "render[%d]", index);
    snprintf(type, sizeof type, "%s", fleck_node_text(fleck_node_find(render, "type"), "quad"));
    if (fleck_same_word(type, "none"))
        return;

    saving saved;
    double overdraw;
    fleck_node_set_text(fleck_node_set_empty(render, "", FLECK_NODE_OBJECT), "type", "none");
    if (!try_change(work, &saved, &overdraw))
        return;
    report_render(work, part, type, &saved, overdraw);

    fleck_node_set_text(render_at(described_emitter(work), index), "sort", "none");
    if (try_change(work, &saved, NULL))
        add_timed_cause(work, part, "sorting", "Set `sort` to `none` if the order does not show.",
                        &saved);
}

static void try_module(search *work, int index)
{
    char part[64];
    fleck_node *module =
        fleck_node_child(fleck_node_find(described_emitter(work), "modules"), index);
    const advice *told = advice_for(module_advice, text_at(module, "type"));
    snprintf(part, sizeof part, "modules[%d] (%s)", index, text_at(module, "type"));

    saving saved;
    fleck_node_remove(module);
    if (try_change(work, &saved, NULL))
        add_timed_cause(work, part, told->cause, told->text, &saved);
}

static void try_light(search *work)
{
    saving saved;
    fleck_node_remove(fleck_node_find(described_emitter(work), "light"));
    if (!try_change(work, &saved, NULL) || saved.lights == 0)
        return;

    char text[128];
    snprintf(text, sizeof text,
             "It adds %.0f, for the renderer to shade with. Lower `count` or `range`.",
             saved.lights);
    if (saved.is_clear && saved.share >= min_share)
        add_timed_cause(work, "light", "lights", text, &saved);
    else
        add_cause(work, "light", "lights", text);
}

static void try_emitter(search *work)
{
    fleck_node_set_copy(work->backup, "", described_emitter(work));
    for (int i = 0; i < count_renders(work->backup); i++)
        try_render(work, i);
    for (int i = 0; i < fleck_node_count(fleck_node_find(work->backup, "modules")); i++)
        try_module(work, i);
    if (number_at(work->backup, "light.count") > 0)
        try_light(work);
}

// The time at half the quality, carried on in a line to no particles at all, is what the emitters
// cost for being there.
static void try_fewer_particles(search *work)
{
    const profiler *profile = work->profile;
    variant changed = {profile->plan, FLECK_TRANSPARENCY_SORT};
    changed.plan.quality /= 2;
    saving saved;
    if (!try_variant(work, &changed, &saved) || saved.share == 0)
        return;

    double all = 0, left = 0;
    for (int i = 0; i < profile->emitters; i++) {
        all += saved.particles[0][i];
        left += saved.particles[1][i];
    }
    if (left >= 0.75 * all)
        return;
    const double whole = saved.nanoseconds / saved.share;
    saved.share = 1 - saved.share * all / (all - left);
    saved.nanoseconds = saved.share * whole;

    // Where emitters are large, a remainder is the line's error.
    const double each = number_at(profile->report, "peak_particles") /
                        ((double)profile->emitters * profile->plan.copies);
    saved.is_clear &= each < 256;
    add_timed_cause(work, NULL, "small emitters",
                    "Fewer particles would not save this. Merge or drop emitters.", &saved);
}

static void try_whole_effect(search *work)
{
    const simulation_plan *plan = &work->profile->plan;
    saving saved;
    variant changed = {*plan, FLECK_TRANSPARENCY_OIT};
    if (try_variant(work, &changed, &saved))
        add_timed_cause(work, NULL, "sorting",
                        "A `layer` that is all `additive` is not sorted, so give those renders "
                        "their own.",
                        &saved);

    // No substep is longer than 1/30 s. A one-shot would be at another age in the variant.
    changed = (variant){*plan, FLECK_TRANSPARENCY_SORT};
    changed.plan.fps = 30;
    if (plan->fps < 30 && simulation_summary(plan).endless && try_variant(work, &changed, &saved))
        add_timed_cause(work, NULL, "substeps",
                        "Below 30 frames a second, any motion but `force` and linear `drag` takes "
                        "several steps a frame.",
                        &saved);

    changed.plan = *plan;
    changed.plan.fixed_step = 0;
    if (plan->fixed_step > 0 && try_variant(work, &changed, &saved))
        add_timed_cause(work, NULL, "fixed step", "Lengthen it, so that a frame takes fewer.",
                        &saved);

    try_fewer_particles(work);
}

bool find_causes(const profiler *profile, fleck_description *description,
                 const fleck_effect_definition *definition, fleck_error *error)
{
    fleck_description *scratch = fleck_description_create("fleck", NULL, error);
    if (!scratch)
        return false;
    search work = {.profile = profile,
                   .description = description,
                   .definition = definition,
                   .backup = fleck_node_at(fleck_description_root(scratch), "emitter"),
                   .emitter = -1,
                   .deadline = clock_seconds() + max_seconds,
                   .complete = true};
    fleck_node_set_empty(profile->report, "causes", FLECK_NODE_LIST);

    try_whole_effect(&work);
    for (work.emitter = 0; work.emitter < profile->emitters; work.emitter++) {
        fleck_node_set_empty(reported_emitter(&work), "renders", FLECK_NODE_LIST);
        // An inner effect's emitters lie in another file, which is not changed.
        if (work.complete && described_emitter(&work) &&
            number_at(reported_emitter(&work), "peak_particles") > 0)
            try_emitter(&work);
    }
    fleck_node_set_bool(profile->report, "causes_complete", work.complete);

    const bool intact =
        fleck_description_intact(scratch, error) && fleck_description_intact(description, error);
    fleck_description_destroy(scratch);
    return intact;
}
