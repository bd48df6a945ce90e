// Meshes that are made from numbers. Each is a grid over u and v, which are also its uvs.
#ifndef FLECK_SURFACE_H
#define FLECK_SURFACE_H

#include "reader.h"

enum {
    FLECK_SURFACE_RING,
    FLECK_SURFACE_CYLINDER,
    FLECK_SURFACE_CONE,
    FLECK_SURFACE_SPHERE,
    FLECK_SURFACE_DOME,
    FLECK_SURFACE_SPIRAL,
};

typedef struct fleck_surface {
    int shape, segments;
    double radius, inner_radius, top_radius, height, arc, turns, width, tilt;
    float fade_ends[4], fade_edges[4];
} fleck_surface;

// `node` is an object of fleck_mesh_table().
bool fleck_read_surface(fleck_reader *reader, const fleck_node *node, const fleck_mesh **mesh);

#endif
