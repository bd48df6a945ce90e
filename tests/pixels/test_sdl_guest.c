// The renderer as a guest of SDL's GPU device: the game's passes and textures, and failures.
#include "offscreen/with_sdl.h"
#include "rig.h"

#include <SDL3/SDL_error.h>

// The creation that brings `countdown` to 0 fails.
static int countdown, objects;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
#define WATCH(kind)                                                                     \
    SDL_GPU##kind *__real_SDL_CreateGPU##kind(SDL_GPUDevice *device, const void *info); \
    SDL_GPU##kind *__wrap_SDL_CreateGPU##kind(SDL_GPUDevice *device, const void *info); \
    void __real_SDL_ReleaseGPU##kind(SDL_GPUDevice *device, void *object);              \
    void __wrap_SDL_ReleaseGPU##kind(SDL_GPUDevice *device, void *object);              \
    SDL_GPU##kind *__wrap_SDL_CreateGPU##kind(SDL_GPUDevice *device, const void *info)  \
    {                                                                                   \
        if (--countdown == 0) {                                                         \
            SDL_SetError("the test's fault");                                           \
            return NULL;                                                                \
        }                                                                               \
        objects++;                                                                      \
        return __real_SDL_CreateGPU##kind(device, info);                                \
    }                                                                                   \
    void __wrap_SDL_ReleaseGPU##kind(SDL_GPUDevice *device, void *object)               \
    {                                                                                   \
        objects -= object != NULL;                                                      \
        __real_SDL_ReleaseGPU##kind(device, object);                                    \
    }
WATCH(Buffer)
WATCH(TransferBuffer)
WATCH(Texture)
WATCH(Sampler)
WATCH(Shader)
WATCH(GraphicsPipeline)
// NOLINTEND(bugprone-reserved-identifier)

static SDL_GPUTexture *make_target(const sdl_offscreen *sdl, SDL_GPUTextureFormat format,
                                   SDL_GPUTextureUsageFlags usage, SDL_GPUSampleCount samples)
{
    return SDL_CreateGPUTexture(sdl->device, &(SDL_GPUTextureCreateInfo){.format = format,
                                                                         .usage = usage,
                                                                         .width = SIDE,
                                                                         .height = SIDE,
                                                                         .layer_count_or_depth = 1,
                                                                         .num_levels = 1,
                                                                         .sample_count = samples});
}

RIG_TEST(a_staged_list_is_drawn_in_the_games_pass)
{
    sdl_offscreen *sdl = (sdl_offscreen *)r->other;
    add_depth_probes(r);
    r->list.color_space = FLECK_GAMMA;
    begin(r);

    fleck_sdl_gpu_options options = fleck_sdl_gpu_options_defaults();
    options.scene_depth = make_target(
        sdl, SDL_GPU_TEXTUREFORMAT_R32_FLOAT,
        SDL_GPU_TEXTUREUSAGE_COLOR_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER, SDL_GPU_SAMPLECOUNT_1);
    const SDL_GPUColorTargetInfo wall = {
        .texture = options.scene_depth, .clear_color.r = 0.5F, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(sdl->commands, &wall, 1, NULL));

    fleck_error error;
    assert_false(
        fleck_sdl_gpu_stage(sdl->renderer, sdl->commands, &r->list, &sdl->target, NULL, &error));
    assert_mentions(error.message, "soft particles were drawn hard");
    assert_true(
        fleck_sdl_gpu_stage(sdl->renderer, sdl->commands, &r->list, &sdl->target, &options, NULL));

    const SDL_GPUColorTargetInfo color = {.texture = sdl->target.color.texture};
    const SDL_GPUDepthStencilTargetInfo depth = {
        .texture = sdl->target.depth.texture, .clear_depth = 0.5F, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(sdl->commands, &color, 1, &depth);
    fleck_sdl_gpu_draw_staged(sdl->renderer, sdl->commands, pass);
    SDL_EndGPURenderPass(pass);
    end(r);
    assert_depth_probes(r);
    SDL_ReleaseGPUTexture(sdl->device, options.scene_depth);
}

RIG_TEST(samples_cover_an_edge_by_its_fraction_and_distort)
{
    sdl_offscreen *sdl = (sdl_offscreen *)r->other;
    add_haze_over_red(r);
    add_quad(r, fleck_xyz(-3.05F, 4, 1), 1, WHITE);
    r->list.color_space = FLECK_GAMMA;
    begin(r);

    const SDL_GPUTextureFormat format = sdl->target.color.format;
    fleck_sdl_gpu_target target = fleck_sdl_gpu_target_defaults(SIDE, SIDE);
    target.samples = SDL_GPU_SAMPLECOUNT_4;
    target.color = (fleck_sdl_gpu_attachment){
        format, make_target(sdl, format, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, target.samples), true};
    const SDL_GPUColorTargetInfo clear = {
        .texture = target.color.texture, .clear_color.a = 1, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(sdl->commands, &clear, 1, NULL));
    assert_true(fleck_sdl_gpu_draw(sdl->renderer, sdl->commands, &r->list, &target, NULL, NULL));

    const SDL_GPUColorTargetInfo resolve = {.texture = target.color.texture,
                                            .store_op = SDL_GPU_STOREOP_RESOLVE,
                                            .resolve_texture = sdl->target.color.texture};
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(sdl->commands, &resolve, 1, NULL));
    end(r);
    assert_haze_over_red(r);
    assert_pixel(r, 14, 10, 128, 128, 128);
    SDL_ReleaseGPUTexture(sdl->device, target.color.texture);
}

RIG_TEST(lists_in_one_command_buffer_keep_their_own_records_and_materials)
{
    const sdl_offscreen *sdl = (sdl_offscreen *)r->other;
    fleck_material *material = add_quad(r, ORIGIN, 1, WHITE);
    r->list.color_space = FLECK_GAMMA;
    begin(r);
    for (int i = 0; i < 10; i++) {
        r->records[0].position[0] = (float)i - 4.5F;
        material->emissive = (float)(i + 1) / 10;
        material->image = quarters_image(6 * i + 6);
        assert_true(
            fleck_sdl_gpu_draw(sdl->renderer, sdl->commands, &r->list, &sdl->target, NULL, NULL));
    }
    end(r);

    for (int i = 0; i < 10; i++)
        assert_pixel(r, 10 * i + 2, 47, 255 * (i + 1) / 10, 0, 0);
}

RIG_TEST(any_creation_may_fail_and_nothing_leaks)
{
    sdl_offscreen *sdl = (sdl_offscreen *)r->other;
    const fleck_sdl_gpu_definition definition = fleck_sdl_gpu_defaults(sdl->device);
    set_square(r, AS_MESH, WHITE);
    r->materials[0].layers = NULL;
    r->materials[0].image = quarters_image(4);
    r->batches[0].extras = true;
    r->list.color_space = FLECK_GAMMA;
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    render(r);

    // Compiling takes long here, so one renderer is tried again and again, and gets further.
    const int before = objects;
    fleck_sdl_gpu *renderer = NULL;
    int failures = 0;
    for (int patience = 1; !renderer; patience++) {
        countdown = patience;
        renderer = fleck_sdl_gpu_create(&definition, NULL);
        assert_true(renderer || objects == before);
    }
    for (bool drawn = false; !drawn; failures++) {
        fleck_error error;
        begin(r);
        countdown = failures + 1;
        drawn = fleck_sdl_gpu_draw(renderer, sdl->commands, &r->list, &sdl->target, NULL, &error);
        assert_true(drawn == (countdown > 0));
        countdown = 0;
        if (!drawn)
            assert_mentions(error.message, "the test's fault");
        end(r);
    }

    assert_true(failures > 7);
    assert_pixel(r, 25, 75, 0, 0, 255);
    fleck_sdl_gpu_destroy(renderer);
    assert_int_equal(objects, before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(a_staged_list_is_drawn_in_the_games_pass),
        RIG_CASE(samples_cover_an_edge_by_its_fraction_and_distort),
        RIG_CASE(lists_in_one_command_buffer_keep_their_own_records_and_materials),
        RIG_CASE(any_creation_may_fail_and_nothing_leaks),
    };
    return RUN_ON_EACH_API(tests);
}
