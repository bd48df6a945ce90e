#include "renderers.h"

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
#ifdef FLECK_HAS_VULKAN
    if (kind == RENDERER_VULKAN)
        return offscreen_open_vulkan(NULL, error);
#endif
    return kind == RENDERER_VULKAN ? refuse("vulkan", "Vulkan's loader", error)
                                   : refuse("sdl", "SDL3", error);
}
