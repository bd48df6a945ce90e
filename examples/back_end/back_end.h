// A back end of the game's own. It happens to use OpenGL; each call has its like in sokol or bgfx.
// It has one pass, so soft particles are drawn hard, and distortion is left out.
#ifndef BACK_END_H
#define BACK_END_H

#include <fleck/frame_plan.h>

enum { MAX_PROGRAMS = 64, MAX_MESHES = 64 };

typedef struct back_end {
    fleck_planner *planner;
    unsigned vertex_array, streams[FLECK_STREAM_VERTICES], atlases[2], table;
    struct {
        unsigned vertices, indices;
    } meshes[MAX_MESHES];
    struct {
        fleck_pipeline pipeline;
        unsigned name;
    } programs[MAX_PROGRAMS];
    int program_count;
} back_end;

// The GL context frees its objects.
void back_end_open(back_end *self);
void back_end_close(back_end *self);

void back_end_draw(back_end *self, const fleck_draw_list *list);

#endif
