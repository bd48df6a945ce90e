// Views, and stateless draws to WebGL 2.
#include "web.h"

#include "gl/opengl.h"

#include <string.h>

// Emscripten's own loader would bring all of WebGL into the module.
#define DECLARE(result, name, parameters) result gl##name parameters;
GL_FUNCTIONS(DECLARE)
void glPauseTransformFeedback(void);
void glResumeTransformFeedback(void);

static void *find_function(const char *name)
{
#define ENTRY(result, name, parameters) {"gl" #name, (void (*)(void))gl##name},
    static const struct {
        const char *name;
        void (*function)(void);
    } functions[] = {GL_FUNCTIONS(ENTRY){"glPauseTransformFeedback", glPauseTransformFeedback},
                     {"glResumeTransformFeedback", glResumeTransformFeedback}};

    void *address = NULL;
    for (int i = 0; i < FLECK_COUNT_OF(functions); i++)
        if (!strcmp(functions[i].name, name))
            memcpy(&address, &functions[i].function, sizeof address);
    return address;
}

static fleck_gl_frame frame = {.size = sizeof frame};

fleck_view *web_create_view(fleck_color_space space, fleck_transparency transparency,
                            bool opaque_first)
{
    fleck_view_definition definition = fleck_view_defaults();
    definition.color_space = space;
    definition.transparency = transparency;
    definition.opaque_first = opaque_first;
    return fleck_view_create(&definition, web_error());
}

const double *web_list_stats(const fleck_draw_list *list)
{
    return WEB_ROW(list->record_count, list->batch_count);
}

fleck_gl *web_create_renderer(void)
{
    return fleck_gl_create(find_function, NULL, web_error());
}

bool web_rebuild_renderer(fleck_gl *renderer)
{
    return fleck_gl_rebuild(renderer, find_function, web_error());
}

const double *web_describe_frame(fleck_gl *renderer)
{
    return fleck_gl_describe_frame(renderer, &frame, web_error())
               ? WEB_ROW(frame.color_format, frame.depth_format)
               : NULL;
}

void web_set_frame(unsigned framebuffer, int x, int y, int width, int height, unsigned color_format,
                   unsigned depth_format, bool scissor_test)
{
    frame = (fleck_gl_frame){.size = sizeof frame,
                             .framebuffer = framebuffer,
                             .viewport = {x, y, width, height},
                             .color_format = color_format,
                             .depth_format = depth_format,
                             .scissor_test = scissor_test};
}

bool web_draw(fleck_gl *renderer, const fleck_draw_list *list, const fleck_gl_canvas *canvas,
              const fleck_vec3 sun[3], const float *projection, const void *uniforms,
              size_t uniform_bytes, bool depth_test)
{
    fleck_gl_options options = fleck_gl_defaults();
    options.stateless = canvas ? fleck_gl_canvas_frame(canvas) : &frame;
    options.decal_planes = canvas != NULL;
    options.depth_test = depth_test;
    options.uniforms = uniforms;
    options.uniform_bytes = uniform_bytes;
    if (sun) {
        options.toward_sun = sun[0];
        options.sun_color = sun[1];
        options.ambient_color = sun[2];
    }

    fleck_draw_list placed = *list;
    if (projection)
        memcpy(placed.projection, projection, sizeof placed.projection);
    return fleck_gl_draw_with(renderer, &placed, &options, web_error());
}

bool web_set_shader(fleck_gl *renderer, const char *name, const char *source)
{
    const fleck_shader shader = fleck_shader_defaults(name, source);
    return fleck_gl_set_shader(renderer, &shader, web_error());
}

bool web_prepare(fleck_gl *renderer, fleck_effect *effect, fleck_color_space space,
                 fleck_transparency transparency)
{
    fleck_preparation preparation = fleck_preparation_defaults(&effect, 1);
    preparation.color_space = space;
    preparation.transparency = transparency;
    return fleck_gl_prepare(renderer, &preparation, NULL, web_error());
}

bool web_begin_canvas(fleck_gl_canvas *canvas, int width, int height, fleck_color_space space,
                      const fleck_color *background, int supersample, float bloom, float exposure,
                      bool tone_map)
{
    fleck_gl_look look = fleck_gl_look_defaults();
    look.color_space = space;
    look.background = *background;
    look.supersample = supersample;
    look.bloom = bloom;
    look.exposure = exposure;
    look.tone_map = tone_map;
    look.stateless = &frame;
    return fleck_gl_canvas_begin(canvas, width, height, &look, web_error());
}
