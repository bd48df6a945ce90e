// An OpenGL context that needs no display.
#ifndef COMMON_HEADLESS_H
#define COMMON_HEADLESS_H

#include "fleck/gl.h"

typedef struct headless {
    void *display, *context;
} headless;

// Makes a context current on this thread: of GL 4.3 core or ES 3.1, or else of 3.3 or ES 3. It is
// on a GPU if there is one, unless FLECK_DEVICE says otherwise.
bool headless_open(headless *gl, bool embedded, fleck_error *error);
void headless_close(headless *gl);

fleck_gl_loader headless_loader;

#endif
