// fleck render: one picture.
#include "command.h"

#include "common/framing.h"
#include "common/picture.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

typedef struct still {
    bake_job job;
    stage scene;
} still;

static bool paint(painter *artist, void *user, fleck_error *error)
{
    still *shot = user;
    bake_job *job = &shot->job;
    if (job->fit_camera) {
        framing *frame = framing_create(&job->camera);
        framing_add(frame, shot->scene.world);
        if (!framing_fit(frame, false, job->width, job->height, &job->camera))
            fprintf(stderr, "fleck: warning: there is nothing to see at %g s\n", shot->scene.time);
        framing_destroy(frame);
    }
    fleck_camera camera = orbit_camera(&job->camera, job->width, job->height);
    return painter_paint(artist, shot->scene.world, &camera, &job->look, job->transparency,
                         error) &&
           save_painting(artist, &camera, job->output, error);
}

static int render(const arguments *given, const stage_plan *plan)
{
    still shot = {.job = bake_defaults(plan, given->output)};
    shot.job.width = shot.job.height = 512;
    double time = isnan(given->time) ? stage_telling_time(plan) : given->time;
    fleck_error error;
    int status = apply_drawing_options(given, &shot.job);
    if (status == EXIT_DONE && !path_check_writable(given->output, &error))
        status = fail_with(&error);
    if (status == EXIT_DONE)
        status = open_stage_until(&shot.scene, plan, time);
    if (status != EXIT_DONE)
        return status;
    stage_advance(&shot.scene, time);
    warn_of_shedding(stage_measure(&shot.scene));
    status = with_headless_painter(paint, &shot);
    stage_close(&shot.scene);
    return status;
}

static int run(const arguments *given)
{
    if (!given->output || !path_ends_with(given->output, ".png"))
        return fail_usage("render needs -o and a name that ends in .png");
    cast loaded;
    int status = cast_load(&loaded, given);
    if (status == EXIT_DONE)
        status = render(given, &loaded.plan);
    cast_release(&loaded);
    return status;
}

static const option options[] = {
    {"-o", "OUT.png", "the picture; 512x512 and transparent unless you say", STORE(TEXT, output)},
    {"--time", "S", "the moment to show (when the effect is in full swing)", STORE(NUMBER, time),
     .max = 1e9},
    {0}};

const command render_command = {
    .name = "render",
    .usage = "FILE... --time S -o OUT.png [OPTIONS]",
    .summary = "Makes one picture, with no display. Several files play in one world.",
    .example =
        "fleck render campfire.fleck.json --time 3 --background '#101018' --bloom 0.6 -o fire.png",
    .min_files = 1,
    .max_files = INT_MAX,
    .options = {options, drawing_options, simulating_options},
    .run = run,
};
