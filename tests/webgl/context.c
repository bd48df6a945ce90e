// A WebGL 2 context for the tests of ../gl.
#include "gl/rig.h"
#include "webgl.h"

#include <emscripten/emscripten.h>
#include <emscripten/html5.h>

bool context_supports(context_api api)
{
    return api == API_WEBGL;
}

bool context_open_canvas(canvas_attributes wanted)
{
    // A canvas keeps its first context for good.
    emscripten_run_script("document.getElementById('stage').innerHTML = '<canvas></canvas>'");
    emscripten_set_canvas_element_size("canvas", SIDE, SIDE);

    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.antialias = wanted.antialias;
    attributes.alpha = wanted.alpha;
    attributes.stencil = wanted.stencil;

    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context =
        emscripten_webgl_create_context("canvas", &attributes);
    return context > 0 &&
           emscripten_webgl_make_context_current(context) == EMSCRIPTEN_RESULT_SUCCESS;
}

bool context_open(context_api api)
{
    return context_supports(api) && context_open_canvas((canvas_attributes){0});
}

void context_lose(void)
{
    emscripten_run_script("document.querySelector('canvas').getContext('webgl2')"
                          ".getExtension('WEBGL_lose_context')?.loseContext()");
}

// A browser keeps only a few contexts alive, and only losing one frees it at once.
void context_close(void)
{
    context_lose();
    emscripten_webgl_destroy_context(emscripten_webgl_get_current_context());
}

void *context_loader(const char *name)
{
    return emscripten_webgl_get_proc_address(name);
}
