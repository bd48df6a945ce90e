// All that a menu, a button or a shortcut can ask for.
#ifndef EDITOR_ACTIONS_H
#define EDITOR_ACTIONS_H

#include "model.h"

#include <functional>
#include <string>
#include <vector>

struct Editor;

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
void set_document(Editor &editor, document *doc);
// Does `then` once nothing would be lost by it.
void after_prompt(Editor &editor, const std::function<void()> &then);
void open_effect(Editor &editor, const std::string &path, bool as_copy);
void save(Editor &editor, bool choose_name, const std::function<void()> &then = nullptr);
void take_drop(Editor &editor, const std::string &path);
void select_emitter(Editor &editor, int index);
// To the status bar: the first for some seconds, the second for this frame.
void show_status(Editor &editor, const std::string &status);
void show_hint(Editor &editor, const std::string &words);
void show_message(Editor &editor, const std::string &title, const std::string &message);
std::string document_title(const Editor &editor);
std::string document_stem(const Editor &editor); // for the names of files
std::vector<std::string> recent_files();
fleck_color_space color_space_of(const Editor &editor);

#endif
