// The one table of the forms that a value can take (fleck_syntax in fleck/fields.h), as the reader
// uses it. A new form is a row there, and a case in read_scalar.c or read_color.c.
#ifndef FLECK_FORMS_H
#define FLECK_FORMS_H

#include "reader.h"

// The one form of a value that is an object. Refuses unknown keys, and no form or several.
bool fleck_read_syntax(fleck_reader *reader, const fleck_node *node, fleck_value_kind kind,
                       const fleck_syntax **form);

// Reads the first key of a modifier that is a choice. `choice` is 0 if the key is left out.
bool fleck_read_modifier_choice(fleck_reader *reader, const fleck_node *node, fleck_syntax_id id,
                                int *choice);

// In the order of their rows' choices.
enum { FLECK_INTERPOLATION_LINEAR, FLECK_INTERPOLATION_STEP, FLECK_INTERPOLATION_SMOOTH };
enum { FLECK_DRIVER_LIFE, FLECK_DRIVER_SPEED };

#endif
