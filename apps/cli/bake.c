// fleck bake: frames to a sheet, a sequence or an animation.
#include "command.h"

#include "common/interrupts.h"
#include "common/process.h"
#include "drawing.h"
#include "effects.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

typedef struct bake_options {
    const char *output;
    double start, trim;
    int frames, columns, quality, shard[2];
    bool loop, fit_shape;
    int renderer;
    drawing_options drawing;
    simulation_options simulation;
} bake_options;

enum { BAR_WIDTH = 40 };

typedef struct progress_bar {
    bool shown;
    int percent;
} progress_bar;

static bool show_progress(void *user, double fraction)
{
    progress_bar *bar = user;
    int percent = (int)(fraction * 100);
    if (bar->shown && percent != bar->percent) {
        fputs("\rbaking [", stderr);
        for (int i = 0; i < BAR_WIDTH; i++)
            fputc(i * 100 < percent * BAR_WIDTH ? '#' : '.', stderr);
        fprintf(stderr, "] %3d%%", percent);
    }
    bar->percent = percent;
    return !interrupts_pending();
}

static bool run_job(frame_renderer *renderer, void *user, fleck_error *error)
{
    const bake_job *job = user;
    bool baked = bake_run(job, renderer, error);
    if (((const progress_bar *)job->progress_user)->shown)
        fprintf(stderr, "\r%*s\r", BAR_WIDTH + 14, "");
    return baked;
}

static int bake_with_progress(bake_job job, renderer_kind kind)
{
    progress_bar bar = {.shown = process_shows_errors_on_terminal(), .percent = -1};
    job.progress = show_progress;
    job.progress_user = &bar;
    fleck_world_stats stats = {0};
    job.stats = &stats;

    // An interrupt is looked for between frames, and ends the process once the bar is cleared.
    interrupts_defer();
    int status = with_headless_renderer(kind, run_job, &job);
    warn_of_shedding(stats);
    interrupts_resume();
    return status;
}

static int bake(const bake_options *options, const effect_set *loaded)
{
    bake_job job = bake_defaults(&loaded->plan, options->output);
    job.inputs = &loaded->inputs;
    job.start = isnan(options->start) ? 0 : options->start;
    job.frames = options->frames;
    job.columns = options->columns;
    job.loop = options->loop;
    job.trim = isnan(options->trim) ? job.trim : (float)options->trim;
    job.fit_shape = options->fit_shape;
    job.quality = options->quality ? options->quality : job.quality;
    if (options->shard[0]) {
        job.shard = options->shard[0];
        job.shard_count = options->shard[1];
    }

    const bake_kind kind = bake_kind_of(job.output);
    const int max_fps = bake_max_fps(kind);
    if (max_fps && job.plan.fps > max_fps) {
        if (isnan(options->simulation.fps))
            job.plan.fps = max_fps;
        else
            fprintf(stderr,
                    "fleck: warning: browsers play a %s at no more than %d frames a second, so "
                    "this one will be slow; lower --fps\n",
                    kind == BAKE_GIF ? "GIF" : "WebP", max_fps);
    }

    int status = apply_drawing_options(&options->drawing, &job);
    if (status != EXIT_DONE)
        return status;
    fleck_error error;
    return bake_prepare(&job, &error) ? bake_with_progress(job, (renderer_kind)options->renderer)
                                      : fail_with(&error);
}

static int run(word_list files, const void *values)
{
    const bake_options *options = values;
    if (!options->output)
        return fail_usage("bake needs -o");
    effect_set loaded;
    int status = effect_set_load(&loaded, files, &options->simulation);
    if (status == EXIT_DONE)
        status = bake(options, &loaded);
    effect_set_release(&loaded);
    return status;
}

static const option option_table[] = {
    {"-o", "OUT", "sheet.png (with sheet.json), f%04d.png, a.gif or a.webp",
     STORE(TEXT, bake_options, output)},
    {"--start", "S", "the time of frame 0 (0)", STORE(NUMBER, bake_options, start), .max = 1e9},
    {"--frames", "N", "(to the end of a one-shot; else 2 seconds)",
     STORE(INTEGER, bake_options, frames), .min = 1, .max = BAKE_MAX_FRAMES},
    {"--columns", "N", "of a sheet (as many as rows)", STORE(INTEGER, bake_options, columns),
     .min = 1, .max = BAKE_MAX_FRAMES},
    {"--loop", NULL, "warm up, and lead the last frame into the first",
     STORE(FLAG, bake_options, loop)},
    {"--trim", "FRACTION", "framing leaves out haze and specks as faint as this (0.1)",
     STORE(NUMBER, bake_options, trim), .max = 1},
    {"--fit-shape", NULL, "frames get narrower or lower, to the shape of the effect",
     STORE(FLAG, bake_options, fit_shape)},
    {"--shard", "I/N", "make only the I-th of N parts of a sequence",
     STORE(SHARD, bake_options, shard)},
    {"--quality", "Q", "of a WebP; 100 is lossless (100)", STORE(INTEGER, bake_options, quality),
     .min = 1, .max = 100},
    {"--renderer", RENDERER_NAMES, "OpenGL (the default), Vulkan, or SDL3's GPU API",
     STORE(CHOICE, bake_options, renderer)},
    {0}};

const command bake_command = {
    .name = "bake",
    .usage = "FILE... -o OUT [OPTIONS]",
    .summary = "Bakes frames to a sheet, a PNG sequence, a GIF or a WebP.",
    .details = "Frame i shows start + i/fps. Frames are 256x256 and transparent unless you say.",
    .example = "fleck bake campfire.fleck.json --loop --frames 32 --fps 24 --columns 8 -o fire.png",
    .min_files = 1,
    .max_files = INT_MAX,
    .options = {sizeof(bake_options),
                {{option_table, 0},
                 {drawing_option_table, offsetof(bake_options, drawing)},
                 {simulation_option_table, offsetof(bake_options, simulation)}}},
    .run = run,
};
