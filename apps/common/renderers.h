// The graphics APIs that the command can draw with when it has no window.
#ifndef COMMON_RENDERERS_H
#define COMMON_RENDERERS_H

#include "offscreen/offscreen.h"

typedef enum renderer_kind { RENDERER_GL, RENDERER_VULKAN, RENDERER_SDL } renderer_kind;
#define RENDERER_NAMES "gl|vulkan|sdl"

// Whether FLECK_DEVICE in the environment is "software". False if it is set to something unknown.
bool read_device_choice(bool *software, fleck_error *error);

// Of any kind but OpenGL, which has fleck_gl_canvas.
offscreen *open_offscreen(renderer_kind kind, fleck_error *error);

#endif
