// What the panels share. They draw the model and pass it the artist's input.
#ifndef EDITOR_STATE_H
#define EDITOR_STATE_H

#include "widgets.h"

#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#elif __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#endif

#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "editor.h"
#include "fleck/file.h"

extern "C" {
#include "common/bake.h"
#include "common/picture.h"
#include "common/window.h"
#include "model/commands.h"
#include "model/curve.h"
#include "model/files.h"
#include "model/gizmo.h"
#include "model/keeper.h"
#include "model/preview.h"
#include "model/tree.h"
#include "model/values.h"
#include "pictures.h"
}

// Where a value stands, or would stand if it were not left out.
struct Slot {
    fleck_node *root;
    std::string path;  // from `root`
    std::string place; // as errors give it; it also names the control

    fleck_node *node() const;
    fleck_node *make() const;
    Slot operator/(const std::string &key) const;
    Slot operator[](int index) const;
};

enum class Dialog : uint8_t { None, Gallery, Browse, Unsaved, Recover, Bake, Message, Shortcuts };

struct Thumbnail {
    unsigned texture = 0;
    int size[2] = {0, 0};
    fleck_stamp stamp = {};
};

struct Preset {
    std::string path, name, comment;
    unsigned texture = 0;
};

struct Browser {
    std::string title, folder, name, suffixes, problem;
    bool saving = false, confirming = false, every_file = false, fresh = true;
    std::vector<std::string> entries;
    std::function<void(const std::string &)> chosen;
    Dialog back = Dialog::None;
};

struct Baking {
    std::string output, problem;
    std::string allowed; // a file that may be replaced without asking
    int kind = 0, camera = 0;
    double width = 256, height = 256, fps = 30, frames = 0, columns = 0, start = 0;
    bool loop = false, transparent = true, bloom = false;
    bool running = false, cancelled = false;
    double share = 0, shown_at = 0;
};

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

struct View {
    orbit camera = orbit_defaults(3);
    int tool = TOOL_MOVE;
    bool grid = true, outlines = true, bounds = false, bloom = true, overdraw = false;
    bool wants_framing = true;
    float background[3] = {0.07F, 0.075F, 0.09F};
    int handle = -1; // that is being dragged
    double handle_start = 0;
    ImVec2 handle_way; // the pixels that one unit of its value spans
    unsigned texture = 0;
    uint64_t painted = 0; // a hash of all that the texture shows
};

constexpr int TOOL_CARRY = TOOL_SIZE + 1;

struct Editor {
    editor_options options = {};
    window screen = {};
    painter artist = {};
    document *doc = nullptr;
    keeper keep = {};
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
    std::vector<std::function<void()>> later; // edits that must wait until the panels are drawn

    Dialog dialog = Dialog::None;
    Browser browser;
    Baking baking;
    orphan lost = {};
    std::function<void()> after_saving; // what the prompt on unsaved changes holds up
    std::string message_title, message, status, hint, title, keeping_problem;
    std::vector<std::string> recent;
    double status_time = 0, polled_time = 0;
    bool conflict = false; // the file has changed on disk under unsaved work
    std::vector<Preset> gallery;
    size_t pictured = 0; // of the gallery
    std::map<std::string, Thumbnail> thumbnails;

    ImVec2 pointer = {-FLT_MAX, -FLT_MAX};
    bool buttons[3] = {};
    unsigned modifiers = 0;
    std::string map, written_map;
    int busy_frames = 0; // to draw before the editor may rest
    double frame_time = 0;
};

// actions.cpp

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
void adopt(Editor &editor, document *doc);
// Does `then` once nothing would be lost by it.
void after_prompt(Editor &editor, const std::function<void()> &then);
void open_effect(Editor &editor, const std::string &path, bool as_copy);
void save(Editor &editor, bool choose_name, const std::function<void()> &then = nullptr);
void take_drop(Editor &editor, const std::string &path);
void select_emitter(Editor &editor, int index);
// To the status bar: the first for some seconds, the second for this frame.
void tell(Editor &editor, const std::string &status);
void hint(Editor &editor, const std::string &words);
void complain(Editor &editor, const std::string &title, const std::string &message);
std::string document_title(const Editor &editor);
std::string document_stem(const Editor &editor); // for the names of files
std::vector<std::string> recent_files();
fleck_color_space color_space_of(const Editor &editor);

// app.cpp and input.cpp

// Reads input, and draws the window once.
void run_frame(Editor &editor);
// Returns whether there was any.
bool read_input(Editor &editor);
// Between the back end's NewFrame and ImGui's.
void apply_input(const Editor &editor);

// The panels, each of which fills the window that it is called in.

void menu_bar(Editor &editor);
void status_bar(Editor &editor);
void viewport(Editor &editor);
void banners(Editor &editor, ImVec2 bottom_left, float width);
void emitter_list(Editor &editor, ImVec2 at, float most_height);
void timeline(Editor &editor);
float timeline_height(const Editor &editor);
void inspector(Editor &editor);

void action_item(Editor &editor, const Action &action);
std::string count_text(size_t count);
// Shows where the item that is `dragged` among `frames` would go. Once it is let go, returns that
// index; until then -1.
int drop_index(const std::vector<ImRect> &frames, int *dragged);

// dialogs.cpp and bake_dialog.cpp

void dialogs(Editor &editor);
void dialog_title(const std::string &title, float width);
// Right-aligned; returns the index of the one that was pressed, or -1. Enter presses the last.
int dialog_buttons(const Editor &editor, const std::vector<const char *> &labels);
// With a `name` it asks where to save. `folder` may be empty for the document's.
void browse(Editor &editor, const std::string &title, const std::string &suffixes,
            const std::string &name, const std::function<void(const std::string &)> &chosen,
            const std::string &folder = "");
void picture_gallery(Editor &editor);
void open_bake_dialog(Editor &editor);
void bake_dialog(Editor &editor);
void run_bake(Editor &editor);

// The inspector's rows: field_rows.cpp, value_rows.cpp and asset_rows.cpp

// Draws the label, and returns the width that is left for the value. With `resets`, the label
// offers to leave the value out.
float begin_row(Editor &editor, const Slot &slot, const std::string &label,
                const fleck_field *field, bool resets = true);
// Says what is wrong with the value, if anything is.
void end_row(const Editor &editor, const Slot &slot);
float row_width();
Slot emitter_slot(const Editor &editor, int index);
void remove_later(Editor &editor, const Slot &slot);
Limits limits_of(const Editor &editor, const fleck_field &field);
// A line that folds what follows it.
bool fold(const std::string &place, const std::string &label, bool open);
// A quiet button across the row.
bool add_button(const std::string &name, const char *label);

// A flag of the editor's own for a field: its value has no form but the constant.
constexpr unsigned FIELD_PLAIN = 1U << 30U;

using FieldFilter = std::function<bool(const fleck_field &)>;
void table_rows(Editor &editor, const Slot &object, const fleck_table &table,
                const FieldFilter &wanted = nullptr);
void field_row(Editor &editor, const Slot &object, const fleck_field &field);
void value_row(Editor &editor, const Slot &slot, const std::string &label, const fleck_field &field,
               bool resets = true);
// `count` numbers side by side, which are `initial` while they are left out.
void numbers_box(const Slot &slot, int count, const double *initial, const Limits &limits,
                 float width);
void asset_row(Editor &editor, const Slot &object, const fleck_field &field);
const Thumbnail &thumbnail(Editor &editor, const std::string &name);

// curve_editor.cpp and gradient_editor.cpp. A box is a preview that opens the editor below its row.

void toggle_keys(Editor &editor, const std::string &place);
void end_keys(KeyEditing &keys, float top);
void curve_box(Editor &editor, const std::vector<Slot> &tracks, float width);
void curve_editor(Editor &editor, const std::vector<Slot> &tracks, const fleck_field &field);
void gradient_box(Editor &editor, const Slot &slot, float width);
void gradient_editor(Editor &editor, const Slot &slot);
bool color_box(const std::string &name, fleck_color *color, fleck_color_space space, bool alpha,
               float width);
bool style_switch(curve_style *style, float width);

#endif
