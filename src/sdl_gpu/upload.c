// Carries out a plan's uploads. Every texture is made before anything is recorded: where SDL has
// no window, making one may move the others, behind the back of a command buffer that is open.
#include "renderer.h"

#include <string.h>

enum {
    MIN_SIZE_CLASS = 16,
    ALIGNMENT = 512, // that Direct3D 12 wants of a texture's rows in a buffer
    TABLE_ROW_BYTES = FLECK_TABLE_WIDTH * sizeof(float[4]),
};

// The sources of the copy pass.
typedef struct upload_state {
    gpu_run *run;
    SDL_GPUTransferBuffer *assets; // the plan's `data`, and then a black texel
    SDL_GPUTransferBuffer *frame;  // the streams, and then the table
    Uint32 stream_bytes;
    bool fills_blanks;
} upload_state;

static bool make_texture(const gpu_run *run, SDL_GPUTexture **texture,
                         SDL_GPUTextureCreateInfo info)
{
    info.usage |= SDL_GPU_TEXTUREUSAGE_SAMPLER;
    info.layer_count_or_depth = FLECK_MAX(info.layer_count_or_depth, 1);
    info.num_levels = FLECK_MAX(info.num_levels, 1);

    SDL_ReleaseGPUTexture(run->renderer->device, *texture);
    *texture = SDL_CreateGPUTexture(run->renderer->device, &info);
    return *texture || fleck_gpu_fail("make a texture", FLECK_ERROR_MEMORY, run->error);
}

bool fleck_gpu_fit_image(const gpu_run *run, gpu_image *image, gpu_image wanted, bool at_least)
{
    const bool alike = image->texture && image->format == wanted.format;
    if (alike && at_least) {
        wanted.width = FLECK_MAX(wanted.width, image->width);
        wanted.height = FLECK_MAX(wanted.height, image->height);
    }
    if (alike && image->width == wanted.width && image->height == wanted.height)
        return true;

    wanted.texture = image->texture;
    *image = wanted;
    return make_texture(run, &image->texture,
                        (SDL_GPUTextureCreateInfo){.format = wanted.format,
                                                   .usage = image == &run->renderer->table
                                                                ? 0
                                                                : SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
                                                   .width = (Uint32)wanted.width,
                                                   .height = (Uint32)wanted.height});
}

static bool make_blanks(const gpu_run *run)
{
    SDL_GPUTextureCreateInfo info = {
        .format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM, .width = 1, .height = 1};
    if (!make_texture(run, &run->renderer->blank, info))
        return false;

    info.type = SDL_GPU_TEXTURETYPE_2D_ARRAY;
    return make_texture(run, &run->renderer->blank_array, info);
}

static bool make_atlas(const gpu_run *run, fleck_color_space space)
{
    const fleck_plan_atlas *wanted = &run->plan->atlases[space];
    return !wanted->is_new ||
           make_texture(
               run, &run->renderer->atlases[space],
               (SDL_GPUTextureCreateInfo){.type = SDL_GPU_TEXTURETYPE_2D_ARRAY,
                                          .format = space == FLECK_LINEAR
                                                        ? SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB
                                                        : SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
                                          .width = (Uint32)wanted->width,
                                          .height = (Uint32)wanted->height,
                                          .layer_count_or_depth = (Uint32)wanted->layers,
                                          .num_levels = (Uint32)wanted->levels});
}

static void release_mesh(SDL_GPUDevice *device, gpu_mesh *mesh)
{
    SDL_ReleaseGPUBuffer(device, mesh->vertices);
    SDL_ReleaseGPUBuffer(device, mesh->indices);
    *mesh = (gpu_mesh){0};
}

void fleck_gpu_release_meshes(fleck_sdl_gpu *renderer)
{
    for (int i = 0; i < COUNT_IN(renderer->meshes, gpu_mesh); i++)
        release_mesh(renderer->device, (gpu_mesh *)renderer->meshes.data + i);
    renderer->meshes.used = 0;
}

static bool make_mesh(const gpu_run *run, const fleck_mesh_upload *upload)
{
    fleck_sdl_gpu *renderer = run->renderer;
    while (COUNT_IN(renderer->meshes, gpu_mesh) <= upload->slot)
        if (!fleck_buffer_append(&renderer->meshes, &renderer->allocator, &(gpu_mesh){0},
                                 sizeof(gpu_mesh)))
            return fleck_fail_memory(run->error, NULL);

    gpu_mesh *mesh = (gpu_mesh *)renderer->meshes.data + upload->slot;
    release_mesh(renderer->device, mesh);
    if (!upload->vertex_bytes)
        return true;

    // SDL's barriers serve one use of a buffer, so the indices have their own.
    mesh->vertices = SDL_CreateGPUBuffer(
        renderer->device, &(SDL_GPUBufferCreateInfo){.usage = SDL_GPU_BUFFERUSAGE_VERTEX,
                                                     .size = (Uint32)upload->vertex_bytes});
    if (mesh->vertices)
        mesh->indices = SDL_CreateGPUBuffer(
            renderer->device, &(SDL_GPUBufferCreateInfo){.usage = SDL_GPU_BUFFERUSAGE_INDEX,
                                                         .size = (Uint32)upload->index_bytes});
    return mesh->indices || fleck_gpu_fail("make a buffer", FLECK_ERROR_MEMORY, run->error);
}

// Makes the buffer if it is NULL.
static char *map_transfer(const gpu_run *run, SDL_GPUTransferBuffer **buffer, size_t bytes)
{
    SDL_GPUDevice *device = run->renderer->device;
    FLECK_ASSERT(bytes <= UINT32_MAX);
    if (!*buffer)
        *buffer = SDL_CreateGPUTransferBuffer(
            device, &(SDL_GPUTransferBufferCreateInfo){.usage = SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD,
                                                       .size = (Uint32)bytes});

    char *mapped = *buffer ? SDL_MapGPUTransferBuffer(device, *buffer, true) : NULL;
    if (!mapped)
        fleck_gpu_fail("make a transfer buffer", FLECK_ERROR_MEMORY, run->error);
    return mapped;
}

static bool check_size(const gpu_run *run, size_t bytes)
{
    return bytes <= (size_t)1 << (SIZE_CLASSES - 1) ||
           fleck_fail(run->error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                      "the list needs an upload of %zu bytes, and SDL takes up to 2 GiB", bytes);
}

// They come seldom and may be large, so they have a transfer buffer of their own.
static bool stage_assets(upload_state *state)
{
    static const uint8_t black[4] = {0, 0, 0, 255};
    const gpu_run *run = state->run;
    const fleck_frame_plan *plan = run->plan;
    if (!check_size(run, plan->data_bytes) || !make_atlas(run, FLECK_LINEAR) ||
        !make_atlas(run, FLECK_GAMMA))
        return false;
    for (int i = 0; i < plan->mesh_upload_count; i++)
        if (!make_mesh(run, &plan->mesh_uploads[i]))
            return false;
    if (!plan->data_bytes && !state->fills_blanks)
        return true;

    char *mapped = map_transfer(run, &state->assets, plan->data_bytes + sizeof black);
    if (!mapped)
        return false;
    if (plan->data_bytes)
        memcpy(mapped, plan->data, plan->data_bytes);
    memcpy(mapped + plan->data_bytes, black, sizeof black);
    SDL_UnmapGPUTransferBuffer(run->renderer->device, state->assets);
    return true;
}

static bool stage_frame(upload_state *state)
{
    gpu_run *run = state->run;
    fleck_sdl_gpu *renderer = run->renderer;
    const fleck_frame_plan *plan = run->plan;
    size_t stream_bytes = 0;
    for (int i = 0; i < FLECK_COUNT_OF(plan->streams); i++) {
        run->stream_offsets[i] = (Uint32)stream_bytes;
        stream_bytes += (plan->streams[i].bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }

    const size_t table_bytes = (size_t)plan->table_height * TABLE_ROW_BYTES;
    const gpu_image table = {NULL, SDL_GPU_TEXTUREFORMAT_R32G32B32A32_FLOAT, FLECK_TABLE_WIDTH,
                             plan->table_height};
    if (!check_size(run, stream_bytes + table_bytes) ||
        !fleck_gpu_fit_image(run, &renderer->table, table, true))
        return false;

    int size_class = MIN_SIZE_CLASS;
    while ((size_t)1 << size_class < stream_bytes + table_bytes)
        size_class++;
    if (!renderer->streams[size_class])
        renderer->streams[size_class] = SDL_CreateGPUBuffer(
            renderer->device, &(SDL_GPUBufferCreateInfo){.usage = SDL_GPU_BUFFERUSAGE_VERTEX,
                                                         .size = 1U << size_class});
    run->streams = renderer->streams[size_class];
    if (!run->streams)
        return fleck_gpu_fail("make a buffer", FLECK_ERROR_MEMORY, run->error);

    char *mapped = map_transfer(run, &renderer->transfers[size_class], (size_t)1 << size_class);
    if (!mapped)
        return false;
    for (int i = 0; i < FLECK_COUNT_OF(plan->streams); i++)
        fleck_copy_to_device(mapped + run->stream_offsets[i], plan->streams[i].data,
                             plan->streams[i].bytes);
    memcpy(mapped + stream_bytes, plan->table, table_bytes);

    state->frame = renderer->transfers[size_class];
    state->stream_bytes = (Uint32)stream_bytes;
    SDL_UnmapGPUTransferBuffer(renderer->device, state->frame);
    return true;
}

static void copy_texels(SDL_GPUCopyPass *pass, SDL_GPUTransferBuffer *source,
                        SDL_GPUTexture *texture, fleck_texel_upload upload, bool cycle)
{
    const SDL_GPUTextureRegion region = {texture,
                                         (Uint32)upload.level,
                                         (Uint32)upload.layer,
                                         (Uint32)upload.x,
                                         (Uint32)upload.y,
                                         0,
                                         (Uint32)upload.width,
                                         (Uint32)upload.height,
                                         1};
    SDL_UploadToGPUTexture(
        pass, &(SDL_GPUTextureTransferInfo){source, (Uint32)upload.offset, region.w, region.h},
        &region, cycle);
}

static void copy_bytes(SDL_GPUCopyPass *pass, SDL_GPUTransferBuffer *source, size_t offset,
                       SDL_GPUBuffer *buffer, size_t bytes)
{
    if (bytes)
        SDL_UploadToGPUBuffer(pass, &(SDL_GPUTransferBufferLocation){source, (Uint32)offset},
                              &(SDL_GPUBufferRegion){buffer, 0, (Uint32)bytes}, true);
}

static void copy_assets(const upload_state *state, SDL_GPUCopyPass *pass)
{
    const fleck_sdl_gpu *renderer = state->run->renderer;
    const fleck_frame_plan *plan = state->run->plan;
    for (int i = 0; i < plan->texel_upload_count; i++)
        copy_texels(pass, state->assets, renderer->atlases[plan->texel_uploads[i].atlas],
                    plan->texel_uploads[i], false);

    for (int i = 0; i < plan->mesh_upload_count; i++) {
        const fleck_mesh_upload *upload = &plan->mesh_uploads[i];
        const gpu_mesh *mesh = (const gpu_mesh *)renderer->meshes.data + upload->slot;
        copy_bytes(pass, state->assets, upload->offset, mesh->vertices, upload->vertex_bytes);
        copy_bytes(pass, state->assets, upload->offset + upload->vertex_bytes, mesh->indices,
                   upload->index_bytes);
    }

    if (state->fills_blanks) {
        const fleck_texel_upload black = {.width = 1, .height = 1, .offset = plan->data_bytes};
        copy_texels(pass, state->assets, renderer->blank, black, false);
        copy_texels(pass, state->assets, renderer->blank_array, black, false);
    }
}

static bool copy_all(const upload_state *state)
{
    const gpu_run *run = state->run;
    if (!state->assets && !state->frame)
        return true;
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(run->commands);
    if (!pass)
        return fleck_gpu_fail("begin a copy pass", FLECK_ERROR_ARGUMENT, run->error);

    copy_assets(state, pass);
    if (state->frame) {
        const fleck_texel_upload rows = {.width = FLECK_TABLE_WIDTH,
                                         .height = run->plan->table_height,
                                         .offset = state->stream_bytes};
        copy_bytes(pass, state->frame, 0, run->streams, state->stream_bytes);
        copy_texels(pass, state->frame, run->renderer->table.texture, rows, true);
    }

    SDL_EndGPUCopyPass(pass);
    run->renderer->has_blanks = true;
    return true;
}

static void keep_game_uniforms(const gpu_run *run)
{
    fleck_sdl_gpu *renderer = run->renderer;
    const size_t bytes = run->draw_options.uniform_bytes;
    FLECK_ASSERT(bytes <= sizeof renderer->game_uniforms); // the planner has checked

    memset(renderer->game_uniforms, 0, renderer->game_uniform_bytes);
    if (bytes)
        memcpy(renderer->game_uniforms, run->draw_options.uniforms, bytes);
    renderer->game_uniform_bytes = bytes;
}

bool fleck_gpu_upload(gpu_run *run)
{
    upload_state state = {.run = run, .fills_blanks = !run->renderer->has_blanks};
    if (run->plan->table_height)
        keep_game_uniforms(run);

    const bool done = fleck_gpu_fit_images(run) && (!state.fills_blanks || make_blanks(run)) &&
                      stage_assets(&state) && (!run->plan->table_height || stage_frame(&state)) &&
                      copy_all(&state);
    SDL_ReleaseGPUTransferBuffer(run->renderer->device, state.assets);
    return done;
}
