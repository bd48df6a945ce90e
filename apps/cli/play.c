// fleck play: a window that plays effects, one at a time.
#include "command.h"

#include "common/framing.h"
#include "common/gallery.h"
#include "common/gpu.h"
#include "common/window.h"
#include "drawing.h"
#include "effects.h"
#include "fleck/import.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

typedef struct play_options {
    double cycle;
    int frames;
    const char *screenshot;
    drawing_options drawing;
    simulation_options simulation;
} play_options;

typedef struct playback {
    const play_options *options;
    string_list files;
    fleck_inputs inputs; // the files of the list, and all that has been read for them
    int index;
    fleck_watcher *watcher;
    fleck_effect *effect;
    simulation sim;
    bake_job display; // its size, camera and look
    window screen;
    frame_renderer renderer;
    fleck_compute *compute; // once there is a window
    bool paused, broken, closing;
    double opened, polled; // by the clock
    double busy_seconds;   // of all frames since the last poll
    int busy_frames;
} playback;

static void frame_effect(playback *state)
{
    framing_fit_plan(&state->sim.plan, state->display.width, state->display.height,
                     &state->display.camera);
}

// Gives the display the camera and the colour space that suit the effect; the rest stays.
static int reset_display(playback *state)
{
    bake_job display = bake_defaults(&state->sim.plan, NULL);
    fleck_color_parse("#101218", display.look.color_space, &display.look.background);
    display.width = 1280;
    display.height = 720;
    int status = apply_drawing_options(&state->options->drawing, &display);
    if (state->screen.handle) {
        fleck_gl_look look = state->display.look;
        look.color_space = display.look.color_space;
        look.background = display.look.background;
        display.look = look;
        display.transparency = state->display.transparency;
        window_begin(&state->screen, &display.width, &display.height);
    }
    state->display = display;
    if (display.fit_camera)
        frame_effect(state);
    return status;
}

// If the file is broken, this says so and what was playing plays on.
static bool open_file(playback *state, int index)
{
    fleck_error error;
    fleck_watcher *watcher =
        fleck_watcher_create(state->files.items[index], fleck_description_import, NULL, &error);
    fleck_effect *effect = watcher ? fleck_watcher_effect(watcher) : NULL;
    simulation_plan plan = plan_from_options(&state->options->simulation);
    plan.effects = &effect;
    plan.effect_count = 1;
    plan.compute = state->compute;
    simulation sim;
    if (!watcher || !simulation_open(&sim, &plan, &error)) {
        fail_with(&error);
        fleck_watcher_destroy(watcher);
        return false;
    }

    simulation_close(&state->sim);
    fleck_watcher_destroy(state->watcher);
    state->watcher = watcher;
    state->effect = effect;
    state->sim = sim;
    state->sim.plan.effects = &state->effect;
    state->index = index;
    state->broken = false;
    state->opened = clock_seconds();
    return true;
}

// Opens the nearest good file in that direction.
static bool open_next(playback *state, int direction)
{
    int count = state->files.count;
    for (int i = 1; i <= count; i++)
        if (open_file(state, (state->index + count + i * direction) % count))
            return true;
    return false;
}

static void handle_key(playback *state, SDL_Keycode key)
{
    fleck_gl_look *look = &state->display.look;
    if (key == SDLK_ESCAPE || key == SDLK_q) {
        state->closing = true;
    } else if (key == SDLK_SPACE) {
        state->paused = !state->paused;
    } else if (key == SDLK_PERIOD) {
        state->paused = true;
        simulation_step(&state->sim, 1 / state->sim.plan.fps);
    } else if (key == SDLK_r) {
        simulation_restart(&state->sim);
    } else if (key == SDLK_f) {
        frame_effect(state);
    } else if (key == SDLK_b) {
        look->tone_map = look->bloom == 0;
        look->bloom = look->tone_map ? 0.6F : 0;
    } else if (key == SDLK_o) {
        look->overdraw = !look->overdraw;
    } else if (key == SDLK_t) {
        bool sorted = state->display.transparency == FLECK_TRANSPARENCY_SORT;
        state->display.transparency = sorted ? FLECK_TRANSPARENCY_OIT : FLECK_TRANSPARENCY_SORT;
    } else if ((key == SDLK_RIGHT || key == SDLK_LEFT) &&
               open_next(state, key == SDLK_LEFT ? -1 : 1)) {
        reset_display(state);
    }
}

static void handle_drag(playback *state, const SDL_MouseMotionEvent *motion)
{
    int height;
    SDL_GetWindowSize(state->screen.handle, NULL, &height);
    float x = (float)motion->xrel / (float)height, y = (float)motion->yrel / (float)height;
    bool turns = motion->state == SDL_BUTTON_LMASK && !(SDL_GetModState() & KMOD_SHIFT) &&
                 fleck_effect_about(state->effect)->dimensions == 3;
    if (turns)
        orbit_turn(&state->display.camera, x, y);
    else
        orbit_pan(&state->display.camera, x, y);
}

static void handle_events(playback *state)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT)
            state->closing = true;
        else if (event.type == SDL_KEYDOWN)
            handle_key(state, event.key.keysym.sym);
        else if (event.type == SDL_MOUSEMOTION && event.motion.state)
            handle_drag(state, &event.motion);
        else if (event.type == SDL_MOUSEWHEEL)
            orbit_zoom(&state->display.camera, (float)event.wheel.y);
    }
}

static void poll_file(playback *state)
{
    fleck_error error;
    fleck_effect_info before = *fleck_effect_about(state->effect);
    fleck_watch_result result = fleck_watcher_poll(state->watcher, state->sim.world, &error);
    if (result == FLECK_WATCH_UNCHANGED)
        return;
    state->broken = result == FLECK_WATCH_FAILED;
    if (state->broken) {
        fail_with(&error);
        return;
    }
    fprintf(stderr, "%s: reloaded\n", state->files.items[state->index]);
    state->effect = fleck_watcher_effect(state->watcher);
    const fleck_effect_info *after = fleck_effect_about(state->effect);
    if (after->dimensions != before.dimensions || after->color_space != before.color_space)
        reset_display(state);
}

static void set_title(playback *state)
{
    char title[512], position[64] = "";
    if (state->files.count > 1)
        snprintf(position, sizeof position, " (%d of %d; ← →)", state->index + 1,
                 state->files.count);
    snprintf(title, sizeof title, "%.255s%s · %zu particles · %.1f ms a frame%s%s%s · Fleck",
             fleck_path_file_name(state->files.items[state->index]), position,
             simulation_measure(&state->sim).particles,
             state->busy_seconds * 1e3 / state->busy_frames,
             state->display.transparency == FLECK_TRANSPARENCY_OIT ? " · OIT" : "",
             state->paused ? " · paused" : "", state->broken ? " · the file has an error" : "");
    SDL_SetWindowTitle(state->screen.handle, title);
    state->busy_seconds = 0;
    state->busy_frames = 0;
}

static void advance(playback *state, double seconds)
{
    // Comparing with NaN is false, so without --cycle the effect stays.
    if (clock_seconds() - state->opened > state->options->cycle && open_next(state, 1))
        reset_display(state);
    const fleck_effect_info *about = fleck_effect_about(state->effect);
    if (!about->endless && state->sim.time > about->duration + 0.4)
        simulation_restart(&state->sim);
    simulation_step(&state->sim, seconds);
}

static bool play(playback *state, fleck_error *error)
{
    bake_job *display = &state->display;
    fleck_camera camera = orbit_camera(&display->camera, display->width, display->height);
    double last = clock_seconds();
    for (int frames_left = state->options->frames; !state->closing;) {
        handle_events(state);
        double now = clock_seconds();
        // A counted run takes exact steps; otherwise time follows the clock, but for long stalls.
        if (!state->paused)
            advance(state, frames_left ? 1 / state->sim.plan.fps : fmin(now - last, 0.1));
        last = now;

        window_begin(&state->screen, &display->width, &display->height);
        camera = orbit_camera(&display->camera, display->width, display->height);
        if (!frame_renderer_draw(&state->renderer, state->sim.world, &camera, &display->look,
                                 display->transparency, error))
            return false;
        fleck_gl_canvas_show(state->renderer.canvas);
        state->busy_seconds += clock_seconds() - now;
        state->busy_frames++;
        SDL_GL_SwapWindow(state->screen.handle);

        if (now - state->polled > 0.25) {
            state->polled = now;
            poll_file(state);
            set_title(state);
        }

        if (frames_left) {
            frames_left--;
            if (frames_left == 0)
                state->closing = true;
        } else if (clock_seconds() - now < 0.004) {
            SDL_Delay(4); // nothing waits for the display, as when minimised
        }
    }
    warn_of_shedding(simulation_measure(&state->sim));
    return !state->options->screenshot ||
           save_frame(&state->renderer, &camera, &state->inputs, state->options->screenshot, error);
}

static bool play_with_compute(playback *state, fleck_error *error)
{
    // A counted run gives the same picture each time.
    const gpu_pace pace = state->options->frames ? GPU_WAITS : GPU_RUNS_FREE;
    state->compute = gpu_create(&state->renderer, gpu_definition(&state->sim.plan, pace), error);
    const bool played = state->compute &&
                        fleck_world_attach_compute(state->sim.world, state->compute, error) &&
                        play(state, error);
    simulation_close(&state->sim);
    fleck_compute_destroy(state->compute);
    return played;
}

static int start(playback *state, word_list files)
{
    const play_options *options = state->options;
    fleck_error error;
    bool listed = files.count || list_gallery(&state->files, &error);
    for (int i = 0; listed && i < files.count; i++)
        listed = list_effects(files.words[i], &state->files, &error);
    if (!listed)
        return fail_with(&error);
    for (int i = 0; i < state->files.count; i++)
        fleck_inputs_add(&state->inputs, state->files.items[i]);

    if (check_simulation_options(&options->simulation) != EXIT_DONE)
        return EXIT_USAGE;
    if (!open_next(state, 1))
        return EXIT_BAD_INPUT;
    if (options->screenshot && !fleck_check_output(&state->inputs, options->screenshot, &error))
        return fail_with(&error);
    // Among several files, a parameter may belong to a later one.
    if (state->files.count == 1 && !simulation_check_settings(&state->sim.plan, &error))
        return fail_with(&error);
    if (reset_display(state) != EXIT_DONE)
        return EXIT_USAGE;

    if (!window_open(&state->screen, "Fleck", state->display.width, state->display.height, &error))
        return fail_with(&error);
    bool played = frame_renderer_open(&state->renderer, SDL_GL_GetProcAddress, &error) &&
                  play_with_compute(state, &error);
    frame_renderer_close(&state->renderer);
    window_close(&state->screen);
    return played ? EXIT_DONE : fail_with(&error);
}

static int run(word_list files, const void *values)
{
    const play_options *options = values;
    playback state = {.options = options, .index = -1};
    fleck_inputs *previous = fleck_inputs_track(&state.inputs);
    int status = start(&state, files);
    fleck_inputs_track(previous);

    fleck_inputs_release(&state.inputs);
    simulation_close(&state.sim);
    fleck_watcher_destroy(state.watcher);
    string_list_release(&state.files);
    return status;
}

static const option option_table[] = {{"--cycle", "S",
                                       "move on to the next file after so many seconds",
                                       STORE(NUMBER, play_options, cycle), .min = 0.1, .max = 1e9},
                                      {"--frames", "N", "close after N steps of 1/fps",
                                       STORE(INTEGER, play_options, frames), .min = 1, .max = 1e9},
                                      {"--screenshot", "OUT.png", "save the last frame on closing",
                                       STORE(TEXT, play_options, screenshot)},
                                      {0}};

const command play_command = {
    .name = "play",
    .usage = "[FILE...] [OPTIONS]",
    .summary = "Plays effects in a window, and reloads them when they are saved.",
    .details = "A folder stands for the effect files in it, and no file for the gallery.\n\n"
               "  drag: orbit     right drag: pan    wheel: zoom    F: frame\n"
               "  Space: pause    full stop: step    R: restart     left, right: another file\n"
               "  B: bloom        O: overdraw        T: sort, OIT   Esc: close",
    .example = "fleck play campfire.fleck.json --bloom 0.6 --tone-map",
    .max_files = INT_MAX,
    .options = {sizeof(play_options),
                {{option_table, 0},
                 {drawing_option_table, offsetof(play_options, drawing)},
                 {simulation_option_table, offsetof(play_options, simulation)}}},
    .run = run,
};
