// The forms in which the editor shows a value, and conversions between them. Most stand for one
// fleck_syntax; two curves and separate axes are common nestings of those.
#ifndef EDITOR_VALUES_H
#define EDITOR_VALUES_H

#include "fleck/effect.h"

typedef enum value_kind { VALUE_SCALAR, VALUE_VECTOR, VALUE_COLOR } value_kind;

typedef enum value_form {
    FORM_CONSTANT,
    FORM_RANGE,
    FORM_CURVE, // of a colour: a gradient
    FORM_TWO_CURVES,
    FORM_PARTS, // a list whose axes or channels have forms of their own
    FORM_FROM_TO,
    FORM_PICK,
    FORM_SAMPLE,
    FORM_PARAMETER,
} value_form;

// What a value is, and what stands for it while it is left out.
typedef struct value_type {
    value_kind kind;
    double initial[4];
    fleck_color_space space;
} value_type;

// These look through {"value": …}, which only carries a `times`.
value_form value_form_of(const fleck_node *value);
bool value_is_vector(const fleck_node *value, const fleck_node *parameters);

// Keeps as much as the new form can hold, and `times`, `seed` and `comment`. A value that becomes
// FORM_PARAMETER takes the name `parameter`. FORM_PARTS makes three equal axes of a scalar.
void value_convert(fleck_node *value, const value_type *type, value_form form,
                   const char *parameter);

// Multiplies by a parameter or an attribute; NULL takes that away.
void value_set_times(fleck_node *value, const value_type *type, const char *name);

value_kind parameter_kind(const fleck_node *parameter);

#endif
