#include "with_sdl.h"

#include <SDL3/SDL.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 16384 }; // SDL's own limit

static bool fail(const char *action, fleck_error *error)
{
    return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL, "SDL could not %s: %s", action,
                      SDL_GetError());
}

static void release_textures(sdl_offscreen *self)
{
    SDL_ReleaseGPUTexture(self->device, self->target.color.texture);
    SDL_ReleaseGPUTexture(self->device, self->target.depth.texture);
    SDL_ReleaseGPUTexture(self->device, self->picture.color.texture);
    SDL_ReleaseGPUTransferBuffer(self->device, self->pixels);
    self->pixels = NULL;
}

// Gives the target its colour or its depth.
static bool attach(SDL_GPUDevice *device, fleck_sdl_gpu_target *target,
                   SDL_GPUTextureUsageFlags usage, SDL_GPUTextureFormat format)
{
    const SDL_GPUTextureCreateInfo info = {.format = format,
                                           .usage = usage | SDL_GPU_TEXTUREUSAGE_SAMPLER,
                                           .width = (Uint32)target->width,
                                           .height = (Uint32)target->height,
                                           .layer_count_or_depth = 1,
                                           .num_levels = 1};
    fleck_sdl_gpu_attachment *attachment =
        usage == SDL_GPU_TEXTUREUSAGE_COLOR_TARGET ? &target->color : &target->depth;
    *attachment = (fleck_sdl_gpu_attachment){format, SDL_CreateGPUTexture(device, &info), true};
    return attachment->texture != NULL;
}

static bool fit_textures(sdl_offscreen *self, fleck_error *error)
{
    const int width = self->frame.width, height = self->frame.height,
              samples = offscreen_supersample(&self->frame);
    if (!offscreen_check_size(&self->frame, MAX_SIDE, error))
        return false;
    if (self->pixels && self->picture.width == width && self->picture.height == height &&
        self->target.width == width * samples)
        return true;

    release_textures(self);
    self->target = fleck_sdl_gpu_target_defaults(width * samples, height * samples);
    self->picture = fleck_sdl_gpu_target_defaults(width, height);

    // Every device has one of the two.
    const SDL_GPUTextureUsageFlags depth = SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET,
                                   color = SDL_GPU_TEXTUREUSAGE_COLOR_TARGET;
    const bool has_floats =
        SDL_GPUTextureSupportsFormat(self->device, SDL_GPU_TEXTUREFORMAT_D32_FLOAT,
                                     SDL_GPU_TEXTURETYPE_2D, depth | SDL_GPU_TEXTUREUSAGE_SAMPLER);
    if (attach(self->device, &self->target, color, SDL_GPU_TEXTUREFORMAT_R32G32B32A32_FLOAT) &&
        attach(self->device, &self->target, depth,
               has_floats ? SDL_GPU_TEXTUREFORMAT_D32_FLOAT : SDL_GPU_TEXTUREFORMAT_D24_UNORM) &&
        attach(self->device, &self->picture, color, SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM))
        self->pixels = SDL_CreateGPUTransferBuffer(
            self->device,
            &(SDL_GPUTransferBufferCreateInfo){.usage = SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD,
                                               .size = (Uint32)width * (Uint32)height * 4});
    return self->pixels || fail("make the picture's textures", error);
}

// The renderer counts on its uploads, so even a frame that is dropped is submitted.
static bool finish_frame(sdl_offscreen *self, fleck_error *error)
{
    SDL_GPUCommandBuffer *commands = self->commands;
    self->commands = NULL;
    return !commands ||
           (SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(self->device)) ||
           fail("finish the frame", error);
}

// With no window, SDL may move textures whenever one is made, and commands that are not yet
// submitted would miss them. So each call of the renderer's gets an empty command buffer.
static bool flush(sdl_offscreen *self, fleck_error *error)
{
    const bool submitted = SDL_SubmitGPUCommandBuffer(self->commands);
    self->commands = submitted ? SDL_AcquireGPUCommandBuffer(self->device) : NULL;
    return self->commands || fail("submit the frame", error);
}

static bool begin(offscreen *base, const offscreen_frame *frame, fleck_error *error)
{
    sdl_offscreen *self = (sdl_offscreen *)base;
    self->frame = *frame;
    if (!finish_frame(self, error) || !fit_textures(self, error))
        return false;
    self->commands = SDL_AcquireGPUCommandBuffer(self->device);
    if (!self->commands)
        return fail("begin the frame", error);

    const fleck_color background = frame->background;
    const SDL_GPUColorTargetInfo color = {
        .texture = self->target.color.texture,
        .clear_color = {background.r, background.g, background.b, background.a},
        .load_op = SDL_GPU_LOADOP_CLEAR};
    const SDL_GPUDepthStencilTargetInfo depth = {.texture = self->target.depth.texture,
                                                 .clear_depth = frame->reversed_depth ? 0 : 1,
                                                 .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(self->commands, &color, 1, &depth));
    return true;
}

static bool draw(offscreen *base, const fleck_draw_list *list, const fleck_draw_options *options,
                 fleck_error *error)
{
    sdl_offscreen *self = (sdl_offscreen *)base;
    self->options.draw = options;
    return flush(self, error) && fleck_sdl_gpu_draw(self->renderer, self->commands, list,
                                                    &self->target, &self->options, error);
}

static bool read_pixels(offscreen *base, uint8_t *pixels, fleck_error *error)
{
    sdl_offscreen *self = (sdl_offscreen *)base;
    if (!flush(self, error) ||
        !fleck_sdl_gpu_make_picture(self->renderer, self->commands, self->target.color.texture,
                                    &self->frame.look, &self->picture, error))
        return false;

    const SDL_GPUTextureRegion whole = {.texture = self->picture.color.texture,
                                        .w = (Uint32)self->picture.width,
                                        .h = (Uint32)self->picture.height,
                                        .d = 1};
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(self->commands);
    SDL_DownloadFromGPUTexture(pass, &whole,
                               &(SDL_GPUTextureTransferInfo){.transfer_buffer = self->pixels});
    SDL_EndGPUCopyPass(pass);
    if (!finish_frame(self, error))
        return false;

    const void *mapped = SDL_MapGPUTransferBuffer(self->device, self->pixels, false);
    if (!mapped)
        return fail("read the picture", error);
    memcpy(pixels, mapped, (size_t)whole.w * whole.h * 4);
    SDL_UnmapGPUTransferBuffer(self->device, self->pixels);
    return true;
}

static void measure(const offscreen *base, fleck_render_stats *stats)
{
    fleck_sdl_gpu_measure(((const sdl_offscreen *)base)->renderer, stats);
}

static void close_all(offscreen *base)
{
    sdl_offscreen *self = (sdl_offscreen *)base;
    if (self->device) {
        finish_frame(self, NULL);
        fleck_sdl_gpu_destroy(self->renderer);
        release_textures(self);
        SDL_DestroyGPUDevice(self->device);
    }
    SDL_Quit();
    free(self);
}

static bool open_device(sdl_offscreen *self, fleck_error *error)
{
    // The program has its own handler for an interrupt.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetLogPriorities(SDL_LOG_PRIORITY_WARN);
#ifdef __linux__
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "offscreen", SDL_HINT_OVERRIDE);
#endif
    if (SDL_Init(SDL_INIT_VIDEO))
        self->device = SDL_CreateGPUDevice(FLECK_SDL_GPU_SHADER_FORMATS, false, NULL);
    if (!self->device)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "SDL has no GPU device (%s); on Debian, install mesa-vulkan-drivers for "
                          "its Vulkan driver",
                          SDL_GetError());

    self->base.device = SDL_GetGPUDeviceDriver(self->device);
#if SDL_VERSION_ATLEAST(3, 4, 0)
    self->base.device = SDL_GetStringProperty(SDL_GetGPUDeviceProperties(self->device),
                                              SDL_PROP_GPU_DEVICE_NAME_STRING, self->base.device);
#endif
    return true;
}

offscreen *offscreen_open_sdl(fleck_shader_compiler *compile, fleck_error *error)
{
    sdl_offscreen *self = malloc(sizeof *self);
    if (!self) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }
    *self = (sdl_offscreen){.base = {begin, draw, read_pixels, measure, close_all, NULL},
                            .options = fleck_sdl_gpu_options_defaults()};

    if (open_device(self, error)) {
        fleck_sdl_gpu_definition definition = fleck_sdl_gpu_defaults(self->device);
        definition.compile = compile;
        self->renderer = fleck_sdl_gpu_create(&definition, error);
    }
    if (self->renderer)
        return &self->base;

    close_all(&self->base);
    return NULL;
}
