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
#include <utility>
#include <vector>

// One open effect.
struct Tab {
    document *doc = nullptr;
    autosave saver = {};
    preview play = preview_defaults();
    View view;
    bool cramped = false;  // the viewport has no room for both the tree and the effect
    bool conflict = false; // the file has changed on disk under unsaved work

    // With no emitter and no part, the inspector shows the effect's own settings.
    selection selected = {};
    int part = -1;                // an inner effect
    int module = -1;              // whose handles are shown, or -1 for the shape's
    int point = -1;               // of the shape's list, which has the handles
    std::set<std::string> folded; // rows of the outline
    std::set<std::string> split;  // places of vectors whose axes have a row each
    KeyEditing keys;

    double page_length = 4;                     // of the timeline, when it shows all
    double zoomed_start = 0, zoomed_length = 0; // or the part that it shows, if that has a length
};

// The expression that is being typed.
struct ExpressionEditing {
    std::string place;
    int cursor = 0, choice = 0;
    bool seen = false;    // its box has been drawn in this frame
    bool resumes = false; // a click on a completion has taken the keys from it
};

// It is itself the tab in front, whose slot in `tabs` is empty meanwhile.
struct Editor : Tab {
    std::vector<Tab> tabs = std::vector<Tab>(1);
    size_t front = 0;

    editor_options options = {};
    window screen = {};
    frame_renderer renderer = {};
    frame_renderer side_renderer = {}; // for bakes and the view from afar; opened when first needed
    fleck_compute *compute = nullptr;
    std::set<std::string> gpu_warnings; // why emitters of the effect that plays are on the CPU
    stage set = {};
    scenery *set_scenery = nullptr;
    unsigned stage_revision = 0;
    bool stage_unstored = false;
    cost frame_cost = {};
    double cost_time = 0;
    float scale = 1, wanted_scale = 0, inspector_width = 400;
    bool quit = false;

    int named = -1; // the emitter whose name is being typed
    bool wants_name = false, wants_filter = false, ends_typing = false;
    int dragged_emitter = -1, dragged_module = -1;
    bool drags_offset = false; // what changes now moves the other selected emitters by as much
    double drag_start = 0;     // of the timeline
    std::string menu;          // the last that was opened
    std::string reveal;        // a place to scroll to
    std::string search;        // of the module menu
    std::string filter;        // of the inspector's fields
    ExpressionEditing expression;
    Target pointed, context; // what is under the pointer, and what a menu is open for
    bool wants_context = false;
    Tree presets, clipboard; // as they were when a menu was last opened
    bool delete_pressed = false, enter_pressed = false, escape_pressed = false;
    std::vector<std::function<void()>> deferred; // edits that must wait until the panels are drawn

    Dialog dialog = Dialog::None;
    Browser browser;
    Baking baking;
    Naming naming;
    recovery_file recovery = {};
    std::function<void()> after_saving; // what the prompt on unsaved changes holds up
    std::string message_title, message, status, hint, title, autosave_error;
    std::vector<std::string> recent;
    double status_time = 0, polled_time = 0;
    std::vector<Preset> gallery;
    size_t thumbnails_drawn = 0; // of the gallery
    std::map<std::string, Thumbnail> thumbnails;
    double thumbnail_seconds = 0; // spent on them in this frame

    ImVec2 pointer = {-FLT_MAX, -FLT_MAX};
    bool buttons[3] = {};
    unsigned modifiers = 0;
    std::string map, written_map;
    int busy_frames = 0; // to draw before the editor may rest
    double frame_time = 0;
};

#endif
