// The renderer as a guest of the game's device: frames in flight, its allocators, and failures.
#include "offscreen/with_vulkan.h"
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

// The call that brings `countdown` to 0 fails. The validation layer names any object that leaks.
static struct {
    int countdown;
    VkResult result;
    int blocks, memories, pipelines;
    VkPipelineCache cache;
    const vulkan_device *gpu;
} game;

static bool fails(void)
{
    return --game.countdown == 0;
}

#define FAILING_CREATE(name, info_type, type)                                           \
    static VkResult failing_##name(VkDevice device, const info_type *info,              \
                                   const VkAllocationCallbacks *callbacks, type made[]) \
    {                                                                                   \
        return fails() ? game.result : vk##name(device, info, callbacks, made);         \
    }
FAILING_CREATE(AllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory)
FAILING_CREATE(CreateBuffer, VkBufferCreateInfo, VkBuffer)
FAILING_CREATE(CreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool)
FAILING_CREATE(CreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout)
FAILING_CREATE(CreateFramebuffer, VkFramebufferCreateInfo, VkFramebuffer)
FAILING_CREATE(CreateImage, VkImageCreateInfo, VkImage)
FAILING_CREATE(CreateImageView, VkImageViewCreateInfo, VkImageView)
FAILING_CREATE(CreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout)
FAILING_CREATE(CreateRenderPass, VkRenderPassCreateInfo, VkRenderPass)
FAILING_CREATE(CreateSampler, VkSamplerCreateInfo, VkSampler)
FAILING_CREATE(CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule)

static VkResult failing_AllocateDescriptorSets(VkDevice device,
                                               const VkDescriptorSetAllocateInfo *info,
                                               VkDescriptorSet *sets)
{
    return fails() ? game.result : vkAllocateDescriptorSets(device, info, sets);
}

static VkResult failing_CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache,
                                                uint32_t count,
                                                const VkGraphicsPipelineCreateInfo *infos,
                                                const VkAllocationCallbacks *callbacks,
                                                VkPipeline *pipelines)
{
    assert_true(cache == game.cache);
    game.pipelines++;
    return fails() ? game.result
                   : vkCreateGraphicsPipelines(device, cache, count, infos, callbacks, pipelines);
}

static void forbidden(void)
{
    fail_msg("%s", "the renderer has submitted or waited");
}

static PFN_vkVoidFunction find_device_function(VkDevice device, const char *name)
{
    if (strstr(name, "Wait") || strstr(name, "Queue") || strstr(name, "Fence"))
        return forbidden;

#define ENTRY(function)                                        \
    {                                                          \
        "vk" #function, (PFN_vkVoidFunction)failing_##function \
    }
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } failing[] = {ENTRY(AllocateMemory),         ENTRY(CreateBuffer),
                   ENTRY(CreateDescriptorPool),   ENTRY(CreateDescriptorSetLayout),
                   ENTRY(CreateFramebuffer),      ENTRY(CreateImage),
                   ENTRY(CreateImageView),        ENTRY(CreatePipelineLayout),
                   ENTRY(CreateRenderPass),       ENTRY(CreateSampler),
                   ENTRY(CreateShaderModule),     ENTRY(AllocateDescriptorSets),
                   ENTRY(CreateGraphicsPipelines)};
#undef ENTRY
    for (size_t i = 0; i < sizeof failing / sizeof *failing; i++)
        if (strcmp(name, failing[i].name) == 0)
            return failing[i].function;
    return vkGetDeviceProcAddr(device, name);
}

static PFN_vkVoidFunction find_function(VkInstance instance, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)find_device_function;
    return vkGetInstanceProcAddr(instance, name);
}

static void *allocate_block(void *user, size_t bytes, size_t alignment)
{
    (void)user;
    if (game.result != VK_ERROR_DEVICE_LOST && fails())
        return NULL;
    game.blocks++;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void release_block(void *user, void *block, size_t bytes)
{
    (void)user;
    (void)bytes;
    game.blocks--;
    free(block);
}

// It gives each resource the second half of an allocation.
static VkResult allocate_memory(void *user, const VkMemoryRequirements *requirements,
                                VkMemoryPropertyFlags wanted, fleck_vulkan_memory *memory)
{
    (void)user;
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(game.gpu->physical, &properties);
    memory->offset = (requirements->size / requirements->alignment + 1) * requirements->alignment;
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = 2 * memory->offset};
    while (!(requirements->memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (properties.memoryTypes[info.memoryTypeIndex].propertyFlags & wanted) != wanted)
        info.memoryTypeIndex++;

    game.memories++;
    assert_int_equal(vkAllocateMemory(game.gpu->device, &info, NULL, &memory->memory), VK_SUCCESS);
    if (!(wanted & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        return VK_SUCCESS;
    return vkMapMemory(game.gpu->device, memory->memory, memory->offset, VK_WHOLE_SIZE, 0,
                       &memory->mapped);
}

static void release_memory(void *user, const fleck_vulkan_memory *memory)
{
    (void)user;
    game.memories--;
    vkFreeMemory(game.gpu->device, memory->memory, NULL);
}

static fleck_vulkan_definition watched_definition(rig *r)
{
    memset(&game, 0, sizeof game);
    game.gpu = &((vulkan_offscreen *)r->other)->gpu;
    r->list.color_space = FLECK_GAMMA;

    fleck_vulkan_definition definition = vulkan_definition(game.gpu);
    definition.loader = find_function;
    definition.allocator = (fleck_allocator){allocate_block, release_block, NULL};
    return definition;
}

static bool draw_with(rig *r, fleck_vulkan *renderer, fleck_error *error)
{
    const vulkan_offscreen *vulkan = (vulkan_offscreen *)r->other;
    return fleck_vulkan_draw(renderer, vulkan->commands, &r->list, &vulkan->target, NULL, error);
}

RIG_TEST(the_games_allocator_and_pipeline_cache_are_used)
{
    fleck_vulkan_definition definition = watched_definition(r);
    const VkPipelineCacheCreateInfo cache = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    assert_int_equal(vkCreatePipelineCache(game.gpu->device, &cache, NULL, &game.cache),
                     VK_SUCCESS);
    definition.pipeline_cache = game.cache;
    definition.memory_allocator =
        (fleck_vulkan_memory_allocator){allocate_memory, release_memory, NULL};
    fleck_vulkan *renderer = fleck_vulkan_create(&definition, NULL);

    add_haze_over_red(r);
    begin(r);
    assert_true(draw_with(r, renderer, NULL));
    end(r);
    assert_haze_over_red(r);
    assert_true(game.memories >= 4 && game.pipelines == 2);

    fleck_vulkan_destroy(renderer);
    assert_int_equal(game.memories, 0);
    assert_int_equal(game.blocks, 0);
    vkDestroyPipelineCache(game.gpu->device, game.cache, NULL);
}

RIG_TEST(with_no_compiler_a_shader_must_be_compiled_ahead)
{
    static uint32_t code[1 << 17];
    const fleck_vulkan_definition definition = watched_definition(r);
    fleck_vulkan *renderer = fleck_vulkan_create(&definition, NULL);
    fleck_error error;
    fleck_shader shader =
        fleck_shader_defaults(NULL, "vec4 fleck_hook(fleck_fragment f) { return f.color; }");
    assert_false(fleck_vulkan_set_shader(renderer, &shader, &error));
    assert_mentions(error.message, "has no compiler");

    shader = (fleck_shader){sizeof shader, .code = code, .code_bytes = 64};
    assert_false(fleck_vulkan_set_shader(renderer, &shader, &error));
    assert_mentions(error.message, "not SPIR-V");

    FILE *file = fopen("green.frag.spv", "rb");
    assert_non_null(file);
    shader.code_bytes = fread(code, 1, sizeof code, file);
    fclose(file);
    assert_true(fleck_vulkan_set_shader(renderer, &shader, NULL));

    add_quad(r, ORIGIN, 4, WHITE);
    begin(r);
    assert_true(draw_with(r, renderer, NULL));
    end(r);
    assert_pixel(r, 50, 50, 0, 255, 0);
    fleck_vulkan_destroy(renderer);
}

// Each frame has a texture of its own, so the atlas is made again while others are in flight.
static void check_frames_in_flight(rig *r, int in_flight)
{
    enum { FRAMES = 10 };
    fleck_vulkan_definition definition = watched_definition(r);
    definition.frames_in_flight = in_flight;
    fleck_vulkan *renderer = fleck_vulkan_create(&definition, NULL);
    const vulkan_device *gpu = game.gpu;
    vulkan_offscreen *vulkan = (vulkan_offscreen *)r->other;
    begin(r);
    assert_true(vulkan_finish(gpu, vulkan->commands, NULL));

    VkCommandBuffer commands[FRAMES];
    VkFence fences[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        if (i >= in_flight)
            assert_int_equal(
                vkWaitForFences(gpu->device, 1, &fences[i - in_flight], VK_TRUE, UINT64_MAX),
                VK_SUCCESS);
        fleck_vulkan_next_frame(renderer);

        vulkan->commands = commands[i] = vulkan_begin(gpu, NULL);
        r->records[0].position[0] = (float)i - 4.5F;
        r->records[0].color[3] = half_of((float)(i + 1) / FRAMES);
        r->materials[0].image = quarters_image(6 * i + 6);
        assert_true(draw_with(r, renderer, NULL));

        vkEndCommandBuffer(commands[i]);
        vkCreateFence(gpu->device,
                      &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL,
                      &fences[i]);
        const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &commands[i]};
        assert_int_equal(vkQueueSubmit(gpu->queue, 1, &submit, fences[i]), VK_SUCCESS);
    }

    vulkan->commands = vulkan_begin(gpu, NULL);
    end(r);
    for (int i = 0; i < FRAMES; i++) {
        assert_pixel(r, 10 * i + 2, 47, 255 * (i + 1) / FRAMES, 0, 0);
        vkDestroyFence(gpu->device, fences[i], NULL);
    }
    vkFreeCommandBuffers(gpu->device, gpu->pool, FRAMES, commands);
    fleck_vulkan_destroy(renderer);
}

RIG_TEST(any_number_of_frames_may_be_in_flight)
{
    add_quad(r, ORIGIN, 1, WHITE);
    check_frames_in_flight(r, 1);
    check_frames_in_flight(r, 2);
    check_frames_in_flight(r, 5);
}

// The commands are checked as they are recorded, and not submitted.
static void fail_each_call(rig *r, VkResult result, fleck_status status, const char *words)
{
    const fleck_vulkan_definition definition = watched_definition(r);
    const vulkan_offscreen *vulkan = (vulkan_offscreen *)r->other;
    game.result = result;
    begin(r);
    end(r);

    int failures = 0;
    for (bool drawn = false; !drawn; failures++) {
        fleck_error error;
        VkCommandBuffer commands = vulkan_begin(game.gpu, NULL);
        game.countdown = failures + 1;
        fleck_vulkan *renderer = fleck_vulkan_create(&definition, &error);
        drawn = renderer &&
                fleck_vulkan_draw(renderer, commands, &r->list, &vulkan->target, NULL, &error);
        assert_true(drawn == (game.countdown > 0));
        if (!drawn) {
            assert_int_equal(error.status, status);
            assert_mentions(error.message, words);
        }

        assert_int_equal(vkEndCommandBuffer(commands), VK_SUCCESS);
        vkFreeCommandBuffers(game.gpu->device, game.gpu->pool, 1, &commands);
        fleck_vulkan_destroy(renderer);
        assert_int_equal(game.blocks, 0);
    }
    assert_true(failures > 30);
}

RIG_TEST(any_allocation_may_fail_and_nothing_leaks)
{
    set_square(r, AS_MESH, WHITE);
    r->materials[0].layers = NULL;
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    fail_each_call(r, VK_ERROR_OUT_OF_DEVICE_MEMORY, FLECK_ERROR_MEMORY, "memory");
}

RIG_TEST(the_device_may_be_lost_at_any_call_and_nothing_leaks)
{
    add_quad(r, ORIGIN, 1, WHITE);
    fail_each_call(r, VK_ERROR_DEVICE_LOST, FLECK_ERROR_UNSUPPORTED, "the device is lost");
}

RIG_TEST(the_next_draw_after_a_failure_is_whole)
{
    const fleck_vulkan_definition definition = watched_definition(r);
    fleck_vulkan *renderer = fleck_vulkan_create(&definition, NULL);
    game.result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    set_square(r, AS_MESH, WHITE);
    r->materials[0].layers = NULL;
    r->batches[0].extras = true;

    int failures = 0;
    for (bool drawn = false; !drawn || failures < 2; failures++) {
        fleck_image image = *quarters_image(4);
        image.id = 5000 + (uint64_t)failures;
        r->materials[0].image = &image;
        begin(r);
        fleck_vulkan_next_frame(renderer);
        game.countdown = failures + 1;
        drawn = draw_with(r, renderer, NULL);
        game.countdown = 0;
        assert_true(draw_with(r, renderer, NULL));
        end(r);
        assert_pixel(r, 25, 75, 0, 0, 255);
    }
    assert_true(failures > 5);
    fleck_vulkan_destroy(renderer);
}

// Two writes with no barrier between them, to show that the layer's checks are on.
static int cause_hazard(void)
{
    vulkan_device gpu;
    vulkan_buffer buffer;
    if (!vulkan_open(&gpu, NULL) || !vulkan_make_buffer(&gpu, &buffer, 16, NULL))
        return 1;

    VkCommandBuffer commands = vulkan_begin(&gpu, NULL);
    vkCmdFillBuffer(commands, buffer.buffer, 0, 16, 1);
    vkCmdFillBuffer(commands, buffer.buffer, 0, 16, 2);
    vulkan_finish(&gpu, commands, NULL);
    vulkan_destroy_buffer(&gpu, &buffer);
    vulkan_close(&gpu);
    return 0;
}

int main(int count, char **words)
{
    if (count > 1 && strcmp(words[1], "--hazard") == 0)
        return cause_hazard();

    const struct CMUnitTest tests[] = {
        RIG_CASE(the_games_allocator_and_pipeline_cache_are_used),
        RIG_CASE(with_no_compiler_a_shader_must_be_compiled_ahead),
        RIG_CASE(any_number_of_frames_may_be_in_flight),
        RIG_CASE(any_allocation_may_fail_and_nothing_leaks),
        RIG_CASE(the_device_may_be_lost_at_any_call_and_nothing_leaks),
        RIG_CASE(the_next_draw_after_a_failure_is_whole),
    };
    return RUN_ON_EACH_API(tests);
}
