// The shaders that are built in, and the text and SPIR-V that are made of them.
#ifndef FLECK_RENDER_CODE_H
#define FLECK_RENDER_CODE_H

#include "planner.h"

// A 0 follows its bytes.
typedef struct shader_file {
    const unsigned char *bytes;
    size_t size;
} shader_file;

// The build writes one for each language, from shaders/generated.
struct fleck_shader_set {
    fleck_shader_language language;
    shader_file stages[2][2]; // by fleck_program and fleck_shader_stage
    shader_file open_stage; // the particles' fragment stage as GLSL, for the game's text to follow
};

static inline bool driver_compiles_glsl(const fleck_planner *planner)
{
    fleck_shader_language language = planner->device.shaders->language;
    return language == FLECK_LANGUAGE_GLSL || language == FLECK_LANGUAGE_ESSL;
}

// Puts the fragment stage, with the hook's text and then the shader's, in the planner's `code`.
// False if memory runs out.
bool fleck_compose_source(fleck_planner *planner, int shader, uint32_t variant);

// Sets the defaults of the specialization constants. False if it is no SPIR-V, or lacks the
// variant.
bool fleck_specialize_spirv(uint32_t *words, size_t count, uint32_t variant, uint32_t outputs);

#endif
