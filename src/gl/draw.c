// Draws a list, or gets ready to: describes the game's target, and carries out the plan for it.
#include "renderer.h"

typedef struct draw_context {
    fleck_gl *renderer;
    const fleck_draw_list *list;
    fleck_gl_options options;
    fleck_error *error;
    gl_state state;
    gl_target target;
    const fleck_frame_plan *plan;
} draw_context;

// ES binds any name, and then reads black.
static bool is_texture(const gl_device *gl, uint64_t name)
{
    return name <= UINT32_MAX && gl->IsTexture((GLuint)name);
}

// A material of release 0.1 ends before it.
static uint64_t mask_texture_of(const fleck_draw_list *list, const fleck_material *material)
{
    return list->material_stride > offsetof(fleck_material, mask_texture) ? material->mask_texture
                                                                          : 0;
}

static bool check_game_textures(const draw_context *draw)
{
    const gl_device *gl = &draw->renderer->gl;
    if (draw->options.depth_texture && !is_texture(gl, draw->options.depth_texture))
        return fleck_fail(draw->error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "depth_texture %u is no texture of this context",
                          draw->options.depth_texture);

    uint64_t checked[2] = {0};
    for (int i = 0; i < draw->list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(draw->list, i);
        FLECK_ASSERT(batch->material >= 0 && batch->material < draw->list->material_count);
        const fleck_material *material = fleck_list_material(draw->list, batch->material);

        for (int role = 0; role < 2; role++) {
            const uint64_t texture =
                role ? mask_texture_of(draw->list, material) : material->texture;
            if (texture && texture != checked[role] && !is_texture(gl, texture))
                return fleck_fail(draw->error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                                  "the game's texture %llu is no texture of this context",
                                  (unsigned long long)texture);
            checked[role] = texture;
        }
    }
    return true;
}

static fleck_draw_options shared_options(const fleck_gl_options *options)
{
    return (fleck_draw_options){.size = sizeof(fleck_draw_options),
                                .depth_test = options->depth_test,
                                .overdraw = options->overdraw,
                                .toward_sun = options->toward_sun,
                                .sun_color = options->sun_color,
                                .ambient_color = options->ambient_color,
                                .lights = options->lights,
                                .light_count = options->light_count,
                                .warn = options->warn,
                                .warn_user = options->warn_user,
                                .uniforms = options->uniforms,
                                .uniform_bytes = options->uniform_bytes,
                                .decal_planes = options->decal_planes};
}

static void find_conventions(const draw_context *draw, fleck_plan_target *planned)
{
    const gl_state *state = &draw->state;
    for (int i = 0; i < 4; i++)
        planned->viewport[i] = state->viewport[i];
    planned->rows_from_top = state->clip_origin != GL_LOWER_LEFT;

    if (draw->options.stateless) {
        planned->zero_to_one = draw->list->depth_zero_to_one;
        planned->reversed_depth = draw->list->reversed_depth;
        planned->depth_range[1] = 1;
    } else {
        planned->zero_to_one = state->clip_depth_mode != GL_NEGATIVE_ONE_TO_ONE;
        planned->reversed_depth = depth_is_reversed(state);
        draw->renderer->gl.GetFloatv(GL_DEPTH_RANGE, planned->depth_range);
    }
}

// This takes a score of queries, so it is done only for a list that reads the target.
static void find_attachments(draw_context *draw, fleck_plan_target *planned)
{
    const gl_device *gl = &draw->renderer->gl;
    const GLuint texture = draw->options.depth_texture;
    fleck_gl_target_describe(gl, &draw->target);
    planned->has_color = draw->target.color.bits[0] != 0;
    planned->depth_bits = draw->target.depth.bits[0];
    planned->copies_depth = planned->copies_color = true;

    // A texture that is attached cannot be read, so it is copied as any depth buffer is.
    planned->has_game_depth =
        texture &&
        (gl->unchecked || !fleck_gl_target_has_depth_texture(gl, &draw->target, texture));
}

// What is bound at FLECK_GL_UNIFORM_BINDING, and to GL_UNIFORM_BUFFER itself.
typedef struct uniform_binding {
    GLint general, indexed, start, size;
} uniform_binding;

static uniform_binding save_uniform_binding(const gl_device *gl)
{
    uniform_binding saved = {0};
    gl->GetIntegerv(GL_UNIFORM_BUFFER_BINDING, &saved.general);
    gl->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, FLECK_GL_UNIFORM_BINDING, &saved.indexed);
    gl->GetIntegeri_v(GL_UNIFORM_BUFFER_START, FLECK_GL_UNIFORM_BINDING, &saved.start);
    gl->GetIntegeri_v(GL_UNIFORM_BUFFER_SIZE, FLECK_GL_UNIFORM_BINDING, &saved.size);
    return saved;
}

static void restore_uniform_binding(const gl_device *gl, uniform_binding saved)
{
    if (saved.indexed && saved.size)
        gl->BindBufferRange(GL_UNIFORM_BUFFER, FLECK_GL_UNIFORM_BINDING, (GLuint)saved.indexed,
                            saved.start, saved.size);
    else
        gl->BindBufferBase(GL_UNIFORM_BUFFER, FLECK_GL_UNIFORM_BINDING, (GLuint)saved.indexed);
    gl->BindBuffer(GL_UNIFORM_BUFFER, (GLuint)saved.general);
}

static bool run_with_uniforms(const draw_context *draw, const gl_run *run)
{
    const gl_device *gl = &draw->renderer->gl;
    const fleck_gl_options *options = &draw->options;
    uniform_binding saved = {0};
    if (!options->stateless)
        saved = save_uniform_binding(gl);

    // WebGL refuses a buffer that is smaller than the block, which a driver may have padded.
    gl->BindBufferBase(GL_UNIFORM_BUFFER, FLECK_GL_UNIFORM_BINDING,
                       draw->renderer->objects.game_uniforms);
    gl->BufferData(GL_UNIFORM_BUFFER, FLECK_MAX_GAME_UNIFORM_BYTES, NULL, GL_STREAM_DRAW);
    gl->BufferSubData(GL_UNIFORM_BUFFER, 0, (ptrdiff_t)options->uniform_bytes, options->uniforms);
    bool done = fleck_gl_run_steps(run);

    if (!options->stateless)
        restore_uniform_binding(gl, saved);
    return done;
}

static bool plan_and_run(draw_context *draw)
{
    fleck_gl *renderer = draw->renderer;
    const fleck_draw_options options = shared_options(&draw->options);
    fleck_plan_target planned = {.size = sizeof planned,
                                 .draws_indirect = fleck_gl_has(&renderer->gl, FEATURE_INDIRECT)};
    find_conventions(draw, &planned);
    if (fleck_plan_reads_target(draw->list, &options))
        find_attachments(draw, &planned);

    draw->plan = fleck_planner_draw(renderer->planner, draw->list, &planned, &options, draw->error);
    if (!draw->plan || !fleck_gl_upload(renderer, draw->plan, draw->error))
        return false;

    const gl_run run = {.renderer = renderer,
                        .plan = draw->plan,
                        .target = &draw->target,
                        .game_depth = draw->options.depth_texture,
                        .error = draw->error};
    return options.uniform_bytes ? run_with_uniforms(draw, &run) : fleck_gl_run_steps(&run);
}

static bool draw_keeping_state(draw_context *draw)
{
    fleck_gl *renderer = draw->renderer;
    const gl_device *gl = &renderer->gl;
    bool sorted = draw->list->transparency == FLECK_TRANSPARENCY_SORT || draw->options.overdraw;
    if (!fleck_gl_enter(renderer, &draw->state, sorted ? 1 : FLECK_SUM_COUNT, &draw->options,
                        draw->error))
        return false;

    // What the game can mend is refused before any upload, so the uploads are kept.
    if (!fleck_gl_target_open(gl, &draw->target, &draw->state, draw->error) ||
        !check_game_textures(draw)) {
        fleck_gl_target_close(gl, &draw->target);
        fleck_gl_restore_state(gl, &draw->state);
        return false;
    }

    bool drawn = plan_and_run(draw);
    fleck_gl_target_close(gl, &draw->target);
    return fleck_gl_leave(renderer, &draw->state, drawn, "draw the particles", draw->error);
}

static bool draw_stateless(draw_context *draw)
{
    fleck_gl_frame frame = {.size = sizeof frame};
    fleck_adopt(&frame, sizeof frame, draw->options.stateless);
    if (!fleck_gl_target_assume(&draw->target, &draw->state, &frame, draw->error))
        return false;

    fleck_gl_enter_stateless(draw->renderer, &draw->state, &frame);
    return fleck_gl_leave_stateless(draw->renderer, plan_and_run(draw));
}

static bool report_shortfall(const fleck_frame_plan *plan, fleck_error *error)
{
    if (plan->shortfall && error)
        *error = *plan->shortfall;
    return !plan->shortfall;
}

bool fleck_gl_draw_with(fleck_gl *renderer, const fleck_draw_list *list,
                        const fleck_gl_options *options, fleck_error *error)
{
    if (!renderer || !list)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "drawing needs a renderer and a list");
    if (list->incomplete)
        return fleck_fail_memory(error, "the draw list");
    if (renderer->abandoned)
        return fleck_gl_fail(GL_CONTEXT_LOST, "", error);

    // An empty list is planned only to be counted.
    if (!list->batch_count)
        return fleck_planner_draw(renderer->planner, list, NULL, NULL, error) != NULL;

    draw_context draw = {
        .renderer = renderer, .list = list, .options = fleck_gl_defaults(), .error = error};
    fleck_adopt(&draw.options, sizeof draw.options, options);
    bool drawn = draw.options.stateless ? draw_stateless(&draw) : draw_keeping_state(&draw);
    return drawn && draw.plan && report_shortfall(draw.plan, error);
}

bool fleck_gl_draw(fleck_gl *renderer, const fleck_draw_list *list)
{
    return fleck_gl_draw_with(renderer, list, NULL, NULL);
}

bool fleck_gl_prepare(fleck_gl *renderer, const fleck_preparation *preparation,
                      const fleck_gl_options *options, fleck_error *error)
{
    if (!renderer || !preparation)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "preparing needs a renderer and a preparation");

    fleck_gl_options ours = fleck_gl_defaults();
    fleck_adopt(&ours, sizeof ours, options);
    gl_state state;
    if (!fleck_gl_enter(renderer, &state, 1, &ours, error))
        return false;

    const fleck_draw_options shared = shared_options(&ours);
    const fleck_frame_plan *plan =
        fleck_planner_prepare(renderer->planner, preparation, NULL, &shared, error);
    bool ready = plan && fleck_gl_upload(renderer, plan, error);
    for (int i = 0; ready && i < plan->step_count; i++)
        ready =
            fleck_gl_find_program(renderer, &fleck_frame_step(plan, i)->pipeline, error) != NULL;

    return fleck_gl_leave(renderer, &state, ready, "prepare the effects", error) && plan &&
           report_shortfall(plan, error);
}

// 0 if there is no such buffer, or it cannot be copied.
static GLenum find_copy_format(fleck_gl *renderer, const gl_target *target, GLbitfield buffer)
{
    const bool depth = buffer == GL_DEPTH_BUFFER_BIT;
    gl_scene_copy *copy = depth ? &renderer->objects.scene_depth : &renderer->objects.scene_color;
    copy->verified = false;
    const bool copied =
        (depth ? target->depth : target->color).bits[0] &&
        fleck_gl_copy_scene(&renderer->gl, target, buffer, (const int[]){0, 0, 1, 1},
                            renderer->objects.framebuffer, copy, NULL);
    return copied ? copy->texture.format : 0;
}

bool fleck_gl_describe_frame(fleck_gl *renderer, fleck_gl_frame *frame, fleck_error *error)
{
    if (!renderer || !frame)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "describing needs a renderer and a frame");

    gl_state state;
    gl_target target;
    if (!fleck_gl_enter(renderer, &state, 1, NULL, error))
        return false;

    const bool open = fleck_gl_target_open(&renderer->gl, &target, &state, error);
    if (open) {
        fleck_gl_target_describe(&renderer->gl, &target);
        const GLint *viewport = state.viewport;
        fleck_gl_frame found = {.size = sizeof found,
                                .framebuffer = (unsigned)state.draw_framebuffer,
                                .viewport = {viewport[0], viewport[1], viewport[2], viewport[3]},
                                .scissor_test = state.scissor_test,
                                .upper_left = state.clip_origin != GL_LOWER_LEFT};
        found.color_format = find_copy_format(renderer, &target, GL_COLOR_BUFFER_BIT);
        found.depth_format = find_copy_format(renderer, &target, GL_DEPTH_BUFFER_BIT);
        fleck_adopt(frame, frame->size, &found);
    }

    fleck_gl_target_close(&renderer->gl, &target);
    return fleck_gl_leave(renderer, &state, open, "describe the framebuffer", error);
}
