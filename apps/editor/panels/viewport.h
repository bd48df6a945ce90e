// The camera, the tool and the switches of the viewport: viewport.cpp, handles.cpp and
// stage_rows.cpp.
#ifndef EDITOR_VIEWPORT_H
#define EDITOR_VIEWPORT_H

#include "model.h"
#include "widgets.h"

struct Editor;

struct View {
    orbit camera = orbit_defaults(3);
    int tool = TOOL_MOVE;
    bool grid = true, outlines = true, bounds = false, bloom = true, overdraw = false;
    bool wants_framing = true;
    float framed_span = 1; // the height of the picture that last held the whole effect
    int handle = -1;       // that is being dragged, among those of all subjects
    double handle_start = 0;
    ImVec2 handle_direction; // the pixels that one unit of its value spans
    unsigned texture = 0, far_texture = 0;
    uint64_t drawn_hash = 0; // a hash of all that the textures show
};

constexpr int TOOL_DRAG = TOOL_SIZE + 1;

// Lays lines of the world on the viewport.
struct Overlay {
    fleck_camera camera;
    ImVec2 corner;
    ImU32 color = 0;

    bool project(fleck_vec3 from, fleck_vec3 to, ImVec2 *start, ImVec2 *end) const;
};

// A gizmo_line_function for an Overlay.
void draw_overlay_line(void *user, fleck_vec3 from, fleck_vec3 to, int axis);
// The outlines and handles of what is selected, over the item that was just made. Returns whether a
// handle is being dragged.
bool draw_gizmos(Editor &editor, Overlay overlay);

// As the viewport shows the effect that plays.
fleck_gl_look viewport_look(const Editor &editor);
// NULL, with the cause, if it cannot be opened.
frame_renderer *side_renderer(Editor &editor, fleck_error *error);

void stage_rows(Editor &editor);
// Reads the stage's files if they have changed, and says so if one cannot be read.
void load_stage(Editor &editor);

#endif
