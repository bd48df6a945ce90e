// A recording without its repeated and its dead instructions, and what it is as a shader.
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

// 'f' for a float, 'u' for a word, 'b' for a mask, 'p' for a pair of words, or 0 for a statement.
char fleck_result_type(const fleck_tape_program *program, uint32_t index);

typedef struct fleck_buffer_use {
    bool used, written;
    bool in_fours; // of words
} fleck_buffer_use;

void fleck_find_buffer_uses(const fleck_tape_program *program,
                            fleck_buffer_use uses[FLECK_BUFFERS]);

// The block of uniforms is a whole number of fours, and never empty.
static inline uint32_t program_uniform_fours(const fleck_tape_program *program)
{
    return FLECK_MAX((program->uniform_count + 3) / 4, 1);
}

// Appends GLSL, without its #version, and a zero. False if memory runs out.
bool fleck_print_glsl(const fleck_tape_program *program, const fleck_allocator *allocator,
                      fleck_buffer *text);
// The same in SPIR-V, to an empty buffer.
bool fleck_write_spirv(const fleck_tape_program *program, const fleck_allocator *allocator,
                       fleck_buffer *code);

// From any tape with the hash of the one that the program was made of.
static inline void program_gather_uniforms(const fleck_tape_program *program,
                                           const fleck_tape *tape, uint32_t *words)
{
    for (uint32_t i = 0; i < program->uniform_count; i++)
        words[i] = tape->instructions[program->uniforms[i]].value;
}

#endif
