#include "bake.h"

#include "animation.h"
#include "core/base/support.h"
#include "framing.h"
#include "sheet.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The share of the progress bar that framing gets.
static const double framing_share = 0.1;

// Finds "%d" or "%04d" in the file's name. The path is never given to printf as a format.
static const char *find_number(const char *path, int *digits, const char **rest)
{
    for (const char *at = strchr(path_file_name(path), '%'); at; at = strchr(at + 1, '%')) {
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
    if (path_ends_with(output, ".png"))
        return find_number(output, &digits, &rest) ? BAKE_SEQUENCE : BAKE_SHEET;
    if (path_ends_with(output, ".gif"))
        return BAKE_GIF;
    return path_ends_with(output, ".webp") ? BAKE_WEBP : BAKE_UNKNOWN;
}

bake_job bake_defaults(const stage_plan *plan, const char *output)
{
    fleck_effect_info all = stage_summary(plan);
    bake_job job = {.stage = *plan,
                    .output = output,
                    .shard = 1,
                    .shard_count = 1,
                    .quality = 100,
                    .width = 256,
                    .height = 256,
                    .camera = orbit_defaults(all.dimensions),
                    .fit_camera = true,
                    .look = fleck_gl_look_defaults()};
    job.look.color_space = all.color_space;
    return job;
}

// A loop first runs for whole periods, until nothing is left that was born before it settled.
static double first_time(const bake_job *job)
{
    if (!job->loop)
        return job->start;
    fleck_effect_info all = stage_summary(&job->stage);
    double period = job->frames / job->stage.fps;
    return job->start + period * ceil((all.duration + all.lifetime) / period);
}

bool bake_prepare(bake_job *job, fleck_error *error)
{
    bake_kind kind = bake_kind_of(job->output);
    fleck_effect_info all = stage_summary(&job->stage);
    if (kind == BAKE_UNKNOWN)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, job->output, NULL,
                          "the name must end in .png, .gif or .webp");
    if (job->shard_count > 1 && kind != BAKE_SEQUENCE)
        return fleck_fail(
            error, FLECK_ERROR_ARGUMENT, job->output, NULL,
            "shards each write their own frames, so name a sequence, such as f%%04d.png");
    if (!job->frames) {
        double seconds = all.endless ? 2 : fmin(all.duration - job->start, 10);
        job->frames = (int)FLECK_CLAMP(ceil(seconds * job->stage.fps - 1e-6), 1, BAKE_MAX_FRAMES);
    }
    if (!job->columns)
        job->columns = (int)ceil(sqrt(job->frames));
    if (first_time(job) * job->stage.fps > STAGE_MAX_STEPS)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, job->output, NULL,
                          "the first frame comes after %g seconds, which is more than %g steps",
                          first_time(job), STAGE_MAX_STEPS);
    return (kind != BAKE_SHEET || sheet_check(job, error)) &&
           path_check_writable(job->output, error);
}

static bool report(const bake_job *job, double share, fleck_error *error)
{
    return !job->progress || job->progress(job->progress_user, share) ||
           fleck_fail(error, FLECK_OK, job->output, NULL, "the bake was cancelled");
}

static bool open_stage(const bake_job *job, stage *scene, fleck_error *error)
{
    stage_plan plan = job->stage;
    plan.period = job->loop ? job->frames / plan.fps : 0;
    return stage_open(scene, &plan, error);
}

// Steps to a frame, and asks on the way whether to go on, since a warm-up may be long.
static bool reach_frame(const bake_job *job, stage *scene, int frame, double share,
                        fleck_error *error)
{
    double fps = job->stage.fps, time = first_time(job) + frame / fps;
    while (report(job, share, error)) {
        double next = fmin((round(scene->time * fps) + 16) / fps, time);
        stage_advance(scene, next);
        if (next == time)
            return true;
    }
    return false;
}

// Every shard looks at every frame, so they all find the same camera.
static bool fit_camera(const bake_job *job, orbit *camera, fleck_error *error)
{
    stage scene;
    if (!open_stage(job, &scene, error))
        return false;
    framing *frame = framing_create(camera);
    bool going = frame || fleck_fail_memory(error, job->output);
    for (int i = 0; going && i < job->frames; i++) {
        going = reach_frame(job, &scene, i, framing_share * i / job->frames, error);
        framing_add(frame, scene.world);
    }
    framing_fit(frame, true, job->width, job->height, camera);
    framing_destroy(frame);
    stage_close(&scene);
    return going;
}

static bool save_numbered(const char *pattern, int number, const picture *frame, fleck_error *error)
{
    int digits = 0;
    const char *rest = "", *at = find_number(pattern, &digits, &rest);
    char path[PATH_MAX + 128];
    snprintf(path, sizeof path, "%.*s%0*d%s", (int)(at - pattern), pattern, digits, number, rest);
    return picture_save_png(frame, path, error);
}

static bool make_frames(const bake_job *job, painter *artist, const fleck_camera *camera,
                        stage *scene, picture *frame, fleck_error *error)
{
    bake_kind kind = bake_kind_of(job->output);
    picture sheet = {0};
    animation *film = NULL;
    bool going = true;
    if (kind == BAKE_SHEET) {
        going = sheet_create(job, &sheet, error);
    } else if (kind != BAKE_SEQUENCE) {
        film = animation_create(job, error);
        going = film != NULL;
    }
    for (int i = 0; going && i < job->frames; i++) {
        double share = framing_share + (1 - framing_share) * i / job->frames;
        going = reach_frame(job, scene, i, share, error);
        if (!going || i % job->shard_count != job->shard - 1)
            continue;
        if (!painter_paint(artist, scene->world, camera, &job->look, job->transparency, error)) {
            going = false;
            break;
        }
        fleck_gl_canvas_read(artist->canvas, frame->pixels);
        if (kind == BAKE_SHEET)
            sheet_place(job, &sheet, i, frame);
        else
            going = film ? animation_add(film, frame, error)
                         : save_numbered(job->output, i, frame, error);
    }
    going = going && report(job, 1, error);
    if (going && kind != BAKE_SEQUENCE)
        going = film ? animation_save(film, error) : sheet_save(job, &sheet, error);
    animation_destroy(film);
    free(sheet.pixels);
    return going;
}

bool bake_run(const bake_job *job, painter *artist, fleck_error *error)
{
    bake_job settled = *job;
    stage scene;
    if (!bake_prepare(&settled, error) ||
        (job->fit_camera && !fit_camera(&settled, &settled.camera, error)) ||
        !open_stage(&settled, &scene, error))
        return false;
    fleck_camera camera = orbit_camera(&settled.camera, job->width, job->height);
    picture frame;
    bool done = picture_create(&frame, job->width, job->height, error) &&
                make_frames(&settled, artist, &camera, &scene, &frame, error);
    if (job->stats)
        *job->stats = stage_measure(&scene);
    free(frame.pixels);
    stage_close(&scene);
    return done;
}
