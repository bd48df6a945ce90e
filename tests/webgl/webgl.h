// What a browser's context adds to gl/context.h.
#ifndef WEBGL_H
#define WEBGL_H

#include <stdbool.h>

typedef struct canvas_attributes {
    bool antialias, alpha, stencil;
} canvas_attributes;

// Makes a new canvas with a depth buffer, and makes its context current.
bool context_open_canvas(canvas_attributes wanted);

// As when the GPU is reset. The lost context stays current.
void context_lose(void);

#endif
