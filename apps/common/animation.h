// A bake's frames as a GIF or WebP that repeats. It is encoded in memory, and written at the end.
#ifndef COMMON_ANIMATION_H
#define COMMON_ANIMATION_H

#include "bake.h"
#include "bitmap.h"

typedef struct animation animation;

bool animation_check_webp_size(const bake_job *job, fleck_error *error);

// The job must outlive it.
animation *animation_create(const bake_job *job, fleck_error *error);
void animation_destroy(animation *encoder);

// May change the frame's pixels.
bool animation_add(animation *encoder, bitmap *frame, fleck_error *error);
bool animation_save(animation *encoder, fleck_error *error);

#endif
