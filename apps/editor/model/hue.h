// The colour that an effect mostly has, so that a shift of its hue can be shown before it is made.
#ifndef EDITOR_HUE_H
#define EDITOR_HUE_H

#include "document.h"

// At full strength, and without the effect's own `hue`. Red if all is grey.
fleck_color main_color(const document *doc);
// Turns it about the greys, as `hue` does.
fleck_color hue_shifted(fleck_color color, float degrees);

#endif
