// The edits that are more than setting a value. None changes the random draws of what it leaves.
// Those that add something return its index, or -1.
#ifndef EDITOR_COMMANDS_H
#define EDITOR_COMMANDS_H

#include "document.h"

int emitter_count(const document *doc);
fleck_node *emitter_at(const document *doc, int index);
const char *emitter_name(const document *doc, int index);

int emitter_add(document *doc);
int emitter_duplicate(document *doc, int index);
// `text` is an effect file, such as emitter_copy gives; its emitters are added.
int emitter_paste(document *doc, const char *text, fleck_error *error);
// The emitter with the parameters that it uses, as text to be freed.
char *emitter_copy(const document *doc, int index);
bool emitter_rename(document *doc, int index, const char *name, fleck_error *error);
// The modules that spawn into it go too.
void emitter_remove(document *doc, int index);

int module_add(document *doc, int emitter, const fleck_table *type);
int module_duplicate(fleck_node *emitter, int index);
void module_move(fleck_node *emitter, int index, int to);
void module_remove(fleck_node *emitter, int index);

// Keeps the fields that the new type has too.
void shape_set_type(fleck_node *emitter, const fleck_table *type, bool flat);

// Takes out the value that does not compile: an unknown key, or else what stands at the fault's
// place. False if that is not one value.
bool document_remove_fault(document *doc);

// Adds a member of `parameters` or `attributes` under a name that is free, and returns it.
fleck_node *named_add(fleck_node *owner, const char *path, const char *stem);
// Renames such a member, and its uses under `scope`. False if the name is empty or taken.
bool named_rename(fleck_node *scope, const fleck_node *object, int index, const char *name);

#endif
