// Warns of the settings that no code read, so that an importer cannot drop one in silence.
//
// A setting is quiet only if fleck_setting found it, if it was skipped or is ignored by name, or if
// it has its default. Reading an object does not count as reading its members.
#ifndef FLECK_IMPORT_UNREAD_H
#define FLECK_IMPORT_UNREAD_H

#include "import/common/importer.h"

// It holds for everything inside the key too, such as the parts of a vector.
typedef struct fleck_key_default {
    const char *key;
    double value;
} fleck_key_default;

// A list of keys is names with spaces between them. A name may end in `*`, for any ending.
typedef struct fleck_key_rules {
    const char *ignored;               // the keys that have no effect on what is seen
    const fleck_key_default *defaults; // ends with a NULL key; may be NULL
    bool zero_is_default;              // of all other keys; if false, they always warn

    // Gives the one number that an object stands for, or false if it is no such object. May be
    // NULL.
    bool (*as_number)(const fleck_node *object, double *number);
} fleck_key_rules;

// Passes over these members, and all inside them, because the other settings leave them unused. "*"
// is all of them.
void fleck_setting_skip(fleck_importer *importer, const fleck_node *object, const char *keys);

bool fleck_setting_was_read(const fleck_importer *importer, const fleck_node *setting);

// Starts anew, for a format whose emitters share parts.
void fleck_forget_read_settings(fleck_importer *importer);

// The warnings name each setting by its path, which starts with `prefix`. Keys that start with "@"
// are the importer's own.
void fleck_warn_of_unread(fleck_importer *importer, const fleck_node *object, const char *prefix,
                          const fleck_key_rules *rules);

#endif
