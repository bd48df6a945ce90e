// JSON to nodes, through json-c.
#include "json.h"

#include "core/description/node.h"
#include "disk.h"
#include "json_scan.h"

#include <json-c/json.h>
#include <string.h>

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

static const char *explain(enum json_tokener_error error, const char *at)
{
    if (!strncmp(at, "\xE2\x80\x9C", 3) || !strncmp(at, "\xE2\x80\x9D", 3))
        return "use straight quotes (\"), not curly ones";

    switch (error) {
    case json_tokener_success:
        return "something follows the end of the JSON";
    case json_tokener_continue:
        return "the file ends too soon; a closing } or ] is missing";
    case json_tokener_error_parse_array:
        return "expected a comma or ]";
    case json_tokener_error_parse_object_value_sep:
        return "expected a comma or }";
    case json_tokener_error_parse_object_key_sep:
        return "expected a colon after the key";
    case json_tokener_error_parse_object_key_name:
        return "expected a key in quotes (and a decimal point is written as \".\")";
    case json_tokener_error_parse_string:
        return "unknown escape (in a path, write / or \\\\)";
    default:
        return "expected a value (a text needs quotes)";
    }
}

// Parses as far as the scan's fault, and replaces that by one of its own that comes earlier.
static json_object *parse(json_tokener *tokener, const fleck_text *text, fleck_json_fault *fault)
{
    const size_t size = fault->cause ? fault->offset : text->size;
    json_object *value = json_tokener_parse_ex(tokener, text->data, (int)size);
    const size_t end = json_tokener_get_parse_end(tokener);
    if (!fault->cause && json_tokener_get_error(tokener) == json_tokener_continue)
        value = json_tokener_parse_ex(tokener, " ", 1); // a bare number needs an end

    const enum json_tokener_error error = json_tokener_get_error(tokener);
    if (!fault->cause && strspn(text->data, " \t\n") == size)
        *fault = (fleck_json_fault){"the file is empty", size, 0};
    else if (end < size || (!fault->cause && error != json_tokener_success))
        *fault = (fleck_json_fault){explain(error, text->data + end), end, 0};
    return value;
}

static bool refuse(const fleck_text *text, fleck_json_fault fault, const char *name,
                   fleck_error *error)
{
    char place[32];
    fleck_text_place(text->data, fault.offset, place);
    return fleck_fail(error, FLECK_ERROR_INVALID, name, place, "%s%s%.*s", fault.cause,
                      fault.quoted ? ": " : "", (int)FLECK_MIN(fault.quoted, 60),
                      text->data + fault.offset);
}

bool fleck_json_read(fleck_node *node, const fleck_text *text, bool repeats, const char *name,
                     fleck_error *error)
{
    fleck_text plain = {0};
    fleck_text_append(&plain, text->data, text->size);
    fleck_json_fault fault = {0};
    if (!plain.failed)
        fault = fleck_json_scan(&plain, repeats);

    json_tokener *tokener = NULL;
    if (node && !text->failed && !plain.failed)
        tokener = json_tokener_new_ex(FLECK_MAX_NESTING + 2);
    if (!tokener) {
        fleck_text_free(&plain);
        return fleck_fail_memory(error, name);
    }
    json_object *value = parse(tokener, &plain, &fault);
    json_tokener_free(tokener);
    fleck_text_free(&plain);

    if (!fault.cause)
        convert(node, value);
    json_object_put(value);
    return fault.cause ? refuse(text, fault, name, error)
                       : fleck_description_intact(node->owner, error);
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
    bool done;
    if (node->parent)
        done = read_bytes(&aside->root, bytes, size, name, error);
    else
        done = fleck_json_read_object(&aside->root, bytes, size, name, error);

    if (done && !fleck_node_set_copy(node, "", &aside->root))
        done = fleck_fail_memory(error, name);
    fleck_description_destroy(aside);
    return done;
}
