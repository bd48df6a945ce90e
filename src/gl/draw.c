// Draws a list: one instanced call for each batch, in order or with order-independent blending.
#include "renderer.h"

#include "neutral/constants.h"
#include "neutral/materials.h"

typedef struct draw_context {
    fleck_gl *renderer;
    const fleck_draw_list *list;
    fleck_gl_options options;
    fleck_error *error;
    gl_state state;
    gl_target target;
    draw_constants constants;
    bool any_rich, any_soft; // of the list's materials
    bool depth_bound;        // UNIT_DEPTH holds the scene's depth, if it has one
    bool depth_written;      // by opaque particles, so the game's depth texture is out of date
} draw_context;

// The game's framebuffer must be bound.
static bool bind_scene_depth(draw_context *draw)
{
    const gl_device *gl = &draw->renderer->gl;
    gl_objects *objects = &draw->renderer->objects;
    if (draw->depth_bound)
        return true;

    // A texture that is attached cannot be read, so it is copied as any depth buffer is.
    fleck_gl_target_describe(gl, &draw->target);
    GLuint texture = draw->options.depth_texture;
    int depth_bits = draw->target.depth.bits[0];
    if (depth_bits && (!texture || draw->depth_written ||
                       fleck_gl_target_has_depth_texture(gl, &draw->target, texture))) {
        if (!fleck_gl_copy_scene(gl, &draw->target, GL_DEPTH_BUFFER_BIT, WHOLE_VIEWPORT,
                                 objects->framebuffer, &objects->scene_depth, draw->error))
            return false;
        texture = objects->scene_depth.texture.name;
    }

    fleck_gl_bind_texture(gl, UNIT_DEPTH, texture);
    gl->BindSampler(UNIT_DEPTH, objects->depth_sampler);
    draw->constants.has_depth = texture ? 1 : 0;
    draw->constants.depth_bias = depth_bits == 16 ? 2e-5F : 2e-7F;
    draw->depth_bound = true;
    return true;
}

static bool bind_scene_color(draw_context *draw, const fleck_batch *batch)
{
    const gl_device *gl = &draw->renderer->gl;
    gl_objects *objects = &draw->renderer->objects;

    // A pass that draws only depth has no colour to read, and shows none.
    fleck_gl_target_describe(gl, &draw->target);
    if (!draw->target.color.bits[0])
        return true;

    return fleck_gl_copy_scene(gl, &draw->target, GL_COLOR_BUFFER_BIT,
                               fleck_distortion_bounds(draw->list, batch), objects->framebuffer,
                               &objects->scene_color, draw->error);
}

static bool draw_batch(draw_context *draw, const fleck_batch *batch, unsigned variant)
{
    fleck_gl *renderer = draw->renderer;
    const gl_device *gl = &renderer->gl;
    const fleck_material *material = fleck_list_material(draw->list, batch->material);

    if (material->mesh)
        variant |= SHADER_MESH;
    if (material->texture)
        variant |= SHADER_GAME_TEXTURE;
    if (material->mask_texture)
        variant |= SHADER_GAME_MASK;
    if (batch->extras)
        variant |= SHADER_EXTRAS;
    if (draw->any_rich)
        variant |= SHADER_RICH;
    GLuint program = fleck_gl_use_particle_program(renderer, variant, draw->error);
    if (!program)
        return false;

    FLECK_ASSERT(material->texture <= UINT32_MAX && material->mask_texture <= UINT32_MAX);
    fleck_gl_bind_texture(gl, UNIT_MASK, (GLuint)material->mask_texture);
    fleck_gl_bind_texture(gl, UNIT_COLOR, (GLuint)material->texture);
    gl->Uniform4fv(gl->GetUniformLocation(program, "constants"), CONSTANT_VECTORS,
                   (const float *)&draw->constants);

    fleck_gl_draw_instances(renderer, draw->list, batch);
    renderer->draw_calls++;
    return true;
}

static gl_blend_factors factors_of(oit_stage stage)
{
    switch (stage) {
    case STAGE_DISTORT:
        return (gl_blend_factors){GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE};
    case STAGE_MULTIPLY:
        return (gl_blend_factors){GL_ZERO, GL_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA};
    case STAGE_SCREEN:
        return (gl_blend_factors){GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE};
    default:
        return BLEND_OVER;
    }
}

// Straight into the game's framebuffer.
static bool draw_to_target(draw_context *draw, const fleck_batch *batch)
{
    const gl_device *gl = &draw->renderer->gl;
    oit_stage stage = fleck_batch_stage(draw->list, batch);
    if (draw->any_soft && !bind_scene_depth(draw))
        return false;

    unsigned variant = 0;
    if (draw->options.overdraw) {
        variant = SHADER_OVERDRAW;
    } else if (stage == STAGE_DISTORT) {
        variant = SHADER_DISTORT;
        if (!bind_scene_color(draw, batch))
            return false;
    }

    fleck_gl_set_blend_factors(gl, 0, draw->options.overdraw ? BLEND_ADD : factors_of(stage));
    fleck_gl_set_enabled(gl, GL_DEPTH_TEST, draw->options.depth_test);
    gl->DepthMask(stage == STAGE_OPAQUE);
    if (stage == STAGE_OPAQUE)
        draw->depth_written = true;
    return draw_batch(draw, batch, variant);
}

// Binds and clears the targets in which order-independent transparency sums its fragments.
static bool begin_accumulation(draw_context *draw)
{
    const gl_device *gl = &draw->renderer->gl;
    gl_objects *objects = &draw->renderer->objects;
    FLECK_ASSERT(draw->target.described && draw->state.blend_count == OIT_TARGETS);

    GLenum format = draw->target.color.bits[0] > 16 ? GL_RGBA32F : GL_RGBA16F;
    for (int i = 0; i < OIT_TARGETS; i++)
        fleck_gl_target_fit(gl, &draw->target, &objects->oit_targets[i], format);
    fleck_gl_bind_texture(gl, UNIT_SCENE, 0);
    if (!fleck_gl_attach(gl, objects->framebuffer, objects->oit_targets, OIT_TARGETS, NULL))
        return fleck_gl_check(gl, "make the targets of order-independent transparency",
                              draw->error) &&
               fleck_fail(draw->error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "order-independent transparency needs float targets, which this device "
                          "lacks; sort instead");

    // Colours add up, and alpha keeps the product of the transparencies.
    const gl_blend_factors factors = {GL_ONE, GL_ONE, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA};
    for (int i = 0; i < OIT_TARGETS; i++) {
        gl->ClearBufferfv(GL_COLOR, i, (const float[]){0, 0, 0, 1});
        fleck_gl_set_blend_factors(gl, i, factors);
    }
    gl->Disable(GL_DEPTH_TEST);
    return true;
}

// Lays the sums over the game's framebuffer.
static bool composite(draw_context *draw)
{
    static const int units[OIT_TARGETS] = {UNIT_COLOR, UNIT_DEPTH, UNIT_SCENE};
    fleck_gl *renderer = draw->renderer;
    const gl_device *gl = &renderer->gl;

    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw->state.draw_framebuffer);
    if (!fleck_gl_use_screen_program(renderer, SCREEN_COMPOSITE, draw->error))
        return false;

    for (int i = 0; i < OIT_TARGETS; i++)
        fleck_gl_bind_texture(gl, units[i], renderer->objects.oit_targets[i].name);
    fleck_gl_set_blend_factors(gl, 0, BLEND_OVER);
    fleck_gl_draw_full_screen(renderer);
    renderer->draw_calls++;

    for (int i = 0; i < OIT_TARGETS; i++)
        fleck_gl_bind_texture(gl, units[i], 0);
    draw->depth_bound = false;
    return true;
}

// Weighted blended order-independent transparency, after McGuire and Bavoil.
static bool draw_accumulated(draw_context *draw, int first, int end)
{
    // The shader tests depth itself, so it needs what opaque particles have written.
    if (draw->depth_written)
        draw->depth_bound = false;
    if (!bind_scene_depth(draw) || !begin_accumulation(draw))
        return false;

    fleck_constants_fit_oit(&draw->constants, draw->list, first, end);
    for (int i = first; i < end; i++) {
        const fleck_batch *batch = fleck_list_batch(draw->list, i);
        if (fleck_batch_stage(draw->list, batch) != STAGE_ACCUMULATE)
            continue;
        if (!draw_batch(draw, batch, SHADER_OIT))
            return false;
    }

    return composite(draw);
}

// Draws those of the batches from `first` to before `end` that belong to a stage.
static bool draw_stage(draw_context *draw, oit_stage stage, int first, int end)
{
    for (int i = first; i < end; i++) {
        const fleck_batch *batch = fleck_list_batch(draw->list, i);
        if (fleck_batch_stage(draw->list, batch) != stage)
            continue;
        if (stage == STAGE_ACCUMULATE)
            return draw_accumulated(draw, i, end);
        if (!draw_to_target(draw, batch))
            return false;
    }
    return true;
}

static bool draw_unsorted(draw_context *draw)
{
    const fleck_draw_list *list = draw->list;
    int first = 0;

    while (first < list->batch_count) {
        int layer = fleck_list_batch(list, first)->layer;
        int end = first + 1;
        while (end < list->batch_count && fleck_list_batch(list, end)->layer == layer)
            end++;

        for (oit_stage stage = 0; stage < STAGE_COUNT; stage++)
            if (!draw_stage(draw, stage, first, end))
                return false;
        first = end;
    }
    return true;
}

static bool draw_sorted(draw_context *draw)
{
    for (int i = 0; i < draw->list->batch_count; i++)
        if (!draw_to_target(draw, fleck_list_batch(draw->list, i)))
            return false;
    return true;
}

// ES binds any name, and then reads black.
static bool is_texture(const gl_device *gl, uint64_t name)
{
    return name <= UINT32_MAX && gl->IsTexture((GLuint)name);
}

static bool check_game_textures(const draw_context *draw)
{
    const gl_device *gl = &draw->renderer->gl;
    if (draw->options.depth_texture && !is_texture(gl, draw->options.depth_texture))
        return fleck_fail(draw->error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "depth_texture %u is no texture of this context",
                          draw->options.depth_texture);

    uint64_t checked[ROLE_COUNT] = {0};
    for (int i = 0; i < draw->list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(draw->list, i);
        FLECK_ASSERT(batch->material >= 0 && batch->material < draw->list->material_count);
        const fleck_material *material = fleck_list_material(draw->list, batch->material);

        for (image_role role = 0; role < ROLE_COUNT; role++) {
            const uint64_t texture = role == ROLE_MASK ? material->mask_texture : material->texture;
            if (texture && texture != checked[role] && !is_texture(gl, texture))
                return fleck_fail(draw->error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                                  "the game's texture %llu is no texture of this context",
                                  (unsigned long long)texture);
            checked[role] = texture;
        }
    }
    return true;
}

static void prepare(draw_context *draw)
{
    const gl_device *gl = &draw->renderer->gl;
    const gl_state *state = &draw->state;

    for (int i = 0; i < draw->list->material_count; i++) {
        const fleck_material *material = fleck_list_material(draw->list, i);
        if (material->soft > 0)
            draw->any_soft = true;
        if (material->soft > 0 || material->lit || material->mask || material->mask_texture ||
            material->near_fade[1] > 0)
            draw->any_rich = true;
    }

    depth_convention depth = {.zero_to_one = state->clip_depth_mode != GL_NEGATIVE_ONE_TO_ONE,
                              .reversed = depth_is_reversed(state)};
    gl->GetFloatv(GL_DEPTH_RANGE, depth.range);
    fleck_constants_fill(&draw->constants, draw->list, &draw->options, state->viewport, depth);

    // Equal depths pass, since everything in a 2D game has the same.
    gl->DepthFunc(depth.reversed ? GL_GEQUAL : GL_LEQUAL);
    fleck_gl_bind_texture(gl, UNIT_DEPTH, 0);
    draw->renderer->objects.scene_color.verified = false;
    draw->renderer->objects.scene_depth.verified = false;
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
    if (!list->record_count && !renderer->abandoned)
        return true;

    const gl_device *gl = &renderer->gl;
    draw_context draw = {
        .renderer = renderer, .list = list, .options = fleck_gl_defaults(), .error = error};
    fleck_adopt(&draw.options, sizeof draw.options, options);
    bool sorted = list->transparency == FLECK_TRANSPARENCY_SORT || draw.options.overdraw;
    if (!fleck_gl_enter(renderer, &draw.state, sorted ? 1 : OIT_TARGETS, &draw.options, error))
        return false;

    // What the game can mend is refused before any upload, so the uploads are kept.
    if (!fleck_gl_target_open(gl, &draw.target, &draw.state, error) ||
        !check_game_textures(&draw)) {
        fleck_gl_target_close(gl, &draw.target);
        fleck_gl_restore_state(gl, &draw.state);
        return false;
    }

    bool drawn = fleck_gl_upload(renderer, list, &draw.options, error);
    if (drawn) {
        prepare(&draw);
        drawn = sorted ? draw_sorted(&draw) : draw_unsorted(&draw);
    }

    fleck_gl_target_close(gl, &draw.target);
    return fleck_gl_leave(renderer, &draw.state, drawn, "draw the particles", error);
}

bool fleck_gl_draw(fleck_gl *renderer, const fleck_draw_list *list)
{
    return fleck_gl_draw_with(renderer, list, NULL, NULL);
}
