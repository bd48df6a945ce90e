// The inspector's rows: field_rows.cpp, value_rows.cpp and asset_rows.cpp.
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

struct Thumbnail {
    unsigned texture = 0;
    int size[2] = {0, 0};
    fleck_stamp stamp = {};
};

// Draws the label, and returns the width that is left for the value. With `resets`, the label
// offers to leave the value out.
float begin_row(Editor &editor, const NodeRef &ref, const std::string &label,
                const fleck_field *field, bool resets = true);
// Says what is wrong with the value, if anything is.
void end_row(const Editor &editor, const NodeRef &ref);
float row_width();
NodeRef emitter_ref(const Editor &editor, int index);
void defer_removal(Editor &editor, const NodeRef &ref);
Limits limits_of(const Editor &editor, const fleck_field &field);
// A line that folds what follows it.
bool fold(const std::string &place, const std::string &label, bool open);
// A quiet button across the row.
bool add_button(const std::string &name, const char *label);

// A flag of the editor's own for a field: its value has no form but the constant.
constexpr unsigned FIELD_PLAIN = 1U << 30U;

using FieldFilter = std::function<bool(const fleck_field &)>;
void table_rows(Editor &editor, const NodeRef &object, const fleck_table &table,
                const FieldFilter &wanted = nullptr);
void field_row(Editor &editor, const NodeRef &object, const fleck_field &field);
void value_row(Editor &editor, const NodeRef &ref, const std::string &label,
               const fleck_field &field, bool resets = true);
// `count` numbers side by side, which are `initial` while they are left out.
void numbers_box(const NodeRef &ref, int count, const double *initial, const Limits &limits,
                 float width);
void asset_row(Editor &editor, const NodeRef &object, const fleck_field &field);
const Thumbnail &thumbnail(Editor &editor, const std::string &name);

#endif
