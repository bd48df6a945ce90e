// All that a menu, a button or a shortcut can ask for.
#ifndef EDITOR_ACTIONS_H
#define EDITOR_ACTIONS_H

#include "model.h"

#include <functional>
#include <string>
#include <vector>

struct Editor;
struct Tab;

struct Action {
    const char *menu, *label, *shortcut; // a label that begins with "-" starts a group
    void (*run)(Editor &);
    bool (*state)(const Editor &) = nullptr; // in the View menu, checked; elsewhere, enabled
};

const std::vector<Action> &actions();
const Action &find_action(const std::string &label);
// It runs once the panels are drawn, if it is enabled then.
void run_action(Editor &editor, const std::string &label);
orbit first_camera(int dimensions);
// Does `then` once nothing of the tab in front would be lost by it.
void after_prompt(Editor &editor, const std::function<void()> &then);
void save(Editor &editor, bool choose_name, const std::function<void()> &then = nullptr);
void take_drop(Editor &editor, const std::string &path);
// -1 selects the effect.
void select_emitter(Editor &editor, int index);
// As a click does, with Ctrl or Shift to select several.
void click_emitter(Editor &editor, int index);
void select_part(Editor &editor, int index);
void add_emitter(Editor &editor, emitter_kind kind);
// To the status bar: the first for some seconds, the second for this frame.
void show_status(Editor &editor, const std::string &status);
void show_hint(Editor &editor, const std::string &words);
void show_message(Editor &editor, const std::string &title, const std::string &message);
void show_error(Editor &editor, const fleck_error &error);
std::string document_title(const Tab &tab);
std::string document_stem(const Editor &editor); // for the names of files
std::vector<std::string> recent_files();
// Of importing and of compiling.
std::vector<std::string> warnings_of(const Editor &editor, bool of_import);

// tabs.cpp

Tab &tab_at(Editor &editor, size_t index);
void show_tab(Editor &editor, size_t index);
// In a new tab, unless the one in front is blank.
void open_document(Editor &editor, document *doc);
void open_effect(Editor &editor, const std::string &path, bool as_copy);
// Each asks first about what is not saved.
void close_tab(Editor &editor);
void close_editor(Editor &editor);
void release_tab(Tab &tab);

#endif
