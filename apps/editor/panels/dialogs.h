// The modal window: dialogs.cpp and bake_dialog.cpp.
#ifndef EDITOR_DIALOGS_H
#define EDITOR_DIALOGS_H

#include "model.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

struct Editor;

enum class Dialog : uint8_t {
    None,
    Gallery,
    Browse,
    Unsaved,
    Recover,
    Bake,
    Message,
    Shortcuts,
    Warnings,
    Name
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
    bake_settings settings = {};
    std::string problem;
    std::string checked_output, refusal; // why that name cannot be written, if it cannot
    std::string allowed;                 // a file that may be replaced without asking
    bool running = false, cancelled = false;
    double fraction = 0, shown_at = 0;

    // The preview is a bake too, of smaller frames.
    std::vector<unsigned> frames;
    uint64_t previewed = 0; // a hash of the settings that they show
    bool previewing = false;
    int width = 1, height = 1, count = 0, columns = 1; // of the real frames
    int shows_sheet = 0;
};

// A preset that waits for its name.
struct Naming {
    Tree clip;
    std::string name, problem;
    bool fresh = true;
};

void dialogs(Editor &editor);
// As designed, or what the window has room for.
float dialog_width(float width);
void dialog_title(const std::string &title, float width);
// Right-aligned; returns the index of the one that was pressed, or -1. Enter presses the last.
int dialog_buttons(const Editor &editor, const std::vector<const char *> &labels);
// With a `name` it asks where to save. `folder` may be empty for the document's.
void browse(Editor &editor, const std::string &title, const std::string &suffixes,
            const std::string &name, const std::function<void(const std::string &)> &chosen,
            const std::string &folder = "");
void draw_gallery_thumbnail(Editor &editor);
void open_bake_dialog(Editor &editor);
void bake_dialog(Editor &editor);
// Makes the bake or its preview, if one is due, and keeps the window alive meanwhile.
void run_bake(Editor &editor);

#endif
