// The GL context of a test. context_egl.c makes it with Mesa, and ../webgl/context.c in a browser.
#ifndef CONTEXT_H
#define CONTEXT_H

#include "fleck/gl.h"

typedef enum context_api { API_CORE, API_COMPATIBILITY, API_ES, API_WEBGL, API_COUNT } context_api;

bool context_supports(context_api api);

// Makes a new context current. There is one at a time.
bool context_open(context_api api);
void context_close(void);

fleck_gl_loader context_loader;

#endif
