// fleck reference: the effect reference in Markdown, from the field tables.
#include "command.h"

#include "file/internal.h"

#include <stdio.h>
#include <string.h>

static const char introduction[] =
    "# Effect reference\n\n"
    "Every field of an effect file. `fleck reference` prints this page from the engine's own "
    "tables, and\n"
    "`fleck schema` prints [the same as a JSON Schema](fleck.schema.json).\n\n"
    "Space is right-handed with +Y up, in 2D too. Times are in seconds and angles in degrees; a "
    "unit is any one\n"
    "length, such as a metre or a pixel. Paths are relative to the file. `comment` may stand in "
    "any object.\n\n"
    "## Values\n\n"
    "A **scalar** takes any of these forms, and A and B are scalars themselves.\n\n"
    "| form | meaning |\n|---|---|\n"
    "| `2.5` | A constant. |\n"
    "| `{\"min\": A, \"max\": B}` | Each particle keeps one random place between the two. |\n"
    "| `{\"curve\": [[0, 1], [1, 0]]}` | Keys `[x, y]` or `[x, y, slope_in, slope_out]`; flat "
    "outside them. |\n"
    "| `{\"from\": A, \"to\": B}` | From A to B as x runs, or by a `curve` beside them. |\n"
    "| `{\"parameter\": \"heat\"}` | One of the effect's `parameters`. |\n"
    "| `{\"value\": A}` | A, so that the keys below can go with it. |\n\n"
    "A **vector** is `[x, y, z]` or `[x, y]` of scalars, and a **size** is a scalar or a "
    "vector.\n\n"
    "| a **colour** | meaning |\n|---|---|\n"
    "| `\"#rgb\"`, `\"#rrggbb\"`, `\"#rrggbbaa\"` | sRGB. |\n"
    "| `[r, g, b]`, `[r, g, b, a]` | Scalars in the effect's `color_space`; they may pass 1. |\n"
    "| `{\"colors\": [[x, C], …], \"alphas\": [[x, a], …]}` | A gradient; either list may be left "
    "out. |\n"
    "| `{\"pick\": [C, …]}` | One of them for each particle. |\n"
    "| `{\"sample\": GRADIENT}` | A random point of it for each particle. |\n"
    "| `min` and `max`, `from` and `to`, `parameter`, `value` | As for a scalar; a vector takes "
    "these too. |\n\n"
    "x runs from 0 to 1: over the emitter's `duration` in `emission`, `shape` and `start`, and "
    "over the particle's\n"
    "life in `modules`. These keys go with any form that is an object:\n\n"
    "| key | meaning |\n|---|---|\n"
    "| `interpolation` | Of a curve or a gradient: `linear`, `step` or `smooth`. |\n"
    "| `\"by\": \"speed\", \"range\": [a, b]` | x runs over that range of the particle's speed. |\n"
    "| `times` | Multiplies by the parameter or attribute of this name. |\n"
    "| `seed` | A word or a number. Values with the same one share their random draw. |\n"
    "| `clamp` | `[low, high]`; not for a colour. |\n";

static void print_number(double value)
{
    char text[32];
    fleck_number_write(value, text);
    fputs(text, stdout);
}

static void print_builtins(const char *kind_name, fleck_asset_kind kind)
{
    printf("%s, or `builtin:` and one of", kind_name);
    for (int i = 0; fleck_builtin_name(kind, i); i++)
        printf("%s `%s`", i ? "," : "", fleck_builtin_name(kind, i));
}

static void print_kind(const fleck_field *field)
{
    static const char *const names[] = {[FLECK_FIELD_BOOL] = "true or false",
                                        [FLECK_FIELD_INTEGER] = "whole number",
                                        [FLECK_FIELD_NUMBER] = "number",
                                        [FLECK_FIELD_SCALAR] = "scalar",
                                        [FLECK_FIELD_VECTOR] = "vector",
                                        [FLECK_FIELD_SIZE] = "size",
                                        [FLECK_FIELD_COLOR] = "colour",
                                        [FLECK_FIELD_TEXT] = "text",
                                        [FLECK_FIELD_SEED] = "word or number",
                                        [FLECK_FIELD_EMITTER] = "an emitter's name",
                                        [FLECK_FIELD_MATERIAL] = "path of a [material](#material)",
                                        [FLECK_FIELD_POINTS] = "list of points",
                                        [FLECK_FIELD_SHAPE] = "a [shape](#shapes)",
                                        [FLECK_FIELD_MODULES] = "list of [modules](#modules)",
                                        [FLECK_FIELD_PARAMETERS] = "object",
                                        [FLECK_FIELD_ATTRIBUTES] = "object of scalars",
                                        [FLECK_FIELD_FREE] = "anything"};
    if (names[field->kind])
        fputs(names[field->kind], stdout);
    else if (field->kind == FLECK_FIELD_NUMBERS)
        printf("%d numbers", field->count);
    else if (field->kind == FLECK_FIELD_IMAGE)
        print_builtins("path", FLECK_ASSET_IMAGE);
    else if (field->kind == FLECK_FIELD_MESH)
        print_builtins("path", FLECK_ASSET_MESH);
    else if (field->table)
        printf("%s, below", field->kind == FLECK_FIELD_LIST ? "list of objects" : "object");
    for (int i = 0; field->kind == FLECK_FIELD_CHOICE && field->choices[i]; i++)
        printf("%s`%s`", i ? ", " : "", field->choices[i]);
    if (field->flags & FLECK_FLAG_HAS_MIN) {
        fputs(" from ", stdout);
        print_number(field->min);
    }
    if (field->flags & FLECK_FLAG_HAS_MAX) {
        fputs(" to ", stdout);
        print_number(field->max);
    }
    if (field->unit)
        printf(", in %s", *field->unit == '/' ? "1" : "");
    fputs(field->unit ? field->unit : "", stdout);
    if (field->flags & FLECK_FLAG_UNIFORM)
        fputs(" (no range or curve)", stdout);
}

static void print_initial(const fleck_field *field, const double *initial)
{
    int count = field->kind == FLECK_FIELD_NUMBERS  ? field->count
                : field->kind == FLECK_FIELD_VECTOR ? 3
                : field->kind == FLECK_FIELD_COLOR  ? 4
                                                    : 1;
    if (field->kind == FLECK_FIELD_BOOL) {
        fputs(initial[0] != 0 ? "true" : "false", stdout);
    } else if (field->kind == FLECK_FIELD_CHOICE) {
        printf("`%s`", field->choices[(int)initial[0]]);
    } else if (field->kind < FLECK_FIELD_TEXT) {
        for (int i = 0; i < count; i++) {
            fputs(i ? ", " : count > 1 ? "[" : "", stdout);
            print_number(initial[i]);
        }
        fputs(count > 1 ? "]" : "", stdout);
    } else if (field->initial_text && *field->initial_text) {
        printf("`%s`", field->initial_text);
    }
}

static void print_row(const fleck_field *field)
{
    printf("| `%s` | ", field->name);
    print_kind(field);
    fputs(" | ", stdout);
    if (field->flags & FLECK_FLAG_REQUIRED)
        fputs("required", stdout);
    else if (!(field->flags & FLECK_FLAG_OPTIONAL))
        print_initial(field, field->initial);
    if (field->flags & FLECK_FLAG_DEFAULT_2D) {
        fputs("; in 2D ", stdout);
        print_initial(field, field->initial_2d);
    }
    printf(" | %s", field->help);
    // No `type` is "none": that marks a field which is accepted and changes nothing.
    if (field->when && strcmp(field->when, "type=none") != 0) { // "type=trail|ribbon"
        fputs(" Only with `", stdout);
        for (const char *at = field->when; *at; at++)
            fputs(*at == '=' ? "`: `" : *at == '|' ? "` or `" : (char[]){*at, 0}, stdout);
        fputs("`.", stdout);
    }
    puts(" |");
}

// The table, then those of the objects in it, each under its path.
static void print_table(const char *heading, const char *title, const fleck_table *table)
{
    printf("\n%s %s\n\n%s\n", heading, title, table->help);
    if (table->field_count)
        puts("\n| field | kind | default | meaning |\n|---|---|---|---|");
    for (int i = 0; i < table->field_count; i++)
        print_row(&table->fields[i]);
    for (const fleck_field *field = table->fields; field < table->fields + table->field_count;
         field++) {
        if (field->kind != FLECK_FIELD_GROUP && field->kind != FLECK_FIELD_LIST)
            continue;
        bool outer = *title != '`';
        char path[256];
        snprintf(path, sizeof path, "`%.*s%s%s`", outer ? 0 : (int)strlen(title) - 2, title + 1,
                 outer ? "" : ".", field->name);
        if (table == fleck_effect_table())
            print_table("##", "Emitter", field->table);
        else
            print_table("###", path, field->table);
    }
}

static const fleck_field *find_kind(const fleck_table *table, fleck_field_kind kind)
{
    for (int i = 0; i < table->field_count; i++)
        if (table->fields[i].kind == kind)
            return &table->fields[i];
    return NULL;
}

static void print_types(const char *title, fleck_field_kind kind,
                        const fleck_table *(*table_at)(int))
{
    const fleck_field *emitters = find_kind(fleck_effect_table(), FLECK_FIELD_LIST);
    const fleck_field *field = emitters ? find_kind(emitters->table, kind) : NULL;
    if (field)
        print_table("##", title, field->table);
    puts("\nEach has those fields, a `type`, and the fields of that type.");
    for (int i = 0; table_at(i); i++) {
        char name[128];
        snprintf(name, sizeof name, "`%s`", table_at(i)->name);
        print_table("###", name, table_at(i));
    }
}

static int run(word_list files, const void *values)
{
    (void)values;
    (void)files;
    fputs(introduction, stdout);
    print_table("##", "Effect", fleck_effect_table());
    print_types("Shapes", FLECK_FIELD_SHAPE, fleck_shape_table);
    print_types("Modules", FLECK_FIELD_MODULES, fleck_module_table);
    print_table("##", "Material", fleck_material_table());
    return EXIT_DONE;
}

const command reference_command = {
    .name = "reference",
    .usage = "",
    .summary = "Prints every field of an effect file, with its default and meaning, as Markdown.",
    .example = "fleck reference | less",
    .run = run,
};
