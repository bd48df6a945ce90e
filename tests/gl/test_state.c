// Whatever state the game has left set does no harm, and is left as it was.
#include "framebuffers.h"

// What GLES3/gl3.h lacks.
enum {
    ALPHA_TEST = 0xBC0,
    CLIP_DISTANCE3 = 0x3003,
    COLOR_LOGIC_OP = 0xBF2,
    LINE = 0x1B01,
    MULTIPLY_KHR = 0x9294,
    POLYGON_MODE = 0xB40,
    PRIMITIVE_RESTART = 0x8F9D,
    SAMPLE_ALPHA_TO_ONE = 0x809F,
    SAMPLE_MASK = 0x8E51,
    SET = 0x150F,
    UNPACK_SWAP_BYTES = 0xCF0,
};

enum { STATE_SIZE = 256 };

static void read_state(GLint state[STATE_SIZE])
{
    static const GLenum names[] = {GL_ACTIVE_TEXTURE,
                                   GL_CURRENT_PROGRAM,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_PIXEL_PACK_BUFFER_BINDING,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_RENDERBUFFER_BINDING,
                                   GL_VIEWPORT,
                                   GL_SCISSOR_BOX,
                                   GL_SCISSOR_TEST,
                                   GL_BLEND,
                                   GL_BLEND_SRC_RGB,
                                   GL_BLEND_DST_RGB,
                                   GL_BLEND_SRC_ALPHA,
                                   GL_BLEND_DST_ALPHA,
                                   GL_BLEND_EQUATION_RGB,
                                   GL_BLEND_EQUATION_ALPHA,
                                   GL_COLOR_WRITEMASK,
                                   GL_DEPTH_TEST,
                                   GL_DEPTH_FUNC,
                                   GL_DEPTH_WRITEMASK,
                                   GL_CULL_FACE,
                                   GL_FRONT_FACE,
                                   GL_DITHER,
                                   GL_UNPACK_ALIGNMENT,
                                   GL_UNPACK_ROW_LENGTH,
                                   GL_UNPACK_SKIP_ROWS,
                                   GL_PACK_ALIGNMENT,
                                   GL_DRAW_BUFFER0,
                                   GL_READ_BUFFER,
                                   GL_COLOR_CLEAR_VALUE,
                                   GL_RASTERIZER_DISCARD,
                                   GL_POLYGON_OFFSET_FILL,
                                   GL_SAMPLE_COVERAGE};
    memset(state, 0, STATE_SIZE * sizeof *state);

    GLint *at = state;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++, at += 4)
        glGetIntegerv(names[i], at);
    for (int unit = 0; unit < 8; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, at++);
        glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, at++);
        glGetIntegerv(GL_SAMPLER_BINDING, at++);
    }
    glActiveTexture(state[0]);
}

static void bind_odd_objects(void)
{
    GLuint buffers[2], sampler, array;
    glGenBuffers(2, buffers);
    glGenSamplers(1, &sampler);
    glGenVertexArrays(1, &array);

    glBindVertexArray(array);
    for (int unit = 0; unit < 7; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        make_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 1, NULL);
        glBindSampler(unit, sampler);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[1]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers[1]);
}

RIG_TEST(odd_state_does_no_harm_and_is_left_as_it_was)
{
    add_quad(r, ORIGIN, 8, WHITE)->image = quarters_image(16);
    r->materials[0].soft = 1;
    add_quad(r, ORIGIN, 2, WHITE)->distortion = 0.1F;
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    r->look.bloom = 1;

    bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 1);
    bind_odd_objects();
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glEnable(GL_CULL_FACE);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_RASTERIZER_DISCARD);
    glFrontFace(GL_CW);
    glViewport(1, 2, 30, 40);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_MAX);
    glBlendFunc(GL_DST_COLOR, GL_SRC_ALPHA);
    glColorMask(0, 1, 0, 1);
    glDepthFunc(GL_NEVER);

    GLint before[STATE_SIZE], after[STATE_SIZE];
    read_state(before);
    draw(r);
    read_state(after);
    assert_memory_equal(before, after, sizeof before);

    render(r);
    fleck_gl_canvas_show(r->canvas);
    read_state(after);
    assert_memory_equal(before, after, sizeof before);
    assert_pixel(r, 15, 15, 255, 0, 0);
}

// A half-transparent mesh and an additive quad, just in front of a multisampled wall.
static target set_up_probes(rig *r)
{
    static const fleck_mesh_vertex corners[] = {
        {.position = {-1, -1, 0}}, {.position = {1, -1, 0}}, {.position = {0, 1, 0}}};
    static const uint32_t indices[] = {0, 1, 2};
    static const fleck_mesh triangle = {5, 3, 3, corners, indices, NULL};

    fleck_material *mesh = add_quad(r, fleck_xyz(0, 0, 0.01F), 3, (fleck_color){1, 0, 0, 0.5F});
    mesh->mesh = &triangle;
    mesh->form = FLECK_FORM_POSE;
    add_quad(r, fleck_xyz(0, 0, 0.01F), 1, (fleck_color){0, 1, 0, 1})->blend = FLECK_BLEND_ADDITIVE;
    return bind_target(GL_RGBA8, GL_DEPTH_COMPONENT16, 4, 0.5F);
}

static void check_probes(rig *r, target wall)
{
    read_target(r, wall);
    assert_pixel(r, 52, 50, 128, 255, 0);
    assert_pixel(r, 58, 50, 128, 0, 0);
}

static void check_capability(rig *r, target wall, GLenum capability)
{
    glClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 1});
    glEnable(capability);
    draw(r);
    assert_true(glIsEnabled(capability));
    glDisable(capability);
    check_probes(r, wall);
}

RIG_TEST(no_capability_hides_or_changes_a_particle)
{
    target wall = set_up_probes(r);
    glSampleCoverage(0, GL_FALSE);
    glPolygonOffset(0, 1000);
    check_capability(r, wall, GL_RASTERIZER_DISCARD);
    check_capability(r, wall, GL_SAMPLE_ALPHA_TO_COVERAGE);
    check_capability(r, wall, GL_SAMPLE_COVERAGE);
    check_capability(r, wall, GL_POLYGON_OFFSET_FILL);

    if (r->api != API_WEBGL) {
        LOAD_GL(void, glSampleMaski, (GLuint, GLbitfield));
        glSampleMaski(0, 0);
        check_capability(r, wall, SAMPLE_MASK);
    }
    if (is_desktop(r)) {
        LOAD_GL(void, glLogicOp, (GLenum));
        glLogicOp(SET);
        check_capability(r, wall, COLOR_LOGIC_OP);
        check_capability(r, wall, PRIMITIVE_RESTART);
        check_capability(r, wall, SAMPLE_ALPHA_TO_ONE);
        check_capability(r, wall, CLIP_DISTANCE3);
    }
    if (r->api == API_COMPATIBILITY) {
        LOAD_GL(void, glAlphaFunc, (GLenum, float));
        glAlphaFunc(GL_GREATER, 0.1F);
        check_capability(r, wall, ALPHA_TEST);
    }
}

static GLint integer(GLenum name)
{
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

RIG_TEST(wireframe_and_swapped_bytes_are_the_games_alone)
{
    if (!is_desktop(r))
        skip();
    target wall = set_up_probes(r);
    LOAD_GL(void, glPolygonMode, (GLenum, GLenum));
    glPolygonMode(GL_FRONT_AND_BACK, LINE);
    glPixelStorei(UNPACK_SWAP_BYTES, GL_TRUE);

    draw(r);
    assert_int_equal(integer(POLYGON_MODE), LINE);
    assert_int_equal(integer(UNPACK_SWAP_BYTES), GL_TRUE);
    check_probes(r, wall);
}

RIG_TEST(an_advanced_blend_equation_is_restored)
{
    if (!has_extension("GL_KHR_blend_equation_advanced"))
        skip();
    target wall = set_up_probes(r);
    glBlendEquation(MULTIPLY_KHR);

    draw(r);
    assert_int_equal(integer(GL_BLEND_EQUATION_RGB), MULTIPLY_KHR);
    check_probes(r, wall);
}

RIG_TEST(each_draw_buffer_keeps_its_own_blend_and_mask)
{
    if (r->api == API_WEBGL)
        skip();
    LOAD_GL(void, glEnablei, (GLenum, GLuint));
    LOAD_GL(GLboolean, glIsEnabledi, (GLenum, GLuint));
    LOAD_GL(void, glColorMaski, (GLuint, GLboolean, GLboolean, GLboolean, GLboolean));
    LOAD_GL(void, glBlendFunci, (GLuint, GLenum, GLenum));
    LOAD_GL(void, glBlendEquationi, (GLuint, GLenum));
    for (GLuint buffer = 1; buffer < 4; buffer++) {
        glEnablei(GL_BLEND, buffer);
        glColorMaski(buffer, 0, 1, 0, 0);
        glBlendFunci(buffer, GL_DST_COLOR, GL_SRC_ALPHA);
        glBlendEquationi(buffer, GL_MIN);
    }

    // Unsorted, these use the first three draw buffers: half of red, and a quarter of blue beside
    // it.
    add_quad(r, ORIGIN, 4, (fleck_color){1, 0, 0, 0.5F});
    add_quad(r, fleck_xyz(3, 0, 0), 1, (fleck_color){0, 0, 1, 0.25F})->blend = FLECK_BLEND_ADDITIVE;
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        render(r);
        assert_pixel(r, 50, 50, 128, 0, 0);
        assert_pixel(r, 80, 50, 0, 0, 64);
    }

    assert_false(glIsEnabledi(GL_BLEND, 0));
    for (GLuint buffer = 1; buffer < 4; buffer++) {
        GLint mask[4], source, equation;
        glGetIntegeri_v(GL_COLOR_WRITEMASK, buffer, mask);
        glGetIntegeri_v(GL_BLEND_SRC_RGB, buffer, &source);
        glGetIntegeri_v(GL_BLEND_EQUATION_RGB, buffer, &equation);
        assert_true(glIsEnabledi(GL_BLEND, buffer));
        assert_memory_equal(mask, ((GLint[]){0, 1, 0, 0}), sizeof mask);
        assert_int_equal(source, GL_DST_COLOR);
        assert_int_equal(equation, GL_MIN);
    }
}

static void use_feedback_program(const rig *r)
{
    const char *version = is_desktop(r) ? "#version 330\n" : "#version 300 es\n";
    const char *sources[2][2] = {{version, "out float value; void main() { value = 1.0; }"},
                                 {version, "void main() {}"}};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 2, sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }

    glTransformFeedbackVaryings(program, 1, (const char *[]){"value"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
}

RIG_TEST(transform_feedback_pauses_for_the_draw)
{
    target wall = set_up_probes(r);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 64, NULL, GL_STREAM_READ);
    use_feedback_program(r);
    glBeginTransformFeedback(GL_POINTS);

    draw(r);
    assert_true(integer(GL_TRANSFORM_FEEDBACK_ACTIVE));
    assert_false(integer(GL_TRANSFORM_FEEDBACK_PAUSED));
    glEndTransformFeedback();
    check_probes(r, wall);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(odd_state_does_no_harm_and_is_left_as_it_was),
        RIG_CASE(no_capability_hides_or_changes_a_particle),
        RIG_CASE(wireframe_and_swapped_bytes_are_the_games_alone),
        RIG_CASE(an_advanced_blend_equation_is_restored),
        RIG_CASE(each_draw_buffer_keeps_its_own_blend_and_mask),
        RIG_CASE(transform_feedback_pauses_for_the_draw),
    };
    return RUN_ON_EACH_API(tests);
}
