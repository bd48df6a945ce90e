#include "bake.h"

#include "animation.h"
#include "framing.h"
#include "gpu.h"
#include "sheet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The fraction of the progress bar that framing gets.
static const double framing_fraction = 0.3;

// Fitting draws frames of this size, and of a long bake only so many.
enum { PROBE_SIDE = 256, MAX_PROBED_FRAMES = 120 };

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
                    .trim = (float)BAKE_DEFAULT_TRIM,
                    .window = CROP_WHOLE,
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

void bake_count_frames(bake_job *job)
{
    fleck_effect_info summary = simulation_summary(&job->plan);
    if (!job->frames) {
        double seconds = summary.endless ? 2 : fmin(summary.duration - job->start, 10);
        job->frames = (int)FLECK_CLAMP(ceil(seconds * job->plan.fps - 1e-6), 1, BAKE_MAX_FRAMES);
    }
    if (!job->columns)
        job->columns = (int)ceil(sqrt(job->frames));
}

bool bake_prepare(bake_job *job, fleck_error *error)
{
    bake_kind kind = bake_kind_of(job->output);
    if (kind == BAKE_UNKNOWN)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, job->output, NULL,
                          "the name must end in .png, .gif or .webp");
    if (job->shard_count > 1 && kind != BAKE_SEQUENCE)
        return fleck_fail(
            error, FLECK_ERROR_ARGUMENT, job->output, NULL,
            "shards each write their own frames, so name a sequence, such as f%%04d.png");

    bake_count_frames(job);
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

static bool open_simulation(const bake_job *job, simulation_plan plan, simulation *sim,
                            fleck_error *error)
{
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

// By the particles' bounding spheres, which hold far more than can be seen.
static bool fit_roughly(const bake_job *job, orbit *camera, fleck_error *error)
{
    simulation sim;
    if (!open_simulation(job, simulation_sketch(&job->plan), &sim, error))
        return false;

    framing *framer = framing_create(camera);
    bool ok = framer || fleck_fail_memory(error, job->output);
    for (int i = 0; ok && i < job->frames; i++) {
        ok = reach_frame(job, &sim, i, 0, error);
        framing_add(framer, sim.world);
    }
    framing_fit(framer, true, job->width, job->height, camera);
    framing_destroy(framer);
    simulation_close(&sim);
    return ok;
}

fleck_camera bake_camera(const bake_job *job)
{
    // The whole picture has the shape at which the window's pixels are square.
    const crop window = job->window;
    fleck_camera camera = orbit_camera(&job->camera, job->width, job->height);
    camera.projection[0] *= (window.right - window.left) / (window.bottom - window.top);
    crop_camera(window, &camera);
    return camera;
}

// Draws the job's shard, over a stretch of the progress bar.
static bool draw_frames(const bake_job *job, frame_renderer *renderer, fleck_compute_definition gpu,
                        const double progress[2], bake_frame_function *take, void *user,
                        fleck_error *error)
{
    simulation_plan plan = job->plan;
    plan.compute = gpu_create(renderer, gpu, error);
    simulation sim;
    if (!plan.compute || !open_simulation(job, plan, &sim, error)) {
        fleck_compute_destroy(plan.compute);
        return false;
    }

    // A picture that is kept has time for every point of a trail.
    renderer->view_definition.trail_tolerance = 0;
    const fleck_camera camera = bake_camera(job);
    bitmap frame;
    bool drawn = bitmap_create(&frame, job->width, job->height, error);
    for (int i = 0; drawn && i < job->frames; i++) {
        drawn = reach_frame(job, &sim, i,
                            progress[0] + (progress[1] - progress[0]) * i / job->frames, error);
        if (!drawn || i % job->shard_count != job->shard - 1)
            continue;

        drawn = frame_renderer_draw(renderer, sim.world, &camera, &job->look, job->transparency,
                                    error) &&
                frame_renderer_read(renderer, frame.pixels, error);
        if (drawn && job->feather && job->look.background.a == 0)
            feather_edges(&frame);
        drawn = drawn && take(user, i, &frame, error);
    }

    if (job->stats)
        *job->stats = simulation_measure(&sim);
    free(frame.pixels);
    simulation_close(&sim);
    fleck_compute_destroy(plan.compute);
    return drawn && report_progress(job, progress[1], error);
}

static bool add_to_coverage(void *user, int index, bitmap *frame, fleck_error *error)
{
    (void)index, (void)error;
    coverage_add(user, frame);
    return true;
}

// Has the job's frames show a box of its rough picture.
static void set_window(bake_job *job, crop box)
{
    const float aspect = (box.right - box.left) / (box.bottom - box.top);
    job->window = crop_to_aspect(box, 1);
    if (!job->fit_shape)
        return;

    // In steps of 4, as compressed textures are.
    const int width = job->width, height = job->height;
    job->width = FLECK_MIN((int)ceilf((float)width * aspect / 4) * 4, width);
    job->height = FLECK_MIN((int)ceilf((float)height / aspect / 4) * 4, height);
    job->window =
        crop_to_aspect(box, (float)job->width / (float)width * (float)height / (float)job->height);
}

// Every shard looks at the same frames, so they all find the same camera.
bool bake_fit(bake_job *job, frame_renderer *renderer, fleck_error *error)
{
    if (!job->fit_camera)
        return true;
    if (!fit_roughly(job, &job->camera, error))
        return false;

    bake_job probe = *job;
    const int longer = FLECK_MAX(job->width, job->height);
    probe.width = FLECK_MAX(job->width * PROBE_SIDE / longer, 1);
    probe.height = FLECK_MAX(job->height * PROBE_SIDE / longer, 1);
    probe.shard = 1;
    probe.shard_count = (job->frames - 1) / MAX_PROBED_FRAMES + 1;
    probe.look.background = (fleck_color){0, 0, 0, 0};
    probe.look.supersample = 1;
    probe.look.overdraw = false;
    probe.window = CROP_WHOLE;
    probe.feather = false;
    probe.stats = NULL;

    // --gpu does not move the camera, and the frames themselves will give the warnings.
    fleck_compute_definition gpu = gpu_definition(&job->plan, GPU_WAITS);
    gpu.all = false;
    gpu.warn = NULL;

    bitmap coverage;
    crop box;
    const bool fitted = bitmap_create(&coverage, probe.width, probe.height, error) &&
                        draw_frames(&probe, renderer, gpu, (double[]){0, framing_fraction},
                                    add_to_coverage, &coverage, error);
    if (fitted && crop_to_coverage(&coverage, job->trim, &box, &job->feather))
        set_window(job, box);
    job->fit_camera = !fitted;
    free(coverage.pixels);
    return fitted;
}

bool bake_frames(const bake_job *job, frame_renderer *renderer, bake_frame_function *take,
                 void *user, fleck_error *error)
{
    return draw_frames(job, renderer, gpu_definition(&job->plan, GPU_WAITS),
                       (double[]){framing_fraction, 1}, take, user, error);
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

static bool sink_add(void *user, int index, bitmap *frame, fleck_error *error)
{
    frame_sink *sink = user;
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

bool bake_run(const bake_job *job, frame_renderer *renderer, fleck_error *error)
{
    bake_job settled = *job;
    if (!bake_prepare(&settled, error) || !bake_fit(&settled, renderer, error))
        return false;

    frame_sink sink = {.job = &settled};
    bool done = sink_open(&sink, error) &&
                bake_frames(&settled, renderer, sink_add, &sink, error) && sink_save(&sink, error);
    animation_destroy(sink.encoder);
    free(sink.sheet.pixels);
    return done;
}
