// A recording without its repeated and its dead instructions, and its text as a shader.
#ifndef FLECK_TAPE_PROGRAM_H
#define FLECK_TAPE_PROGRAM_H

#include "tape.h"

// These are what OpenGL ES 3.1 and Vulkan promise of any device.
#define FLECK_GROUP_THREADS 128
#define FLECK_MAX_UNIFORMS 4096
// Storage buffers take the bindings below this one, which is the uniforms'.
#define FLECK_BUFFERS 8

typedef struct fleck_tape_program {
    fleck_buffer memory;
    // A uniform's `value` is its index among the uniforms.
    fleck_tape_instruction *instructions;
    uint32_t count;
    uint32_t *uniforms; // for each, the instruction of the tape that has its value
    uint32_t uniform_count;
} fleck_tape_program;

// False, with the tape refused, if it cannot be a shader.
bool fleck_optimize(fleck_tape *tape, fleck_tape_program *program);
// Appends GLSL, without its #version, and a zero. False if memory runs out.
bool fleck_print_glsl(const fleck_tape_program *program, const fleck_allocator *allocator,
                      fleck_buffer *text);

// From any tape with the hash of the one that the program was made of.
static inline void program_gather_uniforms(const fleck_tape_program *program,
                                           const fleck_tape *tape, uint32_t *words)
{
    for (uint32_t i = 0; i < program->uniform_count; i++)
        words[i] = tape->instructions[program->uniforms[i]].value;
}

#endif
