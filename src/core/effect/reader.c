// The reader's place, messages and memory.
#include "scope.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

uint32_t fleck_salt_of(const char *text)
{
    return (uint32_t)(fleck_hash_bytes(0, text, strlen(text)) >> 32);
}

fleck_mark fleck_enter(fleck_reader *reader, const char *key)
{
    fleck_mark mark = {strlen(reader->place), reader->salt};
    snprintf(reader->place + mark.length, sizeof reader->place - mark.length, "%s%s",
             mark.length ? "." : "", key);
    reader->salt = fleck_mix2(reader->salt, fleck_salt_of(key));
    return mark;
}

fleck_mark fleck_enter_item(fleck_reader *reader, int index)
{
    fleck_mark mark = {strlen(reader->place), reader->salt};
    snprintf(reader->place + mark.length, sizeof reader->place - mark.length, "[%d]", index);
    reader->salt = fleck_mix2(reader->salt, (uint32_t)index);
    return mark;
}

void fleck_leave(fleck_reader *reader, fleck_mark mark)
{
    reader->place[mark.length] = '\0';
    reader->salt = mark.salt;
}

// A fault in an inner effect is placed at the outermost file's use of it. This returns that place,
// and writes the inner file and the place in it to `within`.
static const char *locate(const fleck_reader *reader, char *within, size_t size)
{
    const fleck_scope *scope = reader->scope;
    *within = 0;
    if (!scope || !scope->parent)
        return reader->place;

    snprintf(within, size, "%.200s: %s%s", scope->path, reader->place, *reader->place ? ": " : "");
    while (scope->parent->parent)
        scope = scope->parent;
    return scope->use_place;
}

bool fleck_refuse(fleck_reader *reader, const char *format, ...)
{
    char cause[FLECK_CAUSE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    char within[512];
    const char *place = locate(reader, within, sizeof within), *material = reader->material;
    return fleck_fail(reader->error, FLECK_ERROR_INVALID,
                      fleck_description_name(reader->description), place, "%s%s%s%s", within,
                      material ? material : "", material ? ": " : "", cause);
}

bool fleck_refuse_field(fleck_reader *reader, const char *key, const char *cause)
{
    fleck_enter(reader, key);
    return fleck_refuse(reader, "%s", cause);
}

bool fleck_refuse_kind(fleck_reader *reader, const fleck_node *node, const char *expected)
{
    static const char *const kinds[] = {"null", "true or false", "a number",
                                        "text", "a list",        "an object"};
    if (fleck_node_kind_of(node) == FLECK_NODE_TEXT)
        return fleck_refuse(reader, "expected %s, not \"%.80s\"", expected,
                            fleck_node_text(node, ""));
    return fleck_refuse(reader, "expected %s, not %s", expected, kinds[fleck_node_kind_of(node)]);
}

void fleck_warn(fleck_reader *reader, const char *format, ...)
{
    if (!reader->definition->warn)
        return;
    char message[1024];
    const char *place = locate(reader, message, sizeof message / 2);
    const size_t start = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + start, sizeof message - start, format, arguments);
    va_end(arguments);
    reader->definition->warn(reader->definition->warn_user, place, message);
}

bool fleck_refuse_name(fleck_reader *reader, const char *what, const char *name,
                       fleck_name_function *name_at, const void *names)
{
    char cause[FLECK_CAUSE_BYTES];
    fleck_explain_unknown(cause, what, name, name_at, names);
    return fleck_refuse(reader, "%s", cause);
}

const char *fleck_listed_name(const void *names, int index)
{
    return ((const char *const *)names)[index];
}

bool fleck_check_keys(fleck_reader *reader, const fleck_node *node, fleck_name_function *name_at,
                      const void *names)
{
    uint64_t seen[4] = {0};
    for (int child = 0; child < fleck_node_count(node); child++) {
        const char *key = fleck_node_key(fleck_node_child(node, child));
        if (fleck_same_word(key, "comment"))
            continue;
        int index = 0;
        while (name_at(names, index) && !fleck_same_word(name_at(names, index), key))
            index++;
        if (!name_at(names, index))
            return fleck_refuse_name(reader, "key", key, name_at, names);
        uint64_t *word = &seen[index / 64 % 4], bit = (uint64_t)1 << (index % 64);
        if (*word & bit)
            return fleck_refuse(reader, "the key \"%s\" stands twice", name_at(names, index));
        *word |= bit;
        // JavaScript writes a number that is not finite as null.
        if (fleck_node_kind_of(fleck_node_child(node, child)) == FLECK_NODE_NULL)
            fleck_warn(reader, "`%s` is null, which counts as left out", name_at(names, index));
    }
    return true;
}

const fleck_node *fleck_member(const fleck_node *node, const char *key)
{
    if (fleck_node_kind_of(node) != FLECK_NODE_OBJECT)
        return NULL;
    for (int i = 0; i < fleck_node_count(node); i++) {
        const fleck_node *child = fleck_node_child(node, i);
        if (fleck_same_word(fleck_node_key(child), key))
            return fleck_node_kind_of(child) == FLECK_NODE_NULL ? NULL : child;
    }
    return NULL;
}

void *fleck_arena_allocate_asset(fleck_reader *reader, size_t bytes)
{
    const size_t header = 32, usual = 4096;
    fleck_effect *effect = reader->effect;
    fleck_arena_block *block = effect->arena;
    bytes = (bytes + 15) & ~(size_t)15;
    if (!block || block->size - block->used < bytes) {
        // A large item has a block of its own, behind the one that is being filled.
        const bool large = bytes > usual / 4;
        fleck_arena_block **link = large && block ? &block->next : &effect->arena;
        const size_t size = large ? header + bytes : usual;
        block = fleck_allocate(&effect->allocator, size);
        if (!block) {
            fleck_fail_memory(reader->error, fleck_description_name(reader->description));
            return NULL;
        }
        *block = (fleck_arena_block){*link, size, header};
        *link = block;
    }
    void *memory = (char *)block + block->used;
    block->used += bytes;
    return memset(memory, 0, bytes);
}

void *fleck_arena_allocate(fleck_reader *reader, size_t bytes)
{
    reader->bytes += bytes;
    if (reader->bytes <= (size_t)128 << 20)
        return fleck_arena_allocate_asset(reader, bytes);
    fleck_refuse(reader, "the effect is too large: compiled, it would pass 128 MiB");
    return NULL;
}

const char *fleck_arena_copy_text(fleck_reader *reader, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = fleck_arena_allocate(reader, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void fleck_add_to_fingerprint(fleck_reader *reader, const void *bytes, size_t size)
{
    fleck_effect *effect = reader->effect;
    effect->fingerprint = fleck_hash_bytes(effect->fingerprint + reader->salt, bytes, size);
}
