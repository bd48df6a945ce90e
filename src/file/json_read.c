// JSON to nodes. json-c parses; a survey before it refuses what json-c would let through without a
// word (NaN, clipped integers, repeated keys), and what would take it too much memory.
#include "json.h"

#include "core/description/node.h"
#include "disk.h"

#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// json-c takes up to 800 bytes for an object and some 100 for any other value.
enum { MAX_VALUES = 2000000, MAX_OBJECTS = 250000 };

typedef struct survey {
    const char *name;
    const fleck_text *text;
    fleck_error *error;
    bool repeats;
    int depth, values, objects;
    json_object *keys[FLECK_MAX_NESTING + 1]; // a set for each open object
    fleck_text key;
} survey;

static bool refuse(const survey *scan, const char *at, const char *cause, size_t quoted)
{
    char place[32];
    fleck_text_place(scan->text->data, (size_t)(at - scan->text->data), place);
    return fleck_fail(scan->error, FLECK_ERROR_INVALID, scan->name, place, "%s%s%.*s", cause,
                      quoted ? ": " : "", (int)FLECK_MIN(quoted, 60), at);
}

// Skips blanks and comments, but stops at a comment that is never closed.
static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\n");
        const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (close)
            at = close + 2;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else
            return at;
    }
}

static bool survey_key(survey *scan, const char *start, size_t size)
{
    json_object **keys = &scan->keys[scan->depth];
    scan->key.size = 0;
    fleck_text_append(&scan->key, start + 1, size - 2);
    if (scan->key.failed || (!*keys && !(*keys = json_object_new_object())))
        return fleck_fail_memory(scan->error, scan->name);
    if (json_object_object_get_ex(*keys, scan->key.data, NULL))
        return refuse(scan, start, "this key stands twice in one object", size);
    return !json_object_object_add(*keys, scan->key.data, NULL) ||
           fleck_fail_memory(scan->error, scan->name);
}

static bool survey_string(survey *scan, const char **cursor)
{
    const char *start = *cursor;
    const char *at = start + 1;
    while (*at != *start) {
        if (!strncmp(at, "\\u0000", 6))
            return refuse(scan, at, "a text may not hold a zero", 6);
        if (*at == '\\' && (!at[1] || !strchr("\"\\/bfnrtu", at[1])))
            return refuse(scan, at, "unknown escape (in a path, write / or \\\\)", 2);
        at += *at == '\\';
        if (!*at || *at == '\n')
            return refuse(scan, start, "this text has no closing quote", 0);
        if (!fleck_utf8_length(at))
            return refuse(scan, at, "this is not UTF-8; save the file as UTF-8", 0);
        at += fleck_utf8_length(at);
    }
    *cursor = ++at;
    return scan->repeats || *skip_space(at) != ':' || survey_key(scan, start, (size_t)(at - start));
}

static bool survey_word(survey *scan, const char **cursor)
{
    const char *at = *cursor;
    size_t size = FLECK_MAX(strcspn(at, " \t\n,:[]{}\"/"), 1);
    *cursor += size;
    char word[16] = {0};
    const char *unsigned_part = at + (*at == '-');
    memcpy(word, unsigned_part, FLECK_MIN((size_t)(*cursor - unsigned_part), sizeof word - 1));
    double value = 0;
    bool number = fleck_number_read(at, false, &value) == *cursor;
    if (!isfinite(value) || fleck_same_word(word, "nan") || fleck_same_word(word, "infinity"))
        return refuse(scan, at, "the number is not finite", size);
    if (number && fabs(value) >= 9e18 && strspn(at, "-0123456789") == size)
        return refuse(scan, at, "write so large a number with an exponent", size);
    if (number && word[0] != '.' && word[0] != '+')
        return true;
    if (number)
        return refuse(scan, at, "a number begins with a digit or a minus", size);
    if (*at != '-' && (fleck_same_word(word, "true") || fleck_same_word(word, "false") ||
                       fleck_same_word(word, "null")))
        return true;
    if (!strncmp(at, "/*", 2))
        return refuse(scan, at, "this comment is never closed", 0);
    if (!strncmp(at, "\xE2\x80\x9C", 3) || !strncmp(at, "\xE2\x80\x9D", 3))
        return refuse(scan, at, "use straight quotes (\"), not curly ones", 0);
    for (size_t i = 0; i < size; i++)
        if (at[i] < ' ' || at[i] > '~')
            return refuse(scan, at + i, "this is not JSON: unexpected character", 0);
    return refuse(scan, at, "this is not JSON (names and texts need quotes)", size);
}

static bool survey_token(survey *scan, const char **cursor)
{
    const char *at = *cursor;
    if (!strchr(",:]}", *at) && ++scan->values > MAX_VALUES)
        return refuse(scan, at, "the file has more than 2,000,000 keys and values", 0);
    if (*at == '"' || *at == '\'')
        return survey_string(scan, cursor);
    if (!strchr(",:[]{}", *at))
        return survey_word(scan, cursor);
    ++*cursor;
    if (*at == '{' && ++scan->objects > MAX_OBJECTS)
        return refuse(scan, at, "the file has more than 250,000 objects", 0);
    if (*at == '{' || *at == '[') {
        if (scan->depth == FLECK_MAX_NESTING)
            return refuse(scan, at, "the nesting is deeper than 64 levels", 0);
        scan->depth++;
    } else if ((*at == '}' || *at == ']') && scan->depth) {
        json_object_put(scan->keys[scan->depth]);
        scan->keys[scan->depth--] = NULL;
    }
    return true;
}

// `value_end` is set to the end of the last token; only blanks and comments follow it.
static bool survey_text(survey *scan, const char **value_end)
{
    const char *at = skip_space(scan->text->data);
    bool sound = *at || scan->text->size > (size_t)(at - scan->text->data) ||
                 refuse(scan, at, "the file is empty", 0);
    while (sound && *at) {
        sound = survey_token(scan, &at);
        *value_end = at;
        at = skip_space(at);
        if (sound && *at && !scan->depth)
            sound = refuse(scan, at, "something follows the end of the JSON", 0);
    }
    if (sound && at != scan->text->data + scan->text->size)
        sound = refuse(scan, at, "this is not JSON: it holds a zero byte", 0);
    for (int i = 0; i <= scan->depth; i++)
        json_object_put(scan->keys[i]);
    fleck_text_free(&scan->key);
    return sound;
}

static void convert(fleck_node *node, json_object *value)
{
    switch (json_object_get_type(value)) {
    case json_type_boolean:
        fleck_node_set_bool(node, "", json_object_get_boolean(value));
        break;
    case json_type_double:
    case json_type_int:
        fleck_node_set_number(node, "", json_object_get_double(value));
        break;
    case json_type_string:
        fleck_node_set_text(node, "", json_object_get_string(value));
        break;
    case json_type_array:
        fleck_node_set_empty(node, "", FLECK_NODE_LIST);
        for (size_t i = 0; node && i < json_object_array_length(value); i++)
            convert(fleck_node_add(node, NULL), json_object_array_get_idx(value, i));
        break;
    case json_type_object:
        fleck_node_set_empty(node, "", FLECK_NODE_OBJECT);
        for (struct json_object_iterator at = json_object_iter_begin(value),
                                         end = json_object_iter_end(value);
             node && !json_object_iter_equal(&at, &end); json_object_iter_next(&at))
            convert(fleck_node_add(node, json_object_iter_peek_name(&at)),
                    json_object_iter_peek_value(&at));
        break;
    default:
        fleck_node_set_empty(node, "", FLECK_NODE_NULL);
    }
}

static const char *explain(enum json_tokener_error fault)
{
    switch (fault) {
    case json_tokener_continue:
    case json_tokener_error_parse_eof:
        return "the file ends too soon; a closing } or ] is missing";
    case json_tokener_error_parse_array:
        return "expected a comma or ]";
    case json_tokener_error_parse_object_value_sep:
        return "expected a comma or }";
    case json_tokener_error_parse_object_key_sep:
        return "expected a colon after the key";
    case json_tokener_error_parse_object_key_name:
        return "expected a key in quotes (and a decimal point is written as \".\")";
    case json_tokener_error_parse_unexpected:
        return "expected a value";
    default:
        return json_tokener_error_desc(fault);
    }
}

bool fleck_json_read(fleck_node *node, const fleck_text *text, bool repeats, const char *name,
                     fleck_error *error)
{
    survey scan = {.name = name, .text = text, .error = error, .repeats = repeats};
    const char *end = text->data;
    if (!node || text->failed)
        return fleck_fail_memory(error, name);
    if (!survey_text(&scan, &end))
        return false;
    json_tokener *tokener = json_tokener_new_ex(FLECK_MAX_NESTING + 2);
    if (!tokener)
        return fleck_fail_memory(error, name);
    json_object *value = json_tokener_parse_ex(tokener, text->data, (int)(end - text->data));
    const char *stop = text->data + json_tokener_get_parse_end(tokener);
    if (json_tokener_get_error(tokener) == json_tokener_continue) // a bare number needs an end
        value = json_tokener_parse_ex(tokener, "", 1);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    if (fault != json_tokener_success)
        return refuse(&scan, stop, explain(fault), 0);
    convert(node, value);
    json_object_put(value);
    return fleck_description_intact(node->owner, error);
}

static bool read_bytes(fleck_node *node, const void *bytes, size_t size, const char *name,
                       fleck_error *error)
{
    if (size > FLECK_MAX_FILE_BYTES)
        return fleck_fail_too_large(error, name, FLECK_MAX_FILE_BYTES);
    fleck_text text = {0};
    fleck_text_decode(&text, bytes, bytes ? size : 0);
    bool done = fleck_json_read(node, &text, false, name, error);
    fleck_text_free(&text);
    return done;
}

bool fleck_json_read_object(fleck_node *node, const void *bytes, size_t size, const char *name,
                            fleck_error *error)
{
    return read_bytes(node, bytes, size, name, error) &&
           (fleck_node_kind_of(node) == FLECK_NODE_OBJECT ||
            fleck_fail(error, FLECK_ERROR_INVALID, name, "1:1",
                       "the file must hold one object, in { }"));
}

bool fleck_node_parse(fleck_node *node, const void *bytes, size_t size, const char *name,
                      fleck_error *error)
{
    if (!node)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL, "there is no node to fill");
    // Read aside, at the node's depth, so that a failure leaves its description unspoiled.
    fleck_description *aside = fleck_description_create(name, &node->owner->allocator, error);
    if (!aside)
        return false;
    aside->root.depth = node->depth;
    bool done = (node->parent ? read_bytes : fleck_json_read_object)(&aside->root, bytes, size,
                                                                     name, error) &&
                (fleck_node_set_copy(node, "", &aside->root) || fleck_fail_memory(error, name));
    fleck_description_destroy(aside);
    return done;
}
