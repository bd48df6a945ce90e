#include "framebuffers.h"

enum { LOWER_LEFT = 0x8CA1, MINUS_ONE_TO_ONE = 0x935E, ZERO_TO_ONE = 0x935F };

static context_api current_api;
static bool renews_each_test;
static struct {
    fleck_gl *renderer;
    fleck_gl_canvas *canvas;
} kept;

static bool close_context(void)
{
    fleck_gl_canvas_destroy(kept.canvas);
    fleck_gl_destroy(kept.renderer);
    memset(&kept, 0, sizeof kept);

    GLenum code = glGetError();
    context_close();
    return code == GL_NO_ERROR;
}

int rig_run(const struct CMUnitTest *tests, size_t count, bool renews)
{
    static const char *const names[API_COUNT] = {"GL core", "GL compatibility", "ES 3", "WebGL 2"};
    int failures = 0;
    renews_each_test = renews;

    for (current_api = 0; current_api < API_COUNT; current_api++) {
        if (!context_supports(current_api))
            continue;
        print_message("On %s:\n", names[current_api]);
        failures += _cmocka_run_group_tests(names[current_api], tests, count, NULL, NULL);
        if (kept.canvas && !close_context())
            failures++;
    }
    return failures;
}

bool is_desktop(const rig *r)
{
    return r->api == API_CORE || r->api == API_COMPATIBILITY;
}

bool has_extension(const char *name)
{
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);

    for (int i = 0; i < count; i++)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, i), name) == 0)
            return true;
    return false;
}

void load_function(void *pointer, const char *name)
{
    void *address = context_loader(name);
    assert_non_null(address);
    memcpy(pointer, &address, sizeof address);
}

void begin(rig *r)
{
    fleck_error error;
    if (!fleck_gl_canvas_begin(r->canvas, SIDE, SIDE, &r->look, &error))
        fail_msg("%s", error.message);
}

void end(rig *r)
{
    fleck_gl_canvas_end(r->canvas);
    fleck_gl_canvas_read(r->canvas, r->pixels[0][0]);

    fleck_error error;
    if (!fleck_gl_canvas_check(r->canvas, &error))
        fail_msg("%s", error.message);
}

bool open_renderer(rig *r)
{
    fleck_error error = {.message = "there is no context"};
    if (!kept.canvas && context_open(current_api)) {
        kept.renderer = fleck_gl_create(context_loader, NULL, &error);
        kept.canvas = kept.renderer ? fleck_gl_canvas_create(kept.renderer, &error) : NULL;
    }
    if (!kept.canvas)
        print_error("%s\n", error.message);

    r->api = (int)current_api;
    r->renderer = kept.renderer;
    r->canvas = kept.canvas;
    return r->canvas != NULL;
}

// A test may have replaced the renderer or the canvas.
bool close_renderer(rig *r)
{
    kept.renderer = r->renderer;
    kept.canvas = r->canvas;
    return renews_each_test ? close_context() : glGetError() == GL_NO_ERROR;
}

void renew_renderer(rig *r)
{
    assert_true(close_context() && open_renderer(r));
}

// Without clip control, depths from 0 to 1 fill the upper half of the buffer's range.
void follow_camera(rig *r, const fleck_camera *camera)
{
    if (is_desktop(r)) {
        LOAD_GL(void, glClipControl, (GLenum, GLenum));
        glClipControl(LOWER_LEFT, camera->depth_zero_to_one ? ZERO_TO_ONE : MINUS_ONE_TO_ONE);
    }
    glDepthFunc(camera->reversed_depth ? GL_GREATER : GL_LESS);
}

void set_columns(rig *r, int first, int count)
{
    (void)r;
    glViewport(first, 0, count, SIDE);
}

bool draw_list(rig *r, const fleck_draw_list *list, fleck_error *error)
{
    return fleck_gl_draw_with(r->renderer, list, &r->options, error);
}

void check_api(void)
{
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

bool prepare(rig *r, const fleck_preparation *preparation, fleck_error *error)
{
    return fleck_gl_prepare(r->renderer, preparation, &r->options, error);
}

bool set_shader(rig *r, const char *name, const char *source, fleck_error *error)
{
    const fleck_shader shader = fleck_shader_defaults(name, source);
    return fleck_gl_set_shader(r->renderer, &shader, error);
}

uint64_t make_game_texture(rig *r, const fleck_image *image)
{
    (void)r;
    glActiveTexture(GL_TEXTURE0 + FLECK_GL_FIRST_GAME_UNIT);
    const GLuint texture =
        make_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, image->width, image->pixels);
    glActiveTexture(GL_TEXTURE0);
    return texture;
}

int max_texture_side(const rig *r)
{
    (void)r;
    GLint limit;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    return limit;
}

fleck_render_stats measure_renderer(const rig *r)
{
    fleck_gl_stats stats = {.size = sizeof stats};
    fleck_gl_measure(r->renderer, &stats);
    return (fleck_render_stats){sizeof(fleck_render_stats), stats.draw_calls,
                                stats.uploaded_bytes,       stats.atlas_bytes,
                                stats.scaled_textures,      stats.programs};
}
