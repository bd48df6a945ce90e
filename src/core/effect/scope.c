// Finds the files that an effect is made of.
#include "scope.h"

#include "core/description/node.h"

#include <stdio.h>
#include <string.h>

typedef struct scope_census {
    fleck_scope *last;
    int scopes, emitters, parameters;
} scope_census;

int fleck_item_count(const fleck_node *list)
{
    return fleck_node_kind_of(list) == FLECK_NODE_LIST ? fleck_node_count(list) : list != NULL;
}

const fleck_node *fleck_item_at(const fleck_node *list, int index)
{
    return fleck_node_kind_of(list) == FLECK_NODE_LIST ? fleck_node_child(list, index) : list;
}

const char *fleck_arena_join(fleck_reader *reader, const char *prefix, const char *name)
{
    const size_t size = strlen(prefix) + strlen(name) + 1;
    char *joined = fleck_arena_allocate(reader, size);
    if (joined)
        snprintf(joined, size, "%s%s", prefix, name);
    return joined;
}

void fleck_enter_scope(fleck_reader *reader, fleck_scope *scope, const char *place)
{
    reader->scope = scope;
    reader->emitter = NULL;
    reader->salt = *scope->prefix ? fleck_salt_of(scope->prefix) : 0;
    snprintf(reader->place, sizeof reader->place, "%s", place);
}

static void enter_listed(fleck_reader *reader, fleck_scope *scope, const char *key, int index)
{
    fleck_enter_scope(reader, scope, key);
    if (fleck_node_kind_of(fleck_member(scope->root, key)) == FLECK_NODE_LIST)
        fleck_enter_item(reader, index);
}

void fleck_enter_emitter(fleck_reader *reader, int index)
{
    fleck_scope *scope = reader->scope;
    while (scope->parent)
        scope = scope->parent;
    while (index >= scope->first_emitter + scope->emitter_count)
        scope = scope->next;
    enter_listed(reader, scope, "emitters", index - scope->first_emitter);
}

static const char *file_name_of(const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            path = at + 1;
    return path;
}

// With each "." and "NAME/.." left out, so that two spellings of a path are the same.
static void simplify_path(const char *path, char simple[FLECK_ASSET_PATH_BYTES + 1])
{
    size_t length = 0, fixed = 0; // what lies before `fixed` is "../" or the root
    for (bool first = true; *path; first = false) {
        const size_t part = strcspn(path, "/\\");
        const bool up = part == 2 && !strncmp(path, "..", 2);
        if (up && length > fixed) {
            for (length--; length > fixed && simple[length - 1] != '/';)
                length--;
        } else if ((part || first) && !(part == 1 && *path == '.') &&
                   length + part < FLECK_ASSET_PATH_BYTES) {
            memcpy(simple + length, path, part);
            length += part;
            simple[length++] = '/';
            fixed = up || !part ? length : fixed;
        }
        path += part + (path[part] != 0);
    }
    simple[length] = 0;
}

static bool same_path(const char *a, const char *b)
{
    char first[FLECK_ASSET_PATH_BYTES + 1], second[FLECK_ASSET_PATH_BYTES + 1];
    simplify_path(a, first);
    simplify_path(b, second);
    return !strcmp(first, second);
}

// Writes "a → b → " for the files from `from` down to `scope`.
static void list_files(const fleck_scope *from, const fleck_scope *scope, char *text, size_t size)
{
    if (!scope)
        return;
    if (scope != from)
        list_files(from, scope->parent, text, size);
    const size_t length = strlen(text);
    if (*scope->path)
        snprintf(text + length, size - length, "%.60s → ", file_name_of(scope->path));
}

static bool check_nesting(fleck_reader *reader, const char *path)
{
    char files[640] = "";
    const int depth = reader->scope->depth;
    for (const fleck_scope *above = reader->scope; above; above = above->parent) {
        if (!same_path(above->path, path))
            continue;
        list_files(above, reader->scope, files, sizeof files);
        return fleck_refuse(reader, "effects form a cycle: %s%.60s", files, file_name_of(path));
    }

    list_files(NULL, reader->scope, files, sizeof files);
    return depth < FLECK_MAX_EFFECT_DEPTH ||
           fleck_refuse(reader, "effects nest at most %d deep: %s%.60s", FLECK_MAX_EFFECT_DEPTH,
                        files, file_name_of(path));
}

static bool prefix_is_taken(const fleck_scope *parent, const char *prefix)
{
    for (const fleck_scope *scope = parent->next; scope; scope = scope->next)
        if (!strcmp(scope->prefix, prefix))
            return true;
    return false;
}

// A second use of a file that has no name of its own is NAME2, and so on.
static bool name_scope(fleck_reader *reader, fleck_scope *scope)
{
    static const char *const endings[] = {".json", ".fleck"};
    const char *given = fleck_node_text(fleck_member(scope->use, "name"), NULL);
    const char *name = given ? given : file_name_of(scope->path);
    size_t length = strlen(name);
    for (int i = 0; !given && i < FLECK_COUNT_OF(endings); i++) {
        const size_t ending = strlen(endings[i]);
        char tail[8] = "";
        if (length > ending)
            memcpy(tail, name + length - ending, ending);
        length -= fleck_same_word(tail, endings[i]) ? ending : 0;
    }
    if (!length || length > 200)
        return fleck_refuse_field(reader, "name", "a name has 1 to 200 characters");

    for (int number = 1;; number++) {
        char own[224];
        if (number == 1)
            snprintf(own, sizeof own, "%.*s/", (int)length, name);
        else
            snprintf(own, sizeof own, "%.*s%d/", (int)length, name, number);
        const char *prefix = fleck_arena_join(reader, scope->parent->prefix, own);
        if (!prefix)
            return false;
        scope->prefix = prefix;
        if (!prefix_is_taken(scope->parent, prefix))
            return true;
        if (given)
            return fleck_refuse(reader, "the name \"%.80s\" is already taken by another effect",
                                given);
    }
}

// An effect file is fetched as a material is: a tree of nodes.
static bool fetch_scope(fleck_reader *reader, fleck_scope *scope)
{
    const fleck_node *file = fleck_member(scope->use, "file");
    if (!fleck_check_fields(reader, scope->use, fleck_use_table(), NULL))
        return false;
    if (!file)
        return fleck_refuse(reader, "`file` is missing");

    char path[FLECK_ASSET_PATH_BYTES];
    const void *root = NULL;
    const fleck_mark mark = fleck_enter(reader, "file");
    if (!fleck_node_text(file, NULL))
        return fleck_refuse_kind(reader, file, "the path of an effect file");
    if (!fleck_read_asset_path(reader, fleck_node_text(file, ""), FLECK_ASSET_MATERIAL, path) ||
        !check_nesting(reader, path) ||
        !fleck_keep_asset(reader, path, FLECK_ASSET_MATERIAL, &root))
        return false;
    fleck_leave(reader, mark);

    scope->root = root;
    scope->path = fleck_arena_copy_text(reader, path);
    scope->use_place = fleck_arena_copy_text(reader, reader->place);
    return scope->path && scope->use_place && name_scope(reader, scope);
}

// A newer file may have any new key, so its version is looked at first.
static bool check_version(fleck_reader *reader, const fleck_node *root)
{
    double version = 1;
    const fleck_mark mark = fleck_enter(reader, "version");
    if (fleck_member(root, "version") &&
        !fleck_read_number(reader, fleck_member(root, "version"), NULL, &version))
        return false;
    if (version <= FLECK_FORMAT_VERSION) {
        fleck_leave(reader, mark);
        return true;
    }

    fleck_refuse(reader, "version %g needs a newer Fleck; this one reads up to version %d", version,
                 FLECK_FORMAT_VERSION);
    if (reader->error)
        reader->error->status = FLECK_ERROR_VERSION;
    return false;
}

static bool check_items(fleck_reader *reader, const char *key, int others, int most)
{
    const fleck_node *list = fleck_member(reader->scope->root, key);
    const fleck_node_kind kind = fleck_node_kind_of(list);
    const fleck_mark mark = fleck_enter(reader, key);
    if (list && kind != FLECK_NODE_LIST && kind != FLECK_NODE_OBJECT)
        return fleck_refuse_kind(reader, list, "a list");
    if (others + fleck_item_count(list) > most)
        return fleck_refuse(reader, "%d are too many%s; the limit is %d",
                            others + fleck_item_count(list), others ? ", in all the files" : "",
                            most);
    fleck_leave(reader, mark);
    return true;
}

static bool open_scope(fleck_reader *reader, fleck_scope *scope, scope_census *census)
{
    const fleck_node *emitters = fleck_member(scope->root, "emitters");
    const fleck_node *uses = fleck_member(scope->root, "effects");
    fleck_enter_scope(reader, scope, "");
    if (!check_version(reader, scope->root) ||
        !fleck_check_fields(reader, scope->root, fleck_effect_table(), NULL) ||
        !check_items(reader, "emitters", census->emitters, FLECK_MAX_EMITTERS) ||
        !check_items(reader, "effects", census->scopes, FLECK_MAX_ITEMS))
        return false;
    if (!fleck_item_count(emitters) && !fleck_item_count(uses))
        return emitters ? fleck_refuse_field(reader, "emitters", "there must be at least one")
                        : fleck_refuse(reader, "`emitters` is missing");

    scope->first_emitter = census->emitters;
    scope->emitter_count = fleck_item_count(emitters);
    census->emitters += scope->emitter_count;
    census->scopes += fleck_item_count(uses);
    census->parameters +=
        FLECK_MIN(fleck_node_count(fleck_member(scope->root, "parameters")), FLECK_MAX_PARAMETERS);

    for (int i = 0; i < fleck_item_count(uses); i++) {
        enter_listed(reader, scope, "effects", i);
        fleck_scope *inner = fleck_arena_allocate(reader, sizeof *inner);
        if (!inner)
            return false;
        *inner = (fleck_scope){.parent = scope,
                               .use = fleck_item_at(uses, i),
                               .prefix = "",
                               .depth = scope->depth + 1};
        if (!fetch_scope(reader, inner))
            return false;

        census->last->next = inner;
        census->last = inner;
        if (!open_scope(reader, inner, census))
            return false;
    }
    return true;
}

// All names come first, since an emitter may spawn into a later one.
static bool name_emitters(fleck_reader *reader, const fleck_scope *scope)
{
    const fleck_node *list = fleck_member(scope->root, "emitters");
    for (int i = 0; i < scope->emitter_count; i++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "emitter%d", i + 1);
        const char *name = fleck_node_text(fleck_member(fleck_item_at(list, i), "name"), numbered);
        fleck_emitter *emitter = effect_emitter(reader->effect, scope->first_emitter + i);
        emitter->name = fleck_arena_join(reader, scope->prefix, name);
        if (!emitter->name)
            return false;
    }
    return true;
}

bool fleck_open_scopes(fleck_reader *reader, const fleck_node *root)
{
    fleck_effect *effect = reader->effect;
    fleck_scope *first = fleck_arena_allocate(reader, sizeof *first);
    if (!first)
        return false;
    *first = (fleck_scope){.root = root,
                           .path = file_name_of(fleck_description_name(reader->description)),
                           .prefix = ""};
    scope_census census = {.last = first};
    if (!open_scope(reader, first, &census))
        return false;

    fleck_enter_scope(reader, first, "");
    const size_t parameters = (size_t)census.parameters;
    effect->parameters = fleck_arena_allocate(reader, parameters * sizeof *effect->parameters);
    effect->initial_parameters = fleck_arena_allocate(reader, parameters * 4 * sizeof(float));
    effect->position_axes = fleck_arena_allocate(reader, parameters * 4);
    effect->emitters.count = census.emitters;
    effect->emitters.items =
        fleck_arena_allocate(reader, (size_t)census.emitters * sizeof(fleck_emitter));
    if (!effect->parameters || !effect->initial_parameters || !effect->position_axes ||
        !effect->emitters.items)
        return false;

    for (const fleck_scope *scope = first; scope; scope = scope->next)
        if (!name_emitters(reader, scope))
            return false;
    return true;
}
