// A resizable window with a GL 3.3 core context, whose loader is SDL_GL_GetProcAddress.
#ifndef COMMON_WINDOW_H
#define COMMON_WINDOW_H

#include "fleck/base.h"

#include <SDL.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
} window;

// With no title it is never shown.
bool window_open(window *screen, const char *title, int width, int height, fleck_error *error);
void window_close(window *screen);

// Sets the viewport to the whole window, and gives its size in pixels.
void window_begin(window *screen, int *width, int *height);

#endif
