// A float target, and the passes that turn its light into a picture.
#include "renderer.h"

#include <string.h>

enum { BLOOM_LEVELS = 7 };

struct fleck_gl_canvas {
    fleck_gl *renderer;
    fleck_gl_look look;
    GLuint framebuffer;
    gl_surface light, depth, picture, bloom[BLOOM_LEVELS];
    bool open;
    // The game's, while the canvas is open.
    GLint draw_framebuffer, read_framebuffer, viewport[4];
    bool scissored;
};

fleck_gl_canvas *fleck_gl_canvas_create(fleck_gl *renderer, fleck_error *error)
{
    fleck_gl_canvas *canvas = fleck_allocate(&renderer->allocator, sizeof *canvas);
    if (!canvas) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }
    *canvas = (fleck_gl_canvas){.renderer = renderer};
    renderer->gl.GenFramebuffers(1, &canvas->framebuffer);
    return canvas;
}

void fleck_gl_canvas_destroy(fleck_gl_canvas *canvas)
{
    if (!canvas)
        return;
    const gl_device *gl = &canvas->renderer->gl;
    gl->DeleteFramebuffers(1, &canvas->framebuffer);
    fleck_gl_surface_release(gl, &canvas->light);
    fleck_gl_surface_release(gl, &canvas->depth);
    fleck_gl_surface_release(gl, &canvas->picture);
    for (int i = 0; i < BLOOM_LEVELS; i++)
        fleck_gl_surface_release(gl, &canvas->bloom[i]);
    fleck_release(&canvas->renderer->allocator, canvas, sizeof *canvas);
}

static bool prepare(fleck_gl_canvas *canvas, int width, int height, fleck_error *error)
{
    const gl_device *gl = &canvas->renderer->gl;
    const fleck_gl_look *look = &canvas->look;
    // All that ending needs is compiled here, where a failure can be told.
    for (gl_screen_pass pass = look->bloom > 0 ? SCREEN_BRIGHT : SCREEN_FINISH;
         pass <= SCREEN_FINISH; pass++)
        if (!fleck_gl_use_screen(canvas->renderer, pass, error))
            return false;
    fleck_gl_surface_fit(gl, &canvas->picture, width, height, GL_RGBA8);
    width *= look->supersample;
    height *= look->supersample;
    // Half floats lose faint particles once the sum is large, but ES need not blend whole ones.
    fleck_gl_surface_fit(gl, &canvas->light, width, height, gl->embedded ? GL_RGBA16F : GL_RGBA32F);
    fleck_gl_surface_fit(gl, &canvas->depth, width, height, GL_DEPTH_COMPONENT24);
    if (!fleck_gl_attach(gl, canvas->framebuffer, &canvas->light, 1, &canvas->depth))
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "this device cannot draw to a float target of %dx%d", width, height);
    fleck_color color = look->overdraw ? (fleck_color){0, 0, 0, 1} : look->background;
    gl->Disable(GL_SCISSOR_TEST);
    gl->DepthMask(1);
    gl->ClearBufferfv(
        GL_COLOR, 0,
        (const float[]){color.r * color.a, color.g * color.a, color.b * color.a, color.a});
    gl->ClearBufferfv(GL_DEPTH, 0, (const float[]){1});
    return true;
}

bool fleck_gl_canvas_begin(fleck_gl_canvas *canvas, int width, int height,
                           const fleck_gl_look *look, fleck_error *error)
{
    const gl_device *gl = &canvas->renderer->gl;
    if (canvas->open)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the canvas has begun already; end it first");
    canvas->look = fleck_gl_look_defaults();
    fleck_adopt(&canvas->look, sizeof canvas->look, look);
    int samples = canvas->look.supersample = FLECK_CLAMP(canvas->look.supersample, 1, 8);
    if (width < 1 || height < 1 || FLECK_MAX(width, height) > gl->max_side / samples)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "a picture of %dx%d is not possible: at %d samples a side, this device "
                          "takes 1 to %d pixels a side",
                          width, height, samples, gl->max_side / samples);
    gl_state state;
    fleck_gl_enter(gl, &state);
    canvas->open = prepare(canvas, width, height, error);
    fleck_gl_leave(gl, &state);
    if (!canvas->open)
        return false;
    canvas->draw_framebuffer = state.draw_framebuffer;
    canvas->read_framebuffer = state.read_framebuffer;
    memcpy(canvas->viewport, state.viewport, sizeof state.viewport);
    canvas->scissored = gl->IsEnabled(GL_SCISSOR_TEST);
    gl->Disable(GL_SCISSOR_TEST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    gl->Viewport(0, 0, canvas->light.width, canvas->light.height);
    return true;
}

static void run_pass(fleck_gl_canvas *canvas, gl_screen_pass pass, const gl_surface *from,
                     const gl_surface *to, float bloom_share)
{
    fleck_gl *renderer = canvas->renderer;
    const gl_device *gl = &renderer->gl;
    const fleck_gl_look *look = &canvas->look;
    const float settings[8] = {(float)look->supersample,
                               look->exposure,
                               bloom_share,
                               look->bloom_threshold,
                               look->tone_map,
                               look->overdraw,
                               (float)(look->color_space == FLECK_GAMMA)};
    GLuint program = fleck_gl_use_screen(renderer, pass, NULL);
    gl->Uniform4fv(gl->GetUniformLocation(program, "settings"), 2, settings);
    fleck_gl_attach(gl, renderer->framebuffer, to, 1, NULL);
    gl->Viewport(0, 0, to->width, to->height);
    fleck_gl_bind(gl, UNIT_COLOR, from->texture);
    fleck_gl_switch(gl, GL_BLEND, pass == SCREEN_GROW);
    fleck_gl_cover(renderer);
}

// Halves the bright light again and again, then adds each level to the one above. Returns how many
// levels the first now holds.
static int spread_bloom(fleck_gl_canvas *canvas)
{
    const gl_device *gl = &canvas->renderer->gl;
    int width = canvas->picture.width, height = canvas->picture.height, levels = 0;
    do {
        width = (width + 1) / 2;
        height = (height + 1) / 2;
        fleck_gl_surface_fit(gl, &canvas->bloom[levels], width, height, GL_RGBA16F);
        run_pass(canvas, levels ? SCREEN_SHRINK : SCREEN_BRIGHT,
                 levels ? &canvas->bloom[levels - 1] : &canvas->light, &canvas->bloom[levels], 0);
    } while (++levels < BLOOM_LEVELS && FLECK_MIN(width, height) > 24);
    gl->BlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    for (int i = levels - 1; i > 0; i--)
        run_pass(canvas, SCREEN_GROW, &canvas->bloom[i], &canvas->bloom[i - 1], 0);
    return levels;
}

unsigned fleck_gl_canvas_end(fleck_gl_canvas *canvas)
{
    const gl_device *gl = &canvas->renderer->gl;
    if (!canvas->open)
        return canvas->picture.texture;
    gl_state state;
    fleck_gl_enter(gl, &state);
    gl->Disable(GL_SCISSOR_TEST);
    float share = canvas->look.bloom > 0 ? canvas->look.bloom / (float)spread_bloom(canvas) : 0;
    fleck_gl_bind(gl, UNIT_SCENE, canvas->bloom[0].texture);
    run_pass(canvas, SCREEN_FINISH, &canvas->light, &canvas->picture, share);
    state.draw_framebuffer = canvas->draw_framebuffer;
    state.read_framebuffer = canvas->read_framebuffer;
    memcpy(state.viewport, canvas->viewport, sizeof state.viewport);
    fleck_gl_leave(gl, &state);
    fleck_gl_switch(gl, GL_SCISSOR_TEST, canvas->scissored);
    canvas->open = false;
    return canvas->picture.texture;
}

void fleck_gl_canvas_show(fleck_gl_canvas *canvas)
{
    const gl_device *gl = &canvas->renderer->gl;
    gl_state state;
    fleck_gl_enter(gl, &state);
    if (canvas->picture.texture && fleck_gl_use_screen(canvas->renderer, SCREEN_SHOW, NULL)) {
        gl->Disable(GL_BLEND);
        fleck_gl_bind(gl, UNIT_COLOR, canvas->picture.texture);
        fleck_gl_cover(canvas->renderer);
    }
    fleck_gl_leave(gl, &state);
}

void fleck_gl_canvas_read(fleck_gl_canvas *canvas, uint8_t *pixels)
{
    const gl_device *gl = &canvas->renderer->gl;
    const gl_surface *picture = &canvas->picture;
    if (!picture->texture)
        return;
    gl_state state;
    fleck_gl_enter(gl, &state);
    fleck_gl_attach(gl, canvas->renderer->framebuffer, picture, 1, NULL);
    gl->ReadPixels(0, 0, picture->width, picture->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    fleck_gl_leave(gl, &state);
    size_t pitch = (size_t)picture->width * 4;
    for (int row = 0; row < picture->height / 2; row++) {
        uint8_t *upper = pixels + pitch * (size_t)row;
        uint8_t *lower = pixels + pitch * (size_t)(picture->height - 1 - row);
        for (size_t i = 0; i < pitch; i++) {
            uint8_t held = upper[i];
            upper[i] = lower[i];
            lower[i] = held;
        }
    }
}
