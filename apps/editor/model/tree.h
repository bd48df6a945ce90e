// Reads an effect's tree by the field tables.
#ifndef EDITOR_TREE_H
#define EDITOR_TREE_H

#include "fleck/effect.h"

// Each gives NULL if there is none.
const fleck_field *table_field(const fleck_table *table, const char *name);
// The table of a shape's or a module's own type; `field` is the one that holds it.
const fleck_table *type_table(const fleck_field *field, const fleck_node *object);
const fleck_table *emitter_table(void);
const fleck_field *emitter_field(const char *name);

const char *node_text_at(const fleck_node *node, const char *path, const char *otherwise);
double node_number_at(const fleck_node *node, const char *path, double otherwise);
// A member by its exact key, which may hold any character.
fleck_node *node_member(const fleck_node *object, const char *key);
bool node_equals(const fleck_node *a, const fleck_node *b);
// As JSON, to be freed; NULL if memory runs out.
char *node_print(const fleck_node *node);

// Sets the members of a JSON object in `object`.
void node_lay_over(fleck_node *object, const char *json);

// Where a list is expected, a lone object is a list of one.
int items_count(const fleck_node *items);
fleck_node *items_at(const fleck_node *items, int index);
// Makes a true list of what stands at `path`, and returns it.
fleck_node *items_as_list(fleck_node *node, const char *path);

const double *field_initial(const fleck_field *field, bool flat);
// The nearest number in the field's range.
double field_hold(const fleck_field *field, double value);
// The index of the choice that `object` makes, or else of the default.
int field_choice(const fleck_field *field, const fleck_node *object, bool flat);
// Whether a field's `when` holds among its siblings.
bool field_applies(const fleck_table *table, const fleck_field *field, const fleck_node *object,
                   bool flat);
// Writes what a field is while it is left out. False for one that has no such value.
bool field_write_default(const fleck_field *field, fleck_node *node, const char *path, bool flat);
// Writes a first value, for a field that is required or has just been switched on.
void field_start(const fleck_field *field, fleck_node *node, const char *path, bool flat);
void table_start(const fleck_table *table, fleck_node *object, bool flat);

// Visits each value under `object` whose field is of a plain kind, by `table`.
typedef void field_visitor(void *user, const fleck_field *field, fleck_node *value);
void tree_visit(fleck_node *object, const fleck_table *table, field_visitor *visit, void *user);

// Makes the paths of assets absolute, or relative again, for a tree that is stored in `file`.
// Paths that begin with `kept`, if it is not NULL, stay absolute.
void tree_resolve_paths(fleck_node *object, const fleck_table *table, const char *file);
void tree_relate_paths(fleck_node *object, const fleck_table *table, const char *file,
                       const char *kept);
bool is_builtin(const char *asset);

#endif
