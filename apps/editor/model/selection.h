// The emitters that are being edited together. The panels show and change the lead alone, and each
// sync carries what was changed in it, and nothing else, over to the rest.
#ifndef EDITOR_SELECTION_H
#define EDITOR_SELECTION_H

#include "document.h"

// Start from {0}, and then select.
typedef struct selection {
    int lead;                        // an emitter, or -1
    bool chosen[FLECK_MAX_EMITTERS]; // the lead among them

    // The lead as it was at the last sync.
    fleck_description *before;
    unsigned revision;
    int emitter_count;
} selection;

void selection_release(selection *emitters);
// Selects one alone, or with -1 none.
void selection_set(selection *emitters, int index);
// Adds one as the lead.
void selection_add(selection *emitters, int index);
// The same, or takes it out if it is there and is not the only one.
void selection_toggle(selection *emitters, int index);
// Adds the rows of the outline from the lead's to this emitter's.
void selection_extend(selection *emitters, const document *doc, int index);
int selection_count(const selection *emitters);

// How the lead's numbers were changed. All zeros gives the rest the lead's new values.
typedef struct selection_change {
    bool by_offset;        // the rest move by as much, as under a handle
    const char *operation; // or NULL; a sum such as "*2", which goes on from each one's own
} selection_change;

// Stands for document_sync.
void selection_sync(selection *emitters, document *doc, bool gesture, selection_change how);
// Gives the rest what the lead has at a place.
void selection_unify(selection *emitters, document *doc, const char *place);

// Whether another of them has something else at a place of the lead's, such as
// "emitters[2].modules[0].scale". Modules are matched by their type.
bool selection_differs(const selection *emitters, const document *doc, const char *place);

#endif
