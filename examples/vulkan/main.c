// A campfire in a Vulkan game. swapchain.c has the game's own chores.
#include "../window.h"
#include "swapchain.h"

#include <fleck/file.h>
#include <fleck/fleck.h>
#include <fleck/vulkan.h>

static void draw(const swapchain *screen, VkCommandBuffer commands, fleck_vulkan *renderer,
                 fleck_view *view, const fleck_world *world)
{
    fleck_camera camera =
        fleck_camera_defaults((int)screen->extent.width, (int)screen->extent.height);
    camera.depth_zero_to_one = true;
    fleck_camera_look_at(&camera, fleck_xyz(0, 1.6F, 4), fleck_xyz(0, 1, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 45, 0.1F, 100);

    // A game with a depth buffer gives that too.
    fleck_vulkan_target target =
        fleck_vulkan_target_defaults(screen->extent.width, screen->extent.height);
    target.color = (fleck_vulkan_attachment){screen->format, screen->images[screen->current],
                                             screen->views[screen->current],
                                             VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, screen->usage};

    fleck_error error;
    fleck_vulkan_next_frame(renderer);
    if (!fleck_vulkan_draw(renderer, commands, fleck_view_draw(view, world, &camera), &target, NULL,
                           &error))
        SDL_Log("%s", error.message);
}

int main(void)
{
    swapchain screen;
    swapchain_open(&screen, "Fleck with Vulkan", 640, 480);

    fleck_error error;
    fleck_vulkan_definition definition = fleck_vulkan_defaults(
        vkGetInstanceProcAddr, screen.instance, screen.physical_device, screen.device);
    definition.frames_in_flight = FRAMES_IN_FLIGHT;
    fleck_vulkan *renderer = fleck_vulkan_create(&definition, &error);
    fleck_view *view = fleck_view_create(NULL, &error);
    fleck_world *world = fleck_world_create(NULL, &error);
    fleck_effect *campfire =
        fleck_effect_load(HERE "/../../effects/campfire.fleck.json", NULL, &error);
    require(renderer && view && world && campfire, error.message);
    fleck_play(world, campfire, fleck_at(0, 0, 0));

    for (Uint64 clock = SDL_GetTicks64(); !SDL_QuitRequested();) {
        fleck_world_step(world, seconds_since(&clock));
        VkCommandBuffer commands =
            swapchain_begin(&screen, (VkClearColorValue){.float32 = {0.004F, 0.005F, 0.01F, 1}});
        if (!commands) {
            SDL_Delay(10);
            continue;
        }
        draw(&screen, commands, renderer, view, world);
        swapchain_present(&screen);
    }

    vkDeviceWaitIdle(screen.device);
    fleck_vulkan_destroy(renderer);
    fleck_effect_release(campfire);
    fleck_world_destroy(world);
    fleck_view_destroy(view);
    swapchain_close(&screen);
    return 0;
}
