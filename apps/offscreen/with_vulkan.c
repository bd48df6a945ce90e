#include "with_vulkan.h"

#include "core/base/support.h"

#include <stdlib.h>
#include <string.h>

static bool supports(const vulkan_device *gpu, VkFormat format, VkFormatFeatureFlags features)
{
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(gpu->physical, format, &properties);
    return (properties.optimalTilingFeatures & features) == features;
}

// Half floats lose faint particles over a bright background.
static VkFormat scene_format(const vulkan_device *gpu)
{
    const VkFormatFeatureFlags needs = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT |
                                       VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    return supports(gpu, VK_FORMAT_R32G32B32A32_SFLOAT, needs) ? VK_FORMAT_R32G32B32A32_SFLOAT
                                                               : VK_FORMAT_R16G16B16A16_SFLOAT;
}

// Every device has one of the two.
static VkFormat depth_format(const vulkan_device *gpu)
{
    return supports(gpu, VK_FORMAT_D32_SFLOAT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
               ? VK_FORMAT_D32_SFLOAT
               : VK_FORMAT_X8_D24_UNORM_PACK32;
}

static void destroy_images(vulkan_offscreen *self)
{
    vulkan_destroy_image(&self->gpu, &self->scene);
    vulkan_destroy_image(&self->gpu, &self->depth);
    vulkan_destroy_image(&self->gpu, &self->picture);
    vulkan_destroy_buffer(&self->gpu, &self->pixels);
}

static bool fit_images(vulkan_offscreen *self, fleck_error *error)
{
    const vulkan_device *gpu = &self->gpu;
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    const int limit =
        (int)FLECK_MIN(limits->maxImageDimension2D,
                       FLECK_MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight));
    const int width = self->frame.width, height = self->frame.height,
              samples = offscreen_supersample(&self->frame);
    if (!offscreen_check_size(&self->frame, limit, error))
        return false;

    const VkExtent2D small = {(uint32_t)width, (uint32_t)height},
                     large = {(uint32_t)(width * samples), (uint32_t)(height * samples)};
    if (self->pixels.mapped && !memcmp(&small, &self->picture.extent, sizeof small) &&
        !memcmp(&large, &self->scene.extent, sizeof large))
        return true;

    destroy_images(self);
    return vulkan_make_image(gpu, &self->scene, scene_format(gpu), large, VK_SAMPLE_COUNT_1_BIT,
                             error) &&
           vulkan_make_image(gpu, &self->depth, depth_format(gpu), large, VK_SAMPLE_COUNT_1_BIT,
                             error) &&
           vulkan_make_image(gpu, &self->picture, VK_FORMAT_R8G8B8A8_UNORM, small,
                             VK_SAMPLE_COUNT_1_BIT, error) &&
           vulkan_make_buffer(gpu, &self->pixels, (VkDeviceSize)width * (VkDeviceSize)height * 4,
                              error);
}

// The renderer counts on its uploads, so even a frame that is dropped is submitted.
static bool finish_frame(vulkan_offscreen *self, fleck_error *error)
{
    VkCommandBuffer commands = self->commands;
    self->commands = NULL;
    return !commands || vulkan_finish(&self->gpu, commands, error);
}

static bool begin(offscreen *base, const offscreen_frame *frame, fleck_error *error)
{
    vulkan_offscreen *self = (vulkan_offscreen *)base;
    self->frame = *frame;
    if (!finish_frame(self, error) || !fit_images(self, error))
        return false;
    self->commands = vulkan_begin(&self->gpu, error);
    if (!self->commands)
        return false;

    fleck_vulkan_next_frame(self->renderer);
    vulkan_clear_color(self->commands, &self->scene, frame->background);
    vulkan_clear_depth(self->commands, &self->depth, frame->reversed_depth ? 0 : 1);
    self->target =
        fleck_vulkan_target_defaults(self->scene.extent.width, self->scene.extent.height);
    self->target.color = self->scene.attachment;
    self->target.depth = self->depth.attachment;
    return true;
}

static bool draw(offscreen *base, const fleck_draw_list *list, const fleck_draw_options *options,
                 fleck_error *error)
{
    vulkan_offscreen *self = (vulkan_offscreen *)base;
    self->options.draw = options;
    return fleck_vulkan_draw(self->renderer, self->commands, list, &self->target, &self->options,
                             error);
}

static bool read_pixels(offscreen *base, uint8_t *pixels, fleck_error *error)
{
    vulkan_offscreen *self = (vulkan_offscreen *)base;
    const VkExtent2D extent = self->picture.extent;
    FLECK_ASSERT(self->commands);
    vulkan_set_layout(self->commands, &self->scene, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    vulkan_set_layout(self->commands, &self->picture, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);

    fleck_vulkan_target target = fleck_vulkan_target_defaults(extent.width, extent.height);
    target.color = self->picture.attachment;
    if (!fleck_vulkan_make_picture(self->renderer, self->commands, self->scene.attachment.view,
                                   &self->frame.look, &target, error))
        return false;

    vulkan_download(self->commands, &self->picture, &self->pixels);
    if (!finish_frame(self, error))
        return false;
    memcpy(pixels, self->pixels.mapped, (size_t)extent.width * extent.height * 4);
    return true;
}

static void measure(const offscreen *base, fleck_render_stats *stats)
{
    fleck_vulkan_measure(((const vulkan_offscreen *)base)->renderer, stats);
}

static void close_all(offscreen *base)
{
    vulkan_offscreen *self = (vulkan_offscreen *)base;
    finish_frame(self, NULL);
    fleck_vulkan_destroy(self->renderer);
    if (self->gpu.device)
        destroy_images(self);
    vulkan_close(&self->gpu);
    free(self);
}

offscreen *offscreen_open_vulkan(fleck_shader_compiler *compile, fleck_error *error)
{
    vulkan_offscreen *self = malloc(sizeof *self);
    if (!self) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }
    *self = (vulkan_offscreen){
        .base = {begin, draw, read_pixels, measure, close_all, self->gpu.properties.deviceName},
        .options = fleck_vulkan_options_defaults()};

    if (vulkan_open(&self->gpu, error)) {
        fleck_vulkan_definition definition = vulkan_definition(&self->gpu);
        definition.frames_in_flight = 1;
        definition.compile = compile;
        self->renderer = fleck_vulkan_create(&definition, error);
    }
    if (self->renderer)
        return &self->base;

    close_all(&self->base);
    return NULL;
}
