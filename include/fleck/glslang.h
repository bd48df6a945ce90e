// Compiles the game's shaders to SPIR-V while it runs, for Vulkan and for SDL's GPU API on Vulkan.
// Link fleck::glslang, which links glslang.
//
//     definition.compile = fleck_glslang_compile;
#ifndef FLECK_GLSLANG_H
#define FLECK_GLSLANG_H

#include "fleck/render.h"

#ifdef __cplusplus
extern "C" {
#endif

// A fleck_shader_compiler. It needs no `user`, and refuses any language but SPIR-V.
FLECK_API bool fleck_glslang_compile(void *user, const char *source, fleck_shader_language language,
                                     fleck_code_sink *sink, void *sink_user, fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
