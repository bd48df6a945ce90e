// Lends a device's compute shaders to the simulations of a plan.
#ifndef COMMON_GPU_H
#define COMMON_GPU_H

#include "frame_renderer.h"
#include "simulation.h"

// A tool's steps wait for the device, so its counts are exact. A window's never do.
typedef enum gpu_pace { GPU_WAITS, GPU_RUNS_FREE } gpu_pace;

// Whether any emitter of the plan would go to a device.
bool gpu_is_wanted(const simulation_plan *plan);

// What keeps an emitter on the CPU is printed, unless you change `warn`.
fleck_compute_definition gpu_definition(const simulation_plan *plan, gpu_pace pace);

// On the renderer's device, for a plan's `compute`. It compiles nothing until it is used. Destroy
// it after its simulations and before the renderer.
fleck_compute *gpu_create(frame_renderer *renderer, fleck_compute_definition definition,
                          fleck_error *error);

#endif
