// Carries out a plan's steps.
#include "renderer.h"

#include <string.h>

enum { STEP_UNITS = FLECK_BINDING_MASK + 1 };
#define UNKNOWN_TEXTURE UINT32_MAX

// What has been set, so that the next draw sets only what differs.
typedef struct step_state {
    const gl_run *run;
    const gl_device *gl;
    gl_objects *objects;
    bool left_target; // the game's framebuffer is not bound
    bool has_pipeline, has_depth_sampler;
    fleck_pipeline pipeline;
    gl_program *program;
    GLuint vertex_array;
    GLuint textures[STEP_UNITS];
} step_state;

static GLuint texture_of(const step_state *state, fleck_plan_image image)
{
    if (image >= FLECK_IMAGE_BLOOM)
        return state->run->bloom[image - FLECK_IMAGE_BLOOM].name;
    if (image >= FLECK_IMAGE_SUMS)
        return state->objects->sums[image - FLECK_IMAGE_SUMS].name;

    switch (image) {
    case FLECK_IMAGE_GAME_DEPTH:
        return state->run->game_depth;
    case FLECK_IMAGE_GAME_COLOR:
        return state->run->game_color;
    case FLECK_IMAGE_DEPTH_COPY:
        return state->objects->scene_depth.texture.name;
    case FLECK_IMAGE_COLOR_COPY:
        return state->objects->scene_color.texture.name;
    default:
        return 0;
    }
}

static void use_depth_sampler(step_state *state, bool used)
{
    if (state->has_depth_sampler != used)
        state->gl->BindSampler(UNIT_DEPTH, used ? state->objects->depth_sampler : 0);
    state->has_depth_sampler = used;
}

// A unit that is not read gets no texture: WebGL refuses to draw to one that any sampler names.
static void bind_textures(step_state *state, const fleck_plan_step *step)
{
    FLECK_ASSERT(step->texture <= UINT32_MAX && step->mask_texture <= UINT32_MAX);
    GLuint wanted[STEP_UNITS] = {[FLECK_BINDING_MASK] = (GLuint)step->mask_texture};
    for (int unit = 0; unit < FLECK_COUNT_OF(step->images); unit++)
        wanted[unit] = texture_of(state, step->images[unit]);
    if (step->texture)
        wanted[FLECK_BINDING_COLOR] = (GLuint)step->texture;

    for (int unit = 0; unit < STEP_UNITS; unit++) {
        if (state->textures[unit] != wanted[unit])
            fleck_gl_bind_texture(state->gl, unit, wanted[unit]);
        state->textures[unit] = wanted[unit];
    }
    use_depth_sampler(state, step->images[FLECK_BINDING_DEPTH] == FLECK_IMAGE_GAME_DEPTH);
}

static void set_blend(const step_state *state, const fleck_plan_step *step)
{
    static const GLint names[] = {[FLECK_FACTOR_ZERO] = GL_ZERO,
                                  [FLECK_FACTOR_ONE] = GL_ONE,
                                  [FLECK_FACTOR_SOURCE_COLOR] = GL_SRC_COLOR,
                                  [FLECK_FACTOR_ONE_MINUS_SOURCE_COLOR] = GL_ONE_MINUS_SRC_COLOR,
                                  [FLECK_FACTOR_ONE_MINUS_SOURCE_ALPHA] = GL_ONE_MINUS_SRC_ALPHA};
    const fleck_pipeline *pipeline = &step->pipeline;
    const uint8_t *factors = pipeline->factors;

    // Blending is on when a run begins.
    bool was_on = !state->has_pipeline || state->pipeline.blends;
    if (was_on != pipeline->blends)
        fleck_gl_set_blend_enabled(state->gl, 0, pipeline->blends);

    int buffers = step->target == FLECK_IMAGE_SUMS ? FLECK_SUM_COUNT : 1;
    for (int i = 0; i < buffers && pipeline->blends; i++)
        fleck_gl_set_blend_factors(state->gl, i,
                                   (gl_blend_factors){names[factors[0]], names[factors[1]],
                                                      names[factors[2]], names[factors[3]]});
}

static void set_depth(const step_state *state, const fleck_pipeline *pipeline)
{
    const gl_device *gl = state->gl;
    if (!state->has_pipeline || state->pipeline.depth_test != pipeline->depth_test) {
        fleck_gl_set_enabled(gl, GL_DEPTH_TEST, pipeline->depth_test != FLECK_DEPTH_OFF);
        gl->DepthFunc(pipeline->depth_test == FLECK_DEPTH_GREATER_EQUAL ? GL_GEQUAL : GL_LEQUAL);
    }
    if (!state->has_pipeline || state->pipeline.writes_depth != pipeline->writes_depth)
        gl->DepthMask(pipeline->writes_depth);
}

static bool set_pipeline(step_state *state, const fleck_plan_step *step)
{
    const fleck_pipeline *pipeline = &step->pipeline;
    if (state->has_pipeline && memcmp(&state->pipeline, pipeline, sizeof *pipeline) == 0)
        return true;

    state->program = fleck_gl_find_program(state->run->renderer, pipeline, state->run->error);
    if (!state->program)
        return false;

    state->gl->UseProgram(state->program->name);
    set_blend(state, step);
    set_depth(state, pipeline);
    state->pipeline = *pipeline;
    state->has_pipeline = true;
    return true;
}

static void set_constants(const step_state *state, const fleck_plan_step *step)
{
    gl_program *program = state->program;
    const uint64_t run = state->run->renderer->runs;
    if (program->run == run && program->constants == step->constants)
        return;

    const void *constants = (const char *)state->run->plan->constants + step->constants;
    state->gl->Uniform4fv(program->constants_location,
                          (GLsizei)(step->constant_bytes / sizeof(float[4])), constants);
    program->run = run;
    program->constants = step->constants;
}

static bool draw(step_state *state, const fleck_plan_step *step)
{
    if (!set_pipeline(state, step))
        return false;
    set_constants(state, step);
    bind_textures(state, step);

    bool particles = step->pipeline.program == FLECK_PROGRAM_PARTICLES;
    GLuint array = particles ? state->objects->particle_array : state->objects->empty_array;
    if (state->vertex_array != array)
        state->gl->BindVertexArray(array);
    state->vertex_array = array;

    if (particles)
        fleck_gl_draw_instances(state->run->renderer, state->run->plan, step);
    else
        state->gl->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

static bool begin_sums(const step_state *state)
{
    const gl_device *gl = state->gl;
    const gl_target *target = state->run->target;
    fleck_error *error = state->run->error;
    FLECK_ASSERT(target->described);

    GLenum format = target->color.bits[0] > 16 ? GL_RGBA32F : GL_RGBA16F;
    for (int i = 0; i < FLECK_SUM_COUNT; i++)
        fleck_gl_target_fit(gl, target, &state->objects->sums[i], format);
    if (!fleck_gl_attach(gl, state->objects->framebuffer, state->objects->sums, FLECK_SUM_COUNT,
                         NULL))
        return fleck_gl_check(gl, "make the targets of order-independent transparency", error) &&
               fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "order-independent transparency needs float targets, which this device "
                          "lacks; sort instead");

    for (int i = 0; i < FLECK_SUM_COUNT; i++)
        gl->ClearBufferfv(GL_COLOR, i, (const float[]){0, 0, 0, 1});
    return true;
}

// A level of bloom, or the picture. Each pass covers all of it, so it needs no clearing.
static bool begin_canvas_pass(const step_state *state, const fleck_plan_step *step)
{
    const gl_texture *texture = state->run->picture;
    if (step->target >= FLECK_IMAGE_BLOOM) {
        gl_texture *level = &state->run->bloom[step->target - FLECK_IMAGE_BLOOM];
        fleck_gl_texture_resize(state->gl, level, step->rect[2], step->rect[3], GL_RGBA16F);
        texture = level;
    }

    // A lost context refuses nothing, but has no complete framebuffer.
    state->gl->Viewport(step->rect[0], step->rect[1], step->rect[2], step->rect[3]);
    return fleck_gl_attach(state->gl, state->objects->framebuffer, texture, 1, NULL) ||
           fleck_gl_fail(GL_INVALID_FRAMEBUFFER_OPERATION, "finish the picture", state->run->error);
}

static void return_to_target(step_state *state)
{
    if (state->left_target)
        state->gl->BindFramebuffer(GL_FRAMEBUFFER,
                                   (GLuint)state->run->target->state->draw_framebuffer);
    state->left_target = false;
}

static bool begin_pass(step_state *state, const fleck_plan_step *step)
{
    if (state->run->picture)
        return begin_canvas_pass(state, step);
    if (step->target == FLECK_IMAGE_TARGET) {
        return_to_target(state);
        return true;
    }

    state->left_target = true;
    return begin_sums(state);
}

static bool copy_scene(step_state *state, const fleck_plan_step *step)
{
    gl_objects *objects = state->objects;
    bool depth = step->kind == FLECK_STEP_COPY_DEPTH;
    return fleck_gl_copy_scene(
        state->gl, state->run->target, depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
        step->rect, objects->framebuffer, depth ? &objects->scene_depth : &objects->scene_color,
        state->run->error);
}

static bool run_step(step_state *state, const fleck_plan_step *step)
{
    if (step->kind == FLECK_STEP_DRAW)
        return draw(state, step);

    // Sizing a texture binds it there.
    state->textures[UNIT_SCENE] = UNKNOWN_TEXTURE;
    return step->kind == FLECK_STEP_PASS ? begin_pass(state, step) : copy_scene(state, step);
}

bool fleck_gl_run_steps(const gl_run *run)
{
    fleck_gl *renderer = run->renderer;
    step_state state = {.run = run, .gl = &renderer->gl, .objects = &renderer->objects};
    for (int unit = 0; unit < STEP_UNITS; unit++)
        state.textures[unit] = UNKNOWN_TEXTURE;
    renderer->runs++;
    renderer->objects.scene_color.verified = false;
    renderer->objects.scene_depth.verified = false;

    bool done = true;
    for (int i = 0; done && i < run->plan->step_count; i++)
        done = run_step(&state, fleck_frame_step(run->plan, i));

    use_depth_sampler(&state, false);
    return_to_target(&state);
    return done;
}
