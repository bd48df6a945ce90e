// Finds the files of the editor's fonts.
#ifndef EDITOR_FONTS_H
#define EDITOR_FONTS_H

#include "file/internal.h"

typedef enum font_role {
    FONT_TEXT,
    FONT_TITLE,
    FONT_ICONS, // Font Awesome 4
    // These fill in what the text's font lacks. One file may serve all three.
    FONT_JAPANESE,
    FONT_CHINESE,
    FONT_KOREAN,
} font_role;

// A TrueType or OpenType file; of a collection the first face is used. False if there is none.
bool font_find(font_role role, fleck_path file);

#endif
