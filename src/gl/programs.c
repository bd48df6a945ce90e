// Compiles the variants of the shaders.
#include "renderer.h"

#include <stdio.h>
#include <string.h>

static const char particle_shared[] = {
#include "particle.glsl.inc"
};
static const char particle_vertex[] = {
#include "particle.vert.inc"
};
static const char particle_fragment[] = {
#include "particle.frag.inc"
};
static const char screen_vertex[] = {
#include "screen.vert.inc"
};
static const char screen_fragment[] = {
#include "screen.frag.inc"
};

static bool attach_shader(const gl_device *gl, GLuint program, GLenum stage, const char *defines,
                          const char *shared, const char *source, char *log, GLsizei log_size)
{
    const char *parts[] = {
        gl->embedded ? "#version 300 es\n"
                       "precision highp float; precision highp int;\n"
                       "precision highp sampler2D; precision highp sampler2DArray;\n"
                     : "#version 330 core\n",
        stage == GL_VERTEX_SHADER ? "#define VARYING out\n" : "#define VARYING in\n",
        defines,
        shared,
        "#line 1\n",
        source};
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, FLECK_COUNT_OF(parts), parts, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->AttachShader(program, shader);
    else
        gl->GetShaderInfoLog(shader, log_size, NULL, log);
    gl->DeleteShader(shader);
    return compiled;
}

// Each bit of `variant` defines the macro of that index in `names`.
static GLuint build(const gl_device *gl, const char *shared, const char *vertex,
                    const char *fragment, const char *const *names, unsigned variant,
                    fleck_error *error)
{
    char defines[256] = "", log[700] = "";
    for (int bit = 0; variant >> bit; bit++) {
        size_t length = strlen(defines);
        if (variant >> bit & 1)
            snprintf(defines + length, sizeof defines - length, "#define %s\n", names[bit]);
    }
    GLuint program = gl->CreateProgram();
    GLint linked = 0;
    if (attach_shader(gl, program, GL_VERTEX_SHADER, defines, shared, vertex, log, sizeof log) &&
        attach_shader(gl, program, GL_FRAGMENT_SHADER, defines, shared, fragment, log,
                      sizeof log)) {
        gl->LinkProgram(program);
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
        gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    }
    if (!linked) {
        gl->DeleteProgram(program);
        fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL, "the driver refused a shader: %s",
                   log);
        return 0;
    }
    static const char *const samplers[UNIT_COUNT] = {"atlas", "materials", "color_unit",
                                                     "depth_unit", "scene_unit"};
    gl->UseProgram(program);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        gl->Uniform1i(gl->GetUniformLocation(program, samplers[unit]), unit);
    return program;
}

GLuint fleck_gl_use_particles(fleck_gl *renderer, unsigned variant, fleck_error *error)
{
    static const char *const names[] = {"MESH", "EXTRAS",  "RICH",    "GAME_TEXTURE",
                                        "OIT",  "DISTORT", "OVERDRAW"};
    GLuint *program = &renderer->particle_programs[variant];
    if (!*program)
        *program = build(&renderer->gl, particle_shared, particle_vertex, particle_fragment, names,
                         variant, error);
    renderer->gl.UseProgram(*program);
    return *program;
}

GLuint fleck_gl_use_screen(fleck_gl *renderer, gl_screen_pass pass, fleck_error *error)
{
    static const char *const names[SCREEN_PASSES] = {"COMPOSITE", "BRIGHT", "SHRINK",
                                                     "GROW",      "FINISH", "SHOW"};
    GLuint *program = &renderer->screen_programs[pass];
    if (!*program)
        *program =
            build(&renderer->gl, "", screen_vertex, screen_fragment, names, 1U << pass, error);
    renderer->gl.UseProgram(*program);
    return *program;
}

void fleck_gl_cover(fleck_gl *renderer)
{
    renderer->gl.Disable(GL_DEPTH_TEST);
    renderer->gl.BindVertexArray(renderer->empty_array);
    renderer->gl.DrawArrays(GL_TRIANGLES, 0, 3);
}
