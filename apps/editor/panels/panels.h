// The panels, each of which fills the window that it is called in, and what they share.
#ifndef EDITOR_PANELS_H
#define EDITOR_PANELS_H

#include "actions.h"
#include "widgets.h"

void menu_bar(Editor &editor);
void status_bar(Editor &editor);
void viewport(Editor &editor);
void banners(Editor &editor, ImVec2 bottom_left, float width);
// Returns its width.
float emitter_tree(Editor &editor, ImVec2 at, ImVec2 max_size);
// Whether the tabs need a row of their own, below the menus.
bool tabs_need_row(const Editor &editor);
void tab_row(Editor &editor);
void draw_tabs(Editor &editor, ImVec2 at, ImVec2 size);
void timeline(Editor &editor);
float timeline_height(const Editor &editor);
void inspector(Editor &editor);

void action_item(Editor &editor, const Action &action);
// The rows of the outline that no fold hides.
std::vector<const outline_row *> unfolded_rows(const Editor &editor);
bool is_selected(const Editor &editor, const outline_row &row);
void click_row(Editor &editor, const outline_row &row);
ImU32 row_color(const Editor &editor, const outline_row &row);
std::string count_text(size_t count);
std::string seconds_text(double seconds);
std::string bytes_text(size_t bytes);
// Shows where the item that is `dragged` among `frames` would go. Once it is let go, returns that
// index; until then -1.
int drop_index(const std::vector<ImRect> &frames, int *dragged);

#endif
