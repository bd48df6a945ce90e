// fleck schema: the JSON Schema of an effect file, from the field tables.
#include "command.h"

#include "file/internal.h"

#include <stdio.h>
#include <string.h>

// What no table describes: constants, and the lists that curves are made of.
static const char skeleton[] =
    "{\"$schema\": \"http://json-schema.org/draft-07/schema#\", \"title\": \"Fleck effect\","
    " \"definitions\": {"
    "\"seed\": {\"type\": [\"string\", \"number\"]},"
    "\"pair\": {\"type\": \"array\", \"items\": {\"type\": \"number\"}, \"minItems\": 2, "
    "\"maxItems\": 2},"
    "\"point\": {\"type\": \"array\", \"items\": {\"type\": \"number\"}, \"minItems\": 2, "
    "\"maxItems\": 3},"
    "\"curve\": {\"type\": \"array\", \"maxItems\": 256, \"items\":"
    " {\"type\": \"array\", \"items\": {\"type\": \"number\"}, \"minItems\": 2, \"maxItems\": 4}},"
    "\"markers\": {\"type\": \"array\", \"maxItems\": 256, \"items\": {\"type\": \"array\", "
    "\"minItems\": 2,"
    " \"maxItems\": 2, \"items\": [{\"type\": \"number\"}, {\"$ref\": \"#/definitions/color\"}]}},"
    "\"scalar\": {\"anyOf\": [{\"type\": \"number\"}]},"
    "\"vector\": {\"anyOf\": [{\"type\": \"array\", \"items\": {\"$ref\": "
    "\"#/definitions/scalar\"},"
    " \"minItems\": 2, \"maxItems\": 3}]},"
    "\"size\": {\"anyOf\": [{\"$ref\": \"#/definitions/scalar\"}, {\"$ref\": "
    "\"#/definitions/vector\"}]},"
    "\"color\": {\"anyOf\": [{\"type\": \"string\", \"pattern\": "
    "\"^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$\"},"
    " {\"type\": \"array\", \"items\": {\"$ref\": \"#/definitions/scalar\"}, \"minItems\": 3, "
    "\"maxItems\": 4}]}}}";

static fleck_node *refer(fleck_node *schema, const char *path, const char *definition)
{
    char target[64];
    snprintf(target, sizeof target, "#/definitions/%s", definition);
    schema = fleck_node_at(schema, path);
    fleck_node_set_text(schema, "$ref", target);
    return schema;
}

// Returns the object's `properties`, which already hold `comment`.
static fleck_node *describe_object(fleck_node *schema)
{
    fleck_node_set_text(schema, "type", "object");
    fleck_node_set_bool(schema, "additionalProperties", false);
    fleck_node_set_empty(schema, "properties.comment", FLECK_NODE_OBJECT);
    return fleck_node_find(schema, "properties");
}

static void describe_choices(fleck_node *schema, const char *const *choices)
{
    for (; *choices; choices++)
        fleck_node_set_text(schema, "enum[+]", *choices);
}

// `value` is the definition of the kind of value that holds the key.
static void describe_key(fleck_node *schema, const fleck_syntax_key *key, const char *value)
{
    switch (key->kind) {
    case FLECK_KEY_VALUE:
        refer(schema, "", value);
        break;
    case FLECK_KEY_VALUES:
        fleck_node_set_text(schema, "type", "array");
        refer(schema, "items", value);
        break;
    case FLECK_KEY_CURVE:
        refer(schema, "", "curve");
        break;
    case FLECK_KEY_MARKERS:
        refer(schema, "", "markers");
        break;
    case FLECK_KEY_PAIR:
        refer(schema, "", "pair");
        break;
    case FLECK_KEY_CHOICE:
        describe_choices(schema, key->choices);
        break;
    case FLECK_KEY_TEXT:
        fleck_node_set_text(schema, "type", "string");
        break;
    case FLECK_KEY_SEED:
        refer(schema, "", "seed");
        break;
    }
}

// Adds the object forms to the definition of a kind of value.
static void describe_forms(fleck_node *definitions, const char *name, fleck_value_kind kind)
{
    fleck_node *keys =
        describe_object(fleck_node_at(fleck_node_find(definitions, name), "anyOf[+]"));
    for (int i = 0; fleck_syntax_at(i); i++) {
        const fleck_syntax *syntax = fleck_syntax_at(i);
        if (!(syntax->kinds & kind))
            continue;

        for (const fleck_syntax_key *key = syntax->keys; key->name; key++)
            describe_key(fleck_node_at(keys, key->name), key, name);
        if (syntax->takes_curve)
            refer(keys, "curve", "curve");
    }
}

static void describe_field(fleck_node *definitions, fleck_node *schema, const fleck_field *field);

static void describe_fields(fleck_node *definitions, fleck_node *schema, const fleck_table *table)
{
    fleck_node *properties = describe_object(schema);
    for (const fleck_field *field = table->fields; field < table->fields + table->field_count;
         field++) {
        describe_field(definitions, fleck_node_add(properties, field->name), field);
        if (field->flags & FLECK_FLAG_REQUIRED)
            fleck_node_set_text(schema, "required[+]", field->name);
    }
}

static const char *define_table(fleck_node *definitions, const fleck_table *table)
{
    if (!fleck_node_find(definitions, table->name))
        describe_fields(definitions, fleck_node_add(definitions, table->name), table);
    return table->name;
}

// The fields hang on `type`, by if and then, so that an editor offers only those that apply.
static void describe_types(fleck_node *definitions, fleck_node *schema, const fleck_field *field,
                           const fleck_table *(*table_at)(int))
{
    fleck_node_set_text(schema, "type", "object");
    for (int i = 0; table_at(i); i++) {
        const fleck_table *table = table_at(i);
        fleck_node_set_text(schema, "properties.type.enum[+]", table->name);
        fleck_node *rule = fleck_node_at(schema, "allOf[+]");
        fleck_node_set_text(rule, "if.properties.type.const", table->name);
        if (!field->initial_text || strcmp(field->initial_text, table->name) != 0)
            fleck_node_set_text(rule, "if.required[0]", "type");
        fleck_node_set_text(rule, "then.properties.type.description", table->help);
        describe_fields(definitions, fleck_node_find(rule, "then"), table);
        for (int k = 0; k < field->table->field_count; k++) {
            const fleck_field *shared = &field->table->fields[k];
            fleck_node_set_empty(fleck_node_find(rule, "then.properties"), shared->name,
                                 FLECK_NODE_OBJECT);
            if (!i)
                describe_field(definitions,
                               fleck_node_add(fleck_node_find(schema, "properties"), shared->name),
                               shared);
        }
    }
}

static void describe_parameter(fleck_node *schema)
{
    fleck_node *properties = describe_object(schema);
    fleck_node_set_text(schema, "required[+]", "value");
    fleck_node_set_text(properties, "value.anyOf[+].type", "number");
    refer(properties, "value.anyOf[+]", "point");
    refer(properties, "value.anyOf[+]", "color");
    fleck_node_set_text(properties, "min.type", "number");
    fleck_node_set_text(properties, "max.type", "number");
    fleck_node_set_text(properties, "help.type", "string");
}

static void describe_number(fleck_node *schema, const fleck_field *field)
{
    fleck_node_set_text(schema, "type", field->kind == FLECK_FIELD_INTEGER ? "integer" : "number");
    if (field->flags & FLECK_FLAG_HAS_MIN)
        fleck_node_set_number(schema, "minimum", field->min);
    if (field->flags & FLECK_FLAG_HAS_MAX)
        fleck_node_set_number(schema, "maximum", field->max);
}

static void describe_field(fleck_node *definitions, fleck_node *schema, const fleck_field *field)
{
    static const char *const shared[] = {
        [FLECK_FIELD_SCALAR] = "scalar", [FLECK_FIELD_VECTOR] = "vector",
        [FLECK_FIELD_SIZE] = "size",     [FLECK_FIELD_COLOR] = "color",
        [FLECK_FIELD_SEED] = "seed",     [FLECK_FIELD_EFFECT] = NULL};
    char help[512];
    snprintf(help, sizeof help, field->unit ? "%s (%s)" : "%s", field->help, field->unit);
    fleck_node_set_text(schema, "description", help);
    if (shared[field->kind]) {
        refer(schema, "", shared[field->kind]);
        return;
    }
    switch (field->kind) {
    case FLECK_FIELD_BOOL:
        fleck_node_set_text(schema, "type", "boolean");
        break;
    case FLECK_FIELD_INTEGER:
    case FLECK_FIELD_NUMBER:
        describe_number(schema, field);
        break;
    case FLECK_FIELD_NUMBERS:
        fleck_node_set_text(schema, "type", "array");
        fleck_node_set_number(schema, "minItems", field->count == 3 ? 2 : field->count);
        fleck_node_set_number(schema, "maxItems", field->count);
        describe_number(fleck_node_at(schema, "items"), field);
        break;
    case FLECK_FIELD_SCALARS:
        fleck_node_set_text(schema, "anyOf[0].type", "array");
        fleck_node_set_number(schema, "anyOf[0].maxItems", field->count);
        refer(schema, "anyOf[0].items", "scalar");
        refer(schema, "anyOf[1]", "scalar");
        break;
    case FLECK_FIELD_CHOICE:
        describe_choices(schema, field->choices);
        break;
    case FLECK_FIELD_POINTS:
        fleck_node_set_text(schema, "type", "array");
        refer(schema, "items", "point");
        break;
    case FLECK_FIELD_GROUP:
        describe_fields(definitions, schema, field->table);
        break;
    case FLECK_FIELD_LIST:
        fleck_node_set_text(schema, "anyOf[0].type", "array");
        refer(schema, "anyOf[0].items", define_table(definitions, field->table));
        refer(schema, "anyOf[1]", field->table->name);
        break;
    case FLECK_FIELD_MESH:
        fleck_node_set_text(schema, "anyOf[0].type", "string");
        refer(schema, "anyOf[1]", define_table(definitions, fleck_mesh_table()));
        break;
    case FLECK_FIELD_SHAPE:
        describe_types(definitions, schema, field, fleck_shape_table);
        break;
    case FLECK_FIELD_MODULES:
        fleck_node_set_text(schema, "type", "array");
        fleck_node_set_text(schema, "items.required[0]", "type");
        describe_types(definitions, fleck_node_find(schema, "items"), field, fleck_module_table);
        break;
    case FLECK_FIELD_PARAMETERS:
    case FLECK_FIELD_ATTRIBUTES:
        describe_object(schema);
        refer(schema, "additionalProperties.anyOf[+]", "scalar");
        if (field->kind == FLECK_FIELD_PARAMETERS) {
            refer(schema, "additionalProperties.anyOf[+]", "point");
            refer(schema, "additionalProperties.anyOf[+]", "color");
            describe_parameter(fleck_node_at(schema, "additionalProperties.anyOf[+]"));
        }
        break;
    case FLECK_FIELD_FREE:
        break;
    default:
        fleck_node_set_text(schema, "type", "string");
    }
}

static void describe_effect(fleck_node *schema)
{
    fleck_node *definitions = fleck_node_find(schema, "definitions");
    describe_forms(definitions, "scalar", FLECK_VALUE_SCALAR);
    describe_forms(definitions, "vector", FLECK_VALUE_VECTOR);
    describe_forms(definitions, "color", FLECK_VALUE_COLOR);
    describe_fields(definitions, schema, fleck_effect_table());
    fleck_node_set_text(schema, "anyOf[+].required[0]", "emitters");
    fleck_node_set_text(schema, "anyOf[+].required[0]", "effects");
    fleck_node_reorder(definitions, fleck_node_count(schema));
}

static int run(word_list files, const void *values)
{
    (void)values;
    (void)files;
    fleck_error error;
    fleck_description *schema =
        fleck_description_load_memory(skeleton, strlen(skeleton), "schema", NULL, &error);
    if (!schema)
        return fail_with(&error);
    describe_effect(fleck_description_root(schema));
    fleck_text text = {0};
    fleck_json_write(&text, fleck_description_root(schema));
    bool done = fleck_description_intact(schema, &error) &&
                (!text.failed || fleck_fail_memory(&error, "schema"));
    if (done)
        fputs(text.data, stdout);
    fleck_text_free(&text);
    fleck_description_destroy(schema);
    return done ? EXIT_DONE : fail_with(&error);
}

const command schema_command = {
    .name = "schema",
    .usage = "",
    .summary = "Prints the JSON Schema of an effect file, for a text editor's completion.",
    .details = "Name the saved schema in an effect's \"$schema\".",
    .example = "fleck schema > fleck.schema.json",
    .run = run,
};
