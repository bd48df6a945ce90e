// The editor, as the command starts it. `model/` holds what it does, and `panels/` how it looks.
#ifndef EDITOR_EDITOR_H
#define EDITOR_EDITOR_H

#include "fleck/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct editor_options {
    const char *file;       // NULL offers the gallery; a file that is not there starts empty
    const char *screenshot; // not NULL: saves a picture of the window there, and ends
    const char *map;        // not NULL: a file in which to keep the position of each control
    int width, height;      // 0 to suit the display
    double scale;           // of the interface; 0 to suit the display
    double time;            // at which to start, paused; negative to play from the start
    bool all_on_gpu;        // as if every emitter asked for it
} editor_options;

bool editor_run(const editor_options *options, fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
