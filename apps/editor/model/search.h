// Finds modules and fields by their names, by their help, and by what other tools call them.
#ifndef EDITOR_SEARCH_H
#define EDITOR_SEARCH_H

#include "document.h"

// Whether a word of `text` begins as the query does. Case, spaces, "-" and "_" do not count.
bool search_mentions(const char *text, const char *query);
// The same for the name of a module or a field, or any of its other names.
bool search_names(const char *name, const char *query);
// Whether the field, or one within it, is wanted.
bool search_finds_field(const fleck_field *field, const char *query);
// The same, but not by those within it.
bool search_names_field(const fleck_field *field, const char *query);

// What can be added to an emitter: a module, one that is set up for a purpose, a render or a light.
typedef struct addition {
    const char *name, *help;
    const char *type;       // of a module, or "render" or "light"
    const char *members[2]; // JSON for 3D and for 2D, or NULL
} addition;

enum { MAX_ADDITIONS = 64 };

// Returns how many there are, the best first. An empty query finds all.
int search_additions(const char *query, addition found[MAX_ADDITIONS]);
// Writes the place of what it has added. Returns the index of the module, or -1 if it is none.
int addition_apply(document *doc, int emitter, const addition *chosen, fleck_path place);

#endif
