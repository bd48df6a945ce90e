// An HDR target, and the passes that make a picture of it: bloom, tone mapping and supersampling.
#include "renderer.h"

enum { MAX_SUPERSAMPLE = 8 };

// The GL objects, which are lost with their context.
typedef struct canvas_objects {
    GLuint framebuffer;
    gl_texture hdr, depth, picture, bloom[FLECK_MAX_BLOOM_LEVELS];
} canvas_objects;

struct fleck_gl_canvas {
    fleck_gl *renderer;
    uint64_t generation; // the renderer's, when `objects` were made
    canvas_objects objects;
    fleck_gl_look look;
    fleck_error error; // the first since it began
    bool open;
    gl_state game;                    // as it was when the canvas began
    fleck_gl_frame frame, game_frame; // its own; and the one that a stateless look points to
};

// Drops the names of a context that the renderer has abandoned.
static void forget_lost_objects(fleck_gl_canvas *canvas)
{
    if (canvas->generation == canvas->renderer->generation)
        return;

    canvas->generation = canvas->renderer->generation;
    canvas->objects = (canvas_objects){0};
    canvas->open = false;
}

static void delete_objects(fleck_gl_canvas *canvas)
{
    const gl_device *gl = &canvas->renderer->gl;
    canvas_objects *objects = &canvas->objects;
    if (!objects->framebuffer)
        return;

    gl->DeleteFramebuffers(1, &objects->framebuffer);
    objects->framebuffer = 0;
    fleck_gl_texture_release(gl, &objects->hdr);
    fleck_gl_texture_release(gl, &objects->depth);
    fleck_gl_texture_release(gl, &objects->picture);
    for (int i = 0; i < FLECK_MAX_BLOOM_LEVELS; i++)
        fleck_gl_texture_release(gl, &objects->bloom[i]);
}

fleck_gl_canvas *fleck_gl_canvas_create(fleck_gl *renderer, fleck_error *error)
{
    fleck_gl_canvas *canvas = fleck_allocate(&renderer->allocator, sizeof *canvas);
    if (!canvas) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }

    *canvas = (fleck_gl_canvas){.renderer = renderer, .generation = renderer->generation};
    return canvas;
}

void fleck_gl_canvas_destroy(fleck_gl_canvas *canvas)
{
    if (!canvas)
        return;

    forget_lost_objects(canvas);
    delete_objects(canvas);
    fleck_release(&canvas->renderer->allocator, canvas, sizeof *canvas);
}

// Where a call that returns no error puts its own. Only the first is kept.
static fleck_error *error_slot(fleck_gl_canvas *canvas)
{
    return canvas->error.status == FLECK_OK ? &canvas->error : NULL;
}

bool fleck_gl_canvas_check(const fleck_gl_canvas *canvas, fleck_error *error)
{
    if (canvas->error.status == FLECK_OK)
        return true;

    if (error)
        *error = canvas->error;
    return false;
}

// As fleck_gl_enter and fleck_gl_leave, or their stateless forms.
static bool enter(fleck_gl_canvas *canvas, gl_state *state, fleck_error *error)
{
    if (!canvas->look.stateless || canvas->renderer->abandoned)
        return fleck_gl_enter(canvas->renderer, state, 1, NULL, error);

    fleck_gl_enter_stateless(canvas->renderer, state, canvas->look.stateless);
    return true;
}

static bool leave(fleck_gl_canvas *canvas, const gl_state *state, bool succeeded,
                  const char *action, fleck_error *error)
{
    const gl_device *gl = &canvas->renderer->gl;
    if (!canvas->look.stateless)
        return fleck_gl_leave(canvas->renderer, state, succeeded, action, error);

    gl->BindFramebuffer(GL_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    fleck_gl_set_enabled(gl, GL_SCISSOR_TEST, state->scissor_test);
    return fleck_gl_leave_stateless(canvas->renderer, succeeded);
}

static void set_viewport(const gl_device *gl, const GLint viewport[4])
{
    gl->Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
}

static bool compile_pass(fleck_gl_canvas *canvas, fleck_screen_pass pass, fleck_error *error)
{
    const fleck_pipeline pipeline = {.program = FLECK_PROGRAM_SCREEN, .variant = pass};
    return fleck_gl_find_program(canvas->renderer, &pipeline, error) != NULL;
}

// All that ending needs is compiled at the beginning, before anything is drawn in vain.
static bool compile_passes(fleck_gl_canvas *canvas, fleck_error *error)
{
    if (!compile_pass(canvas, FLECK_SCREEN_RESOLVE, error))
        return false;
    if (!(canvas->look.bloom > 0))
        return true;

    return compile_pass(canvas, FLECK_SCREEN_THRESHOLD, error) &&
           compile_pass(canvas, FLECK_SCREEN_DOWNSAMPLE, error) &&
           compile_pass(canvas, FLECK_SCREEN_UPSAMPLE, error);
}

static bool prepare_target(fleck_gl_canvas *canvas, int width, int height, fleck_error *error)
{
    const gl_device *gl = &canvas->renderer->gl;
    const fleck_gl_look *look = &canvas->look;
    canvas_objects *objects = &canvas->objects;

    if (!objects->framebuffer)
        gl->GenFramebuffers(1, &objects->framebuffer);
    fleck_gl_texture_resize(gl, &objects->picture, width, height, GL_RGBA8);

    // Half floats lose faint particles once the sum is large, but ES need not blend whole ones.
    GLenum format = fleck_gl_has(gl, FEATURE_DESKTOP) ? GL_RGBA32F : GL_RGBA16F;
    width *= look->supersample;
    height *= look->supersample;
    fleck_gl_texture_resize(gl, &objects->hdr, width, height, format);
    fleck_gl_texture_resize(gl, &objects->depth, width, height, GL_DEPTH_COMPONENT24);
    if (!fleck_gl_attach(gl, objects->framebuffer, &objects->hdr, 1, &objects->depth))
        return fleck_gl_check(gl, "make the canvas", error) &&
               fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "this device cannot draw to a float target of %dx%d", width, height);

    fleck_color color = look->overdraw ? (fleck_color){0, 0, 0, 1} : look->background;
    const float premultiplied[4] = {color.r * color.a, color.g * color.a, color.b * color.a,
                                    color.a};
    gl->Disable(GL_SCISSOR_TEST);
    gl->DepthMask(1);
    gl->ClearBufferfv(GL_COLOR, 0, premultiplied);
    gl->ClearBufferfv(GL_DEPTH, 0, (const float[]){depth_is_reversed(&canvas->game) ? 0.F : 1.F});
    return true;
}

static bool open_canvas(fleck_gl_canvas *canvas, int width, int height, fleck_error *error)
{
    fleck_gl *renderer = canvas->renderer;
    const gl_device *gl = &renderer->gl;
    int samples = canvas->look.supersample;
    if (!renderer->abandoned &&
        (width < 1 || height < 1 || FLECK_MAX(width, height) > gl->max_side / samples))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "a picture of %dx%d is not possible: at %d samples a side, this device "
                          "takes 1 to %d pixels a side",
                          width, height, samples, gl->max_side / samples);

    if (!enter(canvas, &canvas->game, error))
        return false;
    bool ready = compile_passes(canvas, error) && prepare_target(canvas, width, height, error);
    if (!leave(canvas, &canvas->game, ready, "make the canvas", error)) {
        delete_objects(canvas);
        return false;
    }

    gl->Disable(GL_SCISSOR_TEST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->objects.framebuffer);
    canvas->frame = (fleck_gl_frame){.size = sizeof canvas->frame,
                                     .framebuffer = canvas->objects.framebuffer,
                                     .viewport = {0, 0, width * samples, height * samples},
                                     .color_format = canvas->objects.hdr.format,
                                     .depth_format = canvas->objects.depth.format};
    set_viewport(gl, canvas->frame.viewport);
    return true;
}

const fleck_gl_frame *fleck_gl_canvas_frame(const fleck_gl_canvas *canvas)
{
    return &canvas->frame;
}

bool fleck_gl_canvas_begin(fleck_gl_canvas *canvas, int width, int height,
                           const fleck_gl_look *look, fleck_error *error)
{
    forget_lost_objects(canvas);
    if (canvas->open)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the canvas has begun already; end it first");

    canvas->look = fleck_gl_look_defaults();
    fleck_adopt(&canvas->look, sizeof canvas->look, look);
    canvas->look.supersample = FLECK_CLAMP(canvas->look.supersample, 1, MAX_SUPERSAMPLE);
    if (canvas->look.stateless) {
        canvas->game_frame = (fleck_gl_frame){.size = sizeof canvas->game_frame};
        fleck_adopt(&canvas->game_frame, sizeof canvas->game_frame, canvas->look.stateless);
        canvas->look.stateless = &canvas->game_frame;
    }

    canvas->error.status = FLECK_OK;
    canvas->open = open_canvas(canvas, width, height, &canvas->error);
    return fleck_gl_canvas_check(canvas, error);
}

static bool resolve(fleck_gl_canvas *canvas)
{
    const fleck_gl_look *given = &canvas->look;
    canvas_objects *objects = &canvas->objects;
    const fleck_look look = {.size = sizeof look,
                             .color_space = given->color_space,
                             .supersample = given->supersample,
                             .bloom = given->bloom,
                             .bloom_threshold = given->bloom_threshold,
                             .exposure = given->exposure,
                             .tone_map = given->tone_map,
                             .overdraw = given->overdraw};
    const fleck_plan_target target = {
        .size = sizeof target, .viewport = {0, 0, objects->picture.width, objects->picture.height}};

    const gl_run run = {.renderer = canvas->renderer,
                        .plan = fleck_planner_picture(canvas->renderer->planner, &look, &target,
                                                      error_slot(canvas)),
                        .picture = &objects->picture,
                        .bloom = objects->bloom,
                        .game_color = objects->hdr.name,
                        .error = error_slot(canvas)};
    return run.plan && fleck_gl_run_steps(&run);
}

// Starts a call that needs the picture's texture.
static bool enter_with_picture(fleck_gl_canvas *canvas, gl_state *state)
{
    forget_lost_objects(canvas);
    if (!canvas->objects.picture.name) {
        fleck_fail(error_slot(canvas), FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "the canvas has no picture: it has not begun in this OpenGL context");
        return false;
    }
    return enter(canvas, state, error_slot(canvas));
}

unsigned fleck_gl_canvas_end(fleck_gl_canvas *canvas)
{
    const gl_device *gl = &canvas->renderer->gl;
    gl_state state;
    if (!canvas->open) {
        forget_lost_objects(canvas);
        return canvas->objects.picture.name;
    }

    canvas->open = false;
    if (!enter_with_picture(canvas, &state))
        return 0;
    gl->Disable(GL_SCISSOR_TEST);
    bool resolved = resolve(canvas);

    state.draw_framebuffer = canvas->game.draw_framebuffer;
    state.read_framebuffer = canvas->game.read_framebuffer;
    state.scissor_test = canvas->game.scissor_test;
    set_viewport(gl, canvas->game.viewport);
    if (!leave(canvas, &state, resolved, "finish the picture", error_slot(canvas)))
        delete_objects(canvas);
    return canvas->objects.picture.name;
}

// The picture holds sRGB values already, so the target must not encode them again.
static bool show(fleck_gl_canvas *canvas, gl_target *target)
{
    const gl_device *gl = &canvas->renderer->gl;
    fleck_plan_target planned = {.size = sizeof planned};
    for (int i = 0; i < 4; i++)
        planned.viewport[i] = target->state->viewport[i];

    if (fleck_gl_has(gl, FEATURE_SRGB_SWITCH)) {
        gl->Disable(GL_FRAMEBUFFER_SRGB);
    } else {
        fleck_gl_target_describe(gl, target);
        planned.encodes_srgb = target->color.srgb;
    }

    const gl_run run = {.renderer = canvas->renderer,
                        .plan = fleck_planner_picture(canvas->renderer->planner, NULL, &planned,
                                                      error_slot(canvas)),
                        .target = target,
                        .game_color = canvas->objects.picture.name,
                        .error = error_slot(canvas)};
    return run.plan && fleck_gl_run_steps(&run);
}

void fleck_gl_canvas_show(fleck_gl_canvas *canvas)
{
    fleck_gl *renderer = canvas->renderer;
    const gl_device *gl = &renderer->gl;
    gl_state state;
    gl_target target;
    if (!enter_with_picture(canvas, &state))
        return;
    const fleck_gl_frame *frame = canvas->look.stateless;
    if (frame ? !fleck_gl_target_assume(&target, &state, frame, error_slot(canvas))
              : !fleck_gl_target_open(gl, &target, &state, error_slot(canvas))) {
        leave(canvas, &state, true, "show the picture", NULL);
        return;
    }

    bool shown = show(canvas, &target);
    fleck_gl_target_close(gl, &target);
    leave(canvas, &state, shown, "show the picture", error_slot(canvas));
}

static void flip_rows(uint8_t *pixels, int width, int height)
{
    size_t pitch = (size_t)width * 4;

    for (int row = 0; row < height / 2; row++) {
        uint8_t *upper = pixels + pitch * (size_t)row;
        uint8_t *lower = pixels + pitch * (size_t)(height - 1 - row);
        for (size_t i = 0; i < pitch; i++) {
            uint8_t byte = upper[i];
            upper[i] = lower[i];
            lower[i] = byte;
        }
    }
}

void fleck_gl_canvas_read(fleck_gl_canvas *canvas, uint8_t *pixels)
{
    fleck_gl *renderer = canvas->renderer;
    const gl_device *gl = &renderer->gl;
    const gl_texture *picture = &canvas->objects.picture;
    gl_state state;
    if (!enter_with_picture(canvas, &state))
        return;

    bool readable = fleck_gl_attach(gl, renderer->objects.framebuffer, picture, 1, NULL);
    if (readable)
        gl->ReadPixels(0, 0, picture->width, picture->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    else
        fleck_gl_fail(GL_INVALID_FRAMEBUFFER_OPERATION, "read the picture", error_slot(canvas));

    if (leave(canvas, &state, readable, "read the picture", error_slot(canvas)))
        flip_rows(pixels, picture->width, picture->height);
}
