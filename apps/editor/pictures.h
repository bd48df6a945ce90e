// The GL textures of thumbnails, and the window's own picture.
#ifndef EDITOR_PICTURES_H
#define EDITOR_PICTURES_H

#include "common/bitmap.h"
#include "common/folders.h"
#include "common/frame_renderer.h"
#include "common/gallery.h"

// Each gives a texture with its top row first, which lasts as long as the GL context; or 0.
unsigned texture_of_bitmap(const bitmap *image);
// Small enough for a thumbnail. `size` gets the image's own.
unsigned thumbnail_of_image(const char *name, int size[2]);
// Also gives the effect's `name` and `comment`.
unsigned thumbnail_of_effect(frame_renderer *renderer, const char *path, int width, int height,
                             fleck_path name, fleck_path comment);
void thumbnail_release(unsigned texture);

// The look in which the editor shows effects, on a background of sRGB values.
fleck_gl_look editor_look(fleck_color_space space, const float background[3], bool bloom);

// Saves what has been drawn to the window, before it is swapped.
bool window_save(int width, int height, const fleck_inputs *inputs, const char *path,
                 fleck_error *error);

#endif
