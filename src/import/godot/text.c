#include "import/godot/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROPERTIES = 100000, MAX_NODE_PROPERTIES = 4096 };

typedef struct godot_parser {
    fleck_importer *importer;
    const char *path;
    const char *start, *at;
    fleck_text word;
} godot_parser;

static bool refuse(godot_parser *parser, const char *cause)
{
    int line = 1;
    for (const char *at = parser->start; at < parser->at; at++)
        line += *at == '\n';
    fleck_import_fail(parser->importer, parser->path, line, "%s",
                      *parser->at ? cause : "the file is cut off");
    return false;
}

// Returns the next character that is not a blank or part of a comment.
static char peek(godot_parser *parser)
{
    for (;;) {
        parser->at += strspn(parser->at, " \t\n");
        if (*parser->at != ';')
            return *parser->at;
        parser->at += strcspn(parser->at, "\n");
    }
}

static bool accept(godot_parser *parser, char mark)
{
    bool found = peek(parser) == mark;
    parser->at += found;
    return found;
}

static const char *word_of(godot_parser *parser)
{
    fleck_text_add(&parser->word, "");
    if (parser->word.failed)
        fleck_import_fail_memory(parser->importer);
    return parser->word.failed ? "" : parser->word.data;
}

// A quoted text, or all up to one of `stops`. It lasts until the next is read.
static const char *read_word(godot_parser *parser, const char *stops)
{
    parser->word.size = 0;
    if (!accept(parser, '"')) {
        size_t length = strcspn(parser->at, stops);
        fleck_text_append(&parser->word, parser->at, length);
        parser->at += length;
        return word_of(parser);
    }
    for (; *parser->at != '"'; parser->at++) {
        bool escaped = *parser->at == '\\';
        parser->at += escaped;
        if (!*parser->at) {
            refuse(parser, "");
            return "";
        }
        fleck_text_append(&parser->word, escaped && *parser->at == 'n' ? "\n" : parser->at, 1);
    }
    parser->at++;
    return word_of(parser);
}

// Up to the closing parenthesis: numbers in Godot 3 and for short arrays, else base64 already.
static bool read_bytes(godot_parser *parser, fleck_node *node)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    parser->word.size = 0;
    if (peek(parser) == '"')
        read_word(parser, "");
    unsigned bits = 0;
    int count = 0;
    while (peek(parser) >= '0' && *parser->at <= '9') {
        char *end;
        bits = bits << 8 | (unsigned)(strtoul(parser->at, &end, 10) & 255);
        parser->at = end;
        for (count += 8; count >= 6; count -= 6)
            fleck_text_append(&parser->word, &digits[bits >> (count - 6) & 63], 1);
        accept(parser, ',');
    }
    if (count)
        fleck_text_append(&parser->word, &digits[bits << (6 - count) & 63], 1);
    fleck_node_set_text(node, "", word_of(parser));
    return accept(parser, ')') || refuse(parser, "expected a byte or )");
}

// Ids are each file's own, so a reference holds the file's path.
static void name_reference(char *name, const char *path, bool outside, const char *id)
{
    snprintf(name, FLECK_PATH_BYTES, "%s %.200s in %.3000s",
             outside ? "ExtResource" : "SubResource", id, path);
}

static bool read_value(godot_parser *parser, fleck_node *node, int depth);

static bool read_items(godot_parser *parser, fleck_node *node, char close, int depth)
{
    fleck_node_set_empty(node, "", FLECK_NODE_LIST);
    while (!accept(parser, close)) {
        fleck_node *item = fleck_source_add(parser->importer, node, NULL);
        if (!item || !read_value(parser, item, depth + 1))
            return false;
        // A colon parts the names and values of an Object(...).
        if (!accept(parser, ',') && !accept(parser, ':') && peek(parser) != close)
            return refuse(parser, "expected a comma or a closing bracket");
    }
    return true;
}

static bool read_dictionary(godot_parser *parser, fleck_node *node, int depth)
{
    fleck_node_set_empty(node, "", FLECK_NODE_OBJECT);
    while (!accept(parser, '}')) {
        fleck_node *member = fleck_source_add(parser->importer, node, "");
        if (!member || !read_value(parser, member, depth + 1))
            return false;
        fleck_node_rename(member, fleck_node_text(member, ""));
        if (!accept(parser, ':'))
            return refuse(parser, "expected a colon");
        if (!read_value(parser, member, depth + 1))
            return false;
        accept(parser, ',');
    }
    return true;
}

static bool read_call(godot_parser *parser, fleck_node *node, const char *name, int depth)
{
    bool outside = fleck_same_word(name, "ExtResource");
    if (fleck_find_word(name, "ByteArray"))
        return read_bytes(parser, node);
    if (!outside && !fleck_same_word(name, "SubResource"))
        return read_items(parser, node, ')', depth);
    char reference[FLECK_PATH_BYTES];
    name_reference(reference, parser->path, outside, read_word(parser, " )\n"));
    fleck_node_set_text(node, "", reference);
    return accept(parser, ')') || refuse(parser, "expected )");
}

static bool read_value(godot_parser *parser, fleck_node *node, int depth)
{
    if (depth > FLECK_MAX_NESTING - 8)
        return refuse(parser, "the nesting is too deep");
    if (accept(parser, '['))
        return read_items(parser, node, ']', depth);
    if (accept(parser, '{'))
        return read_dictionary(parser, node, depth);
    if (!accept(parser, '&')) // a StringName
        accept(parser, '^');  // a NodePath
    if (peek(parser) == '"')
        return fleck_node_set_text(node, "", read_word(parser, "")) &&
               !fleck_import_failed(parser->importer);
    // A comma is a decimal point only in a value that stands alone.
    double number;
    const char *end = fleck_number_read(parser->at, !depth, &number);
    if (end) {
        parser->at = end;
        return fleck_node_set_number(node, "", number) != NULL;
    }
    const char *word = read_word(parser, " \t\n,:()[]{}=");
    if (*parser->at == '[' && *word) { // Array[int]([1, 2])
        parser->at += strcspn(parser->at, "]");
        accept(parser, ']');
    }
    if (*word && accept(parser, '('))
        return read_call(parser, node, word, depth);
    if (fleck_same_word(word, "true") || fleck_same_word(word, "false"))
        fleck_node_set_bool(node, "", fleck_same_word(word, "true"));
    else if (fleck_starts_with(word + (*word == '-'), "inf") || fleck_same_word(word, "nan"))
        fleck_node_set_number(node, "", INFINITY);
    else if (fleck_same_word(word, "null") || fleck_same_word(word, "nil"))
        fleck_node_set_empty(node, "", FLECK_NODE_NULL);
    else if (depth && *word) // the class of an Object(...)
        fleck_node_set_text(node, "", word);
    else
        return refuse(parser, "expected a value");
    return true;
}

static bool read_member(godot_parser *parser, fleck_node *section, bool in_header)
{
    char key[256];
    snprintf(key, sizeof key, "%s%.250s", in_header ? "@" : "", read_word(parser, " \t\n=]"));
    if (!accept(parser, '='))
        return refuse(parser, "expected a name and =");
    bool is_node = fleck_same_word(fleck_node_text(fleck_node_child(section, 0), ""), "node");
    if (fleck_node_count(section) > (is_node ? MAX_NODE_PROPERTIES : MAX_PROPERTIES))
        return refuse(parser, "the section has too many properties");
    fleck_node *member = fleck_source_add(parser->importer, section, key);
    return member && read_value(parser, member, in_header);
}

bool fleck_godot_locate(const char *scene, const char *name, char path[FLECK_PATH_BYTES])
{
    bool rooted = fleck_starts_with(name, "res://");
    char relative[FLECK_PATH_BYTES];
    for (int up = 0; up < (rooted ? 12 : 1); up++) {
        snprintf(relative, sizeof relative, "%.*s%.3000s", 3 * up,
                 "../../../../../../../../../../../", rooted ? name + 6 : name);
        if (fleck_path_beside(scene, relative, path) && fleck_file_stamp(path).exists)
            return true;
        snprintf(relative + 3 * up, sizeof relative - 3 * (size_t)up, "project.godot");
        if (fleck_path_beside(scene, relative, path) && fleck_file_stamp(path).exists)
            break;
    }
    return fleck_path_beside(scene, fleck_path_leaf(name), path) && fleck_file_stamp(path).exists;
}

static void index_section(godot_parser *parser, fleck_node *section)
{
    const fleck_node *id = fleck_node_find(section, "@id");
    if (!id)
        return;
    bool outside =
        fleck_same_word(fleck_node_text(fleck_node_child(section, 0), ""), "ext_resource");
    char number[32];
    char reference[FLECK_PATH_BYTES];
    fleck_number_write(fleck_node_number(id, 0), number);
    name_reference(reference, parser->path, outside, fleck_node_text(id, number));
    fleck_index_set(parser->importer, "resource", reference, section);
    if (outside)
        fleck_node_set_text(section, "@from", parser->path);
}

static bool read_section(godot_parser *parser, fleck_node *section)
{
    if (!accept(parser, '['))
        return refuse(parser, "expected a [section]");
    fleck_node_set_text(section, "@section", read_word(parser, " \t\n]"));
    while (!accept(parser, ']'))
        if (!read_member(parser, section, true))
            return false;
    index_section(parser, section);
    while (peek(parser) && *parser->at != '[')
        if (!read_member(parser, section, false))
            return false;
    return true;
}

fleck_node *fleck_godot_parse(fleck_importer *importer, const char *path, const fleck_text *text)
{
    godot_parser parser = {importer, path, text->data, text->data, {0}};
    fleck_node *sections = fleck_source_add(importer, NULL, NULL);
    while (sections && peek(&parser)) {
        fleck_node *section = fleck_source_add(importer, sections, NULL);
        if (!section || !read_section(&parser, section))
            break;
    }
    if (parser.at < text->data + text->size)
        refuse(&parser, "this is not a Godot scene");
    fleck_text_free(&parser.word);
    return sections;
}

const char *fleck_godot_type(const fleck_node *section)
{
    return fleck_node_text(fleck_node_find(section, "@type"), "");
}

static const fleck_node *read_resource_file(fleck_importer *importer, const char *path)
{
    fleck_node *resource = fleck_index_get(importer, "tres", path);
    fleck_text text;
    if (resource || !fleck_source_read(path, &text))
        return resource;
    fleck_node *sections = fleck_godot_parse(importer, path, &text);
    fleck_text_free(&text);
    resource = fleck_node_child(sections, fleck_node_count(sections) - 1);
    fleck_node_set_text(resource, "@type", fleck_godot_type(fleck_node_child(sections, 0)));
    fleck_index_set(importer, "tres", path, resource);
    return resource;
}

const fleck_node *fleck_godot_resource(fleck_importer *importer, const fleck_node *owner,
                                       const char *key)
{
    const char *reference = fleck_setting_text(importer, owner, key, NULL);
    fleck_node *section = reference ? fleck_index_get(importer, "resource", reference) : NULL;
    if (reference && !section)
        fleck_import_fail(importer, NULL, 0, "%s refers to %.100s, which is not there", key,
                          reference);
    const char *from = fleck_node_text(fleck_node_find(section, "@from"), NULL);
    if (!from)
        return section;
    const char *name = fleck_node_text(fleck_node_find(section, "@path"), "");
    char path[FLECK_PATH_BYTES];
    bool found = fleck_godot_locate(from, name, path);
    if (found && !fleck_node_find(section, "@file"))
        fleck_node_set_text(section, "@file", path);
    const char *extension = fleck_path_extension(name);
    if (!fleck_same_word(extension, ".tres") && !fleck_same_word(extension, ".res") &&
        !fleck_same_word(extension, ".material"))
        return section;
    bool is_text = fleck_same_word(extension, ".tres");
    const fleck_node *resource = found && is_text ? read_resource_file(importer, path) : NULL;
    if (!resource)
        fleck_import_warn(importer, key, "\"%.200s\" is %s, so it is left out", name,
                          found ? "not a text resource" : "missing");
    return resource;
}
