// The CPU's time includes the driver's recording of the commands.
#include "back_end.h"

#include "offscreen/with_vulkan.h"

#include <math.h>

static vulkan_offscreen *vulkan;
static VkQueryPool timestamps;
static fleck_error error;

const char *back_end_open(const char **device)
{
    vulkan = (vulkan_offscreen *)offscreen_open_vulkan(NULL, &error);
    require(vulkan, &error);
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = 2};
    if (vulkan->gpu.has_timestamps)
        require(vulkan_check(vkCreateQueryPool(vulkan->gpu.device, &info, NULL, &timestamps),
                             "make a query pool", &error),
                &error);

    *device = vulkan->base.device;
    return "Vulkan";
}

void back_end_close(void)
{
    vkDestroyQueryPool(vulkan->gpu.device, timestamps, NULL);
    vulkan->base.close(&vulkan->base);
}

double back_end_draw(const fleck_draw_list *list)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    offscreen *base = &vulkan->base;
    require(
        base->begin(base, &(offscreen_frame){WIDTH, HEIGHT, .look = fleck_look_defaults()}, &error),
        &error);
    if (timestamps) {
        vkCmdResetQueryPool(vulkan->commands, timestamps, 0, 2);
        vkCmdWriteTimestamp(vulkan->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, 0);
    }

    require(
        fleck_vulkan_draw(vulkan->renderer, vulkan->commands, list, &vulkan->target, NULL, &error),
        &error);

    if (timestamps)
        vkCmdWriteTimestamp(vulkan->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, 1);
    require(base->read(base, pixels, &error), &error);

    uint64_t ticks[2];
    if (timestamps && vkGetQueryPoolResults(
                          vulkan->gpu.device, timestamps, 0, 2, sizeof ticks, ticks, sizeof *ticks,
                          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT) == VK_SUCCESS)
        return (double)(ticks[1] - ticks[0]) * vulkan->gpu.properties.limits.timestampPeriod * 1e-9;
    return NAN;
}

double back_end_record(const fleck_draw_list *list)
{
    VkCommandBuffer commands = vulkan_begin(&vulkan->gpu, &error);
    require(commands, &error);
    fleck_vulkan_next_frame(vulkan->renderer);

    const double start = thread_seconds();
    require(fleck_vulkan_draw(vulkan->renderer, commands, list, &vulkan->target, NULL, &error),
            &error);
    const double seconds = thread_seconds() - start;
    vkFreeCommandBuffers(vulkan->gpu.device, vulkan->gpu.pool, 1, &commands);
    return seconds;
}
