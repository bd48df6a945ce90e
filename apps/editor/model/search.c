#include "search.h"

#include "commands.h"
#include "tree.h"

#include <string.h>

static bool is_gap(char letter)
{
    return letter == ' ' || letter == '-' || letter == '_' || letter == '`';
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter;
}

static bool begins_as(const char *text, const char *query)
{
    for (;; text++, query++) {
        while (is_gap(*text))
            text++;
        while (is_gap(*query))
            query++;
        if (!*query || lower(*text) != lower(*query))
            return !*query;
    }
}

bool search_mentions(const char *text, const char *query)
{
    for (const char *at = text; at && *at; at++)
        if ((at == text || is_gap(at[-1])) && begins_as(at, query))
            return true;
    return false;
}

// For modules and fields alike.
static const char *other_names(const char *name)
{
    static const char *const names[][2] = {
        {"force", "acceleration gravity wind fall"},
        {"drag", "damping air resistance friction slow"},
        {"noise", "turbulence curl wiggle wander"},
        {"collide", "collision bounce floor ground plane"},
        {"spawn", "sub-emitter children secondary"},
        {"attract", "magnet gravity well pull repel"},
        {"vortex", "tornado whirl swirl"},
        {"world_forces", "wind zone external"},
        {"velocity", "linear move"},
        {"limit_speed", "clamp velocity"},
        {"size", "scale grow shrink"},
        {"color", "colour gradient tint"},
        {"opacity", "alpha fade transparency"},
        {"spin", "angular velocity rotate"},
        {"rotation", "angle rotate"},
        {"kill", "destroy bounds zone"},
        {"flock", "boids swarm"},
        {"acceleration", "gravity wind"},
        {"rate", "count amount"},
        {"lifetime", "duration"},
        {"texture", "image sprite picture"},
        {"emissive", "glow brightness intensity hdr"},
        {"erosion", "dissolve burn"},
        {"mask", "dissolve"},
        {"uv_scroll", "pan"},
        {"uv_scale", "tiling"},
        {"flipbook", "animation sprite sheet subuv"},
        {"facing", "billboard alignment"},
        {"distortion", "refraction heat haze"},
        {"tint", "colour"},
        {"hue", "colour"},
        {"ramp", "colour"},
        {"capacity", "max particles"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(names); i++)
        if (!strcmp(names[i][0], name))
            return names[i][1];
    return NULL;
}

bool search_names(const char *name, const char *query)
{
    return search_mentions(name, query) || search_mentions(other_names(name), query);
}

bool search_names_field(const fleck_field *field, const char *query)
{
    // A few letters begin some word of nearly any help.
    return search_names(field->name, query) ||
           (strlen(query) > 5 && !field->table && search_mentions(field->help, query));
}

bool search_finds_field(const fleck_field *field, const char *query)
{
    const fleck_table *table = field->kind == FLECK_FIELD_MESH ? fleck_mesh_table() : field->table;
    for (int i = 0; table && i < table->field_count; i++)
        if (search_finds_field(&table->fields[i], query))
            return true;
    return search_names_field(field, query);
}

static const addition recipes[] = {
    {"gravity",
     "A force that pulls particles down.",
     "force",
     {"{\"acceleration\": [0, -9.8, 0]}", "{\"acceleration\": [0, -980, 0]}"}},
    {"wind",
     "A force that blows particles sideways.",
     "force",
     {"{\"acceleration\": [2, 0, 0]}", "{\"acceleration\": [200, 0, 0]}"}},
    {"trail",
     "Draws a streak behind each particle.",
     "render",
     {"{\"type\": \"trail\", \"texture\": \"builtin:beam\", \"trail\": {"
      "\"width\": {\"curve\": [[0, 0.6], [1, 0]]}, \"color\": {\"alphas\": [[0, 1], [1, 0]]}}}"}},
    {"ribbon",
     "Draws one band through the particles.",
     "render",
     {"{\"type\": \"ribbon\", \"texture\": \"builtin:beam\"}"}},
    {"light", "Lets particles carry lights.", "light", {"{\"count\": 2}"}},
};

// The modules and then the recipes; one with no name past the last.
static addition addition_at(int index)
{
    int modules = 0;
    while (fleck_module_table(modules))
        modules++;

    const fleck_table *module = fleck_module_table(index);
    if (module)
        return (addition){module->name, module->help, module->name, {NULL, NULL}};
    return index - modules < FLECK_COUNT_OF(recipes) ? recipes[index - modules] : (addition){0};
}

enum { RANK_COUNT = 4 };

static int rank_of(const addition *candidate, const char *query)
{
    if (begins_as(candidate->name, query))
        return 0;
    if (search_mentions(candidate->name, query))
        return 1;
    if (search_mentions(other_names(candidate->name), query))
        return 2;
    return search_mentions(candidate->help, query) ? 3 : RANK_COUNT;
}

int search_additions(const char *query, addition found[MAX_ADDITIONS])
{
    int count = 0;
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        for (int i = 0; addition_at(i).name && count < MAX_ADDITIONS; i++) {
            found[count] = addition_at(i);
            count += rank_of(&found[count], query) == rank;
        }
    }
    return count;
}

int addition_apply(document *doc, int emitter, const addition *chosen, fleck_path place)
{
    fleck_node *owner = emitter_at(doc, emitter);
    const char *members = chosen->members[document_flat(doc) && chosen->members[1]];
    if (!strcmp(chosen->type, "render")) {
        fleck_path_format(place, "emitters[%d].render[%d]", emitter, render_add(owner, members));
        return -1;
    }
    if (!strcmp(chosen->type, "light")) {
        node_lay_over(fleck_node_at(owner, "light"), members);
        fleck_path_format(place, "emitters[%d].light", emitter);
        return -1;
    }

    int type = 0;
    while (strcmp(fleck_module_table(type)->name, chosen->type) != 0)
        type++;
    const int index = module_add(doc, emitter, fleck_module_table(type));
    if (members)
        node_lay_over(items_at(fleck_node_find(owner, "modules"), index), members);
    fleck_path_format(place, "emitters[%d].modules[%d]", emitter, index);
    return index;
}
