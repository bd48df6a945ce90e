// An OpenGL context that needs no display.
#ifndef COMMON_HEADLESS_H
#define COMMON_HEADLESS_H

#include "fleck/gl.h"

typedef struct headless {
    void *display, *context;
} headless;

// Makes a context of GL 3.3 core, or of ES 3, current on this thread.
bool headless_open(headless *gl, bool embedded, fleck_error *error);
void headless_close(headless *gl);

fleck_gl_loader headless_loader;

#endif
