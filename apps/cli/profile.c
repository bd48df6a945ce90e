// fleck profile: where an effect's time and memory go.
#include "command.h"

#include "common/framing.h"
#include "fleck/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// What is sampled in each frame. Each emitter has the second list to itself.
enum { LIVE, STEP, DRAW, GL, FRAME_SERIES };
enum { EMITTER_LIVE, BIRTH, UPDATE, REMOVAL, EMITTER_SERIES };

typedef struct profile {
    stage_plan plan;
    double warm_up;
    int frames, emitters;
    double *samples; // a run of `frames` for each series
    fleck_camera camera;
    fleck_node *report; // as --json prints it
} profile;

static double *series(const profile *study, int index)
{
    return study->samples + (size_t)index * (size_t)study->frames;
}

static int emitter_series(int emitter, int which)
{
    return FRAME_SERIES + emitter * EMITTER_SERIES + which;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median is at share 0.5, and the largest at 1.
static double quantile(const profile *study, int index, int count, double share)
{
    qsort(series(study, index), (size_t)count, sizeof(double), compare_doubles);
    return round(series(study, index)[(int)round((count - 1) * share)]);
}

static void report_quantile(const profile *study, fleck_node *node, const char *key, int index,
                            double share)
{
    fleck_node_set_number(node, key, quantile(study, index, study->frames, share));
}

static bool warm_up(const profile *study, stage *scene, bool timed, fleck_error *error)
{
    stage_plan plan = study->plan;
    plan.timed = timed;
    if (!stage_open(scene, &plan, error))
        return false;
    stage_advance(scene, study->warm_up);
    return true;
}

static bool time_frames(profile *study, fleck_error *error)
{
    fleck_effect_info about = stage_summary(&study->plan);
    fleck_view_definition definition = fleck_view_defaults();
    definition.cull = false;
    definition.color_space = about.color_space;
    fleck_view *view = fleck_view_create(&definition, error);
    stage scene;
    if (!view || !warm_up(study, &scene, false, error)) {
        fleck_view_destroy(view);
        return false;
    }
    orbit camera = orbit_defaults(about.dimensions);
    framing *frame = framing_create(&camera);
    framing_add(frame, scene.world);
    framing_fit(frame, true, 1280, 720, &camera);
    framing_destroy(frame);
    study->camera = orbit_camera(&camera, 1280, 720);
    const fleck_draw_list *list = fleck_view_draw(view, scene.world, &study->camera);
    for (int i = 0; i < study->frames; i++) {
        double start = clock_seconds();
        stage_step(&scene, 1 / study->plan.fps);
        double stepped = clock_seconds();
        list = fleck_view_draw(view, scene.world, &study->camera);
        series(study, DRAW)[i] = (clock_seconds() - stepped) * 1e9;
        series(study, STEP)[i] = (stepped - start) * 1e9;
        series(study, LIVE)[i] = (double)stage_measure(&scene).particles;
    }
    fleck_world_stats stats = stage_measure(&scene);
    fleck_node *report = study->report;
    report_quantile(study, report, "particles", LIVE, 0.5);
    report_quantile(study, report, "peak_particles", LIVE, 1);
    report_quantile(study, report, "step_ns", STEP, 0.5);
    report_quantile(study, report, "worst_step_ns", STEP, 1);
    report_quantile(study, report, "draw_ns", DRAW, 0.5);
    report_quantile(study, report, "worst_draw_ns", DRAW, 1);
    fleck_node_set_number(report, "batches", list->batch_count);
    fleck_node_set_number(report, "bytes", (double)stats.bytes);
    fleck_node_set_number(report, "slots", (double)stats.slots);
    fleck_node_set_number(report, "dropped", (double)stats.dropped);
    fleck_node_set_text(report, "simd", fleck_simd_name(stats.simd));
    fleck_node_set_number(report, "threads", stats.threads);
    fleck_node_set_number(report, "frames", study->frames);
    warn_of_shedding(stage_measure(&scene));
    fleck_view_destroy(view);
    stage_close(&scene);
    return true;
}

// Over all instances.
static fleck_emitter_stats measure_emitter(const stage *scene, int emitter)
{
    fleck_emitter_stats sum = {0};
    for (fleck_instance instance = {0, 0}; stage_next(scene, &instance);) {
        fleck_emitter_stats one = {.size = sizeof one};
        fleck_emitter_measure(scene->world, instance, emitter, &one);
        sum.particles += one.particles;
        sum.bytes += one.bytes;
        sum.birth_seconds += one.birth_seconds;
        sum.update_seconds += one.update_seconds;
        sum.removal_seconds += one.removal_seconds;
    }
    return sum;
}

// A run of its own, because reading the clock for each emitter would slow the frames' timing.
static bool time_emitters(profile *study, fleck_error *error)
{
    stage scene;
    if (!warm_up(study, &scene, true, error))
        return false;
    for (int i = 0; i < study->frames; i++) {
        stage_step(&scene, 1 / study->plan.fps);
        for (int emitter = 0; emitter < study->emitters; emitter++) {
            fleck_emitter_stats sum = measure_emitter(&scene, emitter);
            series(study, emitter_series(emitter, EMITTER_LIVE))[i] = (double)sum.particles;
            series(study, emitter_series(emitter, BIRTH))[i] = sum.birth_seconds * 1e9;
            series(study, emitter_series(emitter, UPDATE))[i] = sum.update_seconds * 1e9;
            series(study, emitter_series(emitter, REMOVAL))[i] = sum.removal_seconds * 1e9;
        }
    }
    for (int i = 0; i < study->emitters; i++) {
        fleck_node *node = fleck_node_at(study->report, "emitters[+]");
        fleck_node_set_text(node, "name", fleck_effect_emitter(study->plan.effects[0], i)->name);
        report_quantile(study, node, "particles", emitter_series(i, EMITTER_LIVE), 0.5);
        report_quantile(study, node, "peak_particles", emitter_series(i, EMITTER_LIVE), 1);
        report_quantile(study, node, "birth_ns", emitter_series(i, BIRTH), 0.5);
        report_quantile(study, node, "update_ns", emitter_series(i, UPDATE), 0.5);
        report_quantile(study, node, "removal_ns", emitter_series(i, REMOVAL), 0.5);
        fleck_node_set_number(node, "bytes", (double)measure_emitter(&scene, i).bytes);
    }
    stage_close(&scene);
    return true;
}

// From the draw list to pixels in memory. Reading them back is what waits for the device.
static bool time_gl(painter *artist, void *user, fleck_error *error)
{
    profile *study = user;
    fleck_gl_look look = fleck_gl_look_defaults();
    look.color_space = stage_summary(&study->plan).color_space;
    stage scene;
    if (!warm_up(study, &scene, false, error))
        return false;
    uint8_t *pixels = malloc((size_t)study->camera.width * (size_t)study->camera.height * 4);
    int frames = FLECK_MIN(study->frames, 9);
    bool drawn = pixels || fleck_fail_memory(error, "fleck");
    for (int i = 0; drawn && i < frames; i++) {
        stage_step(&scene, 1 / study->plan.fps);
        double start = clock_seconds();
        drawn = painter_paint(artist, scene.world, &study->camera, &look, FLECK_TRANSPARENCY_SORT,
                              error);
        fleck_gl_canvas_read(artist->canvas, pixels);
        series(study, GL)[i] = (clock_seconds() - start) * 1e9;
    }
    fleck_gl_stats stats = {.size = sizeof stats};
    fleck_gl_measure(artist->renderer, &stats);
    fleck_node_set_number(study->report, "gl_ns", quantile(study, GL, frames, 0.5));
    fleck_node_set_number(study->report, "draw_calls", stats.draw_calls);
    fleck_node_set_text(study->report, "device", stats.device);
    free(pixels);
    stage_close(&scene);
    return drawn;
}

static double number_at(const fleck_node *node, const char *key)
{
    return fleck_node_number(fleck_node_find(node, key), 0);
}

static const char *text_at(const fleck_node *node, const char *key)
{
    return fleck_node_text(fleck_node_find(node, key), "");
}

static void print_time(const fleck_node *report, const char *title, const char *key)
{
    double time = number_at(report, key);
    printf("%-10s %10.3f ms a frame %9.2f ns a particle", title, time / 1e6,
           time / fmax(number_at(report, "particles"), 1));
}

static void print_text(const fleck_node *report)
{
    printf("%.0f particles (peak %.0f, %.0f dropped), %.0f KiB, %s, threads: %.0f; medians of %.0f "
           "frames\n\n",
           number_at(report, "particles"), number_at(report, "peak_particles"),
           number_at(report, "dropped"), number_at(report, "bytes") / 1024, text_at(report, "simd"),
           number_at(report, "threads"), number_at(report, "frames"));
    print_time(report, "step", "step_ns");
    printf("   worst %.3f ms\n", number_at(report, "worst_step_ns") / 1e6);
    print_time(report, "draw list", "draw_ns");
    printf("   worst %.3f ms, batches: %.0f\n", number_at(report, "worst_draw_ns") / 1e6,
           number_at(report, "batches"));
    if (fleck_node_find(report, "gl_ns")) {
        print_time(report, "picture", "gl_ns");
        printf("   draw calls: %.0f, on %s\n", number_at(report, "draw_calls"),
               text_at(report, "device"));
    }
    printf("\n%-20s %10s %10s %10s %10s %10s %10s\n", "emitter", "particles", "peak", "birth ms",
           "update ms", "removal ms", "KiB");
    const fleck_node *emitters = fleck_node_find(report, "emitters");
    for (int i = 0; i < fleck_node_count(emitters); i++) {
        const fleck_node *node = fleck_node_child(emitters, i);
        printf("%-20s %10.0f %10.0f %10.3f %10.3f %10.3f %10.0f\n", text_at(node, "name"),
               number_at(node, "particles"), number_at(node, "peak_particles"),
               number_at(node, "birth_ns") / 1e6, number_at(node, "update_ns") / 1e6,
               number_at(node, "removal_ns") / 1e6, number_at(node, "bytes") / 1024);
    }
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

static int measure(profile *study, const arguments *given)
{
    fleck_error error;
    if (!time_frames(study, &error))
        return fail_with(&error);
    if (given->gl && with_headless_painter(time_gl, study) != EXIT_DONE)
        return EXIT_BAD_INPUT;
    if (!time_emitters(study, &error) || (given->json && !print_json(study->report, &error)))
        return fail_with(&error);
    if (!given->json)
        print_text(study->report);
    return EXIT_DONE;
}

static int study_plan(const arguments *given, const stage_plan *plan)
{
    fleck_effect_info about = stage_summary(plan);
    profile study = {.plan = *plan,
                     .warm_up = given->time,
                     .frames = given->frames,
                     .emitters = about.emitter_count};
    study.plan.threads = FLECK_MAX(given->threads, 1);
    study.plan.copies = FLECK_MAX(given->instances, 1);
    // A one-shot is timed over its life, and an endless effect once it has settled.
    if (isnan(study.warm_up))
        study.warm_up = about.endless ? stage_telling_time(plan) : 0;
    if (!study.frames)
        study.frames = about.endless
                           ? 120
                           : (int)FLECK_CLAMP((about.duration - study.warm_up) * plan->fps, 1, 600);
    if (check_steps(plan, study.warm_up) != EXIT_DONE)
        return EXIT_USAGE;
    fleck_error error;
    fleck_fail_memory(&error, "fleck");
    fleck_description *document = fleck_description_create("fleck", NULL, &error);
    study.report = document ? fleck_description_root(document) : NULL;
    study.samples =
        calloc((size_t)emitter_series(study.emitters, 0) * (size_t)study.frames, sizeof(double));
    int status = document && study.samples ? measure(&study, given) : fail_with(&error);
    free(study.samples);
    fleck_description_destroy(document);
    return status;
}

static int run(const arguments *given)
{
    cast loaded;
    int status = cast_load(&loaded, given);
    if (status == EXIT_DONE)
        status = study_plan(given, &loaded.plan);
    cast_release(&loaded);
    return status;
}

static const option options[] = {
    {"--time", "S", "of warm-up (until an endless effect has settled)", STORE(NUMBER, time),
     .max = 1e9},
    {"--frames", "N", "to time (120, or a one-shot's life)", STORE(INTEGER, frames), .min = 1,
     .max = 1e6},
    {"--instances", "K", "copies to play at once (1)", STORE(INTEGER, instances), .min = 1,
     .max = 1e6},
    {"--gl", NULL, "also time whole pictures of 1280x720 through OpenGL", STORE(FLAG, gl)},
    {"--json", NULL, "print JSON, with times in nanoseconds", STORE(FLAG, json)},
    {0}};

const command profile_command = {
    .name = "profile",
    .usage = "FILE [OPTIONS]",
    .summary = "Times each stage and emitter, and counts particles and memory.",
    .details = "It uses one thread unless --threads says otherwise, and culls nothing.",
    .example = "fleck profile campfire.fleck.json --instances 100",
    .min_files = 1,
    .max_files = 1,
    .options = {options, simulating_options},
    .run = run,
};
