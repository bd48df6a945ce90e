#include "gpu.h"

#ifdef FLECK_HAS_VULKAN
#include "fleck/compute_vulkan.h"
#include "offscreen/with_vulkan.h"
#endif

#include <stdio.h>

bool gpu_is_wanted(const simulation_plan *plan)
{
    return plan->all_on_gpu || simulation_summary(plan).asks_for_gpu;
}

static void print_gpu_warning(void *user, const char *effect, const char *message)
{
    (void)user;
    const bool named = effect && *effect;
    fprintf(stderr, "fleck: warning: %s%s%s\n", named ? effect : "", named ? ": " : "", message);
}

fleck_compute_definition gpu_definition(const simulation_plan *plan, gpu_pace pace)
{
    fleck_compute_definition definition = fleck_compute_defaults();
    definition.all = plan->all_on_gpu;
    definition.waits = pace == GPU_WAITS;
    definition.memory_cap = simulation_memory_cap(); // a software device's is the machine's
    definition.warn = print_gpu_warning;
    return definition;
}

fleck_compute *gpu_create(frame_renderer *renderer, fleck_compute_definition definition,
                          fleck_error *error)
{
#ifdef FLECK_HAS_VULKAN
    if (renderer->kind == RENDERER_VULKAN) {
        const vulkan_device *gpu = &((const vulkan_offscreen *)renderer->other)->gpu;
        const fleck_vulkan_definition vulkan = vulkan_definition(gpu);
        return fleck_compute_create_vulkan(&vulkan, gpu->queue, gpu->family, &definition, error);
    }
#endif
    // SDL's has no loader, so its emitters run on the CPU and say so.
    return fleck_compute_create_gl(renderer->loader, &definition, error);
}
