// The inspector's rows: the files that end in rows.cpp, and expression_box.cpp.
#ifndef EDITOR_ROWS_H
#define EDITOR_ROWS_H

#include "model.h"
#include "widgets.h"

#include <functional>
#include <string>
#include <vector>

struct Editor;

// Where a value stands, or would stand if it were not left out.
struct NodeRef {
    fleck_node *root;
    std::string path;  // from `root`
    std::string place; // as errors give it; it also names the control

    fleck_node *node() const;
    fleck_node *make() const;
    NodeRef operator/(const std::string &key) const;
    NodeRef operator[](int index) const;
};

// A value or a module that can be copied, and pasted over.
struct Target {
    NodeRef ref = {};
    fleck_field field = {}; // with no name for a module
    int module = -1;
    unsigned revision = 0; // of the document, after which `ref` may not hold
};

struct Thumbnail {
    unsigned texture = 0;
    int size[2] = {0, 0};
    fleck_stamp stamp = {};
};

// Draws the label, and returns the width that is left for the value. With `resets`, the label
// offers to leave the value out.
float begin_row(Editor &editor, const NodeRef &ref, const std::string &label,
                const fleck_field *field, bool resets = true);
// The same for what is no part of the effect.
float begin_plain_row(const std::string &label, const std::string &help = "", bool bright = false);
// Says what is wrong with the value, if anything is.
void end_row(const Editor &editor, const NodeRef &ref);
float row_width();
NodeRef emitter_ref(const Editor &editor, int index);
NodeRef part_ref(const Editor &editor, int index);
void defer_removal(Editor &editor, const NodeRef &ref);
Limits limits_of(const Editor &editor, const fleck_field &field);
// Its name, unit and range, for a tooltip.
std::string describe(const fleck_field &field);
// A line that folds what follows it.
bool fold(const std::string &place, const std::string &label, bool open);
// A quiet button across the row.
bool add_button(const std::string &name, const char *label);

// A flag of the editor's own for a field: its value has no form but the constant.
constexpr unsigned FIELD_PLAIN = 1U << 30U;
// Or none but the constant and the parameter.
constexpr unsigned FIELD_SETTING = 1U << 29U;

// Whether a word is one of several that have spaces between them.
bool is_among(const std::string &word, const std::string &words);
bool is_within(const std::string &place, const std::string &outer);

using FieldFilter = std::function<bool(const fleck_field &)>;
void table_rows(Editor &editor, const NodeRef &object, const fleck_table &table,
                const FieldFilter &wanted = nullptr);
// A render or a material, in sections.
void look_rows(Editor &editor, const NodeRef &object, const fleck_table &table,
               const FieldFilter &wanted = nullptr);
void field_row(Editor &editor, const NodeRef &object, const fleck_field &field);
void value_row(Editor &editor, const NodeRef &ref, const std::string &label,
               const fleck_field &field, bool resets = true);
// The arrow that ends a value's row.
void form_button(Editor &editor, const NodeRef &ref, const fleck_field &field);
// `count` numbers side by side, which are `initial` while they are left out.
void numbers_box(const NodeRef &ref, int count, const double *initial, const Limits &limits,
                 float width);
void asset_row(Editor &editor, const NodeRef &object, const fleck_field &field);
void draw_thumbnail(Editor &editor, const std::string &name, ImVec2 at, float side);
void expression_box(Editor &editor, const NodeRef &value, const fleck_field &field, float width);

// The effect's parameters or an emitter's attributes.
void named_rows(Editor &editor, const NodeRef &owner, const fleck_field &field);
// What an effect sets of the parameters of one inside it.
void setting_rows(Editor &editor, const NodeRef &part);
// What a game may change, which is tried here and not saved.
void trial_rows(Editor &editor);
void detail_trial_rows(Editor &editor);
bool has_trials(const Editor &editor);

// It has no texture yet if this frame has had its share of making them.
const Thumbnail &thumbnail(Editor &editor, const std::string &name);

#endif
