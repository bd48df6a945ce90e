// A draw that fails says so, and the renderer recovers.
#include "framebuffers.h"

// A driver that can be told to misbehave. An invalid call of its own raises a real GL error.
static struct {
    bool refuses_blits, misdescribes, out_of_memory, error_raised;
} driver;

static void blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1,
                 GLint to_y1, GLbitfield buffers, GLenum filter)
{
    glBlitFramebuffer(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, buffers,
                      driver.refuses_blits ? GL_NONE : filter);
}

static void describe(GLenum framebuffer, GLenum attachment, GLenum name, GLint *value)
{
    glGetFramebufferAttachmentParameteriv(framebuffer, attachment, name, value);
    if (driver.misdescribes && name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
        *value = GL_FLOAT;
}

static void allocate_array(GLenum kind, GLint level, GLint format, GLsizei width, GLsizei height,
                           GLsizei layers, GLint border, GLenum layout, GLenum type,
                           const void *pixels)
{
    if (driver.out_of_memory)
        driver.error_raised = true;
    else
        glTexImage3D(kind, level, format, width, height, layers, border, layout, type, pixels);
}

static void fill_buffer(GLenum kind, GLsizeiptr size, const void *data, GLenum usage)
{
    glBufferData(kind, size, data, usage);
    if (driver.out_of_memory)
        driver.error_raised = true;
}

static GLenum get_error(void)
{
    if (!driver.error_raised)
        return glGetError();
    driver.error_raised = false;
    return GL_OUT_OF_MEMORY;
}

static void *load_faulty(const char *name)
{
    typedef void function(void);
    static const struct {
        const char *name;
        function *call;
    } replaced[] = {{"glBlitFramebuffer", (function *)blit},
                    {"glGetFramebufferAttachmentParameteriv", (function *)describe},
                    {"glTexImage3D", (function *)allocate_array},
                    {"glBufferData", (function *)fill_buffer},
                    {"glGetError", (function *)get_error}};

    void *address = context_loader(name);
    for (size_t i = 0; i < sizeof replaced / sizeof *replaced; i++)
        if (strcmp(name, replaced[i].name) == 0)
            memcpy(&address, &replaced[i].call, sizeof address);
    return address;
}

static void use_faulty_driver(rig *r)
{
    memset(&driver, 0, sizeof driver);
    assert_true(fleck_gl_rebuild(r->renderer, load_faulty, NULL));
}

static void check_refused(rig *r, fleck_status status, const char *cause)
{
    fleck_error error;
    assert_false(try_draw(r, &error));
    assert_int_equal(error.status, status);
    assert_mentions(error.message, cause);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

RIG_TEST(depth_that_cannot_be_copied_is_an_error)
{
    use_faulty_driver(r);
    add_depth_probes(r);
    target wall = bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 0.5F);
    driver.refuses_blits = true;
    check_refused(r, FLECK_ERROR_UNSUPPORTED, "depth_texture");

    driver.refuses_blits = false;
    draw(r);
    read_target(r, wall);
    assert_depth_probes(r);

    // A format that has worked once is not trusted blindly.
    driver.refuses_blits = true;
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    check_refused(r, FLECK_ERROR_UNSUPPORTED, "depth_texture");
}

RIG_TEST(colour_that_cannot_be_copied_is_an_error)
{
    use_faulty_driver(r);
    add_haze_over_red(r);
    bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 1);
    driver.refuses_blits = true;
    check_refused(r, FLECK_ERROR_UNSUPPORTED, "distortion");
}

RIG_TEST(a_format_that_the_driver_misdescribes_is_found)
{
    use_faulty_driver(r);
    driver.misdescribes = true;
    add_depth_probes(r);
    target wall = bind_target(GL_RGBA8, GL_DEPTH_COMPONENT16, 4, 0.5F);
    draw(r);
    read_target(r, wall);
    assert_depth_probes(r);

    r->list.record_count = 0;
    r->list.material_count = r->list.batch_count = 0;
    add_haze_over_red(r);
    target screen = bind_target(GL_RGB565, GL_DEPTH_COMPONENT16, 4, 1);
    draw(r);
    read_target(r, screen);
    assert_haze_over_red(r);
}

RIG_TEST(a_device_out_of_memory_fails_the_draw_and_not_the_next)
{
    use_faulty_driver(r);
    add_quad(r, ORIGIN, 8, WHITE)->image = quarters_image(16);
    bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 1);

    // First the atlas cannot be made, and then the records' buffer.
    for (int i = 0; i < 2; i++) {
        driver.out_of_memory = true;
        check_refused(r, FLECK_ERROR_MEMORY, "GL_OUT_OF_MEMORY");
        driver.out_of_memory = false;
        render(r);
        assert_pixel(r, 30, 30, 255, 0, 0);
    }
}

RIG_TEST(a_framebuffer_that_takes_no_colour_is_an_error)
{
    add_quad(r, ORIGIN, 8, WHITE);
    render(r);

    GLuint empty;
    glGenFramebuffers(1, &empty);
    glBindFramebuffer(GL_FRAMEBUFFER, empty);
    check_refused(r, FLECK_ERROR_ARGUMENT, "not complete");

    fleck_error error;
    fleck_gl_canvas_show(r->canvas);
    assert_false(fleck_gl_canvas_check(r->canvas, &error));
    assert_mentions(error.message, "not complete");

    bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 1);
    attach_buffer(GL_COLOR_ATTACHMENT1, GL_RGBA8, 0);
    glDrawBuffers(2, (const GLenum[]){GL_NONE, GL_COLOR_ATTACHMENT1});
    check_refused(r, FLECK_ERROR_ARGUMENT, "draw buffer 0");
}

RIG_TEST(a_name_that_is_no_2d_texture_is_an_error)
{
    bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 1);
    GLuint deleted = make_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 1, NULL), cube;
    glGenTextures(1, &cube);
    glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
    glDeleteTextures(1, &deleted);

    fleck_material *material = add_quad(r, ORIGIN, 8, WHITE);
    material->texture = deleted;
    check_refused(r, FLECK_ERROR_ARGUMENT, "no texture");
    material->texture = 0;
    r->options.depth_texture = deleted;
    check_refused(r, FLECK_ERROR_ARGUMENT, "depth_texture");

    r->options.depth_texture = 0;
    material->texture = cube;
    check_refused(r, FLECK_ERROR_UNSUPPORTED, "GL_INVALID_OPERATION");
}

RIG_TEST(an_error_of_the_games_is_a_warning_and_fails_nothing)
{
    add_depth_probes(r);
    target wall = bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 0.5F);
    glDepthFunc(GL_NONE);

    assert_true(try_draw(r, NULL));
    assert_mentions(r->warning, "GL_INVALID_ENUM");
    read_target(r, wall);
    assert_depth_probes(r);
}

static void *load_nothing(const char *name)
{
    (void)name;
    return NULL;
}

RIG_TEST(what_cannot_be_done_is_refused_with_its_cause)
{
    fleck_error error;
    assert_null(fleck_gl_create(load_nothing, NULL, &error));
    assert_mentions(error.message, "is missing");
    assert_false(fleck_gl_canvas_begin(r->canvas, 1 << 20, 10, NULL, &error));
    assert_mentions(error.message, "1048576x10");

    const fleck_image empty = {3, 4, 4, NULL};
    add_quad(r, ORIGIN, 1, WHITE)->image = &empty;
    bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 1);
    check_refused(r, FLECK_ERROR_ARGUMENT, "no pixels");
}

enum { GAME_TEXTURES = 24 };

// The game's new textures take the names that the renderer's had.
static void replace_context(rig *r, GLuint textures[GAME_TEXTURES])
{
    context_close();
    assert_true(context_open(r->api));
    for (int i = 0; i < GAME_TEXTURES; i++)
        textures[i] = make_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 1, NULL);
}

static void destroy_and_check_textures(rig *r, const GLuint textures[GAME_TEXTURES])
{
    fleck_gl_canvas_destroy(r->canvas);
    fleck_gl_destroy(r->renderer);
    r->canvas = NULL;
    r->renderer = NULL;

    for (int i = 0; i < GAME_TEXTURES; i++)
        assert_true(glIsTexture(textures[i]));
}

RIG_TEST(an_abandoned_renderer_leaves_the_new_context_alone)
{
    add_haze_over_red(r);
    render(r);
    begin(r);

    GLuint textures[GAME_TEXTURES];
    replace_context(r, textures);
    fleck_gl_abandon(r->renderer);
    check_refused(r, FLECK_ERROR_UNSUPPORTED, "fleck_gl_rebuild");
    assert_int_equal(fleck_gl_canvas_end(r->canvas), 0);
    assert_false(fleck_gl_canvas_check(r->canvas, NULL));
    assert_false(fleck_gl_canvas_begin(r->canvas, SIDE, SIDE, NULL, NULL));
    destroy_and_check_textures(r, textures);
}

RIG_TEST(a_rebuilt_renderer_draws_as_before)
{
    add_haze_over_red(r);
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    render(r);

    GLuint textures[GAME_TEXTURES];
    replace_context(r, textures);
    assert_false(fleck_gl_rebuild(r->renderer, load_nothing, NULL));
    assert_true(fleck_gl_rebuild(r->renderer, context_loader, NULL));

    memset(r->pixels, 0, sizeof r->pixels);
    render(r);
    assert_haze_over_red(r);
    destroy_and_check_textures(r, textures);
}

RIG_TEST(a_mask_that_is_no_texture_is_refused)
{
    add_quad(r, ORIGIN, 8, WHITE)->mask_texture = 4321;
    fleck_error error;
    begin(r);
    assert_false(try_draw(r, &error));
    end(r);
    assert_mentions(error.message, "4321 is no texture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(a_mask_that_is_no_texture_is_refused),
        RIG_CASE(depth_that_cannot_be_copied_is_an_error),
        RIG_CASE(colour_that_cannot_be_copied_is_an_error),
        RIG_CASE(a_format_that_the_driver_misdescribes_is_found),
        RIG_CASE(a_device_out_of_memory_fails_the_draw_and_not_the_next),
        RIG_CASE(a_framebuffer_that_takes_no_colour_is_an_error),
        RIG_CASE(a_name_that_is_no_2d_texture_is_an_error),
        RIG_CASE(an_error_of_the_games_is_a_warning_and_fails_nothing),
        RIG_CASE(what_cannot_be_done_is_refused_with_its_cause),
        RIG_CASE(an_abandoned_renderer_leaves_the_new_context_alone),
        RIG_CASE(a_rebuilt_renderer_draws_as_before),
    };
    return RUN_ON_EACH_API(tests);
}
