// One frame of the window: app.cpp and input.cpp.
#ifndef EDITOR_APP_H
#define EDITOR_APP_H

struct Editor;

// Reads input, and draws the window once.
void run_frame(Editor &editor);
// Returns whether there was any.
bool read_input(Editor &editor);
// Between the back end's NewFrame and ImGui's.
void apply_input(const Editor &editor);

#endif
