#include "headless.h"

#include "core/base/support.h"
#include "renderers.h"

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

static EGLContext create_context(EGLDisplay display, bool embedded, int major, int minor)
{
    // ES has no profile, so its list ends early.
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 major,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 minor,
                                 embedded ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_NONE};
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

static bool open_on(headless *gl, EGLDisplay display, bool embedded)
{
    if (!display || !eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(embedded ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return false;

    // Some drivers give just the version that is asked for, so that of compute shaders comes first.
    *gl = (headless){display, embedded ? create_context(display, true, 3, 1)
                                       : create_context(display, false, 4, 3)};
    if (!gl->context)
        gl->context = create_context(display, embedded, 3, embedded ? 0 : 3);
    if (gl->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context))
        return true;
    headless_close(gl);
    return false;
}

// EGL's device platform lists every vendor's GPUs, and Mesa's software device.
static bool open_on_device(headless *gl, bool software, bool embedded)
{
    const PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[32];
    EGLint count = 0;
    if (!list_devices || !describe || !list_devices(FLECK_COUNT_OF(devices), devices, &count))
        return false;

    for (int i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        const bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (is_software == software &&
            open_on(gl, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL), embedded))
            return true;
    }
    return false;
}

bool headless_open(headless *gl, bool embedded, fleck_error *error)
{
    *gl = (headless){0};
    bool software;
    if (!read_device_choice(&software, error))
        return false;
    if (open_on_device(gl, software, embedded))
        return true;

    // Mesa has the surfaceless platform; NVIDIA's default display needs no window system either.
    if (!software &&
        (open_on(gl, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL), embedded) ||
         open_on(gl, eglGetDisplay(EGL_DEFAULT_DISPLAY), embedded)))
        return true;
    return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                      "EGL gives no OpenGL %s context%s (error 0x%X); on Debian, install "
                      "libegl-mesa0 and libgl1-mesa-dri",
                      embedded ? "ES 3" : "3.3", software ? " in software" : "",
                      (unsigned)eglGetError());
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
