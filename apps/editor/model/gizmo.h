// The outlines of shapes, colliders, forces, meshes and inner effects, and the handles that change
// them.
#ifndef EDITOR_GIZMO_H
#define EDITOR_GIZMO_H

#include "common/orbit.h"
#include "fleck/effect.h"

typedef enum gizmo_tool { TOOL_MOVE, TOOL_TURN, TOOL_SIZE } gizmo_tool;

// Dragging it by one unit along `direction` adds `gain` to one number of a field.
typedef struct gizmo_handle {
    fleck_vec3 position, direction;
    double gain;
    const fleck_field *field;
    int part;        // of a vector, or -1
    int axis;        // gives the colour; -1 for none
    gizmo_tool tool; // gives its look
    char path[32];   // of the value in the subject, such as "radius" or "points[2]"
} gizmo_handle;

// `axis` is that of the handle that the line belongs to, or -1 for the outline.
typedef void gizmo_line_function(void *user, fleck_vec3 from, fleck_vec3 to, int axis);

// Three axes and an origin, in the world.
typedef struct gizmo_space {
    fleck_vec3 x, y, z, origin;
} gizmo_space;

// A shape, a module, a mesh of numbers, or an inner effect.
typedef struct gizmo {
    const fleck_field *holder; // the field `shape`, `modules`, `mesh` or `effects`
    const fleck_node *object;  // NULL for a shape that is left out
    const fleck_node *parameters;
    bool flat;
    gizmo_space space; // that the subject's numbers are in
    int point;         // of a list, which the arms move; or -1 for the whole
    gizmo_line_function *line;
    void *user;
} gizmo;

enum { MAX_HANDLES = 16 };

// The space of the mesh of a shape, or of a render at the moment of birth. Both subjects are the
// emitter's shape.
gizmo_space gizmo_shape_space(const gizmo *shape);
gizmo_space gizmo_particle_space(const gizmo *shape, const fleck_node *emitter,
                                 const fleck_node *render, const orbit *camera);

// False past the last of the subject's list of points.
bool gizmo_point(const gizmo *subject, int index, fleck_vec3 *position);
// False if it has no position to show.
bool gizmo_center(const gizmo *subject, fleck_vec3 *center);
void gizmo_outline(const gizmo *subject);
// Draws the tool's arms and rings, `reach` long, and returns how many handles there are. A value
// that is not a plain number has none. Meshes and kill boxes have theirs under any tool.
int gizmo_handles(const gizmo *subject, gizmo_tool tool, float reach,
                  gizmo_handle handles[MAX_HANDLES]);

double handle_value(const gizmo *subject, const gizmo_handle *handle);
// `object` is the subject's, made if need be. The value is held in the field's range.
void handle_set(const gizmo *subject, fleck_node *object, const gizmo_handle *handle, double value);

void box_outline(fleck_box box, gizmo_line_function *line, void *user);

// Cuts a line at the camera's near plane and gives its ends in pixels from the top left. False if
// it is all behind.
bool project_line(const fleck_camera *camera, fleck_vec3 from, fleck_vec3 to, float pixels[2][2]);

// The shift at the camera's target for a pointer's motion, in fractions of the picture's height.
fleck_vec3 drag_offset(const orbit *camera, float x, float y);

#endif
