// Random effects, written from the field tables, so that a new field is tried with no more code.
#include "rig.h"

#include "core/effect/table.h"

#include <stdio.h>

typedef struct dice {
    uint32_t seed, rolls;
    int emitter, emitter_count;
    bool in_life; // the field at hand may read a particle's age and motion
} dice;

static double roll(dice *luck)
{
    return fleck_random(luck->seed, luck->rolls++);
}

static int pick(dice *luck, int count)
{
    return (int)(roll(luck) * count);
}

// Zero is as likely as anything else: it is where divisions go wrong.
static double some_number(dice *luck, const fleck_field *field)
{
    static const double sizes[] = {0, 0, 1, 0.3, 2, 7, 1e-7, 90};
    double number = sizes[pick(luck, FLECK_COUNT_OF(sizes))] * (roll(luck) < 0.25 ? -1 : 1);
    number = field->flags & FLECK_FLAG_HAS_MIN ? FLECK_MAX(fabs(number), field->min) : number;
    return field->flags & FLECK_FLAG_HAS_MAX ? FLECK_MIN(number, field->max) : number;
}

// Appends one that is nested up to `depth` deep.
static void some_expression(dice *luck, const fleck_field *field, int depth, char **end)
{
    static const char *const uniform[] = {"power", "0", "2.5", "pi", "1e9", "1e-9"};
    static const char *const at_birth[] = {"time", "random(1)", "id"};
    static const char *const in_life[] = {"age", "lifetime", "life", "speed", "x", "y", "vz"};
    static const char *const forms[] = {"-#",
                                        "!#",
                                        "(# + #)",
                                        "(# - #)",
                                        "(# * #)",
                                        "(# / #)",
                                        "(# % #)",
                                        "(# < #)",
                                        "(# == #)",
                                        "(# && #)",
                                        "(# ? # : #)",
                                        "abs(#)",
                                        "floor(#)",
                                        "fract(#)",
                                        "sqrt(#)",
                                        "exp(#)",
                                        "sin(#)",
                                        "cos(#)",
                                        "min(#, #)",
                                        "max(#, #)",
                                        "pow(#, #)",
                                        "step(#, #)",
                                        "mix(#, #, #)",
                                        "clamp(#, #, #)",
                                        "noise(#, #, #)",
                                        "smoothstep(#, #, #)"};
    const char *form = forms[pick(luck, FLECK_COUNT_OF(forms))];
    if (!depth) {
        int kinds = luck->in_life ? 3 : 2;
        if (field->flags & (FLECK_FLAG_UNIFORM | FLECK_FLAG_OF_EMITTER))
            kinds = 1;
        const int kind = pick(luck, kinds);
        form = uniform[pick(luck, FLECK_COUNT_OF(uniform))];
        if (kind == 1)
            form = at_birth[pick(luck, FLECK_COUNT_OF(at_birth))];
        else if (kind == 2)
            form = in_life[pick(luck, FLECK_COUNT_OF(in_life))];
    }

    for (; *form; form++) {
        if (*form == '#')
            some_expression(luck, field, pick(luck, depth), end);
        else
            *(*end)++ = *form;
    }
}

static void some_scalar(dice *luck, const fleck_field *field, fleck_node *node)
{
    static const char *const interpolations[] = {"linear", "step", "smooth"};
    int form = pick(luck, field->flags & FLECK_FLAG_UNIFORM ? 2 : 6);
    double first = some_number(luck, field), second = some_number(luck, field);
    if (roll(luck) < 0.15) {
        char text[FLECK_MAX_EXPRESSION] = "", *end = text;
        some_expression(luck, field, 3, &end);
        fleck_node_set_text(node, "expr", text);
        fleck_node_set_numbers(node, "clamp", (double[]){first, second}, 2);
    } else if (form == 1) {
        fleck_node_set_number(node, "value", first);
        fleck_node_set_text(node, "times", "power");
    } else if (form == 2) {
        fleck_node_set_range(node, "", first, second);
    } else if (form == 3) {
        for (int key = 0, keys = 1 + pick(luck, 12); key < keys; key++)
            fleck_node_set_numbers(node, "curve[+]",
                                   (double[]){key / 11.0, some_number(luck, field)}, 2);
        fleck_node_set_text(node, "interpolation", interpolations[pick(luck, 3)]);
    } else if (form == 4) {
        fleck_node_set_range(node, "from", first, second);
        fleck_node_set_number(node, "to", second);
    } else {
        fleck_node_set_number(node, "", first);
    }
}

static void some_color(dice *luck, fleck_node *node)
{
    static const char *const forms[][2] = {{"min", "max"}, {"from", "to"}, {"pick[+]", "pick[+]"}};
    const char *const *keys = forms[pick(luck, 3)];
    fleck_node_set_text(node, keys[0], "#ff8000");
    fleck_node_set_text(node, keys[1], "#20408080");
}

static void some_fields(dice *luck, const fleck_table *table, fleck_node *node);

static void some_typed(dice *luck, const fleck_table *(*table_at)(int), const fleck_table *common,
                       fleck_node *node)
{
    int count = 0;
    while (table_at(count))
        count++;
    const fleck_table *table = table_at(pick(luck, FLECK_MAX(count, 1)));
    if (!table)
        abort();
    fleck_node_set_text(node, "type", table->name);
    some_fields(luck, table, node);
    if (common)
        some_fields(luck, common, node);
}

static void some_value(dice *luck, const fleck_field *field, fleck_node *node)
{
    char name[32];
    int choices = 0;
    switch (field->kind) {
    case FLECK_FIELD_BOOL:
        fleck_node_set_bool(node, "", roll(luck) < 0.7);
        break;
    case FLECK_FIELD_INTEGER:
        fleck_node_set_number(node, "", floor(some_number(luck, field)));
        break;
    case FLECK_FIELD_NUMBER:
        fleck_node_set_number(node, "", some_number(luck, field));
        break;
    case FLECK_FIELD_CHOICE:
        while (field->choices[choices])
            choices++;
        fleck_node_set_text(node, "", field->choices[pick(luck, choices)]);
        break;
    case FLECK_FIELD_SCALAR:
    case FLECK_FIELD_SIZE:
        some_scalar(luck, field, node);
        break;
    case FLECK_FIELD_VECTOR:
    case FLECK_FIELD_SCALARS:
        for (int axis = 0; axis < (field->count ? field->count : 3); axis++)
            some_scalar(luck, field, fleck_node_at(node, "[+]"));
        break;
    case FLECK_FIELD_COLOR:
        if (field->flags & (FLECK_FLAG_RAMP | FLECK_FLAG_UNIFORM))
            fleck_node_set_text(node, "", "#80c040");
        else
            some_color(luck, node);
        break;
    case FLECK_FIELD_EMITTER:
        snprintf(name, sizeof name, "emitter%d",
                 luck->emitter + 2 + pick(luck, luck->emitter_count - luck->emitter - 1));
        fleck_node_set_text(node, "", name);
        break;
    case FLECK_FIELD_IMAGE:
        fleck_node_set_text(node, "", "builtin:square");
        break;
    case FLECK_FIELD_MESH:
        if (roll(luck) < 0.1)
            some_fields(luck, fleck_mesh_table(), node);
        else
            fleck_node_set_text(node, "", "builtin:cube");
        break;
    case FLECK_FIELD_POINTS:
        for (int point = 0; point < 3; point++)
            fleck_node_set_numbers(node, "[+]", (double[]){point, some_number(luck, field)}, 2);
        break;
    case FLECK_FIELD_GROUP:
    case FLECK_FIELD_LIST:
        some_fields(luck, field->table, fleck_node_set_empty(node, "", FLECK_NODE_OBJECT));
        break;
    case FLECK_FIELD_SHAPE:
        some_typed(luck, fleck_shape_table, field->table, node);
        break;
    case FLECK_FIELD_MODULES:
        for (int module = pick(luck, 6); module > 0; module--)
            some_typed(luck, fleck_module_table, NULL, fleck_node_at(node, "[+]"));
        break;
    default:
        break;
    }
}

static void some_fields(dice *luck, const fleck_table *table, fleck_node *node)
{
    for (int i = 0; i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        bool always = (field->flags & FLECK_FLAG_REQUIRED) || field->kind == FLECK_FIELD_MODULES ||
                      field->kind == FLECK_FIELD_MESH || field->kind == FLECK_FIELD_IMAGE;
        if (!strcmp(table->name, "emitter"))
            luck->in_life = !strcmp(field->name, "modules") || !strcmp(field->name, "render") ||
                            !strcmp(field->name, "light");
        if (always || roll(luck) < (field->kind >= FLECK_FIELD_GROUP ? 0.8 : 0.4))
            some_value(luck, field, fleck_node_at(node, field->name));
    }
}

static const fleck_table *emitter_table(void)
{
    const fleck_field *field = fleck_effect_table()->fields;
    while (strcmp(field->name, "emitters") != 0)
        field++;
    return field->table;
}

fleck_effect *random_effect(uint32_t seed)
{
    // Some that are drawn are not valid, and are drawn again.
    for (dice luck = {.seed = seed};;) {
        fleck_description *description = fleck_description_create("random", NULL, NULL);
        fleck_node *root = fleck_description_root(description);
        fleck_node_set_number(root, "dimensions", 2 + pick(&luck, 2));
        fleck_node_set_number(root, "parameters.power", 1.5);
        if (roll(&luck) < 0.3) {
            fleck_node_set_number(root, "scale", 0.5 + 2 * roll(&luck));
            fleck_node_set_number(root, "speed", 0.5 + 2 * roll(&luck));
            fleck_node_set_number(root, "hue", 360 * roll(&luck));
        }
        luck.emitter_count = 1 + pick(&luck, 3);
        for (luck.emitter = 0; luck.emitter < luck.emitter_count; luck.emitter++) {
            fleck_node *emitter = fleck_node_at(root, "emitters[+]");
            some_fields(&luck, emitter_table(), emitter);
            fleck_node_set_bool(emitter, "enabled", true);
            fleck_node_set_number(emitter, "delay", 0);
            fleck_node_set_number(emitter, "prewarm", pick(&luck, 2) * 0.2);
            fleck_node_set_number(emitter, "capacity", 20 + pick(&luck, 400));
            fleck_node_set_range(emitter, "start.lifetime", -0.1, 0.7);
            fleck_node_set_number(emitter, "emission.rate", 600);
            // These two rule out others.
            fleck_node_remove(fleck_node_find(emitter, "render.normal_map"));
            if (roll(&luck) < 0.8)
                fleck_node_remove(fleck_node_find(emitter, "render.decal"));
            if (roll(&luck) < 0.3 && luck.emitter_count == 1)
                fleck_node_remove(fleck_node_find(emitter, "capacity"));
        }
        fleck_effect *effect = fleck_effect_compile(description, NULL, NULL);
        fleck_description_destroy(description);
        if (effect)
            return effect;
    }
}
