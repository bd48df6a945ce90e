#include "painter.h"

bool painter_open(painter *artist, fleck_gl_loader *loader, fleck_error *error)
{
    *artist = (painter){.renderer = fleck_gl_create(loader, NULL, error),
                        .view_definition = fleck_view_defaults()};
    artist->canvas = artist->renderer ? fleck_gl_canvas_create(artist->renderer, error) : NULL;
    if (!artist->canvas)
        painter_close(artist);
    return artist->canvas != NULL;
}

void painter_close(painter *artist)
{
    fleck_view_destroy(artist->view);
    fleck_gl_canvas_destroy(artist->canvas);
    fleck_gl_destroy(artist->renderer);
    *artist = (painter){0};
}

bool painter_paint(painter *artist, const fleck_world *world, const fleck_camera *camera,
                   const fleck_gl_look *look, fleck_transparency transparency, fleck_error *error)
{
    fleck_view_definition *definition = &artist->view_definition;
    if (!artist->view || definition->color_space != look->color_space ||
        definition->transparency != transparency) {
        definition->color_space = look->color_space;
        definition->transparency = transparency;
        fleck_view_destroy(artist->view);
        artist->view = fleck_view_create(definition, error);
    }
    if (!artist->view ||
        !fleck_gl_canvas_begin(artist->canvas, camera->width, camera->height, look, error))
        return false;
    fleck_gl_options options = fleck_gl_defaults();
    options.overdraw = look->overdraw;
    bool drawn = !artist->backdrop ||
                 fleck_gl_draw_with(artist->renderer, artist->backdrop, &options, error);
    drawn =
        drawn && fleck_gl_draw_with(artist->renderer, fleck_view_draw(artist->view, world, camera),
                                    &options, error);
    fleck_gl_canvas_end(artist->canvas);
    return drawn;
}
