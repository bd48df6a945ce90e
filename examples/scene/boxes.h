// Stands for the game's own geometry, physics and renderer: a world of boxes.
#ifndef BOXES_H
#define BOXES_H

#include <fleck/draw.h>

typedef struct box {
    float centre[3], size[3];
    float glow;
} box;

// How far along the way from `from` to `to` a point enters the box, and through which face; more
// than 1 if it does not.
float box_trace(const box *solid, const float from[3], const float to[3], float normal[3]);

// Makes the shader and the GL state that box_draw needs.
void boxes_prepare(void);
void box_draw(const box *solid, const fleck_camera *camera);

#endif
