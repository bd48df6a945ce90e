// The mode that saves no state and makes no query.
#include "framebuffers.h"

static int queries;

#define COUNTED(result, name, parameters, arguments) \
    static result counted_##name parameters          \
    {                                                \
        queries++;                                   \
        return name arguments;                       \
    }
#define COUNTED_VOID(name, parameters, arguments) \
    static void counted_##name parameters         \
    {                                             \
        queries++;                                \
        name arguments;                           \
    }
COUNTED(GLenum, glGetError, (void), ())
COUNTED(GLboolean, glIsEnabled, (GLenum name), (name))
COUNTED(GLboolean, glIsTexture, (GLuint name), (name))
COUNTED(GLenum, glCheckFramebufferStatus, (GLenum kind), (kind))
COUNTED_VOID(glGetIntegerv, (GLenum name, GLint *values), (name, values))
COUNTED_VOID(glGetFloatv, (GLenum name, GLfloat *values), (name, values))
COUNTED_VOID(glGetIntegeri_v, (GLenum name, GLuint index, GLint *values), (name, index, values))
COUNTED_VOID(glGetFramebufferAttachmentParameteriv,
             (GLenum kind, GLenum attachment, GLenum name, GLint *values),
             (kind, attachment, name, values))

static void *counting_loader(const char *name)
{
#define ENTRY(function)                               \
    {                                                 \
#function, (void (*)(void))counted_##function \
    }
    static const struct {
        const char *name;
        void (*function)(void);
    } counted[] = {ENTRY(glGetError),      ENTRY(glIsEnabled),
                   ENTRY(glIsTexture),     ENTRY(glCheckFramebufferStatus),
                   ENTRY(glGetIntegerv),   ENTRY(glGetFloatv),
                   ENTRY(glGetIntegeri_v), ENTRY(glGetFramebufferAttachmentParameteriv)};
#undef ENTRY

    void *address = context_loader(name);
    for (size_t i = 0; i < sizeof counted / sizeof *counted; i++)
        if (strcmp(name, counted[i].name) == 0)
            memcpy(&address, &counted[i].function, sizeof address);
    return address;
}

// The first draw may ask, as it makes its programs and images. The second must not.
static void draw_twice(rig *r)
{
    fleck_gl_frame frame = {sizeof frame, 0,    {0, 0, SIDE, SIDE}, GL_RGBA8, GL_DEPTH_COMPONENT24,
                            false,        false};
    r->options.stateless = &frame;

    for (int i = 0; i < 2; i++) {
        const target wall = bind_target(frame.color_format, frame.depth_format, 0, 0.5F);
        frame.framebuffer = wall.framebuffer;
        queries = 0;
        draw(r);
        read_target(r, wall);
    }
    assert_int_equal(queries, 0);
    r->options.stateless = NULL;
}

RIG_TEST(a_stateless_draw_asks_nothing_and_draws_the_same)
{
    assert_true(fleck_gl_rebuild(r->renderer, counting_loader, NULL));
    add_depth_probes(r);
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        draw_twice(r);
        assert_depth_probes(r);
    }

    draw(r);
    assert_true(queries > 20);
}

RIG_TEST(a_stateless_draw_distorts)
{
    assert_true(fleck_gl_rebuild(r->renderer, counting_loader, NULL));
    add_haze_over_red(r);
    r->records[0].position[2] = 0.5F;
    draw_twice(r);
    assert_haze_over_red(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIG_CASE(a_stateless_draw_asks_nothing_and_draws_the_same),
                                       RIG_CASE(a_stateless_draw_distorts)};
    return RUN_ON_EACH_API(tests);
}
