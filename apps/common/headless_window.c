// Where there is no EGL, the context belongs to a window that is never shown.
#include "headless.h"

#include "core/base/support.h"
#include "window.h"

void *headless_loader(const char *name)
{
    return SDL_GL_GetProcAddress(name);
}

bool headless_open(headless *gl, bool embedded, fleck_error *error)
{
    FLECK_ASSERT(!embedded);
    (void)embedded;

    window hidden;
    const bool opened = window_open(&hidden, NULL, 16, 16, error);
    *gl = (headless){hidden.handle, hidden.context};
    return opened;
}

void headless_close(headless *gl)
{
    window_close(&(window){.handle = gl->display, .context = gl->context});
    *gl = (headless){0};
}
