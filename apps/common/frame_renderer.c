#include "frame_renderer.h"

#include <stdio.h>

bool frame_renderer_open(frame_renderer *renderer, fleck_gl_loader *loader, fleck_error *error)
{
    *renderer = (frame_renderer){.gl = fleck_gl_create(loader, NULL, error),
                                 .view_definition = fleck_view_defaults()};
    renderer->view_definition.opaque_first = true; // a canvas has depth
    renderer->canvas = renderer->gl ? fleck_gl_canvas_create(renderer->gl, error) : NULL;
    if (!renderer->canvas)
        frame_renderer_close(renderer);
    return renderer->canvas != NULL;
}

void frame_renderer_close(frame_renderer *renderer)
{
    fleck_view_destroy(renderer->view);
    fleck_gl_canvas_destroy(renderer->canvas);
    fleck_gl_destroy(renderer->gl);
    *renderer = (frame_renderer){0};
}

static void print_renderer_warning(void *user, const char *place, const char *message)
{
    (void)user;
    (void)place;
    fprintf(stderr, "fleck: warning: %s\n", message);
}

bool frame_renderer_draw(frame_renderer *renderer, const fleck_world *world,
                         const fleck_camera *camera, const fleck_gl_look *look,
                         fleck_transparency transparency, fleck_error *error)
{
    fleck_view_definition *definition = &renderer->view_definition;
    if (!renderer->view || definition->color_space != look->color_space ||
        definition->transparency != transparency) {
        definition->color_space = look->color_space;
        definition->transparency = transparency;
        fleck_view_destroy(renderer->view);
        renderer->view = fleck_view_create(definition, error);
    }

    if (!renderer->view ||
        !fleck_gl_canvas_begin(renderer->canvas, camera->width, camera->height, look, error))
        return false;

    fleck_gl_options options = fleck_gl_defaults();
    options.decal_planes = true;
    options.overdraw = look->overdraw;
    options.warn = print_renderer_warning;
    bool drawn = !renderer->backdrop ||
                 fleck_gl_draw_with(renderer->gl, renderer->backdrop, &options, error);
    if (drawn) {
        const fleck_draw_list *list = fleck_view_draw(renderer->view, world, camera);
        drawn = fleck_gl_draw_with(renderer->gl, list, &options, error);
    }
    fleck_gl_canvas_end(renderer->canvas);
    return drawn && fleck_gl_canvas_check(renderer->canvas, error);
}
