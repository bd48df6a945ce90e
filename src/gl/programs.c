// Compiles the variants of the shaders, and takes the game's.
#include "renderer.h"

#include <stdio.h>
#include <string.h>

enum { LOG_SIZE = 800, WHOLE_LOG_SIZE = 64 << 10 };

// Mesa's warnings about the generated code would crowd out the errors, so they are left out.
static void read_shader_log(fleck_gl *renderer, GLuint shader, char log[LOG_SIZE])
{
    char *whole = fleck_allocate(&renderer->allocator, WHOLE_LOG_SIZE);
    if (!whole) {
        renderer->gl.GetShaderInfoLog(shader, LOG_SIZE, NULL, log);
        return;
    }

    whole[0] = log[0] = 0;
    renderer->gl.GetShaderInfoLog(shader, WHOLE_LOG_SIZE, NULL, whole);
    for (char *line = whole, *end; *line; line = end) {
        end = line + strcspn(line, "\n");
        if (*end)
            *end++ = 0;

        const size_t used = strlen(log);
        if (*line && !strstr(line, ": warning"))
            snprintf(log + used, LOG_SIZE - used, "%s%s", used ? "\n" : "", line);
    }
    fleck_release(&renderer->allocator, whole, WHOLE_LOG_SIZE);
}

static bool attach_shader(fleck_gl *renderer, GLuint program, const fleck_pipeline *pipeline,
                          fleck_shader_stage stage, char log[LOG_SIZE])
{
    const gl_device *gl = &renderer->gl;
    size_t bytes;
    const char *source = fleck_planner_code(renderer->planner, pipeline, stage, &bytes);
    if (!source) {
        snprintf(log, LOG_SIZE, "out of memory");
        return false;
    }

    GLuint shader =
        gl->CreateShader(stage == FLECK_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);

    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->AttachShader(program, shader);
    else
        read_shader_log(renderer, shader, log);

    gl->DeleteShader(shader);
    return compiled;
}

// GLSL 3.30 cannot give bindings itself.
static void set_bindings(const gl_device *gl, GLuint program)
{
    static const char *const samplers[FLECK_BINDING_COUNT] = {
        "fleck_color",     "fleck_depth",      "fleck_scene",     "fleck_mask",
        "fleck_atlas",     "fleck_data_atlas", "fleck_materials", "fleck_texture_0",
        "fleck_texture_1", "fleck_texture_2",  "fleck_texture_3"};

    gl->UseProgram(program);
    for (int i = 0; i < FLECK_BINDING_COUNT; i++) {
        int unit = i < FLECK_BINDING_GAME ? i : FLECK_GL_FIRST_GAME_UNIT + i - FLECK_BINDING_GAME;
        gl->Uniform1i(gl->GetUniformLocation(program, samplers[i]), unit);
    }

    GLuint block = gl->GetUniformBlockIndex(program, "fleck_game");
    if (block != (GLuint)GL_INVALID_INDEX)
        gl->UniformBlockBinding(program, block, FLECK_GL_UNIFORM_BINDING);
}

// 0 if the driver refuses it.
static GLuint build_program(fleck_gl *renderer, const fleck_pipeline *pipeline, char log[LOG_SIZE])
{
    const gl_device *gl = &renderer->gl;
    GLint linked = 0;
    GLuint program = gl->CreateProgram();

    if (attach_shader(renderer, program, pipeline, FLECK_STAGE_VERTEX, log) &&
        attach_shader(renderer, program, pipeline, FLECK_STAGE_FRAGMENT, log)) {
        gl->LinkProgram(program);
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
        gl->GetProgramInfoLog(program, LOG_SIZE, NULL, log);
    }
    if (!linked) {
        gl->DeleteProgram(program);
        return 0;
    }

    set_bindings(gl, program);
    renderer->compiled_programs++;
    return program;
}

// NULL if the driver refuses it. `programs` must have room for one more.
static gl_program *add_program(fleck_gl *renderer, const fleck_pipeline *pipeline,
                               char log[LOG_SIZE])
{
    GLuint name = build_program(renderer, pipeline, log);
    if (!name)
        return NULL;

    gl_program *program =
        (gl_program *)renderer->programs.data + COUNT_IN(renderer->programs, gl_program);
    renderer->programs.used += sizeof *program;
    *program = (gl_program){.variant = pipeline->variant,
                            .kind = pipeline->program,
                            .shader = pipeline->shader,
                            .name = name,
                            .constants_location =
                                renderer->gl.GetUniformLocation(name, "fleck_constants")};
    return program;
}

static bool reserve_program(fleck_gl *renderer, fleck_error *error)
{
    return fleck_buffer_reserve(&renderer->programs, &renderer->allocator,
                                renderer->programs.used + sizeof(gl_program), true) ||
           fleck_fail_memory(error, NULL);
}

gl_program *fleck_gl_find_program(fleck_gl *renderer, const fleck_pipeline *pipeline,
                                  fleck_error *error)
{
    gl_program *programs = renderer->programs.data;
    for (int i = 0; i < COUNT_IN(renderer->programs, gl_program); i++)
        if (programs[i].variant == pipeline->variant && programs[i].kind == pipeline->program &&
            programs[i].shader == pipeline->shader)
            return &programs[i];

    if (!reserve_program(renderer, error))
        return NULL;
    char log[LOG_SIZE] = "";
    gl_program *program = add_program(renderer, pipeline, log);
    if (program)
        return program;

    fleck_pipeline instead = *pipeline;
    if (!fleck_planner_refuse(renderer->planner, &instead, log, error))
        return NULL;
    return fleck_gl_find_program(renderer, &instead, error);
}

void fleck_gl_delete_programs(fleck_gl *renderer, uint32_t variant)
{
    gl_program *programs = renderer->programs.data;
    size_t kept = 0;

    for (int i = 0; i < COUNT_IN(renderer->programs, gl_program); i++) {
        if ((programs[i].variant & variant) == variant)
            renderer->gl.DeleteProgram(programs[i].name);
        else
            programs[kept++] = programs[i];
    }
    renderer->programs.used = kept * sizeof *programs;
}

static bool try_shader(fleck_gl *renderer, fleck_pipeline trial, fleck_error *error)
{
    if (!trial.variant)
        return true;
    if (!reserve_program(renderer, error))
        return false;

    char log[LOG_SIZE] = "";
    if (add_program(renderer, &trial, log))
        return true;
    fleck_planner_refuse(renderer->planner, &trial, log, error);
    return false;
}

bool fleck_gl_set_shader(fleck_gl *renderer, const fleck_shader *shader, fleck_error *error)
{
    if (!renderer || !shader)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "setting a shader needs a renderer and a shader");

    gl_state state;
    if (!fleck_gl_enter(renderer, &state, 1, NULL, error))
        return false;

    fleck_gl_delete_programs(renderer, FLECK_VARIANT_GAME_SHADER);
    fleck_pipeline trial;
    bool usable = fleck_planner_set_shader(renderer->planner, shader, &trial, error) &&
                  try_shader(renderer, trial, error);
    return fleck_gl_leave(renderer, &state, true, "compile the shader", error) && usable;
}
