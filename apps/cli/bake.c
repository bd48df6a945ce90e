// fleck bake: frames to a sheet, a sequence or an animation.
#include "command.h"

#include "common/animation.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 40 };

// These signals are held back and looked for between frames, so none lands inside a write.
static const int stops[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct progress_bar {
    bool shown;
    int percent;
    sigset_t held;
} progress_bar;

static bool show_progress(void *user, double share)
{
    progress_bar *bar = user;
    int percent = (int)(share * 100);
    if (bar->shown && percent != bar->percent) {
        fputs("\rbaking [", stderr);
        for (int i = 0; i < BAR_WIDTH; i++)
            fputc(i * 100 < percent * BAR_WIDTH ? '#' : '.', stderr);
        fprintf(stderr, "] %3d%%", percent);
    }
    bar->percent = percent;
    sigset_t pending;
    sigpending(&pending);
    for (int i = 0; i < FLECK_COUNT_OF(stops); i++)
        if (sigismember(&bar->held, stops[i]) && sigismember(&pending, stops[i]))
            return false;
    return true;
}

static bool make(painter *artist, void *user, fleck_error *error)
{
    const bake_job *job = user;
    bool baked = bake_run(job, artist, error);
    if (((const progress_bar *)job->progress_user)->shown)
        fprintf(stderr, "\r%*s\r", BAR_WIDTH + 14, "");
    return baked;
}

static int bake_with_progress(bake_job job)
{
    progress_bar bar = {.shown = isatty(STDERR_FILENO), .percent = -1};
    job.progress = show_progress;
    job.progress_user = &bar;
    fleck_world_stats stats = {0};
    job.stats = &stats;
    sigset_t before;
    sigemptyset(&bar.held);
    for (int i = 0; i < FLECK_COUNT_OF(stops); i++) {
        struct sigaction action;
        if (sigaction(stops[i], NULL, &action) == 0 &&
            action.sa_handler != SIG_IGN) // as under nohup
            sigaddset(&bar.held, stops[i]);
    }
    sigprocmask(SIG_BLOCK, &bar.held, &before);
    int status = with_headless_painter(make, &job);
    warn_of_shedding(stats);
    // A signal that waits ends the process here, as the shell expects.
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

static int bake(const arguments *given, const stage_plan *plan)
{
    bake_job job = bake_defaults(plan, given->output);
    job.start = isnan(given->start) ? 0 : given->start;
    job.frames = given->frames;
    job.columns = given->columns;
    job.loop = given->loop;
    job.quality = given->quality ? given->quality : job.quality;
    if (given->shard[0]) {
        job.shard = given->shard[0];
        job.shard_count = given->shard[1];
    }
    if (bake_kind_of(job.output) == BAKE_GIF) {
        if (isnan(given->fps))
            job.stage.fps = GIF_MAX_FPS;
        else if (given->fps > GIF_MAX_FPS)
            fprintf(stderr,
                    "fleck: warning: a GIF plays at most %d frames a second, so this one will be "
                    "slow\n",
                    GIF_MAX_FPS);
    }
    int status = apply_drawing_options(given, &job);
    if (status != EXIT_DONE)
        return status;
    fleck_error error;
    return bake_prepare(&job, &error) ? bake_with_progress(job) : fail_with(&error);
}

static int run(const arguments *given)
{
    if (!given->output)
        return fail_usage("bake needs -o");
    cast loaded;
    int status = cast_load(&loaded, given);
    if (status == EXIT_DONE)
        status = bake(given, &loaded.plan);
    cast_release(&loaded);
    return status;
}

static const option options[] = {
    {"-o", "OUT", "sheet.png (with sheet.json), f%04d.png, a.gif or a.webp", STORE(TEXT, output)},
    {"--start", "S", "the time of frame 0 (0)", STORE(NUMBER, start), .max = 1e9},
    {"--frames", "N", "(to the end of a one-shot; else 2 seconds)", STORE(INTEGER, frames),
     .min = 1, .max = BAKE_MAX_FRAMES},
    {"--columns", "N", "of a sheet (as many as rows)", STORE(INTEGER, columns), .min = 1,
     .max = BAKE_MAX_FRAMES},
    {"--loop", NULL, "warm up, and lead the last frame into the first", STORE(FLAG, loop)},
    {"--shard", "I/N", "make only the I-th of N shares of a sequence", STORE(SHARE, shard)},
    {"--quality", "Q", "of a WebP; 100 is lossless (100)", STORE(INTEGER, quality), .min = 1,
     .max = 100},
    {0}};

const command bake_command = {
    .name = "bake",
    .usage = "FILE... -o OUT [OPTIONS]",
    .summary = "Bakes frames to a sheet, a PNG sequence, a GIF or a WebP.",
    .details = "Frame i shows start + i/fps. Frames are 256x256 and transparent unless you say.",
    .example = "fleck bake campfire.fleck.json --loop --frames 32 --fps 24 --columns 8 -o fire.png",
    .min_files = 1,
    .max_files = INT_MAX,
    .options = {options, drawing_options, simulating_options},
    .run = run,
};
