// Effects that are written in a test, in a world that the rig's camera sees.
#ifndef PIXELS_SCENES_H
#define PIXELS_SCENES_H

#include "rig.h"

typedef struct scene {
    fleck_world *world;
    fleck_view *view;
    fleck_camera camera;
    fleck_effect_definition definition;
    fleck_effect *effect; // the last that was played
} scene;

scene open_scene(void);
void close_scene(scene *made);

// One burst that lives for a second. `fields` is JSON with single quotes, and may use the images
// "quarters", "uv" and "ramp".
fleck_instance play_burst(scene *made, int count, float z, const char *fields);

void draw_scene(rig *r, scene *made);
void render_scene(rig *r, scene *made);

#endif
