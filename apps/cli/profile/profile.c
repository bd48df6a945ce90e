// fleck profile: where an effect's time and memory go.
#include "profiler.h"

#include "cli/command.h"
#include "cli/drawing.h"
#include "cli/effects.h"
#include "common/framing.h"
#include "common/gpu.h"
#include "fleck/file.h"
#include "fleck/import.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct profile_options {
    double time;
    int frames, instances;
    bool gl, json, brief;
    int renderer; // one more than its kind, or 0
    simulation_options simulation;
} profile_options;

// What is sampled in each frame. Each emitter has the second list to itself.
enum { LIVE, STEP, DRAW, GL, FRAME_SERIES };
enum { EMITTER_LIVE, BIRTH, UPDATE, REMOVAL, EMITTER_SERIES };

static double *series(const profiler *profile, int index)
{
    return profile->samples + (size_t)index * (size_t)profile->frames;
}

static int emitter_series(int emitter, int which)
{
    return FRAME_SERIES + emitter * EMITTER_SERIES + which;
}

static double quantile(const profiler *profile, int index, int count, double fraction)
{
    return quantile_of(series(profile, index), count, fraction);
}

static void report_quantile(const profiler *profile, fleck_node *node, const char *key, int index,
                            double fraction)
{
    fleck_node_set_number(node, key, quantile(profile, index, profile->frames, fraction));
}

static bool warm_up(const profiler *profile, simulation *sim, bool timed, fleck_error *error)
{
    simulation_plan plan = profile->plan;
    plan.timed = timed;
    if (!simulation_open(sim, &plan, error))
        return false;
    simulation_advance(sim, profile->warm_up);
    return true;
}

static void place_camera(profiler *profile, const simulation *warm)
{
    orbit camera = orbit_defaults(simulation_summary(&profile->plan).dimensions);
    if (profile->plan.compute) {
        framing_fit_plan(&profile->plan, 1280, 720, &camera);
    } else {
        framing *framer = framing_create(&camera);
        framing_add(framer, warm->world);
        framing_fit(framer, true, 1280, 720, &camera);
        framing_destroy(framer);
    }
    profile->camera = orbit_camera(&camera, 1280, 720);
}

// The time once the GPU has caught up.
static double finished_at(const profiler *profile)
{
    if (profile->plan.compute)
        fleck_compute_finish(profile->plan.compute);
    return clock_seconds();
}

static bool time_frames(profiler *profile, fleck_error *error)
{
    fleck_view *view =
        create_profile_view(&(variant){profile->plan, FLECK_TRANSPARENCY_SORT}, error);
    simulation sim;
    if (!view || !warm_up(profile, &sim, false, error)) {
        fleck_view_destroy(view);
        return false;
    }
    place_camera(profile, &sim);
    fleck_compute_prepare(sim.world, profile->plan.effects[0], view, &profile->camera);
    const fleck_draw_list *list = fleck_view_draw(view, sim.world, &profile->camera);
    for (int i = 0; i < profile->frames; i++) {
        double start = finished_at(profile);
        simulation_step(&sim, 1 / profile->plan.fps);
        double stepped = finished_at(profile);
        list = fleck_view_draw(view, sim.world, &profile->camera);
        series(profile, DRAW)[i] = (finished_at(profile) - stepped) * 1e9;
        series(profile, STEP)[i] = (stepped - start) * 1e9;
        series(profile, LIVE)[i] = (double)simulation_measure(&sim).particles;
    }
    fleck_world_stats stats = simulation_measure(&sim);
    fleck_node *report = profile->report;
    report_quantile(profile, report, "particles", LIVE, 0.5);
    report_quantile(profile, report, "peak_particles", LIVE, 1);
    report_quantile(profile, report, "step_ns", STEP, 0.5);
    report_quantile(profile, report, "worst_step_ns", STEP, 1);
    report_quantile(profile, report, "draw_ns", DRAW, 0.5);
    report_quantile(profile, report, "worst_draw_ns", DRAW, 1);
    fleck_node_set_number(report, "batches", list->batch_count);
    fleck_node_set_number(report, "bytes", (double)stats.bytes);
    if (profile->plan.compute) {
        fleck_compute_stats device = {.size = sizeof device};
        fleck_compute_measure(profile->plan.compute, &device);
        fleck_node_set_number(report, "gpu_bytes", (double)device.bytes);
    }
    fleck_node_set_number(report, "slots", (double)stats.slots);
    fleck_node_set_number(report, "dropped", (double)stats.dropped);
    fleck_node_set_text(report, "simd", fleck_simd_name(stats.simd));
    fleck_node_set_number(report, "threads", stats.threads);
    fleck_node_set_number(report, "frames", profile->frames);
    warn_of_shedding(simulation_measure(&sim));
    fleck_view_destroy(view);
    simulation_close(&sim);
    return true;
}

// Over all instances.
static fleck_emitter_stats measure_emitter(const simulation *sim, int emitter)
{
    fleck_emitter_stats sum = {0};
    for (fleck_instance instance = {0, 0}; simulation_next(sim, &instance);) {
        fleck_emitter_stats one = {.size = sizeof one};
        fleck_emitter_measure(sim->world, instance, emitter, &one);
        sum.particles += one.particles;
        sum.on_gpu |= one.on_gpu;
        sum.bytes += one.bytes;
        sum.birth_seconds += one.birth_seconds;
        sum.update_seconds += one.update_seconds;
        sum.removal_seconds += one.removal_seconds;
    }
    return sum;
}

// A run of its own, because reading the clock for each emitter would slow the frames' timing.
static bool time_emitters(profiler *profile, fleck_error *error)
{
    simulation sim;
    if (!warm_up(profile, &sim, true, error))
        return false;
    for (int i = 0; i < profile->frames; i++) {
        simulation_step(&sim, 1 / profile->plan.fps);
        for (int emitter = 0; emitter < profile->emitters; emitter++) {
            fleck_emitter_stats sum = measure_emitter(&sim, emitter);
            series(profile, emitter_series(emitter, EMITTER_LIVE))[i] = (double)sum.particles;
            series(profile, emitter_series(emitter, BIRTH))[i] = sum.birth_seconds * 1e9;
            series(profile, emitter_series(emitter, UPDATE))[i] = sum.update_seconds * 1e9;
            series(profile, emitter_series(emitter, REMOVAL))[i] = sum.removal_seconds * 1e9;
        }
    }
    for (int i = 0; i < profile->emitters; i++) {
        fleck_node *node = fleck_node_at(profile->report, "emitters[+]");
        fleck_node_set_text(node, "name", fleck_effect_emitter(profile->plan.effects[0], i)->name);
        report_quantile(profile, node, "particles", emitter_series(i, EMITTER_LIVE), 0.5);
        report_quantile(profile, node, "peak_particles", emitter_series(i, EMITTER_LIVE), 1);
        report_quantile(profile, node, "birth_ns", emitter_series(i, BIRTH), 0.5);
        report_quantile(profile, node, "update_ns", emitter_series(i, UPDATE), 0.5);
        report_quantile(profile, node, "removal_ns", emitter_series(i, REMOVAL), 0.5);
        fleck_node_set_number(node, "bytes", (double)measure_emitter(&sim, i).bytes);
        if (profile->plan.compute)
            fleck_node_set_bool(node, "on_gpu", measure_emitter(&sim, i).on_gpu);
    }
    simulation_close(&sim);
    return true;
}

// From the draw list to pixels in memory. Reading them back is what waits for the device.
static bool time_pictures(profiler *profile, frame_renderer *renderer, fleck_error *error)
{
    fleck_gl_look look = fleck_gl_look_defaults();
    look.color_space = simulation_summary(&profile->plan).color_space;
    simulation sim;
    if (!warm_up(profile, &sim, false, error))
        return false;
    uint8_t *pixels = malloc((size_t)profile->camera.width * (size_t)profile->camera.height * 4);
    int frames = FLECK_MIN(profile->frames, 9);
    bool drawn = pixels || fleck_fail_memory(error, "fleck");
    for (int i = 0; drawn && i < frames; i++) {
        simulation_step(&sim, 1 / profile->plan.fps);
        double start = clock_seconds();
        drawn = frame_renderer_draw(renderer, sim.world, &profile->camera, &look,
                                    FLECK_TRANSPARENCY_SORT, error) &&
                frame_renderer_read(renderer, pixels, error);
        series(profile, GL)[i] = (clock_seconds() - start) * 1e9;
    }

    int draw_calls;
    const char *device = frame_renderer_measure(renderer, &draw_calls);
    fleck_node_set_number(profile->report, "gl_ns", quantile(profile, GL, frames, 0.5));
    fleck_node_set_number(profile->report, "draw_calls", draw_calls);
    fleck_node_set_text(profile->report, "device", device);
    free(pixels);
    simulation_close(&sim);
    return drawn;
}

static bool print_json(const fleck_node *report, fleck_error *error)
{
    size_t size = fleck_node_print(report, NULL, 0) + 1;
    char *text = malloc(size);
    if (!text)
        return fleck_fail_memory(error, "fleck");
    fleck_node_print(report, text, size);
    fputs(text, stdout);
    free(text);
    return true;
}

// The effect is read again, as a description that can be changed.
static bool explain(const profiler *profile, fleck_error *error)
{
    fleck_effect_definition definition = fleck_file_definition(NULL);
    definition.cache = fleck_asset_cache_create(NULL, NULL);
    fleck_description *description =
        fleck_description_import(profile->plan.paths[0], &definition, error);
    const bool explained = description && find_detail(profile, description, error) &&
                           find_causes(profile, description, &definition, error);
    fleck_description_destroy(description);
    fleck_asset_cache_destroy(definition.cache);
    return explained;
}

// `renderer` is NULL if neither the GPU nor pictures are timed.
static bool time_all(frame_renderer *renderer, void *user, fleck_error *error)
{
    profiler *profile = user;
    simulation_plan *plan = &profile->plan;
    if (gpu_is_wanted(plan)) {
        plan->compute = gpu_create(renderer, gpu_definition(plan, GPU_WAITS), error);
        if (!plan->compute)
            return false;
    }

    const bool timed = time_frames(profile, error) &&
                       (!profile->pictures || time_pictures(profile, renderer, error)) &&
                       time_emitters(profile, error);
    fleck_compute_destroy(plan->compute);
    plan->compute = NULL; // causes are looked for on the CPU
    return timed;
}

static int measure(profiler *profile, const profile_options *options)
{
    fleck_error error;
    if (profile->pictures || gpu_is_wanted(&profile->plan)) {
        const renderer_kind kind = (renderer_kind)FLECK_MAX(options->renderer - 1, 0);
        const int status = with_headless_renderer(kind, time_all, profile);
        if (status != EXIT_DONE)
            return status;
    } else if (!time_all(NULL, profile, &error)) {
        return fail_with(&error);
    }
    if (!options->brief && !explain(profile, &error))
        return fail_with(&error);

    if (options->json && !print_json(profile->report, &error))
        return fail_with(&error);
    if (!options->json)
        print_profile(profile->report);
    return EXIT_DONE;
}

static int profile_plan(const profile_options *options, const simulation_plan *plan)
{
    fleck_effect_info about = simulation_summary(plan);
    profiler profile = {.plan = *plan,
                        .warm_up = options->time,
                        .frames = options->frames,
                        .pictures = options->gl || options->renderer,
                        .emitters = about.emitter_count};
    profile.plan.threads = FLECK_MAX(options->simulation.threads, 1);
    profile.plan.copies = FLECK_MAX(options->instances, 1);
    // A one-shot is timed over its life, and an endless effect once it has settled.
    if (isnan(profile.warm_up))
        profile.warm_up = about.endless ? simulation_preview_time(plan) : 0;
    if (!profile.frames)
        profile.frames =
            about.endless
                ? 120
                : (int)FLECK_CLAMP((about.duration - profile.warm_up) * plan->fps, 1, 600);
    if (check_steps(plan, profile.warm_up) != EXIT_DONE)
        return EXIT_USAGE;
    fleck_error error;
    fleck_fail_memory(&error, "fleck");
    fleck_description *document = fleck_description_create("fleck", NULL, &error);
    profile.report = document ? fleck_description_root(document) : NULL;
    profile.samples = calloc((size_t)emitter_series(profile.emitters, 0) * (size_t)profile.frames,
                             sizeof(double));
    int status = document && profile.samples ? measure(&profile, options) : fail_with(&error);
    free(profile.samples);
    fleck_description_destroy(document);
    return status;
}

static int run(word_list files, const void *values)
{
    const profile_options *options = values;
    effect_set loaded;
    int status = effect_set_load(&loaded, files, &options->simulation);
    if (status == EXIT_DONE)
        status = profile_plan(options, &loaded.plan);
    effect_set_release(&loaded);
    return status;
}

static const option option_table[] = {
    {"--time", "S", "of warm-up (until an endless effect has settled)",
     STORE(NUMBER, profile_options, time), .max = 1e9},
    {"--frames", "N", "to time (120, or a one-shot's life)",
     STORE(INTEGER, profile_options, frames), .min = 1, .max = 1e6},
    {"--instances", "K", "copies to play at once (1)", STORE(INTEGER, profile_options, instances),
     .min = 1, .max = 1e6},
    {"--gl", NULL, "also time whole pictures of 1280x720 through OpenGL",
     STORE(FLAG, profile_options, gl)},
    {"--renderer", "none|" RENDERER_NAMES, "as --gl, through this API",
     STORE(CHOICE, profile_options, renderer)},
    {"--brief", NULL, "only the times and counts, without looking for their causes",
     STORE(FLAG, profile_options, brief)},
    {"--json", NULL, "print JSON, with times in nanoseconds", STORE(FLAG, profile_options, json)},
    {0}};

const command profile_command = {
    .name = "profile",
    .usage = "FILE [OPTIONS]",
    .summary = "Times each stage and emitter, and says what makes an effect slow.",
    .details = "It uses one thread unless --threads says otherwise, and culls nothing.",
    .example = "fleck profile campfire.fleck.json --instances 100",
    .min_files = 1,
    .max_files = 1,
    .options = {sizeof(profile_options),
                {{option_table, 0},
                 {simulation_option_table, offsetof(profile_options, simulation)}}},
    .run = run,
};
