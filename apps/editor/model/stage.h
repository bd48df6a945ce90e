// What an effect is shown against. It is the artist's, and no part of any effect.
#ifndef EDITOR_STAGE_H
#define EDITOR_STAGE_H

#include "common/frame_renderer.h"
#include "file/internal.h"

enum { SKY_PLAIN, SKY_NIGHT, SKY_DAYLIGHT, SKY_PICTURE };
enum { FIGURE_NONE, FIGURE_PERSON, FIGURE_MESH };

typedef struct stage {
    int sky, figure;
    float color[3]; // of a plain sky, in sRGB
    fleck_path picture, mesh;
    bool floor;
    // A person is 1.8 units tall, or in 2D 180, and a mesh has its own size. Both stand so far
    // along X, which in 2D is in hundreds.
    double figure_scale, figure_x;
    double sun_heading, sun_height; // degrees, from +Z toward +X and above the horizon
    double sun_strength;
} stage;

// As it was last stored, in any run.
stage stage_load(void);
void stage_store(const stage *set);

sunlight stage_sunlight(const stage *set);

#endif
