#include "frame_renderer.h"

#include <stdio.h>

bool frame_renderer_open(frame_renderer *renderer, fleck_gl_loader *loader, fleck_error *error)
{
    *renderer = (frame_renderer){.loader = loader,
                                 .gl = fleck_gl_create(loader, NULL, error),
                                 .view_definition = fleck_view_defaults()};
    renderer->view_definition.opaque_first = true; // a canvas has depth
    renderer->canvas = renderer->gl ? fleck_gl_canvas_create(renderer->gl, error) : NULL;
    if (!renderer->canvas)
        frame_renderer_close(renderer);
    return renderer->canvas != NULL;
}

bool frame_renderer_open_offscreen(frame_renderer *renderer, renderer_kind kind, fleck_error *error)
{
    *renderer = (frame_renderer){.kind = kind,
                                 .other = open_offscreen(kind, error),
                                 .view_definition = fleck_view_defaults()};
    renderer->view_definition.opaque_first = true;
    return renderer->other != NULL;
}

void frame_renderer_close(frame_renderer *renderer)
{
    if (renderer->other)
        renderer->other->close(renderer->other);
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

static bool draw_offscreen(frame_renderer *renderer, const fleck_world *world,
                           const fleck_camera *camera, const fleck_gl_look *look,
                           fleck_error *error)
{
    const fleck_color color = look->overdraw ? (fleck_color){0, 0, 0, 1} : look->background;
    const offscreen_frame frame = {
        camera->width,
        camera->height,
        {sizeof frame.look, look->color_space, look->supersample, look->bloom,
         look->bloom_threshold, look->exposure, look->tone_map, look->overdraw},
        {color.r * color.a, color.g * color.a, color.b * color.a, color.a},
        camera->reversed_depth};
    fleck_draw_options options = fleck_draw_defaults();
    options.decal_planes = true;
    options.overdraw = look->overdraw;
    options.warn = print_renderer_warning;

    offscreen *other = renderer->other;
    return other->begin(other, &frame, error) &&
           other->draw(other, fleck_view_draw(renderer->view, world, camera), &options, error);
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

    if (!renderer->view)
        return false;
    if (renderer->other)
        return draw_offscreen(renderer, world, camera, look, error);
    if (!fleck_gl_canvas_begin(renderer->canvas, camera->width, camera->height, look, error))
        return false;

    fleck_gl_options options = fleck_gl_defaults();
    options.decal_planes = true;
    options.overdraw = look->overdraw;
    options.warn = print_renderer_warning;
    if (renderer->sun) {
        options.toward_sun = renderer->sun->toward_sun;
        options.sun_color = renderer->sun->sun_color;
        options.ambient_color = renderer->sun->ambient_color;
    }

    const fleck_draw_list *list = fleck_view_draw(renderer->view, world, camera);
    fleck_gl_options behind = options;
    behind.lights = list->lights;
    behind.light_count = list->light_count;
    bool drawn = true;
    for (int i = 0; drawn && i < MAX_BACKDROPS; i++)
        if (renderer->backdrops[i])
            drawn = fleck_gl_draw_with(renderer->gl, renderer->backdrops[i], &behind, error);
    drawn = drawn && fleck_gl_draw_with(renderer->gl, list, &options, error);
    fleck_gl_canvas_end(renderer->canvas);
    return drawn && fleck_gl_canvas_check(renderer->canvas, error);
}

bool frame_renderer_read(frame_renderer *renderer, uint8_t *pixels, fleck_error *error)
{
    if (renderer->other)
        return renderer->other->read(renderer->other, pixels, error);

    fleck_gl_canvas_read(renderer->canvas, pixels);
    return fleck_gl_canvas_check(renderer->canvas, error);
}

const char *frame_renderer_measure(const frame_renderer *renderer, int *draw_calls)
{
    if (renderer->other) {
        fleck_render_stats stats = {.size = sizeof stats};
        renderer->other->measure(renderer->other, &stats);
        *draw_calls = stats.draw_calls;
        return renderer->other->device;
    }

    fleck_gl_stats stats = {.size = sizeof stats};
    fleck_gl_measure(renderer->gl, &stats);
    *draw_calls = stats.draw_calls;
    return stats.device;
}
