// Reads a description's tree into an effect, by the field tables.
#ifndef FLECK_READER_H
#define FLECK_READER_H

#include "core/base/spelling.h"
#include "module.h"

typedef struct fleck_kept_asset {
    struct fleck_kept_asset *next;
    fleck_asset_kind kind;
    uint64_t id;
    const void *copy;
    bool builtin;
    void *sampling[4]; // what shapes have worked out from it, by their `from`, for others to share
    const fleck_image *coverage; // or NULL; see fleck_bake_coverage
} fleck_kept_asset;

typedef struct fleck_reader {
    const fleck_catalog *catalog;
    fleck_description *description;
    const fleck_effect_definition *definition;
    fleck_error *error;
    fleck_effect *effect;
    struct fleck_scope *scope; // the file being read
    fleck_emitter *emitter;    // the one being read
    const char *material;      // the path of the material being read, or NULL
    fleck_kept_asset *assets;
    size_t bytes;     // taken by all but the assets
    unsigned depends; // of the values that were read since it was last cleared
    void *previous;   // the last enabled module of the type that is being planned, or NULL
    bool folded;      // the module that was just planned need not run
    int depth;        // of values inside values
    uint32_t salt;    // of what is being read
    char place[256];
} fleck_reader;

// Where the reader stands: the salt follows the place, so no field's random samples depend on
// another's.
typedef struct fleck_mark {
    size_t length;
    uint32_t salt;
} fleck_mark;

fleck_mark fleck_enter(fleck_reader *reader, const char *key);
fleck_mark fleck_enter_item(fleck_reader *reader, int index);
void fleck_leave(fleck_reader *reader, fleck_mark mark);

// These name the reader's place. The refusals return false.
bool fleck_refuse(fleck_reader *reader, const char *format, ...) FLECK_PRINTF(2);
bool fleck_refuse_field(fleck_reader *reader, const char *key, const char *cause);
bool fleck_refuse_kind(fleck_reader *reader, const fleck_node *node, const char *expected);
void fleck_warn(fleck_reader *reader, const char *format, ...) FLECK_PRINTF(2);

// Suggests the nearest of the names that `name_at` gives, from index 0 until NULL.
bool fleck_refuse_name(fleck_reader *reader, const char *what, const char *name,
                       fleck_name_function *name_at, const void *names);
const char *fleck_listed_name(const void *names, int index); // of a list that ends with NULL

// Refuses an object's unknown and repeated keys. `comment` is always known.
bool fleck_check_keys(fleck_reader *reader, const fleck_node *node, fleck_name_function *name_at,
                      const void *names);

// An object's child by key, in any letter case; NULL if it is absent or null.
const fleck_node *fleck_member(const fleck_node *node, const char *key);

// Cleared memory that lives as long as the effect. NULL, with the error set, if there is none.
void *fleck_arena_allocate(fleck_reader *reader, size_t bytes);
void *fleck_arena_allocate_asset(fleck_reader *reader, size_t bytes);
const char *fleck_arena_copy_text(fleck_reader *reader, const char *text);

// Adds to the effect's fingerprint.
void fleck_add_to_fingerprint(fleck_reader *reader, const void *bytes, size_t size);
uint32_t fleck_salt_of(const char *text);

// A text that is one number and nothing else, in any locale.
bool fleck_parse_number(const char *text, double *number);

// Each refuses what is not of its kind. `field` gives the range and may be NULL.
bool fleck_read_number(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                       double *number);
bool fleck_read_numbers(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                        int least, int most, float *numbers);
bool fleck_read_choice(fleck_reader *reader, const fleck_node *node, const char *what,
                       const char *const *choices, int *choice);
bool fleck_read_seed(fleck_reader *reader, const fleck_node *node, uint32_t *salt);

// With a NULL node these give the field's default.
bool fleck_read_scalar(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                       fleck_scalar *scalar);
bool fleck_read_vector(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                       fleck_vector *vector);
bool fleck_read_color(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      fleck_color_value *color);
bool fleck_read_asset(fleck_reader *reader, const char *name, fleck_asset_kind kind,
                      const void **asset);
// Its two steps. A path is relative to the file that it stands in, and built-in names get one
// spelling. Keeping an asset does not mark it as one whose data compiling needs.
enum { FLECK_ASSET_PATH_BYTES = 1024 };
bool fleck_read_asset_path(fleck_reader *reader, const char *name, fleck_asset_kind kind,
                           char path[FLECK_ASSET_PATH_BYTES]);
bool fleck_keep_asset(fleck_reader *reader, const char *path, fleck_asset_kind kind,
                      const void **asset);

bool fleck_read_texture(fleck_reader *reader, const char *name, bool is_mask,
                        fleck_render_texture *texture);
// Checks the render's `region`, or works it out from `region_pixels`.
bool fleck_read_region(fleck_reader *reader, fleck_render *render);
// Checks and plans what a layered material adds. `textured`: the file names a texture.
bool fleck_plan_layers(fleck_reader *reader, fleck_render *render, bool textured);
// The rest of the material, once the emitter is read.
void fleck_plan_material(fleck_render *render);
// `zero_at_start`: a plain colour stands for a gradient from black to it.
bool fleck_bake_ramp(fleck_reader *reader, const fleck_color_value *color, bool zero_at_start,
                     fleck_ramp *ramp);
// White, with the alpha of one of the reader's images. NULL if memory runs out.
const fleck_image *fleck_bake_coverage(fleck_reader *reader, const fleck_image *image);
// Gives the render's planned material its texture and mask.
void fleck_plan_textures(fleck_render *render);

// The reader's record of an image or a mesh that it has read.
fleck_kept_asset *fleck_find_kept_asset(const fleck_reader *reader, const void *copy);

// `node` is the object that holds "curve", or "colors" and "alphas".
bool fleck_read_curve(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      const fleck_curve **curve);
bool fleck_read_gradient(fleck_reader *reader, const fleck_node *node, const fleck_curve **curve);
// "#rrggbb", or three or four plain numbers.
bool fleck_read_plain_color(fleck_reader *reader, const fleck_node *node, float color[4]);

// `node` is the text.
bool fleck_read_expression(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                           fleck_scalar *scalar);

// In an object of the user's own names, a `comment` is one only if it is text.
bool fleck_is_comment(const fleck_node *node);
// Refuses such an object if it has too many names, or one twice.
bool fleck_check_names(fleck_reader *reader, const fleck_node *node, int most);
fleck_parameter_kind fleck_written_parameter_kind(const fleck_node *node);
// A fleck_name_function over a reader: the parameters of the file that it is reading.
const char *fleck_parameter_name(const void *reader, int index);
// The index among the effect's of one of those, or -1.
int fleck_find_parameter(const fleck_reader *reader, const char *name);

// The parts of the value forms that scalars and colours share.
bool fleck_read_parameter(fleck_reader *reader, const fleck_node *node, int *index);
bool fleck_read_modifiers(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                          fleck_value *value, int axis, bool color);

// Reads an object, which may be NULL, by its table.
bool fleck_read_table(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                      void *target);
// The same, for an object whose keys have been checked. The fields of `skipped` that it leaves
// out keep the values that they have.
bool fleck_read_fields(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                       const fleck_table *skipped, void *target);
bool fleck_check_fields(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                        const fleck_table *common);
bool fleck_read_field(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      void *target);

// The parts of an effect that are more than a table; see read_parts.c.
bool fleck_read_parameters(fleck_reader *reader, const fleck_node *node);
bool fleck_read_attributes(fleck_reader *reader, const fleck_node *node);
bool fleck_read_shape(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      fleck_shape *shape);
bool fleck_read_modules(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                        fleck_list *modules);
bool fleck_read_emitter_name(fleck_reader *reader, const char *name, int *index);
bool fleck_read_item(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                     int index, void *target);

// Planning; see plan_emitter.c and plan_effect.c.
bool fleck_plan_emitter(fleck_reader *reader, fleck_emitter *emitter);
bool fleck_plan_effect(fleck_reader *reader);
void fleck_plan_detail(fleck_effect *effect);

// Has the parameters that give a position in the world follow shifts of the origin.
static inline void plan_position(fleck_reader *reader, const fleck_vector *position, int space)
{
    for (int axis = 0; axis < 3 && space == FLECK_WORLD_SPACE; axis++)
        if (scalar_is_parameter(&position->part[axis]))
            reader->effect->position_axes[position->part[axis].is.parameter] = (uint8_t)(axis + 1);
}

static inline bool reader_is_flat(const fleck_reader *reader)
{
    return reader->effect->dimensions == 2;
}

static inline const double *field_default(const fleck_reader *reader, const fleck_field *field)
{
    bool flat = (field->flags & FLECK_FLAG_DEFAULT_2D) && reader_is_flat(reader);
    return flat ? field->initial_2d : field->initial;
}

#endif
