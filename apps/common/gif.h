// Encodes a GIF that loops, with a palette for each frame.
#ifndef COMMON_GIF_H
#define COMMON_GIF_H

#include "bitmap.h"

typedef struct gif_encoder gif_encoder;

// `name` is for errors.
gif_encoder *gif_create(int width, int height, const char *name, fleck_error *error);
void gif_destroy(gif_encoder *encoder);

// `delay` is in hundredths of a second. The frame's alpha is dithered in place.
bool gif_add(gif_encoder *encoder, bitmap *frame, int delay);
// The whole file, which the encoder owns; NULL if memory ran out.
const fleck_text *gif_finish(gif_encoder *encoder);

#endif
