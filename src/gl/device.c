#include "device.h"

#include <stdlib.h>
#include <string.h>

static const GLenum switches[GL_SWITCH_COUNT] = {GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE,
                                                 GL_SCISSOR_TEST, GL_DITHER};
// The first two are alignments; the rest are neutral at 0.
static const GLenum stores[GL_STORE_COUNT] = {
    GL_PACK_ALIGNMENT,      GL_UNPACK_ALIGNMENT,  GL_PACK_ROW_LENGTH,  GL_PACK_SKIP_ROWS,
    GL_PACK_SKIP_PIXELS,    GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};

bool fleck_gl_device_open(gl_device *gl, fleck_gl_loader *loader, fleck_error *error)
{
#define X(result, name, parameters) {"gl" #name, offsetof(gl_device, name)},
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {GL_FUNCTIONS(X)};
#undef X
    for (int i = 0; i < FLECK_COUNT_OF(functions); i++) {
        void *address = loader(functions[i].name);
        if (!address)
            return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                              "OpenGL 3.3 or OpenGL ES 3 is needed, and %s is missing",
                              functions[i].name);
        memcpy((char *)gl + functions[i].offset, &address, sizeof address);
    }
    const char *version = gl->GetString(GL_VERSION);
    if (!version)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "no OpenGL context is current");
    gl->embedded = strncmp(version, "OpenGL ES", 9) == 0;
    char *rest;
    long major = strtol(version + strcspn(version, "0123456789"), &rest, 10);
    long minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
    if (major < 3 || (major == 3 && minor < 3 && !gl->embedded))
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "OpenGL 3.3 or OpenGL ES 3 is needed, and this context is %s", version);
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_side);
    gl->GetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &gl->max_layers);
    return true;
}

void fleck_gl_enter(const gl_device *gl, gl_state *state)
{
    const struct {
        GLenum name;
        GLint *value;
    } queries[] = {
        {GL_CURRENT_PROGRAM, &state->program},
        {GL_VERTEX_ARRAY_BINDING, &state->vertex_array},
        {GL_ARRAY_BUFFER_BINDING, &state->array_buffer},
        {GL_PIXEL_PACK_BUFFER_BINDING, &state->pack_buffer},
        {GL_PIXEL_UNPACK_BUFFER_BINDING, &state->unpack_buffer},
        {GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer},
        {GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer},
        {GL_VIEWPORT, state->viewport},
        {GL_ACTIVE_TEXTURE, &state->active_texture},
        {GL_BLEND_SRC_RGB, &state->blend_factors[0]},
        {GL_BLEND_DST_RGB, &state->blend_factors[1]},
        {GL_BLEND_SRC_ALPHA, &state->blend_factors[2]},
        {GL_BLEND_DST_ALPHA, &state->blend_factors[3]},
        {GL_BLEND_EQUATION_RGB, &state->blend_equations[0]},
        {GL_BLEND_EQUATION_ALPHA, &state->blend_equations[1]},
        {GL_COLOR_WRITEMASK, state->color_mask},
        {GL_DEPTH_FUNC, &state->depth_function},
        {GL_DEPTH_WRITEMASK, &state->depth_mask},
        {GL_FRONT_FACE, &state->front_face},
    };
    for (int i = 0; i < FLECK_COUNT_OF(queries); i++)
        gl->GetIntegerv(queries[i].name, queries[i].value);
    for (int i = 0; i < GL_SWITCH_COUNT; i++)
        state->switches[i] = gl->IsEnabled(switches[i]);
    for (int i = 0; i < GL_STORE_COUNT; i++) {
        gl->GetIntegerv(stores[i], &state->stores[i]);
        gl->PixelStorei(stores[i], i < 2 ? 4 : 0);
    }
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetIntegerv(unit == UNIT_ATLAS ? GL_TEXTURE_BINDING_2D_ARRAY : GL_TEXTURE_BINDING_2D,
                        &state->textures[unit]);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
        gl->BindSampler(unit, 0);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->Disable(GL_CULL_FACE);
    gl->Disable(GL_DITHER);
    gl->FrontFace(GL_CCW);
    gl->ColorMask(1, 1, 1, 1);
    gl->BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
}

void fleck_gl_leave(const gl_device *gl, const gl_state *state)
{
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        fleck_gl_bind(gl, unit, state->textures[unit]);
        gl->BindSampler(unit, state->samplers[unit]);
    }
    gl->ActiveTexture(state->active_texture);
    for (int i = 0; i < GL_SWITCH_COUNT; i++)
        fleck_gl_switch(gl, switches[i], state->switches[i]);
    for (int i = 0; i < GL_STORE_COUNT; i++)
        gl->PixelStorei(stores[i], state->stores[i]);
    gl->UseProgram(state->program);
    gl->BindVertexArray(state->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, state->array_buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, state->pack_buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->unpack_buffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, state->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, state->read_framebuffer);
    gl->Viewport(state->viewport[0], state->viewport[1], state->viewport[2], state->viewport[3]);
    gl->BlendFuncSeparate(state->blend_factors[0], state->blend_factors[1], state->blend_factors[2],
                          state->blend_factors[3]);
    gl->BlendEquationSeparate(state->blend_equations[0], state->blend_equations[1]);
    gl->ColorMask(state->color_mask[0] != 0, state->color_mask[1] != 0, state->color_mask[2] != 0,
                  state->color_mask[3] != 0);
    gl->DepthFunc(state->depth_function);
    gl->DepthMask(state->depth_mask != 0);
    gl->FrontFace(state->front_face);
}

void fleck_gl_switch(const gl_device *gl, GLenum capability, bool on)
{
    (on ? gl->Enable : gl->Disable)(capability);
}

void fleck_gl_bind(const gl_device *gl, int unit, GLuint texture)
{
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    gl->BindTexture(unit == UNIT_ATLAS ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, texture);
}

void fleck_gl_filter(const gl_device *gl, GLenum target, GLint minified, GLint magnified)
{
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, minified);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, magnified);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void fleck_gl_surface_fit(const gl_device *gl, gl_surface *surface, int width, int height,
                          GLenum format)
{
    // ES wants each format's own layout and type, even with no pixels to upload.
    static const GLenum layouts[][3] = {
        {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE},
        {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
        {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
        {GL_R11F_G11F_B10F, GL_RGB, GL_HALF_FLOAT},
        {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
        {GL_RGBA32F, GL_RGBA, GL_FLOAT},
        {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
        {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
        {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
        {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
        {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
    };
    if (!surface->texture)
        gl->GenTextures(1, &surface->texture);
    fleck_gl_bind(gl, UNIT_SCENE, surface->texture);
    if (surface->width == width && surface->height == height && surface->format == format)
        return;
    const GLenum *layout = layouts[0];
    for (int i = 0; i < FLECK_COUNT_OF(layouts); i++)
        layout = layouts[i][0] == format ? layouts[i] : layout;
    *surface = (gl_surface){surface->texture, width, height, format};
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, layout[1], layout[2], NULL);
    bool color = layout[1] == GL_RGBA || layout[1] == GL_RGB;
    GLint filter = color && !(gl->embedded && format == GL_RGBA32F) ? GL_LINEAR : GL_NEAREST;
    fleck_gl_filter(gl, GL_TEXTURE_2D, filter, filter);
}

void fleck_gl_surface_release(const gl_device *gl, gl_surface *surface)
{
    gl->DeleteTextures(1, &surface->texture);
    *surface = (gl_surface){0};
}

bool fleck_gl_attach(const gl_device *gl, GLuint framebuffer, const gl_surface *colors, int count,
                     const gl_surface *depth)
{
    GLenum buffers[3];
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 3; i++) {
        buffers[i] = i < count ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D,
                                 i < count ? colors[i].texture : 0, 0);
    }
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                             depth ? depth->texture : 0, 0);
    gl->DrawBuffers(3, buffers);
    gl->ReadBuffer(buffers[0]);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}
