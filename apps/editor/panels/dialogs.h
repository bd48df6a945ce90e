// The modal window: dialogs.cpp and bake_dialog.cpp.
#ifndef EDITOR_DIALOGS_H
#define EDITOR_DIALOGS_H

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

struct Editor;

enum class Dialog : uint8_t { None, Gallery, Browse, Unsaved, Recover, Bake, Message, Shortcuts };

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
    std::string checked_output, refusal; // why that name cannot be written, if it cannot
    std::string allowed;                 // a file that may be replaced without asking
    int kind = 0, camera = 0;
    double width = 256, height = 256, fps = 30, frames = 0, columns = 0, start = 0;
    bool loop = false, transparent = true, bloom = false;
    bool running = false, cancelled = false;
    double fraction = 0, shown_at = 0;
};

void dialogs(Editor &editor);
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
void run_bake(Editor &editor);

#endif
