// A bake's frames as a GIF or WebP that repeats. It is encoded in memory, and written at the end.
#ifndef COMMON_ANIMATION_H
#define COMMON_ANIMATION_H

#include "bake.h"
#include "picture.h"

// Browsers show a shorter GIF frame for a tenth of a second.
#define GIF_MAX_FPS 50

typedef struct animation animation;

// The job must outlive it.
animation *animation_create(const bake_job *job, fleck_error *error);
void animation_destroy(animation *film);

// May change the frame's pixels.
bool animation_add(animation *film, picture *frame, fleck_error *error);
bool animation_save(animation *film, fleck_error *error);

#endif
