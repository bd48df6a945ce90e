#include "headless.h"

#include "core/base/support.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

void *headless_loader(const char *name)
{
    void (*function)(void) = eglGetProcAddress(name);
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

static bool open_on(headless *gl, EGLDisplay display, bool embedded)
{
    if (!display || !eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(embedded ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return false;
    // ES has no profile, so its list ends early.
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 3,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 embedded ? 0 : 3,
                                 embedded ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_NONE};
    *gl = (headless){display,
                     eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes)};
    if (gl->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context))
        return true;
    headless_close(gl);
    return false;
}

bool headless_open(headless *gl, bool embedded, fleck_error *error)
{
    *gl = (headless){0};
    // Mesa has the surfaceless platform; NVIDIA's default display needs no window system either.
    return open_on(gl, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL),
                   embedded) ||
           open_on(gl, eglGetDisplay(EGL_DEFAULT_DISPLAY), embedded) ||
           fleck_fail(
               error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
               "EGL gives no OpenGL %s context (error 0x%X); on Debian, install libegl-mesa0 "
               "and libgl1-mesa-dri",
               embedded ? "ES 3" : "3.3", (unsigned)eglGetError());
}

// The display stays initialised: it is shared by the whole process.
void headless_close(headless *gl)
{
    if (gl->context) {
        eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(gl->display, gl->context);
    }
    *gl = (headless){0};
}
