#include "import/common/unread.h"

#include <json-c/linkhash.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool is_listed(const char *key, const char *list)
{
    while (*list) {
        char name[64];
        size_t length = strcspn(list, " *");
        FLECK_ASSERT(length > 0 && length < sizeof name);
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        if (list[length] == '*' ? fleck_starts_with(key, name) : fleck_same_word(key, name))
            return true;

        list += length;
        list += strspn(list, " *");
    }
    return false;
}

static bool is_in(struct lh_table *set, const fleck_node *node)
{
    return lh_table_lookup_ex(set, node, NULL);
}

void fleck_setting_skip(fleck_importer *importer, const fleck_node *object, const char *keys)
{
    bool all = !strcmp(keys, "*");
    for (int i = 0; i < fleck_node_count(object); i++) {
        const fleck_node *member = fleck_node_child(object, i);
        const char *key = fleck_node_key(member);
        if (!key || !(all || is_listed(key, keys)) || is_in(importer->skipped, member))
            continue;
        if (lh_table_insert(importer->skipped, member, NULL))
            fleck_import_fail_memory(importer);
    }
}

bool fleck_setting_was_read(const fleck_importer *importer, const fleck_node *setting)
{
    return is_in(importer->read, setting);
}

static void empty_set(struct lh_table *set)
{
    while (lh_table_head(set))
        lh_table_delete_entry(set, lh_table_head(set));
}

void fleck_forget_read_settings(fleck_importer *importer)
{
    empty_set(importer->read);
    empty_set(importer->skipped);
}

typedef struct key_check {
    fleck_importer *importer;
    const fleck_key_rules *rules;
} key_check;

// An object, or a list with one inside it. Any other list is one value, such as a vector.
static bool holds_keys(const fleck_node *node)
{
    for (int i = 0; i < fleck_node_count(node); i++) {
        const fleck_node *child = fleck_node_child(node, i);
        if (fleck_node_key(child) || holds_keys(child))
            return true;
    }
    return false;
}

static bool is_partly_read(const key_check *check, const fleck_node *node)
{
    if (is_in(check->importer->read, node))
        return true;
    for (int i = 0; i < fleck_node_count(node); i++)
        if (is_partly_read(check, fleck_node_child(node, i)))
            return true;
    return false;
}

static bool is_passed_over(const key_check *check, const fleck_node *node)
{
    const char *key = fleck_node_key(node);
    return key && (*key == '@' || is_in(check->importer->skipped, node) ||
                   is_listed(key, check->rules->ignored));
}

static double default_of(const key_check *check, const fleck_node *node, double inherited)
{
    const char *key = fleck_node_key(node);
    for (const fleck_key_default *entry = check->rules->defaults; key && entry && entry->key;
         entry++)
        if (fleck_same_word(entry->key, key))
            return entry->value;
    return inherited;
}

// `expected` is NaN where there is no default.
static bool has_default(const key_check *check, const fleck_node *node, double expected)
{
    fleck_node_kind kind = fleck_node_kind_of(node);
    const char *text = fleck_node_text(node, NULL);
    if (kind == FLECK_NODE_NULL || (text && !*text) || is_passed_over(check, node))
        return true;

    expected = default_of(check, node, expected);
    double number = fleck_node_number(node, NAN);
    bool is_container = kind == FLECK_NODE_LIST || kind == FLECK_NODE_OBJECT;
    if (is_container && !(check->rules->as_number && check->rules->as_number(node, &number))) {
        for (int i = 0; i < fleck_node_count(node); i++)
            if (!has_default(check, fleck_node_child(node, i), expected))
                return false;
        return true;
    }

    if (text && !fleck_parse_number_leniently(text, &number))
        return false;
    return fabs(number - expected) <= 1e-6 * fabs(expected);
}

static void check_members(const key_check *check, const fleck_node *node, const char *prefix,
                          double expected)
{
    for (int i = 0; i < fleck_node_count(node); i++) {
        const fleck_node *member = fleck_node_child(node, i);
        const char *key = fleck_node_key(member);
        if (is_passed_over(check, member))
            continue;

        char path[160];
        snprintf(path, sizeof path, "%.90s%s%.60s", prefix, key && *prefix ? "." : "",
                 key ? key : "");
        if (is_partly_read(check, member)) {
            if (holds_keys(member))
                check_members(check, member, path, default_of(check, member, expected));
        } else if (!has_default(check, member, expected)) {
            fleck_import_warn(check->importer, path, FLECK_LEFT_OUT);
        }
    }
}

void fleck_warn_of_unread(fleck_importer *importer, const fleck_node *object, const char *prefix,
                          const fleck_key_rules *rules)
{
    check_members(&(key_check){importer, rules}, object, prefix, rules->zero_is_default ? 0 : NAN);
}
