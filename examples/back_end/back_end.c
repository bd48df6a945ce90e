#define GL_GLEXT_PROTOTYPES

#include "back_end.h"

#include "../window.h"

#include <SDL_opengl.h>

void back_end_open(back_end *self)
{
    fleck_plan_device device = {.size = sizeof device, .shaders = fleck_shaders_glsl()};
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &device.max_side);
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &device.max_layers);

    fleck_error error;
    *self = (back_end){.planner = fleck_planner_create(&device, NULL, &error)};
    require(self->planner, error.message);
    glGenVertexArrays(1, &self->vertex_array);
    glGenBuffers(FLECK_STREAM_VERTICES, self->streams);
    glGenTextures(2, self->atlases);
    glGenTextures(1, &self->table);
}

void back_end_close(back_end *self)
{
    fleck_planner_destroy(self->planner);
}

static void bind_texture(fleck_binding binding, GLenum kind, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + binding);
    glBindTexture(kind, texture);
}

static void upload_atlases(const back_end *self, const fleck_frame_plan *plan)
{
    for (int space = 0; space < 2; space++) {
        const fleck_plan_atlas *atlas = &plan->atlases[space];
        if (!atlas->is_new)
            continue;

        bind_texture(FLECK_BINDING_ATLAS, GL_TEXTURE_2D_ARRAY, self->atlases[space]);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, atlas->levels - 1);
        for (int level = 0; level < atlas->levels; level++)
            glTexImage3D(GL_TEXTURE_2D_ARRAY, level,
                         space == FLECK_LINEAR ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                         SDL_max(atlas->width >> level, 1), SDL_max(atlas->height >> level, 1),
                         atlas->layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }

    for (int i = 0; i < plan->texel_upload_count; i++) {
        const fleck_texel_upload *part = &plan->texel_uploads[i];
        bind_texture(FLECK_BINDING_ATLAS, GL_TEXTURE_2D_ARRAY, self->atlases[part->atlas]);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, part->level, part->x, part->y, part->layer,
                        part->width, part->height, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        (const char *)plan->data + part->offset);
    }
}

static void fill_buffer(GLuint *buffer, const void *data, size_t bytes, GLenum usage)
{
    if (!*buffer)
        glGenBuffers(1, buffer);
    glBindBuffer(GL_ARRAY_BUFFER, *buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, data, usage);
}

static void upload(back_end *self, const fleck_frame_plan *plan)
{
    upload_atlases(self, plan);
    for (int i = 0; i < plan->mesh_upload_count; i++) {
        const fleck_mesh_upload *mesh = &plan->mesh_uploads[i];
        const char *data = mesh->vertex_bytes ? (const char *)plan->data + mesh->offset : "";
        require(mesh->slot < MAX_MESHES, "there are too many meshes");
        fill_buffer(&self->meshes[mesh->slot].vertices, data, mesh->vertex_bytes, GL_STATIC_DRAW);
        fill_buffer(&self->meshes[mesh->slot].indices, data + mesh->vertex_bytes, mesh->index_bytes,
                    GL_STATIC_DRAW);
    }
    for (int i = 0; i < FLECK_STREAM_VERTICES; i++)
        fill_buffer(&self->streams[i], plan->streams[i].data, plan->streams[i].bytes,
                    GL_STREAM_DRAW);

    bind_texture(FLECK_BINDING_TABLE, GL_TEXTURE_2D, self->table);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, FLECK_TABLE_WIDTH, plan->table_height, 0, GL_RGBA,
                 GL_FLOAT, plan->table);
    bind_texture(FLECK_BINDING_ATLAS, GL_TEXTURE_2D_ARRAY, self->atlases[plan->color_space]);
    bind_texture(FLECK_BINDING_DATA_ATLAS, GL_TEXTURE_2D_ARRAY, self->atlases[FLECK_GAMMA]);
}

static GLuint build_program(const back_end *self, const fleck_pipeline *pipeline)
{
    const GLuint program = glCreateProgram();
    for (fleck_shader_stage stage = FLECK_STAGE_VERTEX; stage <= FLECK_STAGE_FRAGMENT; stage++) {
        size_t bytes;
        const char *source = fleck_planner_code(self->planner, pipeline, stage, &bytes);
        require(source, "out of memory");
        const GLuint shader =
            glCreateShader(stage == FLECK_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &source, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }

    GLint linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "the driver refused a shader");

    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "fleck_atlas"), FLECK_BINDING_ATLAS);
    glUniform1i(glGetUniformLocation(program, "fleck_data_atlas"), FLECK_BINDING_DATA_ATLAS);
    glUniform1i(glGetUniformLocation(program, "fleck_materials"), FLECK_BINDING_TABLE);
    return program;
}

static GLuint find_program(back_end *self, const fleck_pipeline *pipeline)
{
    for (int i = 0; i < self->program_count; i++)
        if (SDL_memcmp(&self->programs[i].pipeline, pipeline, sizeof *pipeline) == 0)
            return self->programs[i].name;

    require(self->program_count < MAX_PROGRAMS, "there are too many pipelines");
    self->programs[self->program_count].pipeline = *pipeline;
    self->programs[self->program_count].name = build_program(self, pipeline);
    return self->programs[self->program_count++].name;
}

static void set_attributes(const back_end *self, const fleck_frame_plan *plan,
                           const fleck_plan_step *step)
{
    // In the order of fleck_attribute_type.
    static const GLenum types[] = {GL_FLOAT, GL_HALF_FLOAT, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT};
    fleck_vertex_attribute attributes[FLECK_MAX_ATTRIBUTES];
    const GLuint count = (GLuint)fleck_pipeline_attributes(&step->pipeline, attributes);

    for (GLuint i = 0; i < count; i++) {
        const fleck_vertex_attribute *it = &attributes[i];
        const bool per_instance = it->stream != FLECK_STREAM_VERTICES;
        const GLsizei stride = step->pipeline.strides[it->stream];
        const size_t skipped = per_instance ? step->first - plan->streams[it->stream].first : 0;
        const void *offset =
            (const void *)(skipped * stride + it->offset); // NOLINT(performance-no-int-to-ptr)

        glBindBuffer(GL_ARRAY_BUFFER,
                     per_instance ? self->streams[it->stream] : self->meshes[step->mesh].vertices);
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, per_instance);
        if (it->type >= FLECK_ATTRIBUTE_UINT16)
            glVertexAttribIPointer(i, it->components, types[it->type], stride, offset);
        else
            glVertexAttribPointer(i, it->components, types[it->type], GL_FALSE, stride, offset);
    }
}

static void draw_step(back_end *self, const fleck_frame_plan *plan, const fleck_plan_step *step)
{
    // In the order of fleck_blend_factor, and of fleck_depth_test.
    static const GLenum factors[] = {GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
                                     GL_ONE_MINUS_SRC_ALPHA};
    static const GLenum tests[] = {GL_ALWAYS, GL_LEQUAL, GL_GEQUAL};
    const fleck_pipeline *pipeline = &step->pipeline;
    glBlendFuncSeparate(factors[pipeline->factors[0]], factors[pipeline->factors[1]],
                        factors[pipeline->factors[2]], factors[pipeline->factors[3]]);
    glDepthFunc(tests[pipeline->depth_test]);
    glDepthMask(pipeline->writes_depth);

    const GLuint program = find_program(self, pipeline);
    glUseProgram(program);
    glUniform4fv(glGetUniformLocation(program, "fleck_constants"),
                 (GLsizei)(step->constant_bytes / 16),
                 (const float *)plan->constants + step->constants / sizeof(float));
    set_attributes(self, plan, step);

    if (step->mesh < 0) {
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)step->count);
    } else {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->meshes[step->mesh].indices);
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)step->index_count, GL_UNSIGNED_INT, NULL,
                                (GLsizei)step->count);
    }
}

void back_end_draw(back_end *self, const fleck_draw_list *list)
{
    fleck_error error;
    const fleck_plan_target target = {.size = sizeof target,
                                      .viewport = {0, 0, list->width, list->height},
                                      .depth_range = {0, 1},
                                      .one_pass = true};
    const fleck_frame_plan *plan = fleck_planner_draw(self->planner, list, &target, NULL, &error);
    require(plan, error.message);

    glBindVertexArray(self->vertex_array);
    glEnable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    upload(self, plan);
    for (int i = 0; i < plan->step_count; i++)
        if (fleck_frame_step(plan, i)->kind == FLECK_STEP_DRAW)
            draw_step(self, plan, fleck_frame_step(plan, i));
    glDepthMask(GL_TRUE);
}
