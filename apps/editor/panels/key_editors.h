// The curve and gradient editors. A box is a preview that opens the editor below its row.
#ifndef EDITOR_KEY_EDITORS_H
#define EDITOR_KEY_EDITORS_H

#include "rows.h"

#include <bitset>

// Of the one curve or gradient that is open.
struct KeyEditing {
    std::string place;
    int track = 0, key = 0;
    std::bitset<FLECK_MAX_CURVE_KEYS> selected[2]; // of each track; `key` always is
    int grip = 0; // what is being dragged: 0 nothing, 1 the keys, 2 and 3 a slope, 4 a box
    bool fitted = true;
    int settling = 0; // frames until it has been scrolled into sight
    float top = 0;    // on the screen, when it was opened
    double left = 0, right = 1, low = 0, high = 1;
};

void toggle_keys(Editor &editor, const std::string &place);
void end_keys(KeyEditing &keys, float top);
void curve_box(Editor &editor, const std::vector<NodeRef> &tracks, float width);
void draw_curve_preview(const fleck_node *value, ImVec2 min, ImVec2 max);
void draw_gradient_preview(const fleck_node *value, fleck_color_space space, ImVec2 min,
                           ImVec2 max);
ImU32 shown_color(fleck_color color, fleck_color_space space);
void curve_editor(Editor &editor, const std::vector<NodeRef> &tracks, const fleck_field &field);
void gradient_box(Editor &editor, const NodeRef &ref, float width);
void gradient_editor(Editor &editor, const NodeRef &ref, const fleck_field &field);
bool color_box(const std::string &name, fleck_color *color, fleck_color_space space, bool alpha,
               float width);
float style_switch_width();
bool style_switch(curve_style *style, float width);

#endif
