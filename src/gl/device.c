#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A version is major * 10 + minor.
enum { NEVER = 1000 };

// A feature comes with a version, or with an extension whose functions end in `suffix`.
typedef struct feature_source {
    unsigned feature;
    int desktop_version, es_version;
    const char *extension, *suffix;
} feature_source;

static const feature_source feature_sources[] = {
    {FEATURE_SRGB_SWITCH, 30, NEVER, "GL_EXT_sRGB_write_control", ""},
    {FEATURE_SAMPLE_MASK, 32, 31, NULL, ""},
    {FEATURE_INDIRECT, 40, 31, NULL, ""},
    {FEATURE_CLIP_DISTANCE, 30, NEVER, "GL_EXT_clip_cull_distance", ""},
    {FEATURE_CLIP_CONTROL, 45, NEVER, "GL_ARB_clip_control", ""},
    {FEATURE_CLIP_CONTROL, NEVER, NEVER, "GL_EXT_clip_control", "EXT"},
    {FEATURE_PAUSE_FEEDBACK, 40, 30, "GL_ARB_transform_feedback2", ""},
    {FEATURE_INDEXED_MASK, 30, 32, "GL_OES_draw_buffers_indexed", "OES"},
    {FEATURE_INDEXED_MASK, NEVER, NEVER, "GL_EXT_draw_buffers_indexed", "EXT"},
    {FEATURE_INDEXED_BLEND, 40, 32, "GL_OES_draw_buffers_indexed", "OES"},
    {FEATURE_INDEXED_BLEND, NEVER, NEVER, "GL_EXT_draw_buffers_indexed", "EXT"},
    {FEATURE_INDEXED_BLEND, NEVER, NEVER, "GL_ARB_draw_buffers_blend", "ARB"},
};

// Loads the functions of a feature, or with 0 those that every context has. Returns the name of
// one that is missing, or NULL.
static const char *load_functions(gl_device *gl, fleck_gl_loader *loader, unsigned feature,
                                  const char *suffix)
{
#define ALWAYS(result, name, parameters) {0, "gl" #name, offsetof(gl_device, name)},
#define IF_FEATURE(feature, result, name, parameters) \
    {feature, "gl" #name, offsetof(gl_device, name)},
    static const struct {
        unsigned feature;
        const char *name;
        size_t offset;
    } functions[] = {GL_FUNCTIONS(ALWAYS) GL_OPTIONAL_FUNCTIONS(IF_FEATURE)};
#undef ALWAYS
#undef IF_FEATURE
    _Static_assert(sizeof(void *) == sizeof gl->Enable, "the loader's result is a function");

    for (int i = 0; i < FLECK_COUNT_OF(functions); i++) {
        if (functions[i].feature != feature)
            continue;

        char name[64];
        snprintf(name, sizeof name, "%s%s", functions[i].name, suffix);
        void *address = loader(name);
        if (!address)
            return functions[i].name;
        memcpy((char *)gl + functions[i].offset, &address, sizeof address);
    }
    return NULL;
}

static bool require_functions(gl_device *gl, fleck_gl_loader *loader, unsigned feature,
                              fleck_error *error)
{
    const char *missing = load_functions(gl, loader, feature, "");
    if (missing)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "OpenGL 3.3 or OpenGL ES 3 is needed, and %s is missing", missing);

    gl->features |= feature;
    return true;
}

static bool has_extension(const gl_device *gl, const char *name)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);

    for (int i = 0; i < count; i++) {
        const char *listed = gl->GetStringi(GL_EXTENSIONS, (GLuint)i);
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

// A loader may return an address for any name, so the context is asked first.
static void find_features(gl_device *gl, fleck_gl_loader *loader, int version)
{
    bool desktop = fleck_gl_has(gl, FEATURE_DESKTOP);

    for (int i = 0; i < FLECK_COUNT_OF(feature_sources); i++) {
        const feature_source *source = &feature_sources[i];
        if (fleck_gl_has(gl, source->feature))
            continue;

        bool in_core = version >= (desktop ? source->desktop_version : source->es_version);
        if (!in_core && !(source->extension && has_extension(gl, source->extension)))
            continue;
        if (!load_functions(gl, loader, source->feature, in_core ? "" : source->suffix))
            gl->features |= source->feature;
    }

    if (desktop) {
        GLint profile = 0;
        gl->GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
        if (profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT)
            gl->features |= FEATURE_COMPATIBILITY;
    }
}

static int parse_version(const char *text)
{
    char *rest;
    long major = strtol(text + strcspn(text, "0123456789"), &rest, 10);
    long minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
    return (int)(major * 10 + minor);
}

bool fleck_gl_device_open(gl_device *gl, fleck_gl_loader *loader, fleck_error *error)
{
    *gl = (gl_device){0};
    if (!loader)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the renderer needs a loader, such as SDL_GL_GetProcAddress");

    if (!require_functions(gl, loader, 0, error))
        return false;

    const char *version_text = gl->GetString(GL_VERSION);
    const char *name = gl->GetString(GL_RENDERER);
    if (!version_text || !name)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "no OpenGL context is current");

    bool desktop = strncmp(version_text, "OpenGL ES", 9) != 0;
    int version = parse_version(version_text);
    if (version < (desktop ? 33 : 30))
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "OpenGL 3.3 or OpenGL ES 3 is needed, and this context is %s",
                          version_text);

    if (desktop && !require_functions(gl, loader, FEATURE_DESKTOP, error))
        return false;
    if (strstr(version_text, "WebGL"))
        gl->features |= FEATURE_WEBGL;
    find_features(gl, loader, version);

    snprintf(gl->name, sizeof gl->name, "%s", name);
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_side);
    gl->GetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &gl->max_layers);
    gl->GetIntegerv(GL_MAX_DRAW_BUFFERS, &gl->max_draw_buffers);
    return true;
}

void fleck_gl_set_enabled(const gl_device *gl, GLenum capability, bool enabled)
{
    if (enabled)
        gl->Enable(capability);
    else
        gl->Disable(capability);
}

GLenum fleck_gl_take_error(const gl_device *gl)
{
    // There is a flag for each kind of error, and a lost context may never clear its own.
    enum { MAX_FLAGS = 8 };
    GLenum gravest = GL_NO_ERROR;

    for (int i = 0; i < MAX_FLAGS && !gl->unchecked; i++) {
        GLenum code = gl->GetError();
        if (code == GL_NO_ERROR)
            break;
        if (code == GL_CONTEXT_LOST_WEBGL)
            code = GL_CONTEXT_LOST;
        gravest = FLECK_MAX(gravest, code);
    }
    return gravest;
}

const char *fleck_gl_error_name(GLenum code)
{
    switch (code) {
    case GL_INVALID_ENUM:
        return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE:
        return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION:
        return "GL_INVALID_OPERATION";
    case GL_OUT_OF_MEMORY:
        return "GL_OUT_OF_MEMORY";
    case GL_INVALID_FRAMEBUFFER_OPERATION:
        return "GL_INVALID_FRAMEBUFFER_OPERATION";
    case GL_CONTEXT_LOST:
        return "GL_CONTEXT_LOST";
    default:
        return "an unknown error";
    }
}

bool fleck_gl_fail(GLenum code, const char *action, fleck_error *error)
{
    if (code == GL_CONTEXT_LOST)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "the OpenGL context is lost; call fleck_gl_rebuild in a new one");

    fleck_status status = code == GL_OUT_OF_MEMORY ? FLECK_ERROR_MEMORY : FLECK_ERROR_UNSUPPORTED;
    return fleck_fail(error, status, NULL, NULL, "the driver refused to %s: %s", action,
                      fleck_gl_error_name(code));
}

bool fleck_gl_check(const gl_device *gl, const char *action, fleck_error *error)
{
    GLenum code = fleck_gl_take_error(gl);
    return code == GL_NO_ERROR || fleck_gl_fail(code, action, error);
}
