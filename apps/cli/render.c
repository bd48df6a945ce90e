// fleck render: one picture.
#include "command.h"

#include "common/framing.h"
#include "common/gpu.h"
#include "drawing.h"
#include "effects.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

typedef struct render_options {
    const char *output;
    double time;
    int renderer;
    drawing_options drawing;
    simulation_options simulation;
} render_options;

typedef struct render_state {
    bake_job job;
    double time;
    simulation sim;
} render_state;

// Closes the simulation that was open.
static bool simulate(render_state *state, simulation_plan plan, fleck_error *error)
{
    simulation_close(&state->sim);
    if (!simulation_open(&state->sim, &plan, error))
        return false;
    simulation_advance(&state->sim, state->time);
    return true;
}

static void fit_camera(render_state *state)
{
    bake_job *job = &state->job;
    framing *framer = framing_create(&job->camera);
    framing_add(framer, state->sim.world);
    if (!framing_fit(framer, false, job->width, job->height, &job->camera))
        fprintf(stderr, "fleck: warning: there is nothing to see at %g s\n", state->sim.time);
    framing_destroy(framer);
}

static bool draw_and_save(render_state *state, frame_renderer *renderer, fleck_error *error)
{
    const bake_job *job = &state->job;
    if (job->fit_camera) {
        if (!simulate(state, simulation_sketch(&job->plan), error))
            return false;
        fit_camera(state);
    }

    // With nothing for the GPU, the sketch is the whole simulation.
    if ((!job->fit_camera || gpu_is_wanted(&job->plan)) && !simulate(state, job->plan, error))
        return false;
    warn_of_shedding(simulation_measure(&state->sim));

    const fleck_camera camera = orbit_camera(&job->camera, job->width, job->height);
    return frame_renderer_draw(renderer, state->sim.world, &camera, &job->look, job->transparency,
                               error) &&
           save_frame(renderer, &camera, job->inputs, job->output, error);
}

static bool render_with(frame_renderer *renderer, void *user, fleck_error *error)
{
    render_state *state = user;
    simulation_plan *plan = &state->job.plan;
    renderer->view_definition.trail_tolerance = 0; // as in a bake
    plan->compute = gpu_create(renderer, gpu_definition(plan, GPU_WAITS), error);
    const bool saved = plan->compute && draw_and_save(state, renderer, error);
    simulation_close(&state->sim);
    fleck_compute_destroy(plan->compute);
    return saved;
}

static int render(const render_options *options, const effect_set *loaded)
{
    const simulation_plan *plan = &loaded->plan;
    render_state state = {.job = bake_defaults(plan, options->output)};
    state.job.inputs = &loaded->inputs;
    state.job.width = 512;
    state.job.height = 512;
    state.time = isnan(options->time) ? simulation_preview_time(plan) : options->time;

    fleck_error error;
    int status = apply_drawing_options(&options->drawing, &state.job);
    if (status == EXIT_DONE && !fleck_check_output(&loaded->inputs, options->output, &error))
        status = fail_with(&error);
    if (status == EXIT_DONE)
        status = check_steps(plan, state.time);
    return status == EXIT_DONE
               ? with_headless_renderer((renderer_kind)options->renderer, render_with, &state)
               : status;
}

static int run(word_list files, const void *values)
{
    const render_options *options = values;
    if (!options->output || !fleck_path_ends_with(options->output, ".png"))
        return fail_usage("render needs -o and a name that ends in .png");
    effect_set loaded;
    int status = effect_set_load(&loaded, files, &options->simulation);
    if (status == EXIT_DONE)
        status = render(options, &loaded);
    effect_set_release(&loaded);
    return status;
}

static const option option_table[] = {
    {"-o", "OUT.png", "the picture; 512x512 and transparent unless you say",
     STORE(TEXT, render_options, output)},
    {"--time", "S", "the moment to show (one at which the effect looks typical)",
     STORE(NUMBER, render_options, time), .max = 1e9},
    {"--renderer", RENDERER_NAMES, "OpenGL (the default), Vulkan, or SDL3's GPU API",
     STORE(CHOICE, render_options, renderer)},
    {0}};

const command render_command = {
    .name = "render",
    .usage = "FILE... --time S -o OUT.png [OPTIONS]",
    .summary = "Makes one picture, with no display. Several files play in one world.",
    .example =
        "fleck render campfire.fleck.json --time 3 --background '#101018' --bloom 0.6 -o fire.png",
    .min_files = 1,
    .max_files = INT_MAX,
    .options = {sizeof(render_options),
                {{option_table, 0},
                 {drawing_option_table, offsetof(render_options, drawing)},
                 {simulation_option_table, offsetof(render_options, simulation)}}},
    .run = run,
};
