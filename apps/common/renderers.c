#include "renderers.h"

#include <stdlib.h>
#include <string.h>

#ifdef FLECK_SDL_MODULE
#include <dlfcn.h>

// The command's run path finds the module. It stays loaded, as drivers may have left threads in it.
static offscreen *open_sdl_module(fleck_error *error)
{
    void *module = dlopen(FLECK_SDL_MODULE, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    void *address = module ? dlsym(module, "offscreen_open_sdl") : NULL;
    if (!address) {
        fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                   "the renderer \"sdl\" cannot be loaded: %s", dlerror());
        return NULL;
    }

    offscreen_open_function *open_sdl;
    memcpy(&open_sdl, &address, sizeof address);
    return open_sdl(NULL, error);
}
#endif

static offscreen *refuse(const char *name, const char *package, fleck_error *error)
{
    fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
               "this fleck was built without the renderer \"%s\"; build it where %s is installed",
               name, package);
    return NULL;
}

offscreen *open_offscreen(renderer_kind kind, fleck_error *error)
{
    FLECK_ASSERT(kind != RENDERER_GL);
    bool software;
    if (!read_device_choice(&software, error))
        return NULL;

#ifdef FLECK_HAS_VULKAN
    if (kind == RENDERER_VULKAN)
        return offscreen_open_vulkan(NULL, error);
#endif
#ifdef FLECK_SDL_MODULE
    if (kind == RENDERER_SDL)
        return open_sdl_module(error);
#endif
    return kind == RENDERER_VULKAN ? refuse("vulkan", "Vulkan's loader", error)
                                   : refuse("sdl", "SDL3", error);
}
