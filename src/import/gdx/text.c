#include "import/gdx/text.h"

#include <stdio.h>
#include <string.h>

enum { MAX_MEMBERS = 64 };

typedef struct gdx_parser {
    fleck_importer *importer;
    fleck_node *emitters, *emitter, *section;
    bool in_images;
    int line;
} gdx_parser;

static char *trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length && strchr(" \t", text[length - 1]))
        text[--length] = 0;
    return text;
}

// An emitter's name may be anything, so it is known by the section that follows it.
static bool begins_emitter(const char *line)
{
    line += strspn(line, " \t");
    return *line == '-' && fleck_starts_with(line + 1 + strspn(line + 1, " \t"), "Delay");
}

static void end_emitter(gdx_parser *parser)
{
    if (parser->emitter && !fleck_node_find(parser->emitter, "Options.additive"))
        fleck_import_fail(parser->importer, NULL, parser->line,
                          "the file is cut off: an emitter ends before its Options");
}

static fleck_node *add_member(gdx_parser *parser, fleck_node *object, const char *key)
{
    if (fleck_node_count(object) == MAX_MEMBERS)
        fleck_import_fail(parser->importer, NULL, parser->line, "too many settings");
    return fleck_source_add(parser->importer, object, key);
}

static void read_setting(gdx_parser *parser, char *line)
{
    char *colon = strchr(line, ':');
    if (!colon || !parser->section) {
        fleck_import_fail(parser->importer, NULL, parser->line,
                          "expected \"key: value\", not \"%.40s\"; is the file cut off?", line);
        return;
    }
    *colon = 0;
    char *key = trim(line);
    const char *value = trim(colon + 1);
    double number;
    bool word = fleck_same_word(key, "shape") || fleck_same_word(key, "side") ||
                fleck_same_word(key, "spriteMode");
    if (!word && !fleck_parse_number_leniently(value, &number))
        fleck_import_fail(parser->importer, NULL, parser->line,
                          "%.40s must be a finite number, true or false, not \"%.40s\"", key,
                          value);
    size_t letters = strcspn(key, "0123456789");
    bool numbered = key[letters];
    key[letters] = 0;
    fleck_node *member = fleck_node_find(parser->section, key);
    if (!member || !*key)
        member = add_member(parser, parser->section, key);
    if (member)
        fleck_node_set_text(numbered ? fleck_source_add(parser->importer, member, NULL) : member,
                            "", value);
}

static void read_line(gdx_parser *parser, char *line, const char *next)
{
    size_t length = strlen(line);
    bool first = !parser->emitter && begins_emitter(line); // the name's line was blank, and is gone
    if (first || begins_emitter(next)) {
        end_emitter(parser);
        parser->emitter = fleck_source_add(parser->importer, parser->emitters, NULL);
        parser->section = NULL;
        parser->in_images = false;
        fleck_node_set_text(parser->emitter, "name", first ? "" : line);
        if (!first)
            return;
    }
    if (length > 2 && line[0] == '-' && line[length - 1] == '-' && parser->emitter) {
        line[length - 1] = 0;
        const char *title = trim(line + 1);
        parser->in_images = fleck_starts_with(title, "Image Path");
        parser->section = add_member(parser, parser->emitter, parser->in_images ? "images" : title);
    } else if (length && parser->in_images) {
        fleck_node_set_text(fleck_source_add(parser->importer, parser->section, NULL), "", line);
    } else if (length) {
        read_setting(parser, line);
    }
}

fleck_node *fleck_gdx_parse(fleck_importer *importer, const fleck_text *text)
{
    gdx_parser parser = {importer, fleck_source_add(importer, NULL, NULL), .line = 0};
    for (const char *at = text->data; *at && !fleck_import_failed(importer);) {
        size_t length = strcspn(at, "\n");
        char line[1024];
        size_t kept = FLECK_MIN(length, sizeof line - 1);
        memcpy(line, at, kept);
        line[kept] = 0;
        at += length + (at[length] != 0);
        parser.line++;
        read_line(&parser, trim(line), at);
    }
    end_emitter(&parser);
    if (!parser.emitter)
        fleck_import_fail(importer, NULL, 1, "the file has no emitter");
    return parser.emitters;
}
