// What each renderer gives its benchmark. A call that fails ends the program.
#ifndef BENCH_BACK_END_H
#define BENCH_BACK_END_H

#include "fleck/render.h"

enum { WIDTH = 1280, HEIGHT = 720 };

// Returns its name and its device's.
const char *back_end_open(const char **device);
void back_end_close(void);

// Draws a whole frame, and waits for it. Returns the seconds between two timestamp queries, or NaN.
double back_end_draw(const fleck_draw_list *list);
// Returns this thread's seconds in the renderer's call, for a list like the last that was drawn.
// The device is not given its commands: a software driver would run them through the CPU's caches.
double back_end_record(const fleck_draw_list *list);

double thread_seconds(void);
void require(bool holds, const fleck_error *error);

#endif
