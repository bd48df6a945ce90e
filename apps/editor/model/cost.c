#include "cost.h"

#include "common/overdraw.h"

#include <math.h>

enum { MAX_MEASURED_RECORDS = 50000 }; // more would make the viewport stutter

void cost_measure(cost *frame, const preview *play, const fleck_camera *camera)
{
    fleck_view_definition definition = fleck_view_defaults();
    definition.opaque_first = true;
    *frame = (cost){.view = frame->view ? frame->view : fleck_view_create(&definition, NULL)};
    if (!frame->view || !play->sim.world)
        return;

    // A paused figure stays in sight, so it should not hold what only a first draw costs.
    if (!play->playing)
        fleck_view_draw(frame->view, play->sim.world, camera);
    const double start = clock_seconds();
    const fleck_draw_list *list = fleck_view_draw(frame->view, play->sim.world, camera);
    frame->list_seconds = clock_seconds() - start;
    frame->step_seconds = play->step_seconds;
    frame->draw_calls = list->batch_count;
    const bool countable = list->record_count <= MAX_MEASURED_RECORDS && !list->gpu_count;
    frame->overdraw = countable ? measure_overdraw(frame->view, list) : NAN;

    const fleck_world_stats stats = simulation_measure(&play->sim);
    frame->particles = stats.particles;
    frame->bytes = stats.bytes;
}

void cost_release(cost *frame)
{
    fleck_view_destroy(frame->view);
    *frame = (cost){0};
}
