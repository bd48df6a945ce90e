#include "pictures.h"

#include "common/bitmap.h"
#include "common/framing.h"
#include "fleck/file.h"
#include "model/curve.h"
#include "model/tree.h"

#include <SDL.h>
#include <SDL_opengl.h>
#include <stdlib.h>
#include <string.h>

enum { THUMBNAIL_SIDE = 128 };

// Declares a pointer to the GL function of that name, as the command links no GL library.
#define GL_FUNCTION(variable, name)                      \
    __typeof__(name) *(variable);                        \
    do {                                                 \
        void *address = SDL_GL_GetProcAddress(#name);    \
        memcpy(&(variable), &address, sizeof(variable)); \
    } while (0)

unsigned texture_of_bitmap(const bitmap *image)
{
    GL_FUNCTION(generate, glGenTextures);
    GL_FUNCTION(bind, glBindTexture);
    GL_FUNCTION(set, glTexParameteri);
    GL_FUNCTION(fill, glTexImage2D);
    GLuint texture = 0;
    generate(1, &texture);
    bind(GL_TEXTURE_2D, texture);
    set(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    fill(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
         image->pixels);
    return texture;
}

void thumbnail_release(unsigned texture)
{
    GL_FUNCTION(release, glDeleteTextures);
    release(1, &texture);
}

// Averages squares of `step` pixels, weighing colours by their alpha.
static void shrink(const fleck_image *image, int step, bitmap *small)
{
    for (int i = 0; i < small->width * small->height; i++) {
        const int left = i % small->width * step, top = i / small->width * step;
        double sums[4] = {0}, count = 0;
        for (int y = top; y < FLECK_MIN(top + step, image->height); y++) {
            for (int x = left; x < FLECK_MIN(left + step, image->width); x++, count++) {
                const uint8_t *pixel = image->pixels + 4 * ((size_t)y * image->width + x);
                for (int k = 0; k < 4; k++)
                    sums[k] += pixel[k] * (k < 3 ? pixel[3] : 1);
            }
        }
        for (int k = 0; k < 4; k++)
            small->pixels[4 * i + k] = (uint8_t)(sums[k] / FLECK_MAX(k < 3 ? sums[3] : count, 1));
    }
}

unsigned thumbnail_of_image(const char *name, int size[2])
{
    fleck_description *scratch = fleck_description_create("", NULL, NULL);
    if (scratch && is_builtin(name))
        fleck_description_add_builtin(scratch, FLECK_ASSET_IMAGE, name, NULL);
    else if (scratch)
        fleck_fetch_file(NULL, scratch, FLECK_ASSET_IMAGE, name, NULL);
    const fleck_image *image = scratch ? fleck_description_image(scratch, name) : NULL;
    unsigned texture = 0;
    if (image) {
        const int step = (FLECK_MAX(image->width, image->height) - 1) / THUMBNAIL_SIDE + 1;
        bitmap small;
        size[0] = image->width;
        size[1] = image->height;
        if (bitmap_create(&small, (size[0] - 1) / step + 1, (size[1] - 1) / step + 1, NULL)) {
            shrink(image, step, &small);
            texture = texture_of_bitmap(&small);
            free(small.pixels);
        }
    }
    fleck_description_destroy(scratch);
    return texture;
}

fleck_gl_look editor_look(fleck_color_space space, const float background[3], bool bloom)
{
    fleck_gl_look look = fleck_gl_look_defaults();
    look.color_space = space;
    look.background =
        swatch_color((swatch){{background[0], background[1], background[2], 1}, 1}, space);
    look.bloom = bloom ? 0.5F : 0;
    look.tone_map = bloom;
    return look;
}

static unsigned draw_thumbnail(frame_renderer *renderer, fleck_effect *effect, int width,
                               int height)
{
    const fleck_effect_info *about = fleck_effect_about(effect);
    simulation_plan plan = simulation_defaults();
    plan.effects = &effect;
    plan.effect_count = 1;
    plan = simulation_sketch(&plan);
    simulation sim;
    if (!simulation_open(&sim, &plan, NULL))
        return 0;
    fleck_instance_seek(sim.world, simulation_first(&sim), simulation_preview_time(&plan));
    orbit view = orbit_defaults(about->dimensions);
    framing *frame = framing_create(&view);
    framing_add(frame, sim.world);
    framing_fit(frame, false, width, height, &view);
    framing_destroy(frame);
    const fleck_camera camera = orbit_camera(&view, width, height);
    const fleck_gl_look look =
        editor_look(about->color_space, (float[]){0.055F, 0.06F, 0.075F}, about->dimensions == 3);
    bitmap image;
    unsigned texture = 0;
    if (frame_renderer_draw(renderer, sim.world, &camera, &look, FLECK_TRANSPARENCY_SORT, NULL) &&
        bitmap_create(&image, width, height, NULL)) {
        fleck_gl_canvas_read(renderer->canvas, image.pixels);
        texture = texture_of_bitmap(&image);
        free(image.pixels);
    }
    simulation_close(&sim);
    return texture;
}

unsigned thumbnail_of_effect(frame_renderer *renderer, const char *path, int width, int height,
                             fleck_path name, fleck_path comment)
{
    fleck_description *description = fleck_description_load(path, NULL, NULL);
    const fleck_node *root = fleck_description_root(description);
    fleck_path_format(name, "%s", node_text_at(root, "name", fleck_path_file_name(path)));
    fleck_path_format(comment, "%s", node_text_at(root, "comment", ""));
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    fleck_effect *effect =
        description ? fleck_effect_compile(description, &definition, NULL) : NULL;
    const unsigned texture = effect ? draw_thumbnail(renderer, effect, width, height) : 0;
    fleck_effect_release(effect);
    fleck_description_destroy(description);
    return texture;
}

bool window_save(int width, int height, const fleck_inputs *inputs, const char *path,
                 fleck_error *error)
{
    GL_FUNCTION(read_pixels, glReadPixels);
    bitmap image;
    if (!bitmap_create(&image, width, height, error))
        return false;
    for (int y = 0; y < height; y++)
        read_pixels(0, height - 1 - y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels + 4 * (size_t)width * y);
    for (size_t i = 0; i < (size_t)width * height; i++)
        image.pixels[4 * i + 3] = 255;
    const bool saved = bitmap_save_png(&image, inputs, path, error);
    free(image.pixels);
    return saved;
}
