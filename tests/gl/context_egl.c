#include "context.h"

#include "common/headless.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>

static headless current;

bool context_supports(context_api api)
{
    return api != API_WEBGL;
}

// A game that asks for no profile gets this one.
static bool switch_to_compatibility(void)
{
    void *display = current.display;
    headless_close(&current);
    current = (headless){display, eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL)};
    return current.context && eglMakeCurrent(display, NULL, NULL, current.context);
}

bool context_open(context_api api)
{
    fleck_error error;
    if (!headless_open(&current, api == API_ES, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    return api != API_COMPATIBILITY || switch_to_compatibility();
}

void context_close(void)
{
    headless_close(&current);
}

void *context_loader(const char *name)
{
    return headless_loader(name);
}
