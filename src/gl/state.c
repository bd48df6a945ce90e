#include "state.h"

// What the renderer turns off, where the device has these features.
static const struct {
    GLenum name;
    unsigned features;
} capabilities[] = {
    {GL_CULL_FACE, 0},
    {GL_DITHER, 0},
    {GL_POLYGON_OFFSET_FILL, 0},
    {GL_RASTERIZER_DISCARD, 0},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, 0},
    {GL_SAMPLE_COVERAGE, 0},
    {GL_SAMPLE_MASK, FEATURE_SAMPLE_MASK},
    {GL_COLOR_LOGIC_OP, FEATURE_DESKTOP},
    {GL_POLYGON_SMOOTH, FEATURE_DESKTOP},
    {GL_PRIMITIVE_RESTART, FEATURE_DESKTOP},
    {GL_SAMPLE_ALPHA_TO_ONE, FEATURE_DESKTOP},
    {GL_ALPHA_TEST, FEATURE_COMPATIBILITY},
    {GL_POLYGON_STIPPLE, FEATURE_COMPATIBILITY},
    // The shaders write no clip distance, so one that is on would clip at random.
    {GL_CLIP_DISTANCE0, FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE0 + 1, FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE0 + 2, FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE0 + 3, FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE0 + 4, FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE0 + 5, FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE0 + 6, FEATURE_CLIP_DISTANCE},
    {GL_CLIP_DISTANCE0 + 7, FEATURE_CLIP_DISTANCE},
};
_Static_assert(FLECK_COUNT_OF(capabilities) <= MAX_CAPABILITIES, "gl_state holds each");

// What the renderer sets for uploading and reading pixels.
static const struct {
    GLenum name;
    GLint value;
    unsigned features;
} pixel_stores[] = {
    {GL_PACK_ALIGNMENT, 4, 0},
    {GL_PACK_ROW_LENGTH, 0, 0},
    {GL_PACK_SKIP_ROWS, 0, 0},
    {GL_PACK_SKIP_PIXELS, 0, 0},
    {GL_UNPACK_ALIGNMENT, 4, 0},
    {GL_UNPACK_ROW_LENGTH, 0, 0},
    {GL_UNPACK_SKIP_ROWS, 0, 0},
    {GL_UNPACK_SKIP_PIXELS, 0, 0},
    {GL_UNPACK_IMAGE_HEIGHT, 0, 0},
    {GL_UNPACK_SKIP_IMAGES, 0, 0},
    {GL_UNPACK_SWAP_BYTES, 0, FEATURE_DESKTOP},
    {GL_UNPACK_FLIP_Y_WEBGL, 0, FEATURE_WEBGL},
    {GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0, FEATURE_WEBGL},
};
_Static_assert(FLECK_COUNT_OF(pixel_stores) <= MAX_PIXEL_STORES, "gl_state holds each");

static void save_bindings(const gl_device *gl, gl_state *state)
{
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    gl->GetIntegerv(GL_ARRAY_BUFFER_BINDING, &state->array_buffer);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);

    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetIntegerv(unit_has_array(unit) ? GL_TEXTURE_BINDING_2D_ARRAY : GL_TEXTURE_BINDING_2D,
                        &state->textures[unit]);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
        gl->BindSampler(unit, 0);
    }
}

static void restore_bindings(const gl_device *gl, const gl_state *state)
{
    gl->UseProgram(state->program);
    gl->BindVertexArray(state->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, state->array_buffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, state->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, state->read_framebuffer);

    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        fleck_gl_bind_texture(gl, unit, state->textures[unit]);
        gl->BindSampler(unit, state->samplers[unit]);
    }
    gl->ActiveTexture(state->active_texture);
}

static void save_pixel_transfer(const gl_device *gl, gl_state *state)
{
    gl->GetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &state->pack_buffer);
    gl->GetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &state->unpack_buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);

    for (int i = 0; i < FLECK_COUNT_OF(pixel_stores); i++) {
        state->pixel_stores[i] = pixel_stores[i].value;
        if (fleck_gl_has(gl, pixel_stores[i].features))
            gl->GetIntegerv(pixel_stores[i].name, &state->pixel_stores[i]);
        if (state->pixel_stores[i] != pixel_stores[i].value)
            gl->PixelStorei(pixel_stores[i].name, pixel_stores[i].value);
    }
}

static void restore_pixel_transfer(const gl_device *gl, const gl_state *state)
{
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, state->pack_buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->unpack_buffer);

    for (int i = 0; i < FLECK_COUNT_OF(pixel_stores); i++)
        if (state->pixel_stores[i] != pixel_stores[i].value)
            gl->PixelStorei(pixel_stores[i].name, state->pixel_stores[i]);
}

static void save_rasterizer(const gl_device *gl, gl_state *state)
{
    for (int i = 0; i < FLECK_COUNT_OF(capabilities); i++) {
        if (fleck_gl_has(gl, capabilities[i].features) && gl->IsEnabled(capabilities[i].name)) {
            state->capabilities[i] = true;
            gl->Disable(capabilities[i].name);
        }
    }

    gl->GetIntegerv(GL_FRONT_FACE, &state->front_face);
    gl->FrontFace(GL_CCW);

    if (fleck_gl_has(gl, FEATURE_DESKTOP)) {
        gl->GetIntegerv(GL_POLYGON_MODE, state->polygon_modes);
        gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
}

static void restore_rasterizer(const gl_device *gl, const gl_state *state)
{
    for (int i = 0; i < FLECK_COUNT_OF(capabilities); i++)
        if (state->capabilities[i])
            gl->Enable(capabilities[i].name);

    gl->FrontFace(state->front_face);

    if (fleck_gl_has(gl, FEATURE_DESKTOP))
        gl->PolygonMode(GL_FRONT_AND_BACK, state->polygon_modes[0]);
    if (fleck_gl_has(gl, FEATURE_COMPATIBILITY))
        gl->PolygonMode(GL_BACK, state->polygon_modes[1]);
}

// What the renderer follows, and changes only for some passes.
static void save_conventions(const gl_device *gl, gl_state *state)
{
    gl->GetIntegerv(GL_VIEWPORT, state->viewport);
    gl->GetIntegerv(GL_DEPTH_FUNC, &state->depth_function);
    gl->GetIntegerv(GL_DEPTH_WRITEMASK, &state->depth_mask);
    state->depth_test = gl->IsEnabled(GL_DEPTH_TEST);
    state->scissor_test = gl->IsEnabled(GL_SCISSOR_TEST);
    state->srgb_writes =
        !fleck_gl_has(gl, FEATURE_SRGB_SWITCH) || gl->IsEnabled(GL_FRAMEBUFFER_SRGB);

    state->clip_origin = GL_LOWER_LEFT;
    state->clip_depth_mode = GL_NEGATIVE_ONE_TO_ONE;
    if (fleck_gl_has(gl, FEATURE_CLIP_CONTROL)) {
        gl->GetIntegerv(GL_CLIP_ORIGIN, &state->clip_origin);
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &state->clip_depth_mode);
    }
}

static void restore_conventions(const gl_device *gl, const gl_state *state)
{
    gl->DepthFunc(state->depth_function);
    gl->DepthMask(state->depth_mask != 0);
    fleck_gl_set_enabled(gl, GL_DEPTH_TEST, state->depth_test);
    fleck_gl_set_enabled(gl, GL_SCISSOR_TEST, state->scissor_test);

    if (fleck_gl_has(gl, FEATURE_SRGB_SWITCH))
        fleck_gl_set_enabled(gl, GL_FRAMEBUFFER_SRGB, state->srgb_writes);
}

// The program cannot change while transform feedback records. Returns whether it was recording.
static bool pause_feedback(const gl_device *gl)
{
    GLint active = 0, paused = 0;
    if (fleck_gl_has(gl, FEATURE_PAUSE_FEEDBACK))
        gl->GetIntegerv(GL_TRANSFORM_FEEDBACK_ACTIVE, &active);
    if (active)
        gl->GetIntegerv(GL_TRANSFORM_FEEDBACK_PAUSED, &paused);
    if (!active || paused)
        return false;

    gl->PauseTransformFeedback();
    return true;
}

void fleck_gl_save_state(const gl_device *gl, gl_state *state, int draw_buffers)
{
    FLECK_ASSERT(draw_buffers >= 1 && draw_buffers <= MAX_COLOR_TARGETS);
    *state = (gl_state){.blend_count = draw_buffers, .feedback_paused = pause_feedback(gl)};

    save_bindings(gl, state);
    save_pixel_transfer(gl, state);
    save_rasterizer(gl, state);
    save_conventions(gl, state);

    // All are read before any is set, since the buffers may share one state.
    const gl_blend_state over = {true, BLEND_OVER, GL_FUNC_ADD, GL_FUNC_ADD, {1, 1, 1, 1}};
    for (int i = 0; i < draw_buffers; i++)
        state->blends[i] = fleck_gl_get_blend_state(gl, i);
    for (int i = 0; i < draw_buffers; i++)
        fleck_gl_set_blend_state(gl, i, &over);
}

void fleck_gl_assume_state(const gl_device *gl, gl_state *state, const fleck_gl_frame *frame)
{
    *state = (gl_state){.draw_framebuffer = (GLint)frame->framebuffer,
                        .clip_origin = frame->upper_left ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                        .scissor_test = frame->scissor_test};
    for (int i = 0; i < 4; i++)
        state->viewport[i] = frame->viewport[i];

    gl->Disable(GL_CULL_FACE);
    gl->Enable(GL_BLEND);
    gl->BlendEquation(GL_FUNC_ADD);
}

void fleck_gl_restore_state(const gl_device *gl, const gl_state *state)
{
    for (int i = 0; i < state->blend_count; i++)
        fleck_gl_set_blend_state(gl, i, &state->blends[i]);

    restore_conventions(gl, state);
    restore_rasterizer(gl, state);
    restore_pixel_transfer(gl, state);
    restore_bindings(gl, state);

    // Only once the game's program is current again.
    if (state->feedback_paused)
        gl->ResumeTransformFeedback();
}
