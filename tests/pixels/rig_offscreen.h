// What rig_offscreen.c needs of rig_vulkan.c or rig_sdl.c, beside their part of rig.h.
#ifndef PIXELS_RIG_OFFSCREEN_H
#define PIXELS_RIG_OFFSCREEN_H

#include "offscreen/offscreen.h"
#include "rig.h"

offscreen_open_function open_back_end;
void destroy_game_texture(rig *r);

fleck_draw_options shared_options(const rig *r);

#endif
