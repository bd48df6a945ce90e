// The device of Vulkan and its SPIR-V. CTest runs this under the validation layer.
#include "rig.h"

#include "fleck/compute_vulkan.h"
#include "offscreen/with_vulkan.h"

static int open_vulkan(void **state)
{
    (void)state;
    open_device(TEST_VULKAN, NULL);
    return 0;
}

static const vulkan_device *vulkan(void)
{
    return &((const vulkan_offscreen *)device.offscreen)->gpu;
}

TEST(loops_branches_children_and_events_give_the_cpus_particles)
{
    twins pair = twins_of("{'emitters':[{" FLOW(
        300) "'shape':{'type':'mesh','file':'builtin:cube','position':[0,1,0]},"
             "'start':{'lifetime':{'min':0.2,'max':0.6},'speed':2},'events':{'death':true},"
             "'modules':[" GRAVITY ",{'type':'noise'},{'type':'collide'},"
             "{'type':'spawn','emitter':'child','count':2}]},"
             "{'name':'child','start':{'lifetime':{'min':1,'max':2}}}]}");
    run_twins(&pair, 0.7, 1, 0);
    assert_same_particles(&pair, 0, 1e-3);
    assert_true(assert_same_particles(&pair, 1, 1e-3) > 100);

    // More submissions than may be under way at once.
    FOR_TWINS(stage, pair)
        for (int i = 0; i < 80; i++)
            fleck_instance_seek(stage->world, stage->instance, 0.05);
    assert_same_particles(&pair, 0, 1e-3);
    twins_end(&pair);
}

TEST(a_large_dispatch_reaches_every_thread)
{
    check_rows_of_workgroups();
}

TEST(indirect_draws_make_the_cpus_picture)
{
    twins pair = twins_of("%s", QUADS_AND_MESHES);
    run_twins(&pair, 1, 0, 0);
    assert_same_picture(&pair, FLECK_TRANSPARENCY_SORT);
    assert_same_picture(&pair, FLECK_TRANSPARENCY_OIT);
    twins_end(&pair);
}

TEST(particles_bounce_off_an_image_of_depth)
{
    scene stage = gpu_scene_in(
        NULL, effect_of(BURST(50) "'shape':{'type':'box','size':[4,0,4],'position':[0,1.25,0]},"
                                  "'start':{'lifetime':9,'speed':0},"
                                  "'modules':[" GRAVITY
                                  ",{'type':'collide','shape':'scene','bounce':0.8}]"));

    // From 10 above, a floor at y = 0 has one depth all over.
    fleck_camera camera = fleck_camera_defaults(16, 16);
    fleck_camera_look_at(&camera, fleck_xyz(0, 10, 0), fleck_xyz(0, 0, 0), fleck_xyz(0, 0, -1));
    fleck_camera_perspective(&camera, 90, 1, 100);
    vulkan_image depth;
    assert_true(vulkan_make_image(vulkan(), &depth, VK_FORMAT_D32_SFLOAT, (VkExtent2D){16, 16},
                                  VK_SAMPLE_COUNT_1_BIT, NULL));
    VkCommandBuffer commands = vulkan_begin(vulkan(), NULL);
    vulkan_clear_depth(commands, &depth, (1 - 1.F / 10) / (1 - 1.F / 100));
    vulkan_set_layout(commands, &depth, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    assert_true(vulkan_finish(vulkan(), commands, NULL));

    fleck_depth_collider collider = fleck_depth_collider_defaults();
    memcpy(&collider.texture, &depth.attachment.view, sizeof collider.texture);
    collider.camera = &camera;
    collider.rows_from_top = true;
    assert_true(fleck_world_set_depth_collider(stage.world, &collider, NULL));

    // They land after 0.5 s at 5 units/s, and 0.4 s later are at the top of a bounce at 4.
    step_world(stage.world, 0.9);
    emitter_stats(&stage, 0);
    assert_int_equal(look(&stage, 0), 50);
    assert_share(stage, fabs(p->position.y - 0.8) < 0.02, 1, 0);
    vulkan_destroy_image(vulkan(), &depth);
    scene_end(&stage);
}

// Stands for a device that has room for no allocation over a megabyte.
static VkResult allocate_little(void *live, const VkMemoryRequirements *needs,
                                VkMemoryPropertyFlags properties, fleck_vulkan_memory *memory)
{
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(vulkan()->physical, &all);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size};
    while (!(needs->memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (all.memoryTypes[info.memoryTypeIndex].propertyFlags & properties) != properties)
        info.memoryTypeIndex++;
    if (needs->size > 1 << 20)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;

    assert_int_equal(vkAllocateMemory(vulkan()->device, &info, NULL, &memory->memory), VK_SUCCESS);
    if (properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        vkMapMemory(vulkan()->device, memory->memory, 0, VK_WHOLE_SIZE, 0, &memory->mapped);
    ++*(int *)live;
    return VK_SUCCESS;
}

static void release_little(void *live, const fleck_vulkan_memory *memory)
{
    vkFreeMemory(vulkan()->device, memory->memory, NULL);
    --*(int *)live;
}

TEST(a_full_device_sheds_births_and_a_lost_one_has_all_its_memory_freed)
{
    int live = 0;
    fleck_vulkan_definition definition = vulkan_definition(vulkan());
    definition.memory_allocator =
        (fleck_vulkan_memory_allocator){allocate_little, release_little, &live};
    fleck_error error;
    assert_null(fleck_compute_create_vulkan(&definition, NULL, 0, NULL, &error));
    assert_non_null(strstr(error.message, "queue"));
    fleck_compute *compute =
        fleck_compute_create_vulkan(&definition, vulkan()->queue, vulkan()->family, NULL, NULL);

    scene stage =
        scene_in(NULL, effect_of(FLOW(200000) "'simulation':'gpu','start':{'lifetime':1}"));
    assert_true(fleck_world_attach_compute(stage.world, compute, NULL));
    step_world(stage.world, 0.4);
    const fleck_emitter_stats stats = emitter_stats(&stage, 0);
    assert_in_range(stats.particles, 20000, (1 << 20) / 32);
    assert_int_equal(stats.particles + world_stats(stage.world).shed, 80000);

    fleck_compute_abandon(compute);
    step_world(stage.world, 0.1);
    assert_int_equal(emitter_stats(&stage, 0).particles, 100000);
    scene_end(&stage);
    assert_true(live > 0);
    fleck_compute_destroy(compute);
    assert_int_equal(live, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_branches_children_and_events_give_the_cpus_particles),
        cmocka_unit_test(a_large_dispatch_reaches_every_thread),
        cmocka_unit_test(indirect_draws_make_the_cpus_picture),
        cmocka_unit_test(particles_bounce_off_an_image_of_depth),
        cmocka_unit_test(a_full_device_sheds_births_and_a_lost_one_has_all_its_memory_freed),
    };
    return cmocka_run_group_tests(tests, open_vulkan, close_gl);
}
