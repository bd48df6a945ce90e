// The panels, each of which fills the window that it is called in, and what they share.
#ifndef EDITOR_PANELS_H
#define EDITOR_PANELS_H

#include "actions.h"
#include "widgets.h"

void menu_bar(Editor &editor);
void status_bar(Editor &editor);
void viewport(Editor &editor);
void banners(Editor &editor, ImVec2 bottom_left, float width);
void emitter_list(Editor &editor, ImVec2 at, float max_height);
void timeline(Editor &editor);
float timeline_height(const Editor &editor);
void inspector(Editor &editor);

void action_item(Editor &editor, const Action &action);
std::string count_text(size_t count);
// Shows where the item that is `dragged` among `frames` would go. Once it is let go, returns that
// index; until then -1.
int drop_index(const std::vector<ImRect> &frames, int *dragged);

#endif
