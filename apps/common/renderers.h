// The graphics APIs that the command can draw with when it has no window.
#ifndef COMMON_RENDERERS_H
#define COMMON_RENDERERS_H

#include "offscreen/offscreen.h"

typedef enum renderer_kind { RENDERER_GL, RENDERER_VULKAN, RENDERER_SDL } renderer_kind;
#define RENDERER_NAMES "gl|vulkan|sdl"

// Of any kind but OpenGL, which has fleck_gl_canvas.
offscreen *open_offscreen(renderer_kind kind, fleck_error *error);

#endif
