#include "forms.h"

#include <stdio.h>
#include <string.h>

#define ANY_VALUE (FLECK_VALUE_SCALAR | FLECK_VALUE_VECTOR | FLECK_VALUE_COLOR)

static const char *const interpolation_names[] = {"linear", "step", "smooth", NULL};
static const char *const driver_names[] = {"life", "speed", NULL};

// A saved file has its keys in this order, with numbers before choices and choices before names.
static const fleck_syntax syntax_rows[] = {
    {.id = FLECK_SYNTAX_WRAPPED,
     .kinds = ANY_VALUE,
     .keys = {{"value", FLECK_KEY_VALUE, NULL}},
     .example = "{\"value\": A}",
     .help = "A, so that a modifier can go with it."},
    {.id = FLECK_SYNTAX_FROM_TO,
     .kinds = ANY_VALUE,
     .keys = {{"from", FLECK_KEY_VALUE, NULL}, {"to", FLECK_KEY_VALUE, NULL}},
     .takes_curve = true,
     .example = "{\"from\": A, \"to\": B}",
     .help = "From A to B as x runs, or by a `curve` beside them."},
    {.id = FLECK_SYNTAX_RANGE,
     .kinds = ANY_VALUE,
     .keys = {{"min", FLECK_KEY_VALUE, NULL}, {"max", FLECK_KEY_VALUE, NULL}},
     .example = "{\"min\": A, \"max\": B}",
     .help = "Each particle keeps one random value between the two."},
    {.id = FLECK_SYNTAX_CURVE,
     .kinds = FLECK_VALUE_SCALAR,
     .keys = {{"curve", FLECK_KEY_CURVE, NULL}},
     .example = "{\"curve\": [[0, 1], [1, 0]]}",
     .help = "Keys `[x, y]` or `[x, y, slope_in, slope_out]`; flat outside them."},
    {.id = FLECK_SYNTAX_GRADIENT,
     .kinds = FLECK_VALUE_COLOR,
     .keys = {{"colors", FLECK_KEY_MARKERS, NULL}, {"alphas", FLECK_KEY_CURVE, NULL}},
     .example = "{\"colors\": [[x, A], …], \"alphas\": [[x, a], …]}",
     .help = "A gradient of plain colours; either list may be left out."},
    {.id = FLECK_SYNTAX_PICK,
     .kinds = FLECK_VALUE_COLOR,
     .keys = {{"pick", FLECK_KEY_VALUES, NULL}},
     .example = "{\"pick\": [A, …]}",
     .help = "One of them for each particle."},
    {.id = FLECK_SYNTAX_SAMPLE,
     .kinds = FLECK_VALUE_COLOR,
     .keys = {{"sample", FLECK_KEY_VALUE, NULL}},
     .example = "{\"sample\": GRADIENT}",
     .help = "A random point of it for each particle."},
    {.id = FLECK_SYNTAX_PARAMETER,
     .kinds = ANY_VALUE,
     .keys = {{"parameter", FLECK_KEY_TEXT, NULL}},
     .example = "{\"parameter\": \"heat\"}",
     .help = "One of the effect's `parameters`."},
    {.id = FLECK_SYNTAX_EXPRESSION,
     .kinds = FLECK_VALUE_SCALAR,
     .keys = {{"expr", FLECK_KEY_TEXT, NULL}},
     .example = "{\"expr\": \"2 * sin(age * 6) + heat\"}",
     .help = "An [expression](effects.md#expressions)."},

    {.id = FLECK_SYNTAX_INTERPOLATION,
     .is_modifier = true,
     .kinds = ANY_VALUE,
     .keys = {{"interpolation", FLECK_KEY_CHOICE, interpolation_names}},
     .example = "\"interpolation\": \"smooth\"",
     .help = "Of a curve or a gradient: `linear`, `step` or `smooth`."},
    {.id = FLECK_SYNTAX_BY,
     .is_modifier = true,
     .kinds = ANY_VALUE,
     .keys = {{"by", FLECK_KEY_CHOICE, driver_names}, {"range", FLECK_KEY_PAIR, NULL}},
     .example = "\"by\": \"speed\", \"range\": [a, b]",
     .help = "x runs over that range of the particle's speed."},
    {.id = FLECK_SYNTAX_TIMES,
     .is_modifier = true,
     .kinds = ANY_VALUE,
     .keys = {{"times", FLECK_KEY_TEXT, NULL}},
     .example = "\"times\": \"heat\"",
     .help = "Multiplies by the parameter or attribute of this name."},
    {.id = FLECK_SYNTAX_SEED,
     .is_modifier = true,
     .kinds = ANY_VALUE,
     .keys = {{"seed", FLECK_KEY_SEED, NULL}},
     .example = "\"seed\": \"big\"",
     .help = "A word or a number. Values with the same one share their random sample."},
    {.id = FLECK_SYNTAX_CLAMP,
     .is_modifier = true,
     .kinds = FLECK_VALUE_SCALAR | FLECK_VALUE_VECTOR,
     .keys = {{"clamp", FLECK_KEY_PAIR, NULL}},
     .example = "\"clamp\": [low, high]",
     .help = "Keeps the result between the two."},
};

const fleck_syntax *fleck_syntax_at(int index)
{
    return index >= 0 && index < FLECK_COUNT_OF(syntax_rows) ? &syntax_rows[index] : NULL;
}

static const fleck_syntax *syntax_by_id(fleck_syntax_id id)
{
    const fleck_syntax *row = syntax_rows;
    while (row->id != id) {
        row++;
        FLECK_ASSERT(row < syntax_rows + FLECK_COUNT_OF(syntax_rows));
    }
    return row;
}

static bool is_form_for(const fleck_syntax *row, unsigned kinds)
{
    return !row->is_modifier && (row->kinds & kinds);
}

static bool has_form(const fleck_node *node, const fleck_syntax *row, unsigned kinds)
{
    for (const fleck_syntax_key *key = row->keys; key->name; key++)
        if (is_form_for(row, kinds) && fleck_member(node, key->name))
            return true;
    return false;
}

const fleck_syntax *fleck_syntax_of(const fleck_node *value, unsigned kinds)
{
    for (int i = 0; i < FLECK_COUNT_OF(syntax_rows); i++)
        if (has_form(value, &syntax_rows[i], kinds))
            return &syntax_rows[i];
    return NULL;
}

// A fleck_name_function over the keys that a kind of value may hold. `curve` goes with any, as part
// of a form that takes one.
static const char *syntax_key_name(const void *kind, int index)
{
    for (int i = 0; i < FLECK_COUNT_OF(syntax_rows); i++) {
        const fleck_syntax *row = &syntax_rows[i];
        if (!(row->kinds & *(const fleck_value_kind *)kind) && row->id != FLECK_SYNTAX_CURVE)
            continue;

        for (const fleck_syntax_key *key = row->keys; key->name; key++, index--)
            if (index == 0)
                return key->name;
    }
    return NULL;
}

static bool refuse_forms(fleck_reader *reader, fleck_value_kind kind)
{
    char list[256] = "";
    for (int i = 0; i < FLECK_COUNT_OF(syntax_rows); i++) {
        const fleck_syntax *row = &syntax_rows[i];
        if (!is_form_for(row, kind))
            continue;

        for (const fleck_syntax_key *key = row->keys; key->name; key++) {
            const size_t length = strlen(list);
            const char *separator = key == row->keys ? ", " : " and ";
            snprintf(list + length, sizeof list - length, "%s`%s`", length ? separator : "",
                     key->name);
        }
    }
    return fleck_refuse(reader, "give one of: %s", list);
}

bool fleck_read_syntax(fleck_reader *reader, const fleck_node *node, fleck_value_kind kind,
                       const fleck_syntax **form)
{
    if (!fleck_check_keys(reader, node, syntax_key_name, &kind))
        return false;
    *form = fleck_syntax_of(node, kind);
    if (!*form)
        return refuse_forms(reader, kind);

    for (const fleck_syntax *row = *form + 1; row < syntax_rows + FLECK_COUNT_OF(syntax_rows);
         row++) {
        const bool is_its_curve = (*form)->takes_curve && row->id == FLECK_SYNTAX_CURVE;
        if (has_form(node, row, kind) && !is_its_curve)
            return refuse_forms(reader, kind);
    }
    return true;
}

bool fleck_read_modifier_choice(fleck_reader *reader, const fleck_node *node, fleck_syntax_id id,
                                int *choice)
{
    const fleck_syntax_key *key = syntax_by_id(id)->keys;
    FLECK_ASSERT(key->kind == FLECK_KEY_CHOICE);
    const fleck_node *word = fleck_member(node, key->name);
    *choice = 0;
    if (!word)
        return true;

    char what[32];
    snprintf(what, sizeof what, "`%s`", key->name);
    return fleck_read_choice(reader, word, what, key->choices, choice);
}
