// What offscreen_open_sdl returns, for those who record more into its frames.
#ifndef OFFSCREEN_WITH_SDL_H
#define OFFSCREEN_WITH_SDL_H

#include "fleck/sdl_gpu.h"
#include "offscreen.h"

typedef struct sdl_offscreen {
    offscreen base;
    SDL_GPUDevice *device;
    fleck_sdl_gpu *renderer;

    offscreen_frame frame;
    SDL_GPUCommandBuffer *commands; // from `begin` until `read`
    fleck_sdl_gpu_target target;    // the scene and its depth
    fleck_sdl_gpu_options options;  // of its draws
    fleck_sdl_gpu_target picture;
    SDL_GPUTransferBuffer *pixels;
} sdl_offscreen;

#endif
