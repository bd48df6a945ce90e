// The renderer's parts.
#ifndef FLECK_VULKAN_RENDERER_H
#define FLECK_VULKAN_RENDERER_H

#include "resources.h"

#include "fleck/frame_plan.h"

// As the shaders number them.
enum { SET_TABLE, SET_VERTEX_UNIFORMS, SET_TEXTURES, SET_FRAGMENT_UNIFORMS, SET_COUNT };

// The pass that a pipeline is for. It is compared by memcmp, so it has no padding.
typedef struct vk_pass_shape {
    VkRenderPass render_pass; // none for dynamic rendering
    uint32_t subpass;
    VkSampleCountFlagBits samples;
    uint32_t color_count, written_count; // the first so many are drawn to
    VkFormat colors[FLECK_VULKAN_MAX_ATTACHMENTS], depth, stencil;
} vk_pass_shape;

typedef struct vk_pipeline_key {
    fleck_pipeline pipeline;
    vk_pass_shape pass;
    uint64_t reads_samples; // a FLECK_SCREEN_FETCH of a multisampled image
} vk_pipeline_key;

typedef struct vk_mesh {
    vk_resource buffer;
    VkDeviceSize vertex_offset; // after the indices
} vk_mesh;

// All that recording one draw needs.
typedef struct vk_draw {
    VkPipeline pipeline;
    VkDescriptorSet sets[SET_COUNT];
    uint32_t stream_count;
    VkBuffer buffers[FLECK_STREAM_COUNT];
    VkDeviceSize offsets[FLECK_STREAM_COUNT];
    uint32_t index_count; // or else:
    uint32_t vertex_count, instance_count;
    VkBuffer command; // not null: it has the counts
    VkDeviceSize command_offset;
} vk_draw;

// What one frame in flight owns.
typedef struct vk_frame {
    vk_resource upload; // mapped; streams and constants are read straight from it
    size_t upload_bytes, upload_used;
    fleck_buffer pools; // of VkDescriptorPool
    int sets_used;
    fleck_buffer tables; // of vk_image: one for each list that is staged
    int tables_used;
} vk_frame;

struct fleck_vulkan {
    vk_device vk;
    vk_heap heap;
    fleck_allocator allocator;
    fleck_planner *planner;
    VkPipelineCache pipeline_cache;
    VkDescriptorSetLayout set_layouts[SET_COUNT];
    VkPipelineLayout layout;
    VkSampler linear, nearest;

    vk_image atlases[2], table;
    vk_image blank; // for a binding that is not read
    vk_resource blank_array;
    vk_image images[FLECK_IMAGE_COUNT]; // those that the back end owns
    fleck_buffer meshes;                // of vk_mesh, by slot
    fleck_buffer pipelines, render_passes;
    fleck_buffer staged; // of vk_draw, in this frame
    int compiled_pipelines;
    bool has_game_shaders;

    int frame_count;
    vk_frame *frames;
};

static inline vk_frame *current_frame(const fleck_vulkan *renderer)
{
    return &renderer->frames[renderer->heap.frame % (uint64_t)renderer->frame_count];
}

// A place in a buffer.
typedef struct vk_span {
    VkBuffer buffer;
    VkDeviceSize offset;
} vk_span;

// One plan that is being carried out.
typedef struct vk_run {
    fleck_vulkan *renderer;
    VkCommandBuffer commands;
    fleck_vulkan_target target; // with its viewport and scissor filled in
    fleck_vulkan_options options;
    fleck_draw_options draw_options;
    const fleck_frame_plan *plan;
    fleck_error *error;

    // What was uploaded.
    vk_image *table;
    vk_span streams[FLECK_STREAM_VERTICES], constants, game_uniforms;

    // What the last draw had, so that the next can share it.
    vk_pipeline_key key;
    vk_draw draw;
    VkDescriptorImageInfo textures[FLECK_BINDING_MASK + 1];
    size_t constants_offset, constant_bytes;
} vk_run;

// upload.c

// Records the plan's uploads, and copies its streams and constants.
bool fleck_vk_upload(vk_run *run);
void fleck_vk_retire_meshes(fleck_vulkan *renderer);

// descriptors.c

bool fleck_vk_create_layouts(fleck_vulkan *renderer, fleck_error *error);
void fleck_vk_destroy_layouts(fleck_vulkan *renderer);
// Gives the run's `draw` its sets. `textures` are the first four bindings.
bool fleck_vk_find_sets(vk_run *run, const fleck_plan_step *step,
                        const VkDescriptorImageInfo *textures);

// render_passes.c

// Sets the shape's `render_pass` to one of the renderer's own. Its attachments are loaded or
// cleared, and stay in their attachment layouts.
bool fleck_vk_find_render_pass(fleck_vulkan *renderer, vk_pass_shape *shape, bool clears,
                               fleck_error *error);
void fleck_vk_destroy_render_passes(fleck_vulkan *renderer);

// pipelines.c

// If the driver refuses a shader of the game's, the planner is told, and this gives the pipeline to
// use instead. Null on any other failure.
VkPipeline fleck_vk_find_pipeline(fleck_vulkan *renderer, const vk_pipeline_key *key,
                                  fleck_error *error);
// Those whose variant has all these bits.
void fleck_vk_retire_pipelines(fleck_vulkan *renderer, uint32_t variant);

// draws.c

// Sets the run's `draw` for a step in such a pass. `source`, if not null, is the colour binding.
bool fleck_vk_find_draw(vk_run *run, const fleck_plan_step *step, const vk_pass_shape *pass,
                        VkImageView source);
void fleck_vk_set_viewport(const vk_device *vk, VkCommandBuffer commands, VkRect2D viewport,
                           VkRect2D scissor);
// `bound` is the draw that was recorded last, or all zeros. It is updated.
void fleck_vk_record_draw(const fleck_vulkan *renderer, VkCommandBuffer commands,
                          const vk_draw *draw, vk_draw *bound);
VkRect2D fleck_vk_intersect(VkRect2D a, VkRect2D b);

// passes.c

// The shape of a pass that draws to this image of the plan's.
bool fleck_vk_find_pass_shape(const vk_run *run, fleck_plan_image image, bool clears,
                              vk_pass_shape *shape);
// Records the steps, in passes of the renderer's own.
bool fleck_vk_run_steps(vk_run *run);

#endif
