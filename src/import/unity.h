// The parts of the Unity importer. Unity is left-handed, so every z changes its sign.
#ifndef FLECK_IMPORT_UNITY_H
#define FLECK_IMPORT_UNITY_H

#include "placement.h"
#include "unity_yaml.h"
#include "values.h"

// One ParticleSystem, while it is converted.
typedef struct unity_system {
    fleck_importer *importer;
    const fleck_node *system, *renderer;
    fleck_node *emitter;
    fleck_color_space space;
    fleck_placement placement; // of its shape, in Fleck's axes
    double scale;              // of its sizes, speeds and forces
    double pace;               // simulationSpeed
    double life;               // the mean, in Fleck's seconds
} unity_system;

double fleck_unity_number(const unity_system *file, const fleck_node *node, const char *path,
                          double otherwise);

// An {x, y, z} over `vector`, which holds the default.
void fleck_unity_vector(fleck_importer *importer, const fleck_node *node, const char *path,
                        double vector[3]);

// A MinMaxCurve, or a plain number, times `factor`.
fleck_band fleck_unity_band(const unity_system *file, const fleck_node *node, const char *path,
                            double otherwise, double factor);

// Writes a MinMaxGradient at `path` of `target`, and returns that node.
fleck_node *fleck_unity_put_color(const unity_system *file, fleck_node *target, const char *path,
                                  const fleck_node *color);
void fleck_unity_color(fleck_importer *importer, const fleck_node *node, double color[4]);

// The module of this name, or NULL if it is missing or switched off.
const fleck_node *fleck_unity_module(const unity_system *file, const char *name);

// The mesh that a reference names, mirrored to Fleck's axes, at `path` of `node`. Returns how many
// times its own size it has to be drawn, or 0 if it cannot be found.
double fleck_unity_put_mesh(const unity_system *file, fleck_node *node, const char *path,
                            const fleck_node *reference);

// Where a Transform stands in the prefab, in Fleck's axes.
fleck_placement fleck_unity_placement(fleck_importer *importer, const fleck_node *transform);

void fleck_unity_convert_shape(const unity_system *file);
void fleck_unity_convert_modules(const unity_system *file);
void fleck_unity_convert_render(const unity_system *file);

#endif
