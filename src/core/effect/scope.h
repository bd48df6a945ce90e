// An effect is read from a tree of files: its own, and those that it names under `effects`. Their
// emitters and parameters go into one list each, a file's own before those of the files within it.
#ifndef FLECK_SCOPE_H
#define FLECK_SCOPE_H

#include "reader.h"

// One use of one file. Its nodes last only while the effect is read.
typedef struct fleck_scope {
    struct fleck_scope *parent; // NULL for the effect's own file
    struct fleck_scope *next;   // depth first
    const fleck_node *root;
    const fleck_node *use; // the item of its parent's `effects`
    const char *use_place; // of that item
    const char *path;      // from the outermost file's folder
    const char *prefix;    // of its emitters' and parameters' names: "" or "NAME/"
    int depth;
    int first_emitter, emitter_count;

    // The parameters by its own names, and the effect's that each stands for.
    int parameter_count;
    const char **parameter_names;
    int *parameter_indices;

    // With those of all the files around it.
    fleck_placement placement;
    const fleck_grade *grade;
    double speed;
    double delay; // in the instance's seconds
} fleck_scope;

// Fetches the files, and refuses cycles and what is past a limit. Sets the reader's scope to the
// first, makes room for all parameters, and names all emitters.
bool fleck_open_scopes(fleck_reader *reader, const fleck_node *root);
// Reads all that they hold.
bool fleck_read_scopes(fleck_reader *reader);

// Moves the reader to the top of a scope's file, or to a place in it.
void fleck_enter_scope(fleck_reader *reader, fleck_scope *scope, const char *place);
// Moves it to an emitter, in whichever file.
void fleck_enter_emitter(fleck_reader *reader, int index);

// A member that is a list, or a lone object for a list of one.
int fleck_item_count(const fleck_node *list);
const fleck_node *fleck_item_at(const fleck_node *list, int index);

// `prefix` and `name` as one text that lives as long as the effect.
const char *fleck_arena_join(fleck_reader *reader, const char *prefix, const char *name);

#endif
