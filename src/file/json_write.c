// Nodes to JSON that reads and diffs well: what fits a line takes one, and the rest takes a line
// for each member. json-c's printer has only the two extremes.
#include "json.h"

#include "core/description/node.h"
#include "disk.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 100 };

static void write_string(fleck_text *text, const char *words)
{
    fleck_text_add(text, "\"");
    while (*words) {
        static const char plain[] = "\"\\\n\t\r";
        const char *special = strchr(plain, *words);
        int length = fleck_utf8_length(words);
        if (special) {
            fleck_text_append(text, (char[]){'\\', "\"\\ntr"[special - plain]}, 2);
        } else if (!length) {
            fleck_text_add(text, "\\ufffd");
        } else if ((unsigned char)*words < ' ') {
            char escape[16];
            snprintf(escape, sizeof escape, "\\u%04x", (unsigned)*words);
            fleck_text_add(text, escape);
        } else {
            fleck_text_append(text, words, (size_t)length);
        }
        words += FLECK_MAX(length, 1);
    }
    fleck_text_add(text, "\"");
}

static void write_key(fleck_text *text, const fleck_node *child)
{
    if (fleck_node_key(child)) {
        write_string(text, fleck_node_key(child));
        fleck_text_add(text, ": ");
    }
}

// Writes on one line, but gives up soon after the text has grown past `limit`.
static void write_inline(fleck_text *text, const fleck_node *node, size_t limit)
{
    fleck_node_kind kind = fleck_node_kind_of(node);
    double number = fleck_node_number(node, NAN);
    if (kind == FLECK_NODE_LIST || kind == FLECK_NODE_OBJECT) {
        fleck_text_add(text, kind == FLECK_NODE_LIST ? "[" : "{");
        for (int i = 0; i < fleck_node_count(node) && text->size <= limit; i++) {
            fleck_text_add(text, i ? ", " : "");
            write_key(text, fleck_node_child(node, i));
            write_inline(text, fleck_node_child(node, i), limit);
        }
        fleck_text_add(text, kind == FLECK_NODE_LIST ? "]" : "}");
    } else if (kind == FLECK_NODE_TEXT) {
        write_string(text, fleck_node_text(node, ""));
    } else if (kind == FLECK_NODE_BOOL) {
        fleck_text_add(text, number != 0 ? "true" : "false");
    } else if (number == 0 && signbit(number)) {
        fleck_text_add(text, "-0.0"); // "-0" would be read as the integer 0
    } else if (isfinite(number)) {
        char digits[32];
        fleck_number_write(number, digits);
        fleck_text_add(text, digits);
    } else {
        fleck_text_add(text, "null");
    }
}

// Returns the offset at which the new line starts.
static size_t new_line(fleck_text *text, int depth)
{
    fleck_text_add(text, "\n");
    size_t start = text->size;
    for (int i = 0; i < depth; i++)
        fleck_text_add(text, "  ");
    return start;
}

// Emitters and modules take a line each, however short, so that adding one adds one line.
static bool lists_objects(const fleck_node *node)
{
    return fleck_node_kind_of(node) == FLECK_NODE_LIST && fleck_node_count(node) > 1 &&
           fleck_node_find(node, "[0].type");
}

static void write_node(fleck_text *text, const fleck_node *node, int depth, size_t line_start)
{
    size_t start = text->size;
    int count = fleck_node_count(node);
    bool list = fleck_node_kind_of(node) == FLECK_NODE_LIST;
    bool outline = !list && (!depth || fleck_node_find(node, "emission"));
    write_inline(text, node, line_start + LINE_WIDTH);
    if (!count || (text->size < line_start + LINE_WIDTH && !outline && !lists_objects(node) &&
                   !fleck_node_find(node, "[0].emission")))
        return;
    text->size = start;
    fleck_text_add(text, list ? "[" : "{");
    for (int i = 0; i < count; i++) {
        fleck_text_add(text, i ? "," : "");
        line_start = new_line(text, depth + 1);
        write_key(text, fleck_node_child(node, i));
        write_node(text, fleck_node_child(node, i), depth + 1, line_start);
    }
    new_line(text, depth);
    fleck_text_add(text, list ? "]" : "}");
}

void fleck_json_write(fleck_text *text, const fleck_node *node)
{
    write_node(text, node, 0, text->size);
    fleck_text_add(text, "\n");
}

size_t fleck_node_print(const fleck_node *node, char *text, size_t capacity)
{
    fleck_text whole = {0};
    fleck_json_write(&whole, node);
    size_t size = whole.failed ? 0 : whole.size;
    if (text && capacity)
        snprintf(text, capacity, "%s", size ? whole.data : "");
    fleck_text_free(&whole);
    return size;
}

static bool numbers_are_finite(const fleck_node *node)
{
    for (int i = 0; i < fleck_node_count(node); i++)
        if (!numbers_are_finite(fleck_node_child(node, i)))
            return false;
    return isfinite(fleck_node_number(node, 0));
}

bool fleck_batch_add_json(fleck_write_batch *batch, const char *path, const fleck_node *node,
                          fleck_error *error)
{
    if (!node)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, path, NULL, "there is nothing to save");
    if (!fleck_description_intact(node->owner, error))
        return false;
    if (!numbers_are_finite(node))
        return fleck_fail(error, FLECK_ERROR_INVALID, path, NULL,
                          "cannot save a number that is not finite");

    fleck_text text = {0};
    fleck_json_write(&text, node);
    bool done;
    if (text.failed)
        done = fleck_fail_memory(error, path);
    else if (text.size > FLECK_MAX_FILE_BYTES) // it could not be opened again
        done = fleck_fail_too_large(error, path, FLECK_MAX_FILE_BYTES);
    else
        done = fleck_batch_add(batch, path, text.data, text.size, error);
    fleck_text_free(&text);
    return done;
}

bool fleck_node_save(const fleck_node *node, const char *path, fleck_error *error)
{
    fleck_write_batch batch = {0};
    const bool added = fleck_batch_add_json(&batch, path, node, error);
    return fleck_batch_finish(&batch, added, error);
}
