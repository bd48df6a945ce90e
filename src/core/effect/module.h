// What a module or a shape is to the reader: a table, a phase and a plan. Its kernel is apart.
#ifndef FLECK_MODULE_H
#define FLECK_MODULE_H

#include "table.h"

struct fleck_reader;

// Checks what was read and asks the emitter for what the kernel will need.
typedef bool fleck_plan_function(void *data, fleck_emitter *emitter, struct fleck_reader *reader);

typedef struct fleck_module_type {
    fleck_table table;
    fleck_phase phase;
    unsigned needs;
    unsigned ties, ties_in_world; // the second if its `space` is `world`
    fleck_plan_function *plan;    // or NULL
} fleck_module_type;

typedef struct fleck_shape_type {
    fleck_table table;
    bool spaced;               // its struct begins with a fleck_spacing
    fleck_plan_function *plan; // or NULL
} fleck_shape_type;

// The modules and shapes that an effect may name.
typedef struct fleck_catalog {
    const fleck_module_type *const *modules;
    const fleck_shape_type *const *shapes;
    int module_count, shape_count;
} fleck_catalog;

fleck_effect *fleck_compile_effect(const fleck_catalog *catalog, fleck_description *description,
                                   const fleck_effect_definition *definition, fleck_error *error);

#endif
