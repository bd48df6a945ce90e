// A software driver draws inside its calls, so for the CPU's time those that draw, clear, copy and
// fill buffers are left out.
#include "back_end.h"

#include "common/headless.h"

#include <GL/glcorearb.h>
#include <string.h>

static headless context;
static fleck_gl *renderer;
static fleck_gl_canvas *canvas;
static fleck_error error;
static bool muted;
static GLuint timestamps[2];

#define LOAD(pointer, name) memcpy(&(pointer), &(void *){headless_loader(name)}, sizeof(pointer))

#define MUTABLE(name, parameters, arguments)                                    \
    static void mutable_##name parameters                                       \
    {                                                                           \
        static void(*real) parameters; /* NOLINT(bugprone-macro-parentheses) */ \
        if (!real)                                                              \
            LOAD(real, #name);                                                  \
        if (!muted)                                                             \
            real arguments;                                                     \
    }
MUTABLE(glDrawArrays, (GLenum mode, GLint first, GLsizei count), (mode, first, count))
MUTABLE(glDrawArraysInstanced, (GLenum mode, GLint first, GLsizei count, GLsizei instances),
        (mode, first, count, instances))
MUTABLE(glBufferData, (GLenum kind, GLsizeiptr bytes, const void *data, GLenum usage),
        (kind, bytes, data, usage))
MUTABLE(glClearBufferfv, (GLenum buffer, GLint index, const GLfloat *value), (buffer, index, value))
MUTABLE(glBlitFramebuffer,
        (GLint x0, GLint y0, GLint x1, GLint y1, GLint x2, GLint y2, GLint x3, GLint y3,
         GLbitfield mask, GLenum filter),
        (x0, y0, x1, y1, x2, y2, x3, y3, mask, filter))

static void *mutable_loader(const char *name)
{
#define ENTRY(function)                               \
    {                                                 \
#function, (void (*)(void))mutable_##function \
    }
    static const struct {
        const char *name;
        void (*function)(void);
    } calls[] = {ENTRY(glDrawArrays), ENTRY(glDrawArraysInstanced), ENTRY(glBufferData),
                 ENTRY(glClearBufferfv), ENTRY(glBlitFramebuffer)};
#undef ENTRY

    void *address = headless_loader(name);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (strcmp(name, calls[i].name) == 0)
            memcpy(&address, &calls[i].function, sizeof address);
    return address;
}

const char *back_end_open(const char **device)
{
    require(headless_open(&context, false, &error), &error);
    renderer = fleck_gl_create(mutable_loader, NULL, &error);
    canvas = renderer ? fleck_gl_canvas_create(renderer, &error) : NULL;
    require(canvas, &error);

    PFNGLGENQUERIESPROC make_queries;
    LOAD(make_queries, "glGenQueries");
    make_queries(2, timestamps);

    fleck_gl_stats stats = {.size = sizeof stats};
    fleck_gl_measure(renderer, &stats);
    *device = stats.device;
    return "OpenGL";
}

void back_end_close(void)
{
    fleck_gl_canvas_destroy(canvas);
    fleck_gl_destroy(renderer);
    headless_close(&context);
}

double back_end_draw(const fleck_draw_list *list)
{
    PFNGLQUERYCOUNTERPROC write_timestamp;
    PFNGLGETQUERYOBJECTUI64VPROC read_timestamp;
    PFNGLFINISHPROC finish;
    LOAD(write_timestamp, "glQueryCounter");
    LOAD(read_timestamp, "glGetQueryObjectui64v");
    LOAD(finish, "glFinish");
    require(fleck_gl_canvas_begin(canvas, WIDTH, HEIGHT, NULL, &error), &error);
    finish();

    // A driver that bins its drawing would give both timestamps to the same pass over the bins.
    GLuint64 ticks[2];
    write_timestamp(timestamps[0], GL_TIMESTAMP);
    finish();
    require(fleck_gl_draw_with(renderer, list, NULL, &error), &error);
    write_timestamp(timestamps[1], GL_TIMESTAMP);
    for (int i = 0; i < 2; i++)
        read_timestamp(timestamps[i], GL_QUERY_RESULT, &ticks[i]);

    fleck_gl_canvas_end(canvas);
    return (double)(ticks[1] - ticks[0]) * 1e-9;
}

double back_end_record(const fleck_draw_list *list)
{
    muted = true;
    require(fleck_gl_canvas_begin(canvas, WIDTH, HEIGHT, NULL, &error), &error);
    const double start = thread_seconds();
    require(fleck_gl_draw_with(renderer, list, NULL, &error), &error);
    const double seconds = thread_seconds() - start;
    fleck_gl_canvas_end(canvas);
    muted = false;
    return seconds;
}
