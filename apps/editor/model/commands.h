// The edits that are more than setting a value. None changes the random draws of what it leaves.
// Those that add something return its index, or -1.
#ifndef EDITOR_COMMANDS_H
#define EDITOR_COMMANDS_H

#include "document.h"

int emitter_count(const document *doc);
fleck_node *emitter_at(const document *doc, int index);
const char *emitter_name(const document *doc, int index);
int emitter_find(const document *doc, const char *name); // or -1

typedef enum emitter_kind { EMITTER_STREAM, EMITTER_BURST, EMITTER_MESH } emitter_kind;

int emitter_add(document *doc, emitter_kind kind);
// Appends a copy of `source`, which may be NULL, under the first free name that begins as `wish`.
int emitter_append(document *doc, const fleck_node *source, const char *wish);
bool emitter_rename(document *doc, int index, const char *name, fleck_error *error);
// The modules that spawn into it go too.
void emitter_remove(document *doc, int index);

int module_add(document *doc, int emitter, const fleck_table *type);
int module_append(fleck_node *emitter, const fleck_node *source);
int module_duplicate(fleck_node *emitter, int index);
void module_move(fleck_node *emitter, int index, int to);
void module_remove(fleck_node *emitter, int index);

// Keeps the fields that the new type has too.
void shape_set_type(fleck_node *emitter, const fleck_table *type, bool flat);

// Appends a render, which is made of the members of `json`.
int render_add(fleck_node *emitter, const char *json);
// Makes the mesh at `path` one of numbers, of a shape of fleck_mesh_table, and keeps what applies.
void mesh_set_shape(fleck_node *owner, const char *path, const char *shape);

// Puts an effect file inside this one. It is refused if the two would not compile together.
int part_add(document *doc, const char *path, fleck_error *error);
// The modules that spawn into it go too.
void part_remove(document *doc, int index);

// Takes out the value that does not compile: an unknown key, or else what stands at the fault's
// place. False if that is not one value.
bool document_remove_fault(document *doc);

#endif
