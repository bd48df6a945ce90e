// The text of an expression: the names in it, and what a name that is being typed may become.
#ifndef EDITOR_EXPRESSIONS_H
#define EDITOR_EXPRESSIONS_H

#include "file/internal.h"

// Whether an expression could read something of that name.
bool expression_can_name(const char *name);
// Counts the uses of a value's name. With a `result`, appends the text with `to` in their place.
int expression_replace(const char *text, const char *name, const char *to, fleck_text *result);

// The offset in bytes of a column of fleck_expression_check.
size_t expression_offset(const char *text, int column);

enum { MAX_COMPLETIONS = 64 };

typedef struct completions {
    size_t start, end; // of the word at the cursor, which may be empty
    int count;
    const char *names[MAX_COMPLETIONS]; // they last until the tree is changed
} completions;

// The names that begin as the text does before `cursor`. The rest is as for fleck_expression_name.
void expression_complete(const fleck_node *root, const char *place, const fleck_field *field,
                         const char *text, size_t cursor, completions *found);
// How a built-in name is used and what it gives, or NULL for any other.
const char *expression_help(const char *name);
bool expression_is_function(const char *name);

#endif
