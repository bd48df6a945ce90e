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

typedef struct program_source {
    const char *shared, *vertex, *fragment;
    char defines[256];
} program_source;

enum { LOG_SIZE = 700 };

static void add_define(program_source *source, const char *name)
{
    size_t length = strlen(source->defines);
    size_t room = sizeof source->defines - length;
    FLECK_ASSERT(strlen("#define \n") + strlen(name) < room);
    snprintf(source->defines + length, room, "#define %s\n", name);
}

static bool attach_shader(const gl_device *gl, GLuint program, GLenum stage,
                          const program_source *source, char log[LOG_SIZE])
{
    static const char desktop_header[] = "#version 330 core\n";
    static const char es_header[] = "#version 300 es\n"
                                    "precision highp float; precision highp int;\n"
                                    "precision highp sampler2D; precision highp sampler2DArray;\n";
    bool vertex = stage == GL_VERTEX_SHADER;
    const char *parts[] = {fleck_gl_has(gl, FEATURE_DESKTOP) ? desktop_header : es_header,
                           vertex ? "#define VARYING out\n" : "#define VARYING in\n",
                           source->defines,
                           source->shared,
                           "#line 1\n",
                           vertex ? source->vertex : source->fragment};

    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, FLECK_COUNT_OF(parts), parts, NULL);
    gl->CompileShader(shader);

    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->AttachShader(program, shader);
    else
        gl->GetShaderInfoLog(shader, LOG_SIZE, NULL, log);

    gl->DeleteShader(shader);
    return compiled;
}

static GLuint build_program(const gl_device *gl, const program_source *source, fleck_error *error)
{
    static const char *const samplers[UNIT_COUNT] = {"atlas",      "materials",  "color_unit",
                                                     "depth_unit", "scene_unit", "mask_unit"};
    char log[LOG_SIZE] = "";
    GLint linked = 0;
    GLuint program = gl->CreateProgram();

    if (attach_shader(gl, program, GL_VERTEX_SHADER, source, log) &&
        attach_shader(gl, program, GL_FRAGMENT_SHADER, source, log)) {
        gl->LinkProgram(program);
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
        gl->GetProgramInfoLog(program, LOG_SIZE, NULL, log);
    }
    if (!linked) {
        gl->DeleteProgram(program);
        fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL, "the driver refused a shader: %s",
                   log);
        return 0;
    }

    gl->UseProgram(program);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        gl->Uniform1i(gl->GetUniformLocation(program, samplers[unit]), unit);
    return program;
}

GLuint fleck_gl_use_particle_program(fleck_gl *renderer, unsigned variant, fleck_error *error)
{
    // One for each bit of a variant.
    static const char *const names[] = {"MESH", "EXTRAS",  "RICH",     "GAME_TEXTURE",
                                        "OIT",  "DISTORT", "OVERDRAW", "GAME_MASK"};
    _Static_assert(1 << FLECK_COUNT_OF(names) == SHADER_VARIANTS, "each bit has a name");
    FLECK_ASSERT(variant < SHADER_VARIANTS);

    GLuint *program = &renderer->objects.particle_programs[variant];
    if (!*program) {
        program_source source = {particle_shared, particle_vertex, particle_fragment, ""};
        for (int bit = 0; bit < FLECK_COUNT_OF(names); bit++)
            if (variant & (1U << bit))
                add_define(&source, names[bit]);
        *program = build_program(&renderer->gl, &source, error);
    }

    renderer->gl.UseProgram(*program);
    return *program;
}

GLuint fleck_gl_use_screen_program(fleck_gl *renderer, gl_screen_pass pass, fleck_error *error)
{
    static const char *const names[] = {"COMPOSITE", "THRESHOLD", "DOWNSAMPLE", "UPSAMPLE",
                                        "RESOLVE",   "SHOW",      "SHOW_LINEAR"};
    _Static_assert(FLECK_COUNT_OF(names) == SCREEN_PASSES, "each pass has a name");
    FLECK_ASSERT(pass < SCREEN_PASSES);

    GLuint *program = &renderer->objects.screen_programs[pass];
    if (!*program) {
        program_source source = {"", screen_vertex, screen_fragment, ""};
        add_define(&source, names[pass]);
        *program = build_program(&renderer->gl, &source, error);
    }

    renderer->gl.UseProgram(*program);
    return *program;
}

void fleck_gl_draw_full_screen(fleck_gl *renderer)
{
    renderer->gl.Disable(GL_DEPTH_TEST);
    renderer->gl.BindVertexArray(renderer->objects.empty_array);
    renderer->gl.DrawArrays(GL_TRIANGLES, 0, 3);
}
