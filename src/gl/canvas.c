// An HDR target, and the passes that make a picture of it: bloom, tone mapping and supersampling.
#include "renderer.h"

enum { MAX_BLOOM_LEVELS = 7, MIN_BLOOM_SIDE = 24, MAX_SUPERSAMPLE = 8 };

// The GL objects, which are lost with their context.
typedef struct canvas_objects {
    GLuint framebuffer;
    gl_texture hdr, depth, picture, bloom[MAX_BLOOM_LEVELS];
} canvas_objects;

struct fleck_gl_canvas {
    fleck_gl *renderer;
    uint64_t generation; // the renderer's, when `objects` were made
    canvas_objects objects;
    fleck_gl_look look;
    fleck_error error; // the first since it began
    bool open;
    gl_state game; // as it was when the canvas began
};

// The uniform `settings` of screen.frag.
typedef struct screen_settings {
    float samples, exposure, bloom, threshold;
    float tone_map, heat_map, gamma, unused;
} screen_settings;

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
    for (int i = 0; i < MAX_BLOOM_LEVELS; i++)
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

static void set_viewport(const gl_device *gl, const GLint viewport[4])
{
    gl->Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
}

// The screen passes take row 0 of a texture to be at the bottom of clip space.
static void use_lower_left_origin(const gl_device *gl, const gl_state *state)
{
    if (state->clip_origin != GL_LOWER_LEFT)
        gl->ClipControl(GL_LOWER_LEFT, state->clip_depth_mode);
}

// All that ending needs is compiled at the beginning, before anything is drawn in vain.
static bool compile_passes(fleck_gl_canvas *canvas, fleck_error *error)
{
    fleck_gl *renderer = canvas->renderer;
    if (!fleck_gl_use_screen_program(renderer, SCREEN_RESOLVE, error))
        return false;
    if (!(canvas->look.bloom > 0))
        return true;

    return fleck_gl_use_screen_program(renderer, SCREEN_THRESHOLD, error) &&
           fleck_gl_use_screen_program(renderer, SCREEN_DOWNSAMPLE, error) &&
           fleck_gl_use_screen_program(renderer, SCREEN_UPSAMPLE, error);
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

    if (!fleck_gl_enter(renderer, &canvas->game, 1, NULL, error))
        return false;
    bool ready = compile_passes(canvas, error) && prepare_target(canvas, width, height, error);
    if (!fleck_gl_leave(renderer, &canvas->game, ready, "make the canvas", error)) {
        delete_objects(canvas);
        return false;
    }

    gl->Disable(GL_SCISSOR_TEST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->objects.framebuffer);
    gl->Viewport(0, 0, canvas->objects.hdr.width, canvas->objects.hdr.height);
    return true;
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

    canvas->error.status = FLECK_OK;
    canvas->open = open_canvas(canvas, width, height, &canvas->error);
    return fleck_gl_canvas_check(canvas, error);
}

static void run_pass(fleck_gl_canvas *canvas, gl_screen_pass pass, const gl_texture *from,
                     const gl_texture *to, float bloom_weight)
{
    fleck_gl *renderer = canvas->renderer;
    const gl_device *gl = &renderer->gl;
    const fleck_gl_look *look = &canvas->look;
    const screen_settings settings = {.samples = (float)look->supersample,
                                      .exposure = look->exposure,
                                      .bloom = bloom_weight,
                                      .threshold = look->bloom_threshold,
                                      .tone_map = look->tone_map,
                                      .heat_map = look->overdraw,
                                      .gamma = look->color_space == FLECK_GAMMA ? 1.0F : 0.0F};

    GLuint program = fleck_gl_use_screen_program(renderer, pass, NULL);
    FLECK_ASSERT(program); // compile_passes has made it
    gl->Uniform4fv(gl->GetUniformLocation(program, "settings"), sizeof settings / sizeof(float[4]),
                   (const float *)&settings);

    fleck_gl_attach(gl, renderer->objects.framebuffer, to, 1, NULL);
    gl->Viewport(0, 0, to->width, to->height);
    fleck_gl_bind_texture(gl, UNIT_COLOR, from->name);
    fleck_gl_set_blend_enabled(gl, 0, pass == SCREEN_UPSAMPLE);
    fleck_gl_draw_full_screen(renderer);
}

// Halves the bright light again and again, then adds each level to the one above. Returns how many
// levels the first now holds.
static int run_bloom(fleck_gl_canvas *canvas)
{
    const gl_device *gl = &canvas->renderer->gl;
    gl_texture *bloom = canvas->objects.bloom;
    int width = canvas->objects.picture.width, height = canvas->objects.picture.height;
    int levels = 0;

    do {
        width = (width + 1) / 2;
        height = (height + 1) / 2;
        fleck_gl_texture_resize(gl, &bloom[levels], width, height, GL_RGBA16F);
        if (levels == 0)
            run_pass(canvas, SCREEN_THRESHOLD, &canvas->objects.hdr, &bloom[0], 0);
        else
            run_pass(canvas, SCREEN_DOWNSAMPLE, &bloom[levels - 1], &bloom[levels], 0);
        levels++;
    } while (levels < MAX_BLOOM_LEVELS && FLECK_MIN(width, height) > MIN_BLOOM_SIDE);

    fleck_gl_set_blend_factors(gl, 0, BLEND_ADD);
    for (int i = levels - 1; i > 0; i--)
        run_pass(canvas, SCREEN_UPSAMPLE, &bloom[i], &bloom[i - 1], 0);
    return levels;
}

static void resolve(fleck_gl_canvas *canvas)
{
    float bloom_weight = 0;
    if (canvas->look.bloom > 0)
        bloom_weight = canvas->look.bloom / (float)run_bloom(canvas);

    fleck_gl_bind_texture(&canvas->renderer->gl, UNIT_SCENE, canvas->objects.bloom[0].name);
    run_pass(canvas, SCREEN_RESOLVE, &canvas->objects.hdr, &canvas->objects.picture, bloom_weight);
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
    return fleck_gl_enter(canvas->renderer, state, 1, NULL, error_slot(canvas));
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
    use_lower_left_origin(gl, &state);
    resolve(canvas);

    // A lost context refuses nothing, but has no complete framebuffer.
    bool resolved =
        gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
        fleck_gl_fail(GL_INVALID_FRAMEBUFFER_OPERATION, "finish the picture", error_slot(canvas));

    state.draw_framebuffer = canvas->game.draw_framebuffer;
    state.read_framebuffer = canvas->game.read_framebuffer;
    state.scissor_test = canvas->game.scissor_test;
    set_viewport(gl, canvas->game.viewport);
    if (!fleck_gl_leave(canvas->renderer, &state, resolved, "finish the picture",
                        error_slot(canvas)))
        delete_objects(canvas);
    return canvas->objects.picture.name;
}

// The picture holds sRGB values already, so the target must not encode them again.
static gl_screen_pass prepare_show(const gl_device *gl, gl_target *target)
{
    if (fleck_gl_has(gl, FEATURE_SRGB_SWITCH)) {
        gl->Disable(GL_FRAMEBUFFER_SRGB);
        return SCREEN_SHOW;
    }

    fleck_gl_target_describe(gl, target);
    return target->color.srgb ? SCREEN_SHOW_LINEAR : SCREEN_SHOW;
}

void fleck_gl_canvas_show(fleck_gl_canvas *canvas)
{
    fleck_gl *renderer = canvas->renderer;
    const gl_device *gl = &renderer->gl;
    gl_state state;
    gl_target target;
    if (!enter_with_picture(canvas, &state))
        return;
    if (!fleck_gl_target_open(gl, &target, &state, error_slot(canvas))) {
        fleck_gl_restore_state(gl, &state);
        return;
    }

    gl_screen_pass pass = prepare_show(gl, &target);
    bool compiled = fleck_gl_use_screen_program(renderer, pass, error_slot(canvas)) != 0;
    if (compiled) {
        use_lower_left_origin(gl, &state);
        fleck_gl_set_blend_enabled(gl, 0, false);
        fleck_gl_bind_texture(gl, UNIT_COLOR, canvas->objects.picture.name);
        fleck_gl_draw_full_screen(renderer);
    }

    fleck_gl_target_close(gl, &target);
    fleck_gl_leave(renderer, &state, compiled, "show the picture", error_slot(canvas));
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

    if (fleck_gl_leave(renderer, &state, readable, "read the picture", error_slot(canvas)))
        flip_rows(pixels, picture->width, picture->height);
}
