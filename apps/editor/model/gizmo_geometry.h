// What the outlines (gizmo.c) and the handles (handles.c) share.
#ifndef EDITOR_GIZMO_GEOMETRY_H
#define EDITOR_GIZMO_GEOMETRY_H

#include "core/base/maths.h"
#include "gizmo.h"

static const float degree = (float)(FLECK_TAU / 360);
static const fleck_vec3 origin = {0, 0, 0}, units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

bool gizmo_is_mesh(const gizmo *subject);
// A field of the subject that matters as it is set now, or NULL.
const fleck_field *gizmo_field(const gizmo *subject, const char *name);
// The number that stands for any form of value: a range's top, a curve's start.
double gizmo_typical(const gizmo *subject, const fleck_node *value, int part, double otherwise);
float gizmo_number(const gizmo *subject, const char *name, int part, float otherwise);
fleck_vec3 gizmo_vector(const gizmo *subject, const fleck_node *value);
// Turns by the subject's Euler angles, from the one about axis `first` on.
fleck_vec3 gizmo_turned(const gizmo *subject, fleck_vec3 vector, int first);

// Draws in the subject's own axes.
typedef struct line_writer {
    fleck_affine frame;
    gizmo_line_function *line;
    void *user;
    int axis;
} line_writer;

line_writer line_writer_of(const gizmo *subject);
void stroke_line(const line_writer *lines, fleck_vec3 from, fleck_vec3 to);
void stroke_arc(const line_writer *lines, fleck_vec3 center, fleck_vec3 u, fleck_vec3 v,
                float radius, float degrees);
fleck_vec3 circle_point(fleck_vec3 u, fleck_vec3 v, float radius, float degrees);

// How far a cone is drawn along its side.
float cone_side(const gizmo *subject);
fleck_vec3 cone_rim(const gizmo *subject);

// A mesh of numbers is swept round its axis from +X toward `across`.
typedef struct mesh_sweep {
    fleck_vec3 across;
    float radius, second_radius, height, degrees; // the second is that of the hole or the top
    bool is_round, is_spiral;
} mesh_sweep;

mesh_sweep sweep_of(const gizmo *subject);
// At a fraction of the way round, and of the way from the first radius to the second.
fleck_vec3 sweep_point(const mesh_sweep *sweep, float round, float along);

#endif
