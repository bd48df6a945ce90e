// fleck play: a window that plays effects, one at a time.
#include "command.h"

#include "common/framing.h"
#include "common/gallery.h"
#include "common/picture.h"
#include "common/window.h"
#include "fleck/import.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

typedef struct player {
    const arguments *given;
    file_list files;
    int index;
    fleck_watcher *watcher;
    fleck_effect *effect;
    stage scene;
    bake_job shot; // its size, camera and look
    window screen;
    painter artist;
    bool paused, broken, closing;
    double opened, polled; // by the clock
    double busy_seconds;   // of all frames since the last poll
    int busy_frames;
} player;

static void frame_effect(player *show)
{
    framing_fit_plan(&show->scene.plan, show->shot.width, show->shot.height, &show->shot.camera);
}

// Gives the shot the camera and the colour space that suit the effect; the rest stays.
static int suit_effect(player *show)
{
    bake_job shot = bake_defaults(&show->scene.plan, NULL);
    fleck_color_parse("#101218", shot.look.color_space, &shot.look.background);
    shot.width = 1280;
    shot.height = 720;
    int status = apply_drawing_options(show->given, &shot);
    if (show->screen.handle) {
        fleck_gl_look look = show->shot.look;
        look.color_space = shot.look.color_space;
        look.background = shot.look.background;
        shot.look = look;
        shot.transparency = show->shot.transparency;
        window_begin(&show->screen, &shot.width, &shot.height);
    }
    show->shot = shot;
    if (shot.fit_camera)
        frame_effect(show);
    return status;
}

// If the file is broken, this says so and what was playing plays on.
static bool open_file(player *show, int index)
{
    fleck_error error;
    fleck_watcher *watcher =
        fleck_watcher_create(show->files.paths[index], fleck_description_import, NULL, &error);
    fleck_effect *effect = watcher ? fleck_watcher_effect(watcher) : NULL;
    stage_plan plan = plan_of(show->given);
    plan.effects = &effect;
    plan.effect_count = 1;
    stage scene;
    if (!watcher || !stage_open(&scene, &plan, &error)) {
        fail_with(&error);
        fleck_watcher_destroy(watcher);
        return false;
    }
    stage_close(&show->scene);
    fleck_watcher_destroy(show->watcher);
    show->watcher = watcher;
    show->effect = effect;
    show->scene = scene;
    show->scene.plan.effects = &show->effect;
    show->index = index;
    show->broken = false;
    show->opened = clock_seconds();
    return true;
}

// Opens the nearest good file in that direction.
static bool move_on(player *show, int direction)
{
    int count = show->files.count;
    for (int i = 1; i <= count; i++)
        if (open_file(show, (show->index + count + i * direction) % count))
            return true;
    return false;
}

static void press(player *show, SDL_Keycode key)
{
    fleck_gl_look *look = &show->shot.look;
    if (key == SDLK_ESCAPE || key == SDLK_q) {
        show->closing = true;
    } else if (key == SDLK_SPACE) {
        show->paused = !show->paused;
    } else if (key == SDLK_PERIOD) {
        show->paused = true;
        stage_step(&show->scene, 1 / show->scene.plan.fps);
    } else if (key == SDLK_r) {
        stage_restart(&show->scene);
    } else if (key == SDLK_f) {
        frame_effect(show);
    } else if (key == SDLK_b) {
        look->tone_map = look->bloom == 0;
        look->bloom = look->tone_map ? 0.6F : 0;
    } else if (key == SDLK_o) {
        look->overdraw = !look->overdraw;
    } else if (key == SDLK_t) {
        bool sorted = show->shot.transparency == FLECK_TRANSPARENCY_SORT;
        show->shot.transparency = sorted ? FLECK_TRANSPARENCY_OIT : FLECK_TRANSPARENCY_SORT;
    } else if ((key == SDLK_RIGHT || key == SDLK_LEFT) &&
               move_on(show, key == SDLK_LEFT ? -1 : 1)) {
        suit_effect(show);
    }
}

static void drag(player *show, const SDL_MouseMotionEvent *motion)
{
    int height;
    SDL_GetWindowSize(show->screen.handle, NULL, &height);
    float x = (float)motion->xrel / (float)height, y = (float)motion->yrel / (float)height;
    bool turns = motion->state == SDL_BUTTON_LMASK && !(SDL_GetModState() & KMOD_SHIFT) &&
                 fleck_effect_about(show->effect)->dimensions == 3;
    (turns ? orbit_turn : orbit_pan)(&show->shot.camera, x, y);
}

static void handle_events(player *show)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT)
            show->closing = true;
        else if (event.type == SDL_KEYDOWN)
            press(show, event.key.keysym.sym);
        else if (event.type == SDL_MOUSEMOTION && event.motion.state)
            drag(show, &event.motion);
        else if (event.type == SDL_MOUSEWHEEL)
            orbit_zoom(&show->shot.camera, (float)event.wheel.y);
    }
}

static void poll_file(player *show)
{
    fleck_error error;
    fleck_effect_info before = *fleck_effect_about(show->effect);
    fleck_watch_result result = fleck_watcher_poll(show->watcher, show->scene.world, &error);
    if (result == FLECK_WATCH_UNCHANGED)
        return;
    show->broken = result == FLECK_WATCH_FAILED;
    if (show->broken) {
        fail_with(&error);
        return;
    }
    fprintf(stderr, "%s: reloaded\n", show->files.paths[show->index]);
    show->effect = fleck_watcher_effect(show->watcher);
    const fleck_effect_info *after = fleck_effect_about(show->effect);
    if (after->dimensions != before.dimensions || after->color_space != before.color_space)
        suit_effect(show);
}

static void set_title(player *show)
{
    char title[512], place[64] = "";
    if (show->files.count > 1)
        snprintf(place, sizeof place, " (%d of %d; ← →)", show->index + 1, show->files.count);
    snprintf(title, sizeof title, "%.255s%s · %zu particles · %.1f ms a frame%s%s%s · Fleck",
             path_file_name(show->files.paths[show->index]), place,
             stage_measure(&show->scene).particles, show->busy_seconds * 1e3 / show->busy_frames,
             show->shot.transparency == FLECK_TRANSPARENCY_OIT ? " · OIT" : "",
             show->paused ? " · paused" : "", show->broken ? " · the file has an error" : "");
    SDL_SetWindowTitle(show->screen.handle, title);
    show->busy_seconds = 0;
    show->busy_frames = 0;
}

static void advance(player *show, double seconds)
{
    // Comparing with NaN is false, so without --cycle the effect stays.
    if (clock_seconds() - show->opened > show->given->cycle && move_on(show, 1))
        suit_effect(show);
    const fleck_effect_info *about = fleck_effect_about(show->effect);
    if (!about->endless && show->scene.time > about->duration + 0.4)
        stage_restart(&show->scene);
    stage_step(&show->scene, seconds);
}

static bool play(player *show, fleck_error *error)
{
    bake_job *shot = &show->shot;
    fleck_camera camera = orbit_camera(&shot->camera, shot->width, shot->height);
    double last = clock_seconds();
    for (int frames_left = show->given->frames; !show->closing;) {
        handle_events(show);
        double now = clock_seconds();
        // A counted run takes exact steps; otherwise time follows the clock, but for long stalls.
        if (!show->paused)
            advance(show, frames_left ? 1 / show->scene.plan.fps : fmin(now - last, 0.1));
        last = now;
        window_begin(&show->screen, &shot->width, &shot->height);
        camera = orbit_camera(&shot->camera, shot->width, shot->height);
        if (!painter_paint(&show->artist, show->scene.world, &camera, &shot->look,
                           shot->transparency, error))
            return false;
        fleck_gl_canvas_show(show->artist.canvas);
        show->busy_seconds += clock_seconds() - now;
        show->busy_frames++;
        SDL_GL_SwapWindow(show->screen.handle);
        if (now - show->polled > 0.25) {
            show->polled = now;
            poll_file(show);
            set_title(show);
        }
        if (frames_left)
            show->closing = show->closing || --frames_left == 0;
        else if (clock_seconds() - now < 0.004) // nothing waits for the display, as when minimised
            SDL_Delay(4);
    }
    warn_of_shedding(stage_measure(&show->scene));
    return !show->given->output ||
           save_painting(&show->artist, &camera, show->given->output, error);
}

static int start(player *show)
{
    const arguments *given = show->given;
    fleck_error error;
    bool listed = given->files.count || file_list_add_gallery(&show->files, &error);
    for (int i = 0; listed && i < given->files.count; i++)
        listed = file_list_add(&show->files, given->files.words[i], &error);
    if (!listed || (given->output && !path_check_writable(given->output, &error)))
        return fail_with(&error);
    if (check_simd(given) != EXIT_DONE)
        return EXIT_USAGE;
    if (!move_on(show, 1))
        return EXIT_BAD_INPUT;
    // Among several files, a parameter may belong to a later one.
    if (show->files.count == 1 && !stage_check_settings(&show->scene.plan, &error))
        return fail_with(&error);
    if (suit_effect(show) != EXIT_DONE)
        return EXIT_USAGE;
    if (!window_open(&show->screen, "Fleck", show->shot.width, show->shot.height, &error))
        return fail_with(&error);
    bool played = painter_open(&show->artist, SDL_GL_GetProcAddress, &error) && play(show, &error);
    painter_close(&show->artist);
    window_close(&show->screen);
    return played ? EXIT_DONE : fail_with(&error);
}

static int run(const arguments *given)
{
    player show = {.given = given, .index = -1};
    int status = start(&show);
    stage_close(&show.scene);
    fleck_watcher_destroy(show.watcher);
    file_list_release(&show.files);
    return status;
}

static const option options[] = {
    {"--cycle", "S", "move on to the next file after so many seconds", STORE(NUMBER, cycle),
     .min = 0.1, .max = 1e9},
    {"--frames", "N", "close after N steps of 1/fps", STORE(INTEGER, frames), .min = 1, .max = 1e9},
    {"--screenshot", "OUT.png", "save the last frame on closing", STORE(TEXT, output)},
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
    .options = {options, drawing_options, simulating_options},
    .run = run,
};
