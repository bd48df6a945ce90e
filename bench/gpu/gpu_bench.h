// What the parts of the GPU's benchmark share.
#ifndef BENCH_GPU_BENCH_H
#define BENCH_GPU_BENCH_H

#include "common/gpu.h"

// Times are seconds, in the median frame. All is 0 if it could not be measured.
typedef struct gpu_figures {
    double particles;
    double frame; // a step and the records, until the device has done them
    double host;  // the CPU's part of that, apart from the driver
    double bytes; // of the GPU's memory
} gpu_figures;

// `scene` is a file of bench/scenes, without its suffix.
gpu_figures measure_scene(frame_renderer *renderer, const char *scene, double particles);
// The frame of a shader that only reads and writes as many bytes as the fountain must.
double measure_floor(frame_renderer *renderer, double particles);

double median_in(double *values, int count);

#endif
