// The built-in modules and shapes, as the reader knows them. This unit compiles the half of each
// of their files that stands under FLECK_DEFINING; all.inl compiles the kernels.
#include "core/effect/reader.h"
#include "fleck/bank.h"
#include "shapes/common.h"

#include <string.h>

#define FLECK_DEFINING

// A file's struct is NAME_module or NAME_shape.
#define FLECK_FIELDS(name) static const fleck_field name##_fields[]
#define FLECK_MODULE(name, help, ...)              \
    static const fleck_module_type name##_type = { \
        .table = FLECK_TABLE(#name, help, name##_module, name##_fields), __VA_ARGS__}
#define FLECK_SHAPE(name, help, ...)              \
    static const fleck_shape_type name##_type = { \
        .table = FLECK_TABLE(#name, help, name##_shape, name##_fields), __VA_ARGS__}

// Fields that several modules and shapes have.

#define FLECK_SPACE_FIELD(owner, usual)                                                       \
    FLECK_FIELD(CHOICE, owner, space, FLECK_CHOICES("instance", "world"), .initial = {usual}, \
                .help =                                                                       \
                    "Whether its positions and axes move with the instance or stay in the world.")

#define FLECK_AXIS_FIELD(owner, axis_help)                                          \
    FLECK_FIELD(VECTOR, owner, axis, .initial = {0, 1, 0}, .initial_2d = {0, 0, 1}, \
                .flags = FLECK_FLAG_DEFAULT_2D, .help = (axis_help))

#define FLECK_FROM_FIELD(owner)                                          \
    FLECK_FIELD(CHOICE, owner, from, FLECK_CHOICES("volume", "surface"), \
                .help = "Whether positions fill it or cover its surface.")

// Every shape takes `from`. Tools hide it where it changes nothing, as no `type` is "none".
#define FLECK_IDLE_FROM_FIELD(owner)                                                          \
    FLECK_FIELD(CHOICE, owner, from, FLECK_CHOICES("volume", "surface"), .when = "type=none", \
                .help = "The same either way for this shape.")

// clang-format off
#define FLECK_SPACING_FIELDS \
    FLECK_NAMED_FIELD("spacing", CHOICE, fleck_spacing, mode, \
                      FLECK_CHOICES("random", "even", "sweep", "ping_pong"), \
                      .help = "How positions are spread along it."), \
    FLECK_FIELD(INTEGER, fleck_spacing, slots, FLECK_WITHIN(0, 1e6), .when = "spacing=even", \
                .help = "How many even positions there are; 0 for a burst's count, or else 16."), \
    FLECK_FIELD(NUMBER, fleck_spacing, sweep, .initial = {1}, .unit = "/s", \
                .when = "spacing=sweep|ping_pong", \
                .help = "How many times a second the position of birth runs along it.")
// clang-format on

// What modules that push by position need.
#define FLECK_PUSHES_BY_POSITION \
    (FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE | FLECK_NEEDS_MIDDLE_AGE)

// Motion under a value that changes with time is not exact at any step.
static void plan_summed(fleck_emitter *emitter, unsigned depends)
{
    if (depends & FLECK_BY_TIME)
        emitter->plan.needs |= FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE;
    if (depends & FLECK_BY_POSITION)
        emitter->plan.needs |= FLECK_NEEDS_MIDDLE;
}

static bool open_weighted_list(weighted_list *list, int count, fleck_reader *reader)
{
    *list = (weighted_list){NULL, count, 1};
    while (list->room < count)
        list->room *= 2;
    // It is about as large as the asset that it is made from, and is counted with that.
    list->starts = fleck_arena_allocate_asset(reader, (size_t)list->room * sizeof(float));
    return list->starts != NULL;
}

static void note_weighted_list(const weighted_list *list, fleck_reader *reader)
{
    fleck_add_to_fingerprint(reader, list->starts, (size_t)list->count * sizeof(float));
}

// Turns the weights that stand in `starts` into fractions. False if there is no weight.
static bool close_weighted_list(const weighted_list *list, fleck_reader *reader)
{
    double total = 0, before = 0;
    for (int i = 0; i < list->count; i++)
        total += list->starts[i];
    if (!(total > 0 && total < 1e37))
        return false;
    for (int i = 0; i < list->room; i++) {
        double weight = list->starts[i];
        list->starts[i] = before < total && i < list->count ? (float)(before / total) : 2;
        before += weight;
    }
    note_weighted_list(list, reader);
    return true;
}

// The build writes this: an #include for each line of shapes/list.inl and modules/list.inl.
#include "listed.inl"

#define MODULE(name) &name##_type,
#define SHAPE(name) &name##_type,

static const fleck_module_type *const module_types[] = {
#include "modules/list.inl"
};

static const fleck_shape_type *const shape_types[] = {
#include "shapes/list.inl"
};

static const fleck_catalog built_in_catalog = {
    module_types, shape_types, FLECK_COUNT_OF(module_types), FLECK_COUNT_OF(shape_types)};

const fleck_table *fleck_shape_table(int index)
{
    return index >= 0 && index < FLECK_COUNT_OF(shape_types) ? &shape_types[index]->table : NULL;
}

const fleck_table *fleck_module_table(int index)
{
    return index >= 0 && index < FLECK_COUNT_OF(module_types) ? &module_types[index]->table : NULL;
}

fleck_effect *fleck_effect_compile(fleck_description *description,
                                   const fleck_effect_definition *definition, fleck_error *error)
{
    return fleck_compile_effect(&built_in_catalog, description, definition, error);
}

// `description` is NULL after a failed load.
static fleck_effect *compile_and_destroy(fleck_description *description,
                                         const fleck_effect_definition *definition,
                                         fleck_error *error)
{
    fleck_effect *effect =
        description ? fleck_effect_compile(description, definition, error) : NULL;
    fleck_description_destroy(description);
    return effect;
}

fleck_effect *fleck_effect_unpack(const void *bytes, size_t size,
                                  const fleck_effect_definition *definition, fleck_error *error)
{
    fleck_effect_definition ours = fleck_effect_defaults();
    fleck_adopt(&ours, sizeof ours, definition);
    return compile_and_destroy(
        fleck_description_unpack(bytes, size, "pack", &ours.allocator, error), &ours, error);
}

fleck_effect *fleck_bank_effect(fleck_bank *bank, const char *name,
                                const fleck_effect_definition *definition, fleck_error *error)
{
    fleck_effect_definition ours = fleck_effect_defaults();
    fleck_adopt(&ours, sizeof ours, definition);
    return compile_and_destroy(fleck_bank_description(bank, name, &ours.allocator, error), &ours,
                               error);
}
