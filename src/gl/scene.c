// Copies the game's depth and colour, which a shader may not read while it draws to them.
#include "renderer.h"

#include "core/base/maths.h"

// 0 if nothing is attached there.
static GLint attachment_value(const gl_device *gl, GLenum attachment, GLenum name)
{
    GLint kind = GL_NONE, value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment,
                                            GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &kind);
    if (kind != GL_NONE)
        gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static GLenum depth_format_of(const gl_device *gl, bool window)
{
    GLenum depth = window ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    GLint bits = attachment_value(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    if (!bits)
        return 0;
    bool stencil = attachment_value(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    if (attachment_value(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        return stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    if (bits == 16)
        return GL_DEPTH_COMPONENT16;
    return stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24;
}

static GLenum color_format_of(const gl_device *gl, bool window)
{
    GLint color = GL_NONE;
    gl->GetIntegerv(GL_DRAW_BUFFER0, &color);
    if (color == GL_NONE)
        return GL_RGBA8;
    if (window && !gl->embedded)
        color = color == GL_FRONT || color == GL_FRONT_LEFT ? GL_FRONT_LEFT : GL_BACK_LEFT;
    GLint bits = attachment_value(gl, color, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    if (bits > 16)
        return GL_RGBA32F;
    if (bits > 11)
        return GL_RGBA16F;
    if (bits > 8)
        return bits == 11 ? GL_R11F_G11F_B10F : GL_RGB10_A2;
    if (attachment_value(gl, color, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB &&
        (gl->embedded || gl->IsEnabled(GL_FRAMEBUFFER_SRGB)))
        return GL_SRGB8_ALPHA8;
    return attachment_value(gl, color, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) ? GL_RGBA8 : GL_RGB8;
}

// A blit needs the same format on both sides, for depth and for a multisampled source.
void fleck_gl_scene_describe(const gl_device *gl, gl_scene *scene)
{
    if (scene->color_format)
        return;
    scene->depth_format = depth_format_of(gl, scene->state.draw_framebuffer == 0);
    scene->color_format = color_format_of(gl, scene->state.draw_framebuffer == 0);
}

void fleck_gl_scene_fit(const gl_device *gl, const gl_scene *scene, gl_surface *surface,
                        GLenum format)
{
    // It never shrinks, so that the cameras of a split screen share it.
    const GLint *viewport = scene->state.viewport;
    int width = FLECK_MAX(surface->width, viewport[0] + viewport[2]);
    int height = FLECK_MAX(surface->height, viewport[1] + viewport[3]);
    fleck_gl_surface_fit(gl, surface, FLECK_CLAMP(width, 1, gl->max_side),
                         FLECK_CLAMP(height, 1, gl->max_side), format);
}

// `part` is left, bottom, right and top, from -1 to 1 over the viewport.
static void blit(const gl_device *gl, const gl_scene *scene, GLbitfield buffers,
                 const float part[4])
{
    const GLint *viewport = scene->state.viewport;
    int edges[4];
    for (int i = 0; i < 4; i++) {
        int size = viewport[2 + i % 2];
        float pixel = (part[i] + 1) / 2 * (float)size + (i < 2 ? -2.0F : 3.0F);
        edges[i] = viewport[i % 2] + (int)FLECK_CLAMP(pixel, 0.0F, (float)size);
    }
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, scene->state.draw_framebuffer);
    gl->Disable(GL_SCISSOR_TEST);
    gl->BlitFramebuffer(edges[0], edges[1], edges[2], edges[3], edges[0], edges[1], edges[2],
                        edges[3], buffers, GL_NEAREST);
    fleck_gl_switch(gl, GL_SCISSOR_TEST, scene->scissored);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, scene->state.draw_framebuffer);
}

void fleck_gl_scene_copy_depth(fleck_gl *renderer, gl_scene *scene)
{
    const gl_device *gl = &renderer->gl;
    fleck_gl_scene_fit(gl, scene, &renderer->scene_depth, scene->depth_format);
    fleck_gl_attach(gl, renderer->framebuffer, NULL, 0, &renderer->scene_depth);
    blit(gl, scene, GL_DEPTH_BUFFER_BIT, (const float[]){-1, -1, 1, 1});
}

// Widens `part` by what a record covers and reads. False if that is not known.
static bool include_record(const fleck_draw_list *list, const fleck_record *record, float part[4])
{
    const fleck_material *material = fleck_list_material(list, record->material);
    if (material->mesh || material->form == FLECK_FORM_SEGMENT || material->min_pixels > 0)
        return false;
    const float *view = list->view, *projection = list->projection, *at = record->position;
    float radius = material->snap;
    for (int axis = 0; axis < 2; axis++)
        radius +=
            fabsf(fleck_half_to_float(record->size[axis])) * (0.5F + fabsf(material->pivot[axis]));
    float reach =
        2 * fabsf(material->distortion) * FLECK_MAX(1.0F, (float)list->height / (float)list->width);
    for (int corner = 0; corner < 8; corner++) {
        float seen[3], clip[4];
        for (int i = 0; i < 3; i++) {
            float scale = vec3_length(fleck_xyz(view[i], view[4 + i], view[8 + i]));
            seen[i] = view[i] * at[0] + view[4 + i] * at[1] + view[8 + i] * at[2] + view[12 + i] +
                      (corner >> i & 1 ? radius : -radius) * scale;
        }
        for (int i = 0; i < 4; i++)
            clip[i] = projection[i] * seen[0] + projection[4 + i] * seen[1] +
                      projection[8 + i] * seen[2] + projection[12 + i];
        if (!(clip[3] > 0))
            return false;
        for (int axis = 0; axis < 2; axis++) {
            part[axis] = FLECK_MIN(part[axis], clip[axis] / clip[3] - reach);
            part[2 + axis] = FLECK_MAX(part[2 + axis], clip[axis] / clip[3] + reach);
        }
    }
    return true;
}

// Haze that is sorted among flames makes many small batches, so each copies only its own part.
void fleck_gl_scene_copy_color(fleck_gl *renderer, gl_scene *scene, const fleck_draw_list *list,
                               const fleck_batch *batch)
{
    const gl_device *gl = &renderer->gl;
    float part[4] = {1, 1, -1, -1};
    bool known = batch->count <= 256;
    for (size_t i = 0; known && i < batch->count; i++)
        known = include_record(list, fleck_list_record(list, batch->first + i), part);
    fleck_gl_scene_fit(gl, scene, &renderer->scene_color, scene->color_format);
    fleck_gl_attach(gl, renderer->framebuffer, &renderer->scene_color, 1, NULL);
    blit(gl, scene, GL_COLOR_BUFFER_BIT, known ? part : (const float[]){-1, -1, 1, 1});
}
