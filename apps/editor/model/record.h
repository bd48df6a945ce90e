// Keeps a plain struct in a tree, by a table of its members.
#ifndef EDITOR_RECORD_H
#define EDITOR_RECORD_H

#include "fleck/description.h"

typedef enum member_kind {
    MEMBER_BOOL,
    MEMBER_NUMBER, // a double
    MEMBER_FLOAT,
    MEMBER_CHOICE, // an int
    MEMBER_PATH,   // a fleck_path
} member_kind;

// A table ends at one with no path.
typedef struct record_member {
    const char *path;
    member_kind kind;
    size_t offset;
    double min, max;
    const char *const *choices; // ends with NULL
} record_member;

#define RECORD_MEMBER(type, member, key, of_kind) \
    .path = (key), .kind = MEMBER_##of_kind, .offset = offsetof(type, member)

// A member stays as it is where the tree has nothing of its kind, and a number is held in its
// range.
void record_read(const fleck_node *node, const record_member *members, void *record);
void record_write(fleck_node *node, const record_member *members, const void *record);

#endif
