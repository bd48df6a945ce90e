// What each renderer gives its benchmark. A call that fails ends the program.
#ifndef BENCH_BACK_END_H
#define BENCH_BACK_END_H

#include "fleck/render.h"

enum { WIDTH = 1280, HEIGHT = 720 };

typedef struct draw_times {
    double cpu; // seconds of this thread, in the renderer's call
    double gpu; // seconds between two timestamp queries, or NaN
} draw_times;

// Returns its name and its device's.
const char *back_end_open(const char **device);
void back_end_close(void);

// Draws a whole frame, and waits for it.
draw_times back_end_draw(const fleck_draw_list *list);

double thread_seconds(void);
void require(bool holds, const fleck_error *error);

#endif
