// The stage and the grid as draw lists, which go on the canvas before the particles.
#ifndef EDITOR_SCENERY_H
#define EDITOR_SCENERY_H

#include "common/orbit.h"
#include "model/stage.h"

typedef struct scenery scenery;

// NULL if memory runs out, which the rest accept.
scenery *scenery_create(void);
void scenery_destroy(scenery *built);

// Reads the stage's picture and mesh, unless it has them as they are on disk. One that fails is
// left out.
bool scenery_load(scenery *built, const stage *set, fleck_error *error);

typedef struct scenery_view {
    const struct orbit *orbit;
    const fleck_camera *camera; // which may show just a part of the orbit's picture
    fleck_color_space space;
    bool flat; // the effect is 2D
    bool grid;
} scenery_view;

// Gives the renderer its backdrops, which last until the next call.
void scenery_set_up(scenery *built, const stage *set, const scenery_view *view,
                    frame_renderer *renderer);

#endif
