// Field tables say what an effect may hold. Reading, checking, tidy saving, the schema, the
// reference and the editor's widgets all come from them. A game's own module brings its own.
#ifndef FLECK_FIELDS_H
#define FLECK_FIELDS_H

#include "fleck/description.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fleck_field_kind {
    FLECK_FIELD_BOOL,
    FLECK_FIELD_INTEGER,
    FLECK_FIELD_NUMBER,     // one plain number
    FLECK_FIELD_NUMBERS,    // `count` plain numbers in a list
    FLECK_FIELD_CHOICE,     // one of `choices`; `initial` is its index
    FLECK_FIELD_SCALAR,     // a constant, range, curve, band, from-to or parameter
    FLECK_FIELD_VECTOR,     // two or three scalars, or a vector parameter; two if `count` is 2
    FLECK_FIELD_SIZE,       // a scalar for all axes, or a vector
    FLECK_FIELD_COLOR,      // any colour form
    FLECK_FIELD_TEXT,       // a game's module may use the kinds above this one
    FLECK_FIELD_SEED,       // a word or a number
    FLECK_FIELD_EMITTER,    // the name of an emitter of the same effect
    FLECK_FIELD_IMAGE,      // a path or "builtin:NAME"
    FLECK_FIELD_MESH,       // the same, or an object that holds fleck_mesh_table()
    FLECK_FIELD_MATERIAL,   // the path of a file that holds fleck_material_table()
    FLECK_FIELD_POINTS,     // a list of [x, y] or [x, y, z], plain numbers
    FLECK_FIELD_GROUP,      // an object that holds `table`
    FLECK_FIELD_LIST,       // a list of objects that hold `table`; a lone object is a list of one
    FLECK_FIELD_SHAPE,      // an object with a shape's `type` and fields, and those of `table`
    FLECK_FIELD_MODULES,    // a list of objects with a module's `type` and fields, and `table`'s
    FLECK_FIELD_PARAMETERS, // an object of named numbers, vectors and colours
    FLECK_FIELD_ATTRIBUTES, // an object of named scalars
    FLECK_FIELD_FREE,       // anything: kept by tools, ignored by the engine
    FLECK_FIELD_SCALARS,    // a list of up to `count` scalars
    FLECK_FIELD_EFFECT,     // the path of an effect file
} fleck_field_kind;

typedef enum fleck_field_flag {
    FLECK_FLAG_REQUIRED = 1,
    FLECK_FLAG_OPTIONAL = 2,   // leaving it out means something that no value does
    FLECK_FLAG_DEFAULT_2D = 4, // in a 2D effect the default is `initial_2d`
    FLECK_FLAG_HAS_MIN = 8,
    FLECK_FLAG_HAS_MAX = 16,
    FLECK_FLAG_UNIFORM = 32, // one value for all particles: constants and parameters only
    FLECK_FLAG_RAMP = 64,    // a colour that is plain, a gradient or a from-to, with no parameters
} fleck_field_flag;

typedef struct fleck_table fleck_table;

typedef struct fleck_field {
    const char *name;
    fleck_field_kind kind;
    unsigned flags;
    const char *unit; // or NULL
    const char *help; // one line
    double initial[4], initial_2d[4];
    const char *initial_text; // the default of a text or an asset, or NULL
    double min, max;
    int count;
    const char *const *choices; // ends with NULL
    const fleck_table *table;
    // For tools: "type=trail|ribbon" says that it matters only while that sibling has such a value.
    const char *when;
    size_t reserved[4]; // leave at zero
} fleck_field;

struct fleck_table {
    const char *name;
    const char *help;
    const fleck_field *fields;
    int field_count;
    size_t reserved[2]; // leave at zero
};

FLECK_API const fleck_table *fleck_effect_table(void); // the root; the rest hangs from it
FLECK_API const fleck_table *fleck_material_table(void);
FLECK_API const fleck_table *fleck_mesh_table(void);
FLECK_API const fleck_table *fleck_shape_table(int index);  // NULL past the last
FLECK_API const fleck_table *fleck_module_table(int index); // the built-in ones; NULL past the last

// The syntax of values. A scalar, a vector or a colour is a constant, or an object that holds the
// keys of one form, such as {"min": 1, "max": 2}, and any modifiers, such as "times".
typedef enum fleck_value_kind {
    FLECK_VALUE_SCALAR = 1,
    FLECK_VALUE_VECTOR = 2,
    FLECK_VALUE_COLOR = 4,
} fleck_value_kind;

// Later releases add more.
typedef enum fleck_syntax_id {
    FLECK_SYNTAX_WRAPPED,
    FLECK_SYNTAX_FROM_TO,
    FLECK_SYNTAX_RANGE,
    FLECK_SYNTAX_CURVE,
    FLECK_SYNTAX_GRADIENT,
    FLECK_SYNTAX_PICK,
    FLECK_SYNTAX_SAMPLE,
    FLECK_SYNTAX_PARAMETER,
    FLECK_SYNTAX_INTERPOLATION,
    FLECK_SYNTAX_BY,
    FLECK_SYNTAX_TIMES,
    FLECK_SYNTAX_SEED,
    FLECK_SYNTAX_CLAMP,
    FLECK_SYNTAX_EXPRESSION,
} fleck_syntax_id;

typedef enum fleck_key_kind {
    FLECK_KEY_VALUE,   // another value of the same kind
    FLECK_KEY_VALUES,  // a list of those
    FLECK_KEY_CURVE,   // a list of [x, y] or [x, y, slope_in, slope_out]
    FLECK_KEY_MARKERS, // a list of [x, colour]
    FLECK_KEY_PAIR,    // two numbers
    FLECK_KEY_CHOICE,  // one of `choices`; left out, the first
    FLECK_KEY_TEXT,
    FLECK_KEY_SEED, // a word or a number
} fleck_key_kind;

typedef struct fleck_syntax_key {
    const char *name;
    fleck_key_kind kind;
    const char *const *choices; // ends with NULL
} fleck_syntax_key;

// A form or a modifier.
typedef struct fleck_syntax {
    fleck_syntax_id id;
    bool is_modifier;
    bool takes_curve;         // a `curve` beside its keys is part of it
    unsigned kinds;           // the fleck_value_kind bits of the values that may have it
    fleck_syntax_key keys[4]; // ends at one with no name
    const char *example, *help;
} fleck_syntax;

FLECK_API const fleck_syntax *fleck_syntax_at(int index); // NULL past the last

// The first form, among those for any of `kinds`, of which a value holds a key. NULL if there is
// none, as for a constant.
FLECK_API const fleck_syntax *fleck_syntax_of(const fleck_node *value, unsigned kinds);

#define FLECK_MAX_EXPRESSION 1024 // characters

// These two are for an expression that is being typed, as the value of `field` at a `place` such as
// "emitters[0].start.size" under an effect's `root`. The effect need not be valid.
//
// Returns 0 if it is sound; otherwise the column of the fault, from 1, with its cause in `error`.
FLECK_API int fleck_expression_check(const fleck_node *root, const char *place,
                                     const fleck_field *field, const char *text,
                                     fleck_error *error);
// The names that it may use: attributes, parameters, built-in values and then functions. NULL past
// the last. A name lasts until the tree is changed.
FLECK_API const char *fleck_expression_name(const fleck_node *root, const char *place,
                                            const fleck_field *field, int index);

// The most particles in a block.
#define FLECK_BLOCK 256

typedef enum fleck_stage {
    FLECK_STAGE_BIRTH,      // once for each particle, after its shape and start values
    FLECK_STAGE_MOVE,       // in every step, after the forces and before collisions
    FLECK_STAGE_APPEARANCE, // when drawn: what it writes is shown and not stored
} fleck_stage;

// What a module writes besides position, velocity and lifetime.
typedef enum fleck_writes {
    FLECK_WRITES_SIZE = 1,
    FLECK_WRITES_COLOR = 2,
    FLECK_WRITES_ROTATION = 4,
    FLECK_WRITES_FRAME = 8,
} fleck_writes;

// Some particles of one emitter, in the space in which it simulates. Arrays that the module did
// not ask for by `writes` are NULL. At FLECK_STAGE_APPEARANCE only those arrays may be written.
typedef struct fleck_block {
    int count;
    float *position[3];
    float *velocity[3];
    float *lifetime; // lower it to the age to end a particle
    const float *age;
    const float *step;   // the seconds that each particle has just lived through
    const uint32_t *key; // for fleck_random
    float *size[3];
    float *color[4];
    float *rotation; // degrees
    float *frame;
    uint64_t instance_user;
} fleck_block;

// Writes a field's value for each particle to `values`, which has room for FLECK_BLOCK.
// `field` is its index in the module's table; `part` picks an axis or a channel.
FLECK_API void fleck_block_field(const fleck_block *block, int field, int part, float *values);

// One of the emitter's `attributes`, or NULL.
FLECK_API float *fleck_block_attribute(const fleck_block *block, const char *name);

// A game's own module. It must outlive the effects that use it. `run` is called on worker
// threads and may not call the world; for the same bits everywhere, treat each particle alone.
typedef struct fleck_module {
    size_t size;
    fleck_table table; // its name is the module's `type` in files
    fleck_stage stage;
    unsigned writes;
    void (*run)(const fleck_block *block, void *user);
    void *user;
} fleck_module;

#ifdef __cplusplus
}
#endif
#endif
