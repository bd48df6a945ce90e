// The effect that is being edited: its tree, its history, and the last good effect it compiled to.
//
// Panels change the tree directly and call document_sync once a frame, which finds the change. So
// no edit can miss the history. In the tree every asset's path is absolute, which keeps undo, the
// clipboard and recovery true wherever the effect is saved; saving makes them relative.
#ifndef EDITOR_DOCUMENT_H
#define EDITOR_DOCUMENT_H

#include "common/folders.h"
#include "common/gallery.h"
#include "fleck/effect.h"
#include "outline.h"

typedef struct document {
    fleck_path path;   // absolute; empty until the effect has a file
    fleck_stamp stamp; // of that file, when it was last read or written

    // The work is {"effect": …, "materials": {PATH: …}}, and a step of history is its text.
    fleck_description *work;
    string_list history;
    int step;            // the one that undo would leave
    char *text, *saved;  // of the work, at the last sync and as it is on disk; `saved` may be NULL
    unsigned revision;   // grows with every change of the work
    unsigned generation; // grows whenever `shown` is replaced

    // Outside the history: "disk" holds the materials as their files have them, "muted" and "solo"
    // have emitters' names as keys, and "warnings" has places as keys.
    fleck_description *notes;

    struct outline outline; // of the tree as it was last compiled, with or without a fault

    fleck_description *assets; // what is compiled; it keeps the textures and meshes
    uint64_t asset_stamps;
    // The assets that it has used, and the files that it was imported from. Not its own file.
    fleck_inputs inputs;
    fleck_effect *effect, *shown; // the last good one, and that without the muted; or NULL
    fleck_error error;            // why the tree does not compile, or FLECK_OK
} document;

// An effect with no emitters. NULL if memory runs out.
document *document_create(int dimensions);
void document_destroy(document *doc);

fleck_node *document_root(const document *doc);
bool document_flat(const document *doc);
fleck_color_space document_color_space(const document *doc);
bool document_modified(const document *doc);
// The fields of a material that the effect uses, to be edited in place; or NULL.
fleck_node *document_material(const document *doc, const char *path);
// One of the objects in `notes`.
fleck_node *document_notes(const document *doc, const char *kind);
// What is wrong at a place or below it, without the file and the place; or NULL.
const char *document_fault(const document *doc, const char *place);

// Takes in what was changed. While a `gesture` lasts its changes gather into one step.
void document_sync(document *doc, bool gesture);
void document_compile(document *doc);
// Takes back all that was changed since the last sync, if that has brought in a fault. Then no node
// of the tree is valid any more.
bool document_keep_if_sound(document *doc, fleck_error *error);
// Makes the work as it stands the first step of the history.
void document_begin_history(document *doc);
void document_mark_saved(document *doc);

bool document_can_undo(const document *doc);
bool document_can_redo(const document *doc);
void document_undo(document *doc);
void document_redo(document *doc);

// `kind` is "muted" or "solo", and the name is a row's of the outline. A hidden emitter still runs
// and spawns; it is only not drawn.
bool document_marked(const document *doc, const char *kind, const char *emitter);
void document_mark(document *doc, const char *kind, const char *emitter, bool marked);
bool document_hides(const document *doc, const char *emitter);

// All that an output of the editor may not replace: the inputs, and the effect's own file. To be
// released.
fleck_inputs document_protected_files(const document *doc);

// Loads again the textures, meshes and unedited materials whose files have changed.
void document_refresh_assets(document *doc);

#endif
