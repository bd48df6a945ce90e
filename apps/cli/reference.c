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
    "A value is a constant, or an object in one of the forms below.\n\n"
    "| kind | constant |\n|---|---|\n"
    "| **scalar** | A number. |\n"
    "| **vector** | `[x, y, z]` or `[x, y]`, each a scalar. |\n"
    "| **size** | A scalar or a vector. |\n"
    "| **colour** | `\"#rgb\"`, `\"#rrggbb\"` or `\"#rrggbbaa\"` in sRGB; or `[r, g, b]` or `[r, "
    "g, b, a]`, each a scalar in the effect's `color_space` that may pass 1. |\n\n"
    "A and B are values of the same kind. x runs from 0 to 1: over the emitter's `duration` in "
    "`emission`, `shape`\n"
    "and `start`, and over the particle's life in `modules`.\n";

static void print_value_kinds(unsigned kinds)
{
    static const struct {
        fleck_value_kind kind;
        const char *name;
    } names[] = {{FLECK_VALUE_SCALAR, "scalar"},
                 {FLECK_VALUE_VECTOR, "vector"},
                 {FLECK_VALUE_COLOR, "colour"}};
    const char *separator = "";
    for (int i = 0; i < FLECK_COUNT_OF(names); i++) {
        if (kinds & names[i].kind) {
            printf("%s%s", separator, names[i].name);
            separator = ", ";
        }
    }
}

static void print_syntax(bool modifiers)
{
    printf("\n| %s | for | meaning |\n|---|---|---|\n", modifiers ? "modifier" : "form");
    for (int i = 0; fleck_syntax_at(i); i++) {
        const fleck_syntax *syntax = fleck_syntax_at(i);
        if (syntax->is_modifier != modifiers)
            continue;

        printf("| `%s` | ", syntax->example);
        print_value_kinds(syntax->kinds);
        printf(" | %s |\n", syntax->help);
    }
}

static void print_number(double value)
{
    char text[32];
    fleck_number_write(value, text);
    fputs(text, stdout);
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
                                        [FLECK_FIELD_EFFECT] = "path of an effect",
                                        [FLECK_FIELD_POINTS] = "list of points",
                                        [FLECK_FIELD_IMAGE] = "path, or a [built-in](#built-ins)",
                                        [FLECK_FIELD_MESH] =
                                            "path, [mesh](#mesh), or a [built-in](#built-ins)",
                                        [FLECK_FIELD_SHAPE] = "a [shape](#shapes)",
                                        [FLECK_FIELD_MODULES] = "list of [modules](#modules)",
                                        [FLECK_FIELD_PARAMETERS] = "object",
                                        [FLECK_FIELD_ATTRIBUTES] = "object of scalars",
                                        [FLECK_FIELD_FREE] = "anything"};
    if (names[field->kind])
        fputs(names[field->kind], stdout);
    else if (field->kind == FLECK_FIELD_NUMBERS)
        printf("%d numbers", field->count);
    else if (field->kind == FLECK_FIELD_SCALARS)
        printf("up to %d scalars", field->count);
    else if (field->table)
        printf("%s, below", field->kind == FLECK_FIELD_LIST ? "list of objects" : "object");
    if (field->kind == FLECK_FIELD_CHOICE) {
        for (int i = 0; field->choices[i]; i++)
            printf("%s`%s`", i ? ", " : "", field->choices[i]);
    }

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
    int count = field->count                        ? field->count
                : field->kind == FLECK_FIELD_VECTOR ? 3
                : field->kind == FLECK_FIELD_COLOR  ? 4
                                                    : 1;
    if (field->kind == FLECK_FIELD_BOOL) {
        fputs(initial[0] != 0 ? "true" : "false", stdout);
    } else if (field->kind == FLECK_FIELD_CHOICE) {
        printf("`%s`", field->choices[(int)initial[0]]);
    } else if (field->kind < FLECK_FIELD_TEXT) {
        fputs(count > 1 ? "[" : "", stdout);
        for (int i = 0; i < count; i++) {
            fputs(i ? ", " : "", stdout);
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
        for (const char *at = field->when; *at; at++) {
            if (*at == '=')
                fputs("`: `", stdout);
            else if (*at == '|')
                fputs("` or `", stdout);
            else
                putchar(*at);
        }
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
        if (!strcmp(field->table->name, "emitter"))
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

static void print_builtins(const char *title, fleck_asset_kind kind)
{
    printf("\n%s: `builtin:` and one of", title);
    for (int i = 0; fleck_builtin_name(kind, i); i++)
        printf("%s `%s`", i ? "," : "", fleck_builtin_name(kind, i));
    puts(".");
}

static int run(word_list files, const void *values)
{
    (void)values;
    (void)files;
    fputs(introduction, stdout);
    print_syntax(false);
    puts("\nModifiers go beside the keys of any form.");
    print_syntax(true);

    print_table("##", "Effect", fleck_effect_table());
    print_types("Shapes", FLECK_FIELD_SHAPE, fleck_shape_table);
    print_types("Modules", FLECK_FIELD_MODULES, fleck_module_table);
    print_table("##", "Mesh", fleck_mesh_table());
    print_table("##", "Material", fleck_material_table());

    puts("\n## Built-ins");
    print_builtins("Textures", FLECK_ASSET_IMAGE);
    print_builtins("Meshes", FLECK_ASSET_MESH);
    return EXIT_DONE;
}

const command reference_command = {
    .name = "reference",
    .usage = "",
    .summary = "Prints every field of an effect file, with its default and meaning, as Markdown.",
    .example = "fleck reference | less",
    .run = run,
};
