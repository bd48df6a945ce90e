// The state that the panels share. They draw the model and pass it the user's input.
#ifndef EDITOR_STATE_H
#define EDITOR_STATE_H

#include "dialogs.h"
#include "key_editors.h"
#include "viewport.h"

#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <vector>

struct Editor {
    editor_options options = {};
    window screen = {};
    frame_renderer renderer = {};
    document *doc = nullptr;
    autosave saver = {};
    preview play = preview_defaults();
    View view;
    float scale = 1, wanted_scale = 0, inspector_width = 400;
    bool quit = false;

    int selected = 0; // an emitter, or -1 for the effect's own settings
    int module = -1;  // whose handles are shown, or -1 for the shape's
    int named = -1;   // the emitter whose name is being typed
    bool wants_name = false, ends_typing = false;
    int dragged_emitter = -1, dragged_module = -1;
    double drag_start = 0, page_length = 4; // of the timeline
    std::string menu;                       // the last that was opened
    std::string reveal;                     // a place to scroll to
    std::string search;                     // of the module menu
    std::set<std::string> split;            // places of vectors whose axes have a row each
    KeyEditing keys;
    bool delete_pressed = false, enter_pressed = false, escape_pressed = false;
    std::vector<std::function<void()>> deferred; // edits that must wait until the panels are drawn

    Dialog dialog = Dialog::None;
    Browser browser;
    Baking baking;
    recovery_file recovery = {};
    std::function<void()> after_saving; // what the prompt on unsaved changes holds up
    std::string message_title, message, status, hint, title, autosave_error;
    std::vector<std::string> recent;
    double status_time = 0, polled_time = 0;
    bool conflict = false; // the file has changed on disk under unsaved work
    std::vector<Preset> gallery;
    size_t thumbnails_drawn = 0; // of the gallery
    std::map<std::string, Thumbnail> thumbnails;

    ImVec2 pointer = {-FLT_MAX, -FLT_MAX};
    bool buttons[3] = {};
    unsigned modifiers = 0;
    std::string map, written_map;
    int busy_frames = 0; // to draw before the editor may rest
    double frame_time = 0;
};

#endif
