// How an effect is baked, which is kept in its `editor.bake`.
#ifndef EDITOR_BAKE_SETTINGS_H
#define EDITOR_BAKE_SETTINGS_H

#include "common/bake.h"
#include "document.h"

enum { ANGLE_OF_VIEWPORT, ANGLE_KEPT };

typedef struct bake_settings {
    fleck_path output; // absolute here, and in the tree relative to the effect's file
    double width, height, fps, start, supersample, trim;
    double frames, columns; // 0 leaves them to the baker
    bool loop, transparent, fill, fit_shape;
    int angle;
    orbit camera; // of the last bake
} bake_settings;

// The effect's own, or else ones that suit it, for a file beside it. It must have compiled.
bake_settings bake_settings_read(const document *doc, const char *stem, const orbit *viewport);
void bake_settings_write(document *doc, const bake_settings *settings);

// The job points into `settings`. Its look is the caller's to set.
bake_job bake_settings_job(const bake_settings *settings, const simulation_plan *plan,
                           const orbit *viewport);
// Fails if a bake of the document could not write there.
bool bake_check_name(const document *doc, const char *output, fleck_error *error);

#endif
