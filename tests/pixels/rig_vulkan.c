#include "offscreen/with_vulkan.h"
#include "rig_offscreen.h"

static vulkan_image game_texture;

static vulkan_offscreen *back_end(const rig *r)
{
    return (vulkan_offscreen *)r->other;
}

offscreen *open_back_end(fleck_shader_compiler *compile, fleck_error *error)
{
    return offscreen_open_vulkan(compile, error);
}

void set_columns(rig *r, int first, int count)
{
    back_end(r)->target.viewport = (VkRect2D){{first, 0}, {(uint32_t)count, SIDE}};
}

bool prepare(rig *r, const fleck_preparation *preparation, fleck_error *error)
{
    const vulkan_offscreen *vulkan = back_end(r);
    return fleck_vulkan_prepare(vulkan->renderer, vulkan->commands, preparation, &vulkan->target,
                                NULL, error);
}

bool set_shader(rig *r, const char *name, const char *source, fleck_error *error)
{
    const fleck_shader shader = fleck_shader_defaults(name, source);
    return fleck_vulkan_set_shader(back_end(r)->renderer, &shader, error);
}

uint64_t make_game_texture(rig *r, const fleck_image *image)
{
    const vulkan_device *gpu = &back_end(r)->gpu;
    const VkExtent2D extent = {(uint32_t)image->width, (uint32_t)image->height};
    const size_t bytes = (size_t)extent.width * extent.height * 4;
    vulkan_buffer texels;
    assert_true(vulkan_make_buffer(gpu, &texels, bytes, NULL));
    assert_true(vulkan_make_image(gpu, &game_texture, VK_FORMAT_R8G8B8A8_UNORM, extent,
                                  VK_SAMPLE_COUNT_1_BIT, NULL));
    memcpy(texels.mapped, image->pixels, bytes);

    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {extent.width, extent.height, 1}};
    VkCommandBuffer commands = vulkan_begin(gpu, NULL);
    vulkan_set_layout(commands, &game_texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, texels.buffer, game_texture.attachment.image,
                           game_texture.attachment.layout, 1, &region);
    vulkan_set_layout(commands, &game_texture, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    assert_true(vulkan_finish(gpu, commands, NULL));
    vulkan_destroy_buffer(gpu, &texels);

    back_end(r)->options.textures[0].imageView = game_texture.attachment.view;
    return (uint64_t)game_texture.attachment.view;
}

void destroy_game_texture(rig *r)
{
    vulkan_destroy_image(&back_end(r)->gpu, &game_texture);
    back_end(r)->options.textures[0].imageView = VK_NULL_HANDLE;
}

int max_texture_side(const rig *r)
{
    return (int)back_end(r)->gpu.properties.limits.maxImageDimension2D;
}
