// The curve and gradient editors. A box is a preview that opens the editor below its row.
#ifndef EDITOR_KEY_EDITORS_H
#define EDITOR_KEY_EDITORS_H

#include "rows.h"

// Of the one curve or gradient that is open.
struct KeyEditing {
    std::string place;
    int track = 0, key = 0;
    int grip = 0; // what is being dragged: 0 nothing, 1 the key, 2 and 3 its slopes
    bool fitted = true;
    int settling = 0; // frames until it has been scrolled into sight
    float top = 0;    // on the screen, when it was opened
    double left = 0, right = 1, low = 0, high = 1;
};

void toggle_keys(Editor &editor, const std::string &place);
void end_keys(KeyEditing &keys, float top);
void curve_box(Editor &editor, const std::vector<NodeRef> &tracks, float width);
void curve_editor(Editor &editor, const std::vector<NodeRef> &tracks, const fleck_field &field);
void gradient_box(Editor &editor, const NodeRef &ref, float width);
void gradient_editor(Editor &editor, const NodeRef &ref);
bool color_box(const std::string &name, fleck_color *color, fleck_color_space space, bool alpha,
               float width);
bool style_switch(curve_style *style, float width);

#endif
