// A plain with 2,000 effects on it, and a player who walks across.
#ifndef LEVEL_H
#define LEVEL_H

#include <fleck/fleck.h>

typedef struct level {
    fleck_world *world;
    fleck_effect *flash, *explosion;
    fleck_vec3 eye;
    float heading; // in radians, to the right of -Z
    fleck_camera camera;
    bool low_quality, tight_budget;
} level;

// The camera's size is that of the picture, in pixels.
bool level_open(level *game, int width, int height, fleck_error *error);
void level_close(level *game);

void level_update(level *game, float seconds);
void level_shoot(level *game);

#endif
