// The CPU's time includes SDL's and the driver's recording of the commands. SDL has no timestamps.
#include "back_end.h"

#include "offscreen/with_sdl.h"

#include <math.h>

static sdl_offscreen *sdl;
static fleck_error error;

const char *back_end_open(const char **device)
{
    sdl = (sdl_offscreen *)offscreen_open_sdl(NULL, &error);
    require(sdl, &error);
    *device = sdl->base.device;
    return "SDL3";
}

void back_end_close(void)
{
    sdl->base.close(&sdl->base);
}

double back_end_draw(const fleck_draw_list *list)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    offscreen *base = &sdl->base;
    require(
        base->begin(base, &(offscreen_frame){WIDTH, HEIGHT, .look = fleck_look_defaults()}, &error),
        &error);

    require(base->draw(base, list, NULL, &error) && base->read(base, pixels, &error), &error);
    return NAN;
}

double back_end_record(const fleck_draw_list *list)
{
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(sdl->device);
    require(commands, &(fleck_error){.message = "SDL has no command buffer"});
    const double start = thread_seconds();
    require(fleck_sdl_gpu_draw(sdl->renderer, commands, list, &sdl->target, NULL, &error), &error);
    const double seconds = thread_seconds() - start;
    SDL_CancelGPUCommandBuffer(commands);
    return seconds;
}
