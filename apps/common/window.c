#include "window.h"

#include "core/base/support.h"
#include "renderers.h"

#include <string.h>

// With no display SDL falls back on a driver whose windows nobody sees.
static bool is_visible(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return SDL_getenv("SDL_VIDEODRIVER") ||
           (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0);
}

static SDL_GLContext create_context(SDL_Window *handle, int major)
{
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, major);
    return SDL_GL_CreateContext(handle);
}

bool window_open(window *screen, const char *title, int width, int height, fleck_error *error)
{
    *screen = (window){0};
    bool software;
    if (!read_device_choice(&software, error))
        return false;
    if (software) {
        SDL_setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
        SDL_setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", 1);
    }

    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    if (!title)
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); // nobody would read its events
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        if (is_visible())
            screen->handle = SDL_CreateWindow(
                title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                SDL_WINDOW_OPENGL |
                    (title ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : SDL_WINDOW_HIDDEN));
        else
            SDL_SetError("there is no display");
    }

    // Compute shaders need 4.3, and all else 3.3.
    for (int major = 4; major >= 3 && screen->handle && !screen->context; major--)
        screen->context = create_context(screen->handle, major);
    if (screen->context) {
        SDL_GL_SetSwapInterval(1);
        return true;
    }
    fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL, "cannot open a window: %s; %s",
               SDL_GetError(),
               title ? "`fleck render` makes a picture without one"
                     : "this system draws only in one, with OpenGL 3.3");
    window_close(screen);
    return false;
}

void window_close(window *screen)
{
    if (screen->context)
        SDL_GL_DeleteContext(screen->context);
    if (screen->handle)
        SDL_DestroyWindow(screen->handle);
    SDL_Quit();
    *screen = (window){0};
}

void window_begin(window *screen, int *width, int *height)
{
    SDL_GL_GetDrawableSize(screen->handle, width, height);
    *width = FLECK_MAX(*width, 1);
    *height = FLECK_MAX(*height, 1);
    void (*viewport)(int, int, int, int);
    void *address = SDL_GL_GetProcAddress("glViewport");
    memcpy(&viewport, &address, sizeof address);
    viewport(0, 0, *width, *height);
}
