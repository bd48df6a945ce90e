// An effect's parameters and an emitter's attributes, and the values that use them by name.
#ifndef EDITOR_NAMES_H
#define EDITOR_NAMES_H

#include "document.h"

// `list` is "parameters" with the root as `owner`, or "attributes" with an emitter.

// Adds a member under a name that is free, and returns it.
fleck_node *named_add(fleck_node *owner, const char *list, const char *stem);
// Renames a member and its uses, those in expressions and materials too.
bool named_rename(document *doc, fleck_node *owner, const char *list, int index, const char *name,
                  fleck_error *error);
// Each use takes the member's value instead, so the effect looks as it did. Returns how many there
// were.
int named_remove(document *doc, fleck_node *owner, const char *list, int index);

// Gives `to` the members of `from` that `user` needs and `to` lacks.
void named_bring(fleck_node *to, const fleck_node *from, const char *list, const fleck_node *user);

#endif
