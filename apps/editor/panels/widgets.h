// The theme, and the controls that know nothing of effects.
#ifndef EDITOR_WIDGETS_H
#define EDITOR_WIDGETS_H

#define IMGUI_DEFINE_MATH_OPERATORS
#include <imgui.h>
#include <imgui_internal.h>

#include <cstdint>
#include <functional>
#include <string>

namespace theme
{
constexpr ImU32 rgb(unsigned hex, unsigned alpha = 255)
{
    return IM_COL32(hex >> 16U, (hex >> 8U) & 255U, hex & 255U, alpha);
}
constexpr ImU32 faded(ImU32 color, unsigned alpha)
{
    return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}
constexpr ImU32 chrome = rgb(0x121317), panel = rgb(0x1b1d23), card = rgb(0x252830),
                well = rgb(0x131519), raised = rgb(0x333743), hover = rgb(0x404654),
                line = rgb(0x30343d), text = rgb(0xe6e8ee), soft = rgb(0xa0a6b4),
                faint = rgb(0x787f8f), accent = rgb(0xff9548), on_accent = rgb(0x20130a),
                blue = rgb(0x62b4ff), danger = rgb(0xff6b6b), warning = rgb(0xf2c94c);
constexpr ImU32 axes[3] = {rgb(0xf26d6d), rgb(0x7ed477), rgb(0x62a0ff)};
ImU32 of_emitter(int index);
} // namespace theme

// A glyph of Font Awesome 4, and what stands for it where that is not installed.
struct Icon {
    const char *glyph, *plain;
};

namespace icon
{
constexpr Icon add = {"\uf067", "+"}, close = {"\uf00d", "x"}, more = {"\uf141", "..."},
               open = {"\uf107", "v"}, shut = {"\uf105", ">"}, reset = {"\uf0e2", "<"},
               redo = {"\uf01e", ">"}, play = {"\uf04b", ">"}, pause = {"\uf04c", "||"},
               rewind = {"\uf049", "|<"}, back = {"\uf048", "<"}, forward = {"\uf051", ">|"},
               shown = {"\uf06e", "o"}, hidden = {"\uf070", "-"}, solo = {"\uf192", "S"},
               move = {"\uf047", "W"}, turn = {"\uf021", "E"}, size = {"\uf065", "R"},
               drag_instance = {"\uf256", "T"}, circle = {"\uf1ce", "C"}, frame = {"\uf03d", "F"},
               grid = {"\uf00a", "G"}, bounds = {"\uf096", "[]"}, bloom = {"\uf185", "B"},
               overdraw = {"\uf24d", "O"}, outline = {"\uf1b2", "H"}, dice = {"\uf074", "?"},
               folder = {"\uf07b", "/"}, file = {"\uf016", ""}, up = {"\uf062", "^"},
               home = {"\uf015", "~"}, warning = {"\uf071", "!"}, check = {"\uf00c", "x"},
               settings = {"\uf1de", ""}, start = {"\uf005", ""}, emission = {"\uf0e7", ""},
               render = {"\uf1fc", ""}, magic = {"\uf0d0", ""}, game = {"\uf11b", ""},
               trash = {"\uf014", "x"}, flame = {"\uf06d", "*"}, stage = {"\uf03e", "St"},
               search = {"\uf002", ""}, bookmark = {"\uf02e", "P"}, loop = {"\uf079", "L"},
               effect = {"\uf1b3", "E"}, gauge = {"\uf0e4", ""}, levels = {"\uf012", ""},
               edit = {"\uf08e", ">"}, zoom_out = {"\uf010", "-"};
}

// theme.cpp

// Loads the fonts and sets the style of a new context. `density` is the pixels to a point.
void theme_apply(float scale, float density);
// Only the letters that have been shown are in the fonts. The first notes a text's, and the second
// adds those that are new, between frames, and says whether there were any.
void want_letters(const char *text);
bool load_wanted_letters();
// A length that was designed at a scale of 1.
float px(float length);
void draw_icon(Icon symbol, ImVec2 center, ImU32 color, float size = 13);
void draw_title(ImVec2 at, ImU32 color, const std::string &words, float size = 15);
float title_width(const std::string &words);

// widgets.cpp

template <typename... Arguments> std::string format(const char *pattern, Arguments... arguments)
{
    char words[2048];
    ImFormatString(words, sizeof words, pattern, arguments...);
    return words;
}

// "limit_speed" as "Limit speed".
std::string caption(const char *name);
ImTextureID texture_id(unsigned texture);

// Lists a control for `--map`, if it can be seen. The first is the item that was just made.
void record_control(const std::string &name);
void record_control_at(const std::string &name, ImVec2 at);
// The context's list of them, or NULL if none is kept.
std::string *control_map();

// Users' words go through these, in which "%" and "##" mean nothing.
void draw_text(ImVec2 at, float width, ImU32 color, const std::string &words);
void draw_text_right(ImVec2 end, ImU32 color, const std::string &words);
void paragraph(ImU32 color, const std::string &words, float width = 0);
void tooltip(const std::string &words, const std::string &details = "");
bool menu_item(const std::string &words, bool checked = false, const char *shortcut = nullptr,
               bool enabled = true);

// The name is its id, its entry in the map, and its tooltip unless there is a `tip`.
bool icon_button(Icon symbol, const std::string &name, bool on = false, const char *tip = nullptr,
                 float side = 24);
bool button(const char *label, bool primary = false, float width = 0);
bool check_box(const std::string &name, bool *value);
// A frame that opens the popup of the same name; end that with ImGui::EndPopup.
bool begin_choice(const std::string &name, const std::string &shown, float width);
// One of `labels`, which ends with NULL, side by side.
bool segments(const char *const *labels, int *chosen, float width);

struct Limits {
    double min = -1e9, max = 1e9;
    double grain = 1; // the size of value that a drag is paced for, while the value is smaller
    bool whole = false;
};

// Drag it, or click and type a number or a sum. `mark` is the colour of a line at its left, or 0.
bool number_box(const std::string &name, double *value, const Limits &limits, const char *unit,
                float width, ImU32 mark = 0);
// What a number box has just applied, if that goes on from its value, as "*2" does; or "".
std::string take_typed_operation();
// A bar from `min` to `max`, with a number box beside it. `paint` gives its colour along the way.
bool slider(const std::string &name, double *value, double min, double max, const Limits &limits,
            const char *unit, float width, const std::function<ImU32(double)> &paint = nullptr);
// True when an edit is finished; `live`, at every key.
bool text_box(const std::string &name, std::string *words, float width, const char *hint = "",
              bool live = false);

void draw_checker(ImVec2 min, ImVec2 max);

// A rounded panel that floats over the viewport. Always end it.
void begin_float(const char *name, ImVec2 at, ImVec2 size);
void end_float();

#endif
