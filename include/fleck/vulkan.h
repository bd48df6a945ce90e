// Draws lists with Vulkan 1.0 or later, as a guest: it takes the game's device, records into the
// game's command buffers, and never submits or waits. Link fleck::vulkan, which links no loader.
//
//     fleck_vulkan_next_frame(renderer);
//     fleck_vulkan_draw(renderer, commands, fleck_view_draw(view, world, &camera), &target, NULL,
//     &error);
//
// One thread at a time may use a renderer. Submit every command buffer that it has recorded into,
// to one queue and in the order of recording. docs/vulkan.md has more.
#ifndef FLECK_VULKAN_H
#define FLECK_VULKAN_H

#include "fleck/render.h"

#include <vulkan/vulkan_core.h>

#define FLECK_VULKAN_MAX_ATTACHMENTS 8

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_vulkan fleck_vulkan;

typedef struct fleck_vulkan_memory {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void *mapped; // at `offset`; needed if the memory was to be host visible
    void *handle; // the game's own, such as a VmaAllocation
} fleck_vulkan_memory;

// With NULL functions, each buffer and image has a vkAllocateMemory of its own.
typedef struct fleck_vulkan_memory_allocator {
    VkResult (*allocate)(void *user, const VkMemoryRequirements *requirements,
                         VkMemoryPropertyFlags properties, fleck_vulkan_memory *memory);
    void (*release)(void *user, const fleck_vulkan_memory *memory);
    void *user;
} fleck_vulkan_memory_allocator;

typedef struct fleck_vulkan_definition {
    size_t size;
    PFN_vkGetInstanceProcAddr loader;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    int frames_in_flight;
    // The rest may stay clear.
    VkPipelineCache pipeline_cache;
    const VkAllocationCallbacks *callbacks; // must outlive the renderer
    fleck_vulkan_memory_allocator memory_allocator;
    fleck_allocator allocator;
    fleck_shader_compiler *compile; // for the game's shaders that come as source
    void *compile_user;
} fleck_vulkan_definition;

// Two frames in flight.
FLECK_API fleck_vulkan_definition fleck_vulkan_defaults(PFN_vkGetInstanceProcAddr loader,
                                                        VkInstance instance,
                                                        VkPhysicalDevice physical_device,
                                                        VkDevice device);

FLECK_API fleck_vulkan *fleck_vulkan_create(const fleck_vulkan_definition *definition,
                                            fleck_error *error);
// The device must have finished its commands, or be lost.
FLECK_API void fleck_vulkan_destroy(fleck_vulkan *renderer);

// Call it once a frame, when the frame of `frames_in_flight` calls ago has finished on the device.
// That frame's memory is then used again.
FLECK_API void fleck_vulkan_next_frame(fleck_vulkan *renderer);

// One of the game's attachments: level 0 and layer 0 of a 2D image.
typedef struct fleck_vulkan_attachment {
    VkFormat format; // VK_FORMAT_UNDEFINED if there is none
    // A list that is staged needs only the format.
    VkImage image;
    VkImageView view;
    VkImageLayout layout; // before the call, and after it
    // Distortion needs TRANSFER_SRC of the colour. Soft particles and order-independent
    // transparency need SAMPLED of the depth. The options' textures can stand in for either.
    VkImageUsageFlags usage;
} fleck_vulkan_attachment;

// Row 0 is the top of the picture. Depth follows the list's camera; if that has clip depth from -1
// to 1, the buffer gets (z + 1) / 2.
typedef struct fleck_vulkan_target {
    size_t size;
    VkExtent2D extent;
    VkRect2D viewport, scissor; // one with no width is the whole extent
    VkSampleCountFlagBits samples;
    fleck_vulkan_attachment color, depth;

    // The pass in which a staged list will be drawn. With no render pass, it is dynamic rendering.
    bool staged; // only fleck_vulkan_prepare has to be told
    VkRenderPass render_pass;
    uint32_t subpass;
    VkFormat stencil_format;
    // Its colour attachments after the first, which are left alone. They need independentBlend.
    uint32_t other_color_count;
    VkFormat other_color_formats[FLECK_VULKAN_MAX_ATTACHMENTS - 1];
    bool depth_is_read_only; // so opaque particles write none
} fleck_vulkan_target;

// One sample, and no attachments.
FLECK_API fleck_vulkan_target fleck_vulkan_target_defaults(uint32_t width, uint32_t height);

// A material's `texture` and `mask_texture` are VkImageViews. They, and `scene_color`, must be in
// VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, and are filtered linearly.
typedef struct fleck_vulkan_options {
    size_t size;
    const fleck_draw_options *draw; // or NULL
    // Views of the scene with one sample, as large as the target, in place of copies of it.
    VkImageView scene_depth, scene_color;
    VkImageLayout scene_depth_layout;
    VkDescriptorImageInfo textures[FLECK_MAX_GAME_TEXTURES]; // of the game's shaders
} fleck_vulkan_options;

FLECK_API fleck_vulkan_options fleck_vulkan_options_defaults(void);

// The calls below record outside any render pass, and return false if anything could not be drawn
// as it asks. What they have recorded by then is valid. `options` may be NULL. They leave the
// command buffer's graphics pipeline, descriptor sets, vertex buffers, viewport and scissor
// changed.

// Draws over the target in passes of its own, with barriers against all that comes before and
// after.
FLECK_API bool fleck_vulkan_draw(fleck_vulkan *renderer, VkCommandBuffer commands,
                                 const fleck_draw_list *list, const fleck_vulkan_target *target,
                                 const fleck_vulkan_options *options, fleck_error *error);

// A list that has been uploaded. It lasts until the next frame, and no longer needs the list.
typedef struct fleck_vulkan_staged {
    uint64_t frame;
    int first, count;
    VkRect2D viewport, scissor;
} fleck_vulkan_staged;

// Records a list's uploads, so that it can be drawn inside a pass of the game's. There it cannot
// have order-independent transparency, and reads the scene only from the options' textures.
// `staged` can be drawn whatever this returns.
FLECK_API bool fleck_vulkan_stage(fleck_vulkan *renderer, VkCommandBuffer commands,
                                  const fleck_draw_list *list, const fleck_vulkan_target *target,
                                  const fleck_vulkan_options *options, fleck_vulkan_staged *staged,
                                  fleck_error *error);
// Inside that pass. False, with nothing recorded, if it was staged in another frame.
FLECK_API bool fleck_vulkan_draw_staged(fleck_vulkan *renderer, VkCommandBuffer commands,
                                        const fleck_vulkan_staged *staged);

// Uploads the effects' textures and meshes and compiles their pipelines for such a target, so that
// play has no hitch. Give it a level's effects at once: more may pack the atlas again.
FLECK_API bool fleck_vulkan_prepare(fleck_vulkan *renderer, VkCommandBuffer commands,
                                    const fleck_preparation *preparation,
                                    const fleck_vulkan_target *target,
                                    const fleck_vulkan_options *options, fleck_error *error);

// Bloom, tone mapping and supersampling: fills the target's viewport with a picture of `source`,
// which is a filterable view in SHADER_READ_ONLY_OPTIMAL, `supersample` times as large. An sRGB
// target gets the same bytes as any other. `look` may be NULL.
FLECK_API bool fleck_vulkan_make_picture(fleck_vulkan *renderer, VkCommandBuffer commands,
                                         VkImageView source, const fleck_look *look,
                                         const fleck_vulkan_target *target, fleck_error *error);

// Sets the hook or a material's shader. If it does not compile, `error` has the compiler's message,
// and particles are drawn without it.
FLECK_API bool fleck_vulkan_set_shader(fleck_vulkan *renderer, const fleck_shader *shader,
                                       fleck_error *error);

// Set `size` first.
FLECK_API void fleck_vulkan_measure(const fleck_vulkan *renderer, fleck_render_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
