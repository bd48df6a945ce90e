// Draws a list: one instanced call for each batch, in order or with order-independent blending.
#include "renderer.h"

#include "core/base/maths.h"

#include <float.h>
#include <string.h>

// The uniform `constants`, as the particle shaders name its vectors.
typedef struct draw_constants {
    float view[16], projection[16];
    float eye[3], perspective;
    float right[3], hand; // -1 if the camera mirrors
    float up[3], height;
    float forward[3], gamma;
    float viewport[4];
    float has_depth, depth_order, depth_slack, light_count;
    float nearest, depth_scale, unused[2];
    float toward_sun[4], sun_color[4], ambient_color[4];
    float lights[FLECK_GL_MAX_LIGHTS][8];
} draw_constants;

typedef struct drawing {
    fleck_gl *renderer;
    const fleck_draw_list *list;
    fleck_gl_options options;
    fleck_error *error;
    gl_scene scene;
    draw_constants constants;
    bool rich, soft;    // some material of the list is
    bool depth_bound;   // UNIT_DEPTH holds the scene's depth, if it has one
    bool depth_written; // by opaque particles, so the game's depth texture is out of date
} drawing;

static void put(float *to, fleck_vec3 vector)
{
    memcpy(to, &vector, sizeof vector);
}

static void fill_constants(drawing *draw)
{
    const fleck_draw_list *list = draw->list;
    const fleck_gl_options *options = &draw->options;
    draw_constants *constants = &draw->constants;
    memcpy(constants->view, list->view, sizeof list->view);
    memcpy(constants->projection, list->projection, sizeof list->projection);
    put(constants->eye, list->eye);
    put(constants->right, list->right);
    put(constants->up, list->up);
    put(constants->forward, list->forward);
    put(constants->toward_sun, vec3_unit(options->toward_sun, fleck_xyz(0, 1, 0)));
    put(constants->sun_color, options->sun_color);
    put(constants->ambient_color, options->ambient_color);
    constants->perspective = list->perspective;
    constants->hand = vec3_dot(vec3_cross(list->up, list->right), list->forward) < 0 ? -1.0F : 1.0F;
    constants->height = (float)list->height;
    constants->gamma = (float)(list->color_space == FLECK_GAMMA);
    for (int i = 0; i < 4; i++)
        constants->viewport[i] = (float)draw->scene.state.viewport[i];
    int own = options->lights ? FLECK_CLAMP(options->light_count, 0, FLECK_GL_MAX_LIGHTS) : 0;
    int count = FLECK_MIN(own + list->light_count, FLECK_GL_MAX_LIGHTS);
    for (int i = 0; i < count; i++) {
        const fleck_light *light = i < own ? &options->lights[i] : fleck_list_light(list, i - own);
        put(constants->lights[i], light->position);
        constants->lights[i][3] = light->range;
        put(constants->lights[i] + 4, vec3_of(light->color));
    }
    constants->light_count = (float)count;
    for (int i = 0; i < list->material_count; i++) {
        const fleck_material *material = fleck_list_material(list, i);
        draw->soft = draw->soft || material->soft > 0;
        draw->rich = draw->rich || draw->soft || material->lit || material->mask ||
                     material->near_fade[1] > 0;
    }
}

// Call while the game's framebuffer is bound.
static void bind_depth(drawing *draw)
{
    fleck_gl *renderer = draw->renderer;
    if (draw->depth_bound)
        return;
    fleck_gl_scene_describe(&renderer->gl, &draw->scene);
    GLuint texture = draw->options.depth_texture;
    if (draw->scene.depth_format && (!texture || draw->depth_written)) {
        fleck_gl_scene_copy_depth(renderer, &draw->scene);
        texture = renderer->scene_depth.texture;
    }
    fleck_gl_bind(&renderer->gl, UNIT_DEPTH, texture);
    draw->constants.has_depth = (float)(texture != 0);
    draw->constants.depth_slack = draw->scene.depth_format == GL_DEPTH_COMPONENT16 ? 2e-5F : 2e-7F;
    draw->depth_bound = true;
}

static bool draw_batch(drawing *draw, const fleck_batch *batch, unsigned variant)
{
    fleck_gl *renderer = draw->renderer;
    const gl_device *gl = &renderer->gl;
    const fleck_material *material = fleck_list_material(draw->list, batch->material);
    variant |= (material->mesh ? SHADER_MESH : 0) | (batch->extras ? SHADER_EXTRAS : 0) |
               (draw->rich ? SHADER_RICH : 0) | (material->texture ? SHADER_GAME_TEXTURE : 0);
    GLuint program = fleck_gl_use_particles(renderer, variant, draw->error);
    if (!program)
        return false;
    gl->Uniform4fv(gl->GetUniformLocation(program, "constants"), sizeof draw->constants / 16,
                   (const float *)&draw->constants);
    fleck_gl_bind(gl, UNIT_COLOR, (GLuint)material->texture);
    fleck_gl_point_at(renderer, draw->list, batch);
    if (material->mesh)
        gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)material->mesh->index_count,
                                  GL_UNSIGNED_INT, NULL, (GLsizei)batch->count);
    else
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)batch->count);
    renderer->draw_calls++;
    return true;
}

// Straight into the game's framebuffer.
static bool draw_directly(drawing *draw, const fleck_batch *batch)
{
    const gl_device *gl = &draw->renderer->gl;
    const fleck_material *material = fleck_list_material(draw->list, batch->material);
    bool distorts = material->distortion != 0;
    bool opaque = material->blend == FLECK_BLEND_OPAQUE && !distorts;
    unsigned variant = 0;
    if (draw->soft)
        bind_depth(draw);
    if (draw->options.overdraw) {
        variant = SHADER_OVERDRAW;
        gl->BlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    } else if (distorts) {
        variant = SHADER_DISTORT;
        fleck_gl_scene_describe(gl, &draw->scene);
        fleck_gl_scene_copy_color(draw->renderer, &draw->scene, draw->list, batch);
        gl->BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    } else if (material->blend == FLECK_BLEND_MULTIPLY) {
        gl->BlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    } else if (material->blend == FLECK_BLEND_SCREEN) {
        gl->BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE);
    } else {
        gl->BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
    fleck_gl_switch(gl, GL_DEPTH_TEST, draw->options.depth_test);
    gl->DepthMask(opaque);
    draw->depth_written = draw->depth_written || opaque;
    return draw_batch(draw, batch, variant);
}

// The order in which a layer's batches are drawn when they are not sorted.
typedef enum stage { STAGE_OPAQUE, STAGE_DISTORT, STAGE_MULTIPLY, STAGE_SUM, STAGE_SCREEN } stage;

static stage stage_of(const fleck_draw_list *list, const fleck_batch *batch)
{
    const fleck_material *material = fleck_list_material(list, batch->material);
    if (material->distortion != 0)
        return STAGE_DISTORT;
    if (material->blend == FLECK_BLEND_OPAQUE)
        return STAGE_OPAQUE;
    if (material->blend == FLECK_BLEND_MULTIPLY)
        return STAGE_MULTIPLY;
    return material->blend == FLECK_BLEND_SCREEN ? STAGE_SCREEN : STAGE_SUM;
}

// Weights fall over the depths that the layer spans, so they suit any unit of length.
static void measure_depths(drawing *draw, int first, int end)
{
    const fleck_draw_list *list = draw->list;
    float nearest = FLT_MAX, farthest = -FLT_MAX;
    for (int index = first; index < end; index++) {
        const fleck_batch *batch = fleck_list_batch(list, index);
        for (size_t i = 0; i < batch->count; i++) {
            const fleck_record *record = fleck_list_record(list, batch->first + i);
            float depth = vec3_dot(vec3_sub(vec3_of(record->position), list->eye), list->forward);
            bool sized = fleck_list_material(list, record->material)->form != FLECK_FORM_SEGMENT;
            float radius = sized ? fabsf(fleck_half_to_float(record->size[0])) / 2 : 0;
            nearest = FLECK_MIN(depth - radius, nearest);
            farthest = FLECK_MAX(depth + radius, farthest);
        }
    }
    draw->constants.nearest = list->perspective ? FLECK_MAX(nearest, 0.0F) : nearest;
    float span = farthest - draw->constants.nearest;
    draw->constants.depth_scale = span > fabsf(farthest) * 1e-4F ? 1 / span : 0;
}

// Weighted blended order-independent transparency, after McGuire and Bavoil.
static bool draw_summed(drawing *draw, int first, int end)
{
    fleck_gl *renderer = draw->renderer;
    const gl_device *gl = &renderer->gl;
    draw->depth_bound = draw->depth_bound && !draw->depth_written;
    bind_depth(draw);
    measure_depths(draw, first, end);
    bool precise = draw->scene.color_format == GL_RGBA32F;
    for (int i = 0; i < 3; i++)
        fleck_gl_scene_fit(gl, &draw->scene, &renderer->sums[i], precise ? GL_RGBA32F : GL_RGBA16F);
    fleck_gl_bind(gl, UNIT_SCENE, 0);
    if (!fleck_gl_attach(gl, renderer->framebuffer, renderer->sums, 3, NULL))
        return fleck_fail(draw->error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "order-independent transparency needs float targets, which this device "
                          "lacks; sort instead");
    for (int i = 0; i < 3; i++)
        gl->ClearBufferfv(GL_COLOR, i, (const float[]){0, 0, 0, 1});
    gl->Disable(GL_DEPTH_TEST);
    gl->BlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = first; i < end; i++) {
        const fleck_batch *batch = fleck_list_batch(draw->list, i);
        if (stage_of(draw->list, batch) == STAGE_SUM && !draw_batch(draw, batch, SHADER_OIT))
            return false;
    }

    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw->scene.state.draw_framebuffer);
    if (!fleck_gl_use_screen(renderer, SCREEN_COMPOSITE, draw->error))
        return false;
    for (int i = 0; i < 3; i++)
        fleck_gl_bind(gl, UNIT_COLOR + i, renderer->sums[i].texture);
    gl->BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    fleck_gl_cover(renderer);
    renderer->draw_calls++;
    for (int i = 0; i < 3; i++)
        fleck_gl_bind(gl, UNIT_COLOR + i, 0);
    draw->depth_bound = false;
    return true;
}

static bool draw_layer(drawing *draw, int first, int end)
{
    for (stage now = STAGE_OPAQUE; now <= STAGE_SCREEN; now++) {
        for (int i = first; i < end; i++) {
            const fleck_batch *batch = fleck_list_batch(draw->list, i);
            if (stage_of(draw->list, batch) != now)
                continue;
            if (!(now == STAGE_SUM ? draw_summed(draw, i, end) : draw_directly(draw, batch)))
                return false;
            if (now == STAGE_SUM)
                break;
        }
    }
    return true;
}

static bool draw_list(drawing *draw)
{
    const fleck_draw_list *list = draw->list;
    const gl_device *gl = &draw->renderer->gl;
    GLint function = draw->scene.state.depth_function;
    bool reversed = function == GL_GREATER || function == GL_GEQUAL;
    fill_constants(draw);
    if (draw->options.depth_test)
        draw->constants.depth_order = reversed ? -1 : 1;
    // Equal depths pass, since everything in a 2D game has the same.
    gl->DepthFunc(reversed ? GL_GEQUAL : GL_LEQUAL);
    gl->Enable(GL_BLEND);
    fleck_gl_bind(gl, UNIT_DEPTH, 0);
    bool sorted = list->transparency == FLECK_TRANSPARENCY_SORT || draw->options.overdraw;
    for (int first = 0, end = 1; first < list->batch_count; first = end++) {
        const fleck_batch *batch = fleck_list_batch(list, first);
        while (!sorted && end < list->batch_count &&
               fleck_list_batch(list, end)->layer == batch->layer)
            end++;
        if (!(sorted ? draw_directly(draw, batch) : draw_layer(draw, first, end)))
            return false;
    }
    return true;
}

bool fleck_gl_draw_with(fleck_gl *renderer, const fleck_draw_list *list,
                        const fleck_gl_options *options, fleck_error *error)
{
    if (!renderer || !list)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "drawing needs a renderer and a list");
    renderer->draws++;
    renderer->draw_calls = 0;
    if (list->incomplete)
        return fleck_fail_memory(error, "the draw list");
    if (!list->record_count)
        return true;
    drawing draw = {
        .renderer = renderer, .list = list, .options = fleck_gl_defaults(), .error = error};
    fleck_adopt(&draw.options, sizeof draw.options, options);
    fleck_gl_enter(&renderer->gl, &draw.scene.state);
    draw.scene.scissored = renderer->gl.IsEnabled(GL_SCISSOR_TEST);
    bool drawn = fleck_gl_upload(renderer, list, error) && draw_list(&draw);
    fleck_gl_leave(&renderer->gl, &draw.scene.state);
    return drawn;
}

bool fleck_gl_draw(fleck_gl *renderer, const fleck_draw_list *list)
{
    return fleck_gl_draw_with(renderer, list, NULL, NULL);
}
