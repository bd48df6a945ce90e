// The graphics APIs that the command can draw with when it has no window.
#ifndef COMMON_RENDERERS_H
#define COMMON_RENDERERS_H

#include "offscreen/offscreen.h"

#include <stdlib.h>
#include <string.h>

typedef enum renderer_kind { RENDERER_GL, RENDERER_VULKAN, RENDERER_SDL } renderer_kind;
#define RENDERER_NAMES "gl|vulkan|sdl"

// Whether FLECK_DEVICE in the environment is "software". False if it is set to something unknown.
static inline bool read_device_choice(bool *software, fleck_error *error)
{
    const char *choice = getenv("FLECK_DEVICE");
    *software = choice && !strcmp(choice, "software");
    return *software || !choice || !*choice ||
           fleck_fail(
               error, FLECK_ERROR_ARGUMENT, "FLECK_DEVICE", NULL,
               "\"%.40s\" is no device; set it to \"software\", or leave it out to get a GPU "
               "where there is one",
               choice);
}

// Of any kind but OpenGL, which has fleck_gl_canvas.
offscreen *open_offscreen(renderer_kind kind, fleck_error *error);

#endif
