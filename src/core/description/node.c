// The tree of a description: paths, reading and editing.
#include "node.h"

#include <string.h>

static bool node_has_children(const fleck_node *node)
{
    return node && (node->kind == FLECK_NODE_LIST || node->kind == FLECK_NODE_OBJECT);
}

static void node_destroy(fleck_node *node)
{
    fleck_node_reset(node, FLECK_NODE_NULL);
    fleck_description_drop_text(node->owner, node->key);
    fleck_release(&node->owner->allocator, node, sizeof *node);
}

void fleck_node_reset(fleck_node *node, fleck_node_kind kind)
{
    if (node->kind == FLECK_NODE_TEXT)
        fleck_description_drop_text(node->owner, node->as.text);
    if (node_has_children(node)) {
        for (int i = 0; i < node->as.list.count; i++)
            node_destroy(node->as.list.children[i]);
        fleck_release(&node->owner->allocator, node->as.list.children,
                      (size_t)node->as.list.capacity * sizeof(fleck_node *));
    }
    memset(&node->as, 0, sizeof node->as);
    node->kind = kind;
}

fleck_node_kind fleck_node_kind_of(const fleck_node *node)
{
    return node ? node->kind : FLECK_NODE_NULL;
}

int fleck_node_count(const fleck_node *node)
{
    return node_has_children(node) ? node->as.list.count : 0;
}

fleck_node *fleck_node_child(const fleck_node *node, int index)
{
    return index >= 0 && index < fleck_node_count(node) ? node->as.list.children[index] : NULL;
}

const char *fleck_node_key(const fleck_node *node)
{
    return node ? node->key : NULL;
}

double fleck_node_number(const fleck_node *node, double otherwise)
{
    bool numeric = node && (node->kind == FLECK_NODE_NUMBER || node->kind == FLECK_NODE_BOOL);
    return numeric ? node->as.number : otherwise;
}

const char *fleck_node_text(const fleck_node *node, const char *otherwise)
{
    if (!node || node->kind != FLECK_NODE_TEXT)
        return otherwise;
    return node->as.text ? node->as.text : "";
}

static bool node_make_room(fleck_node *node)
{
    int count = node->as.list.count;
    if (count < node->as.list.capacity)
        return true;
    if (count >= 1 << 26) {
        fleck_description_spoil(node->owner, FLECK_ERROR_INVALID, NULL, "a list is too long");
        return false;
    }
    int capacity = count ? 2 * count : 4;
    fleck_node **children =
        fleck_description_allocate(node->owner, (size_t)capacity * sizeof(fleck_node *));
    if (!children)
        return false;
    if (count)
        memcpy(children, node->as.list.children, (size_t)count * sizeof(fleck_node *));
    fleck_release(&node->owner->allocator, node->as.list.children,
                  (size_t)count * sizeof(fleck_node *));
    node->as.list.children = children;
    node->as.list.capacity = capacity;
    return true;
}

// A node of another kind becomes the object or list that the key, or the lack of one, calls for.
static fleck_node *node_append(fleck_node *node, const char *key, size_t key_length)
{
    if (node->depth >= FLECK_MAX_NESTING) {
        fleck_description_spoil(node->owner, FLECK_ERROR_INVALID, NULL,
                                "the nesting is deeper than 64 levels");
        return NULL;
    }
    fleck_node keys = {.owner = node->owner, .parent = node, .depth = node->depth + 1};
    if (key && !(keys.key = fleck_description_keep_text(node->owner, key, key_length)))
        return NULL;
    fleck_node_kind kind = key ? FLECK_NODE_OBJECT : FLECK_NODE_LIST;
    if (node->kind != kind)
        fleck_node_reset(node, kind);
    fleck_node *child =
        node_make_room(node) ? fleck_description_allocate(node->owner, sizeof keys) : NULL;
    if (!child) {
        fleck_description_drop_text(node->owner, keys.key);
        return NULL;
    }
    *child = keys;
    node->as.list.children[node->as.list.count++] = child;
    return child;
}

fleck_node *fleck_node_add(fleck_node *node, const char *key)
{
    return node ? node_append(node, key, key ? strlen(key) : 0) : NULL;
}

enum { NODE_STEP_APPEND = -1, NODE_STEP_MAX_INDEX = 1 << 20 };

typedef struct node_step {
    const char *key; // NULL for an index
    size_t length;
    int index;
} node_step;

// Reads the first step of a path that is not empty. Returns the rest, or NULL if it is malformed.
static const char *node_next_step(const char *path, node_step *step)
{
    *step = (node_step){0};
    if (*path != '[') {
        step->key = path;
        step->length = strcspn(path, ".[]");
        if (!step->length)
            return NULL;
        path += step->length;
    } else if (path[1] == '+' && path[2] == ']') {
        step->index = NODE_STEP_APPEND;
        path += 3;
    } else {
        const char *digits = ++path;
        for (; *path >= '0' && *path <= '9' && step->index < NODE_STEP_MAX_INDEX; path++)
            step->index = step->index * 10 + (*path - '0');
        if (path == digits || *path++ != ']')
            return NULL;
    }
    if (*path == '.')
        return path[1] && path[1] != '[' ? path + 1 : NULL;
    return !*path || *path == '[' ? path : NULL;
}

static bool node_key_is_like(const char *key, const node_step *step)
{
    for (size_t i = 0; i < step->length; i++) {
        int folded = key[i] | 0x20;
        bool letter = folded >= 'a' && folded <= 'z';
        if (letter ? folded != (step->key[i] | 0x20) : key[i] != step->key[i])
            return false;
    }
    return !key[step->length];
}

static fleck_node *node_follow(const fleck_node *node, const node_step *step)
{
    if (node->kind != (step->key ? FLECK_NODE_OBJECT : FLECK_NODE_LIST))
        return NULL;
    if (!step->key)
        return fleck_node_child(node, step->index);
    fleck_node *like = NULL;
    for (int i = 0; i < node->as.list.count; i++) {
        fleck_node *child = node->as.list.children[i];
        if (!node_key_is_like(child->key, step))
            continue;
        if (!memcmp(child->key, step->key, step->length))
            return child;
        like = like ? like : child;
    }
    return like;
}

fleck_node *fleck_node_find(const fleck_node *node, const char *path)
{
    node_step step;
    while (node && path && *path) {
        path = node_next_step(path, &step);
        node = path ? node_follow(node, &step) : NULL;
    }
    return path ? (fleck_node *)node : NULL;
}

fleck_node *fleck_node_at(fleck_node *node, const char *path)
{
    if (!node)
        return NULL;
    // Checked whole first, so that a malformed path changes nothing.
    node_step step;
    const char *rest = path;
    while (rest && *rest)
        rest = node_next_step(rest, &step);
    if (!rest) {
        fleck_description_spoil(node->owner, FLECK_ERROR_ARGUMENT, path,
                                "malformed path; write it like \"modules[0].acceleration\"");
        return NULL;
    }
    while (node && path && *path) {
        path = node_next_step(path, &step);
        fleck_node *child = node_follow(node, &step);
        if (!child) {
            do // an index past the end fills the gap with nulls
                child = node_append(node, step.key, step.length);
            while (child && node->as.list.count <= step.index);
        }
        node = child;
    }
    return node;
}

fleck_node *fleck_node_set_empty(fleck_node *node, const char *path, fleck_node_kind kind)
{
    node = fleck_node_at(node, path);
    if (node)
        fleck_node_reset(node, (unsigned)kind <= FLECK_NODE_OBJECT ? kind : FLECK_NODE_NULL);
    return node;
}

fleck_node *fleck_node_set_bool(fleck_node *node, const char *path, bool value)
{
    node = fleck_node_set_empty(node, path, FLECK_NODE_BOOL);
    if (node)
        node->as.number = value;
    return node;
}

fleck_node *fleck_node_set_number(fleck_node *node, const char *path, double value)
{
    node = fleck_node_set_empty(node, path, FLECK_NODE_NUMBER);
    if (node)
        node->as.number = value;
    return node;
}

fleck_node *fleck_node_set_text(fleck_node *node, const char *path, const char *text)
{
    if (!node || !text)
        return fleck_node_set_empty(node, path, FLECK_NODE_NULL);
    // Copied first, because `text` may lie in what is replaced.
    fleck_description *owner = node->owner;
    char *kept = fleck_description_keep_text(owner, text, strlen(text));
    node = kept ? fleck_node_set_empty(node, path, FLECK_NODE_TEXT) : NULL;
    if (node)
        node->as.text = kept;
    else
        fleck_description_drop_text(owner, kept);
    return node;
}

fleck_node *fleck_node_set_range(fleck_node *node, const char *path, double min, double max)
{
    node = fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    fleck_node_set_number(node, "min", min);
    fleck_node_set_number(node, "max", max);
    return node;
}

fleck_node *fleck_node_set_numbers(fleck_node *node, const char *path, const double *values,
                                   int count)
{
    node = fleck_node_set_empty(node, path, FLECK_NODE_LIST);
    for (int i = 0; node && i < count; i++)
        fleck_node_set_number(fleck_node_add(node, NULL), "", values[i]);
    return node;
}

static bool node_copy(fleck_node *target, const fleck_node *source)
{
    fleck_node_reset(target, fleck_node_kind_of(source));
    if (target->kind == FLECK_NODE_TEXT)
        return fleck_node_set_text(target, "", fleck_node_text(source, "")) != NULL;
    if (!node_has_children(source))
        target->as.number = fleck_node_number(source, 0);
    for (int i = 0; i < fleck_node_count(source); i++) {
        const fleck_node *child = source->as.list.children[i];
        fleck_node *keys = fleck_node_add(target, child->key);
        if (!keys || !node_copy(keys, child))
            return false;
    }
    return true;
}

fleck_node *fleck_node_set_copy(fleck_node *node, const char *path, const fleck_node *source)
{
    if (!node)
        return NULL;
    // Finding the target may grow or replace the source, so the copy is made aside, at the depth
    // that the target will have.
    fleck_node aside = {.owner = node->owner, .depth = node->depth};
    node_step step;
    for (const char *rest = path; rest && *rest; aside.depth++)
        rest = node_next_step(rest, &step);
    node = node_copy(&aside, source) ? fleck_node_set_empty(node, path, aside.kind) : NULL;
    if (!node) {
        fleck_node_reset(&aside, FLECK_NODE_NULL);
        return NULL;
    }
    node->as = aside.as;
    for (int i = 0; i < fleck_node_count(node); i++)
        node->as.list.children[i]->parent = node;
    return node;
}

void fleck_node_rename(fleck_node *node, const char *key)
{
    if (!node || !node->key || !key)
        return;
    char *kept = fleck_description_keep_text(node->owner, key, strlen(key));
    if (kept) {
        fleck_description_drop_text(node->owner, node->key);
        node->key = kept;
    }
}

void fleck_node_reorder(fleck_node *node, int index)
{
    if (!node || !node->parent)
        return;
    fleck_node **siblings = node->parent->as.list.children;
    int last = node->parent->as.list.count - 1;
    int from = last;
    while (siblings[from] != node)
        from--;
    index = FLECK_CLAMP(index, 0, last);
    if (from < index)
        memmove(siblings + from, siblings + from + 1, (index - from) * sizeof(fleck_node *));
    else
        memmove(siblings + index + 1, siblings + index, (from - index) * sizeof(fleck_node *));
    siblings[index] = node;
}

void fleck_node_remove(fleck_node *node)
{
    if (!node)
        return;
    if (!node->parent) {
        fleck_node_reset(node, FLECK_NODE_OBJECT);
        return;
    }
    fleck_node_reorder(node, node->parent->as.list.count - 1);
    node->parent->as.list.count--;
    node_destroy(node);
}
