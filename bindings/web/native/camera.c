#include "web.h"

#include "common/framing.h"

#include <math.h>

_Static_assert(offsetof(fleck_camera, projection) ==
                   offsetof(fleck_camera, view) + sizeof(float[16]),
               "camera.ts writes the two matrices in a row");
_Static_assert(sizeof(orbit) == sizeof(float[8]), "orbit.ts keeps an orbit as eight numbers");

static fleck_camera camera;

fleck_camera *web_camera(int width, int height, int min_layer, int max_layer, fleck_sort_order sort,
                         bool left_handed, bool depth_zero_to_one, bool reversed_depth)
{
    camera = fleck_camera_defaults(width, height);
    camera.min_layer = min_layer;
    camera.max_layer = max_layer;
    camera.sort = sort;
    camera.left_handed = left_handed;
    camera.depth_zero_to_one = depth_zero_to_one;
    camera.reversed_depth = reversed_depth;
    return &camera;
}

float *web_camera_matrices(void)
{
    return camera.view;
}

void web_camera_from_orbit(const orbit *from)
{
    camera = orbit_camera(from, camera.width, camera.height);
}

const orbit *web_fit_orbit(fleck_effect *effect, int width, int height)
{
    enum { MOMENTS = 24 };
    static orbit fitted;
    const fleck_effect_info *about = fleck_effect_about(effect);
    const double length = fmin(about->duration + (about->endless ? about->lifetime : 0), 12);
    fitted = orbit_defaults(about->dimensions);

    fleck_world *world = fleck_world_create(NULL, NULL);
    if (!world)
        return &fitted;
    fleck_play(world, effect, fleck_at(0, 0, 0));

    // Short steps first, where a flash would be.
    framing *framer = framing_create(&fitted);
    for (int i = 0; i < MOMENTS; i++) {
        fleck_world_step(world, length * (2 * i + 1) / (MOMENTS * MOMENTS));
        framing_add(framer, world);
    }
    framing_fit(framer, false, width, height, &fitted);
    framing_destroy(framer);
    fleck_world_destroy(world);
    return &fitted;
}
