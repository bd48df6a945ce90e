#include "bake.h"

#include "animation.h"
#include "framing.h"
#include "sheet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The fraction of the progress bar that framing gets.
static const double framing_fraction = 0.1;

// Finds "%d" or "%04d" in the file's name. The path is never given to printf as a format.
static const char *find_number(const char *path, int *digits, const char **rest)
{
    for (const char *at = strchr(fleck_path_file_name(path), '%'); at; at = strchr(at + 1, '%')) {
        size_t length = strspn(at + 1, "0123456789");
        if (length <= 2 && at[1 + length] == 'd') {
            *digits = (int)strtol(at + 1, NULL, 10);
            *rest = at + length + 2;
            return at;
        }
    }
    return NULL;
}

bake_kind bake_kind_of(const char *output)
{
    int digits;
    const char *rest;
    if (fleck_path_ends_with(output, ".png"))
        return find_number(output, &digits, &rest) ? BAKE_SEQUENCE : BAKE_SHEET;
    if (fleck_path_ends_with(output, ".gif"))
        return BAKE_GIF;
    return fleck_path_ends_with(output, ".webp") ? BAKE_WEBP : BAKE_UNKNOWN;
}

int bake_max_fps(bake_kind kind)
{
    // Browsers show a frame of 10 ms or less for 100 ms. A GIF counts in 10 ms, and a WebP in 1.
    if (kind == BAKE_GIF)
        return 50;
    return kind == BAKE_WEBP ? 90 : 0;
}

bake_job bake_defaults(const simulation_plan *plan, const char *output)
{
    fleck_effect_info summary = simulation_summary(plan);
    bake_job job = {.plan = *plan,
                    .output = output,
                    .shard = 1,
                    .shard_count = 1,
                    .quality = 100,
                    .width = 256,
                    .height = 256,
                    .camera = orbit_defaults(summary.dimensions),
                    .fit_camera = true,
                    .look = fleck_gl_look_defaults()};
    job.look.color_space = summary.color_space;
    return job;
}

// A loop first runs for whole periods, until nothing is left that was born before it settled.
static double first_time(const bake_job *job)
{
    if (!job->loop)
        return job->start;
    fleck_effect_info summary = simulation_summary(&job->plan);
    double period = job->frames / job->plan.fps;
    return job->start + period * ceil((summary.duration + summary.lifetime) / period);
}

static void frame_path(const char *pattern, int number, fleck_path path)
{
    int digits = 0;
    const char *rest = "";
    const char *mark = find_number(pattern, &digits, &rest);
    FLECK_ASSERT(mark);
    fleck_path_format(path, "%.*s%0*d%s", (int)(mark - pattern), pattern, digits, number, rest);
}

bool bake_check_output(const bake_job *job, fleck_error *error)
{
    const bake_kind kind = bake_kind_of(job->output);
    if (kind != BAKE_SEQUENCE)
        return fleck_check_output(job->inputs, job->output, error) &&
               (kind != BAKE_SHEET || sheet_check_atlas(job, error));

    // Other shards' frames too, so that all shards refuse or none does.
    for (int i = 0; i < job->frames; i++) {
        fleck_path path;
        frame_path(job->output, i, path);
        if (!fleck_check_output(job->inputs, path, error))
            return false;
    }
    return true;
}

bool bake_prepare(bake_job *job, fleck_error *error)
{
    bake_kind kind = bake_kind_of(job->output);
    fleck_effect_info summary = simulation_summary(&job->plan);
    if (kind == BAKE_UNKNOWN)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, job->output, NULL,
                          "the name must end in .png, .gif or .webp");
    if (job->shard_count > 1 && kind != BAKE_SEQUENCE)
        return fleck_fail(
            error, FLECK_ERROR_ARGUMENT, job->output, NULL,
            "shards each write their own frames, so name a sequence, such as f%%04d.png");

    if (!job->frames) {
        double seconds = summary.endless ? 2 : fmin(summary.duration - job->start, 10);
        job->frames = (int)FLECK_CLAMP(ceil(seconds * job->plan.fps - 1e-6), 1, BAKE_MAX_FRAMES);
    }
    if (!job->columns)
        job->columns = (int)ceil(sqrt(job->frames));
    if (first_time(job) * job->plan.fps > SIMULATION_MAX_STEPS)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, job->output, NULL,
                          "the first frame comes after %g seconds, which is more than %g steps",
                          first_time(job), SIMULATION_MAX_STEPS);

    if (kind == BAKE_SHEET && !sheet_check_size(job, error))
        return false;
    if (kind == BAKE_WEBP && !animation_check_webp_size(job, error))
        return false;
    return bake_check_output(job, error);
}

static bool report_progress(const bake_job *job, double fraction, fleck_error *error)
{
    return !job->progress || job->progress(job->progress_user, fraction) ||
           fleck_fail(error, FLECK_OK, job->output, NULL, "the bake was cancelled");
}

static bool open_simulation(const bake_job *job, simulation *sim, fleck_error *error)
{
    simulation_plan plan = job->plan;
    plan.period = job->loop ? job->frames / plan.fps : 0;
    return simulation_open(sim, &plan, error);
}

// Steps to a frame, and asks on the way whether to go on, since a warm-up may be long.
static bool reach_frame(const bake_job *job, simulation *sim, int frame, double fraction,
                        fleck_error *error)
{
    double fps = job->plan.fps, time = first_time(job) + frame / fps;
    while (report_progress(job, fraction, error)) {
        double next = fmin((round(sim->time * fps) + 16) / fps, time);
        simulation_advance(sim, next);
        if (next == time)
            return true;
    }
    return false;
}

// Every shard looks at every frame, so they all find the same camera.
static bool fit_camera(const bake_job *job, orbit *camera, fleck_error *error)
{
    simulation sim;
    if (!open_simulation(job, &sim, error))
        return false;

    framing *framer = framing_create(camera);
    bool ok = framer || fleck_fail_memory(error, job->output);
    for (int i = 0; ok && i < job->frames; i++) {
        ok = reach_frame(job, &sim, i, framing_fraction * i / job->frames, error);
        framing_add(framer, sim.world);
    }
    framing_fit(framer, true, job->width, job->height, camera);
    framing_destroy(framer);
    simulation_close(&sim);
    return ok;
}

// Where the frames go: a sheet, an animation, or with neither a file each.
typedef struct frame_sink {
    const bake_job *job;
    bitmap sheet;
    animation *encoder;
} frame_sink;

static bool sink_open(frame_sink *sink, fleck_error *error)
{
    const bake_kind kind = bake_kind_of(sink->job->output);
    if (kind == BAKE_SEQUENCE)
        return true;
    if (kind == BAKE_SHEET)
        return sheet_create(sink->job, &sink->sheet, error);

    sink->encoder = animation_create(sink->job, error);
    return sink->encoder != NULL;
}

static bool sink_add(frame_sink *sink, int index, bitmap *frame, fleck_error *error)
{
    if (sink->encoder)
        return animation_add(sink->encoder, frame, error);
    if (sink->sheet.pixels) {
        sheet_place(sink->job, &sink->sheet, index, frame);
        return true;
    }

    fleck_path path;
    frame_path(sink->job->output, index, path);
    return bitmap_save_png(frame, sink->job->inputs, path, error);
}

static bool sink_save(frame_sink *sink, fleck_error *error)
{
    if (sink->encoder)
        return animation_save(sink->encoder, error);
    if (sink->sheet.pixels)
        return sheet_save(sink->job, &sink->sheet, error);
    return true;
}

static bool draw_frames(frame_sink *sink, frame_renderer *renderer, simulation *sim, bitmap *frame,
                        fleck_error *error)
{
    const bake_job *job = sink->job;
    const fleck_camera camera = orbit_camera(&job->camera, job->width, job->height);
    for (int i = 0; i < job->frames; i++) {
        double fraction = framing_fraction + (1 - framing_fraction) * i / job->frames;
        if (!reach_frame(job, sim, i, fraction, error))
            return false;
        if (i % job->shard_count != job->shard - 1)
            continue;

        if (!frame_renderer_draw(renderer, sim->world, &camera, &job->look, job->transparency,
                                 error))
            return false;
        if (!frame_renderer_read(renderer, frame->pixels, error) ||
            !sink_add(sink, i, frame, error))
            return false;
    }
    return report_progress(job, 1, error);
}

bool bake_run(const bake_job *job, frame_renderer *renderer, fleck_error *error)
{
    bake_job settled = *job;
    simulation sim;
    if (!bake_prepare(&settled, error) ||
        (job->fit_camera && !fit_camera(&settled, &settled.camera, error)) ||
        !open_simulation(&settled, &sim, error))
        return false;

    // A picture that is kept has time for every point of a trail.
    renderer->view_definition.trail_tolerance = 0;
    bitmap frame;
    frame_sink sink = {.job = &settled};
    bool done = bitmap_create(&frame, job->width, job->height, error) && sink_open(&sink, error) &&
                draw_frames(&sink, renderer, &sim, &frame, error) && sink_save(&sink, error);
    if (job->stats)
        *job->stats = simulation_measure(&sim);

    animation_destroy(sink.encoder);
    free(sink.sheet.pixels);
    free(frame.pixels);
    simulation_close(&sim);
    return done;
}
