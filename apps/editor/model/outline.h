// An effect as a tree of rows: emitters with their sub-emitters below them, and then each effect
// inside it with its own.
#ifndef EDITOR_OUTLINE_H
#define EDITOR_OUTLINE_H

#include "common/string_list.h"
#include "fleck/effect.h"

typedef struct outline_row {
    const char *name;  // as the compiled effect has it; an inner effect's ends in "/"
    const char *label; // without the names of the effects around it
    const char *file;  // of an inner effect; NULL for an emitter
    int depth;
    int emitter; // its index, if it is one of the outermost file's own; or -1
    int part;    // the item of that file's `effects` that it is, or lies in; or -1
} outline_row;

// Start from {0}.
typedef struct outline {
    outline_row *rows;
    int count;
    fleck_buffer storage;
    string_list texts;
    fleck_description *files; // the inner effects that have been read, by their paths
} outline;

void outline_build(outline *tree, const fleck_node *root);
void outline_release(outline *tree);
// The tree of an inner effect, with absolute paths; or NULL. A file is read once until the outline
// is released.
const fleck_node *outline_file(outline *tree, const char *path);

// Whether a name is `name`, or that of an inner effect which holds it.
bool name_covers(const char *outer, const char *name);

typedef bool outline_filter(const void *user, const char *emitter);

// Has the description draw none of the emitters that `hides` picks. They still run and spawn. It
// must have compiled. Returns whether there were any.
bool outline_hide(outline *tree, fleck_description *description, outline_filter *hides,
                  const void *user);
// Removes the assets that hiding added.
void outline_unhide(fleck_description *description);

#endif
