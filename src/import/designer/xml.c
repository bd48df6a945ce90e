// Reads .pex and .plist files to one flat object. A pex attribute is joined to its element's name,
// which gives the property list's key: <gravity x> is "gravityx".
#include "import/designer/designer.h"

#include <expat.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SETTINGS = 1024 };

typedef struct xml_reader {
    fleck_importer *importer;
    XML_Parser parser;
    fleck_node *settings;
    bool plist, closed; // closed: the root element has ended
    int depth;
    char key[128];
    fleck_text content;
} xml_reader;

static int line_of(const xml_reader *reader)
{
    return (int)XML_GetCurrentLineNumber(reader->parser);
}

static void refuse(xml_reader *reader, const char *cause)
{
    fleck_import_fail(reader->importer, NULL, line_of(reader), "%s", cause);
    XML_StopParser(reader->parser, XML_FALSE);
}

static void store(xml_reader *reader, const char *key, const char *text, bool numeric)
{
    double number;
    if (numeric && *text && !fleck_starts_with(key, "blendFunc") &&
        !fleck_parse_number_leniently(text, &number))
        fleck_import_fail(reader->importer, NULL, line_of(reader),
                          "%s must be a finite number, not \"%.40s\"", key, text);
    if (fleck_node_count(reader->settings) == MAX_SETTINGS)
        refuse(reader, "too many settings for a particle emitter");
    fleck_node_remove(strpbrk(key, ".[]") || !*key ? NULL : fleck_node_find(reader->settings, key));
    fleck_node_set_text(fleck_source_add(reader->importer, reader->settings, key), "", text);
}

static void read_attributes(xml_reader *reader, const char *element, const char **attributes)
{
    bool texture = fleck_same_word(element, "texture");
    for (; *attributes; attributes += 2) {
        const char *part = fleck_same_word(*attributes, "value") ? "" : *attributes;
        if (texture)
            part = fleck_same_word(part, "data") ? "ImageData" : "FileName";
        char key[128];
        snprintf(key, sizeof key, "%.80s%.40s", element, part);
        store(reader, key, attributes[1], !texture && !fleck_find_word(key, "name"));
    }
}

static void XMLCALL start_element(void *user, const char *element, const char **attributes)
{
    xml_reader *reader = user;
    reader->content.size = 0;
    if (++reader->depth > FLECK_MAX_NESTING)
        refuse(reader, "the nesting is deeper than 64 levels");
    else if (!reader->plist && (reader->depth == 2 || fleck_same_word(element, "isAnimated")))
        read_attributes(reader, element, attributes);
}

static void XMLCALL end_element(void *user, const char *element)
{
    xml_reader *reader = user;
    reader->closed = reader->depth == 1;
    if (reader->depth-- != 3 || !reader->plist)
        return;
    while (reader->content.size && strchr(" \t\n", reader->content.data[reader->content.size - 1]))
        reader->content.size--;
    fleck_text_add(&reader->content, "");
    const char *text = reader->content.failed ? "" : reader->content.data;
    text += strspn(text, " \t\n");
    if (fleck_same_word(element, "key"))
        snprintf(reader->key, sizeof reader->key, "%s", text);
    else if (fleck_same_word(element, "true") || fleck_same_word(element, "false"))
        store(reader, reader->key, element, true);
    else
        store(reader, reader->key, text,
              fleck_same_word(element, "real") || fleck_same_word(element, "integer"));
}

static void XMLCALL add_content(void *user, const char *text, int length)
{
    fleck_text_append(&((xml_reader *)user)->content, text, (size_t)length);
}

// No effect needs one, and they are how a small file grows to gigabytes or reads another.
static void XMLCALL refuse_entity(void *user, const char *name, int parameter, const char *value,
                                  int length, const char *base, const char *system,
                                  const char *public, const char *notation)
{
    (void)name, (void)parameter, (void)value, (void)length;
    (void)base, (void)system, (void)public, (void)notation;
    refuse(user, "the file declares an XML entity, which Fleck does not expand");
}

static void read_xml(fleck_importer *importer, const fleck_text *text, bool plist)
{
    // The text is UTF-8 by now, whatever its declaration says.
    xml_reader reader = {importer, XML_ParserCreate("UTF-8"),
                         fleck_source_add(importer, NULL, NULL), .plist = plist};
    if (!reader.parser) {
        fleck_import_fail_memory(importer);
        return;
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, add_content);
    XML_SetEntityDeclHandler(reader.parser, refuse_entity);
    // XML allows nothing before its declaration, but people leave blank lines there.
    size_t blank = strspn(text->data, " \t\n");
    blank = fleck_starts_with(text->data + blank, "<?xml") ? blank : 0;
    bool sound =
        XML_Parse(reader.parser, text->data + blank, (int)(text->size - blank), 1) == XML_STATUS_OK;
    // An editor that saves over a longer file may leave its tail, which the engines never read.
    if (!sound && reader.closed) {
        fleck_import_warn(importer, plist ? "plist" : "particleEmitterConfig",
                          "what follows its end, from line %d, is left out", line_of(&reader));
    } else if (!sound) {
        enum XML_Error fault = XML_GetErrorCode(reader.parser);
        bool cut = fault == XML_ERROR_NO_ELEMENTS || fault == XML_ERROR_UNCLOSED_TOKEN;
        fleck_import_fail(importer, NULL, line_of(&reader), "%s",
                          cut ? "the file is cut off" : XML_ErrorString(fault));
    }
    if (reader.content.failed)
        fleck_import_fail_memory(importer);
    XML_ParserFree(reader.parser);
    fleck_text_free(&reader.content);
    if (!fleck_node_find(reader.settings, "maxParticles"))
        fleck_import_fail(importer, NULL, 1, "not a particle emitter: it has no maxParticles");
    if (!fleck_import_failed(importer))
        fleck_convert_designer(importer, reader.settings, plist);
}

static bool recognises_pex(const char *text)
{
    return *text == '<' && fleck_find_word(text, "<particleEmitterConfig");
}

static bool recognises_plist(const char *text)
{
    return *text == '<' &&
           (fleck_find_word(text, "<plist") || fleck_find_word(text, "DOCTYPE plist"));
}

static void read_pex(fleck_importer *importer, const fleck_text *text)
{
    read_xml(importer, text, false);
}

static void read_plist(fleck_importer *importer, const fleck_text *text)
{
    read_xml(importer, text, true);
}

const fleck_format fleck_pex_format = {"pex", recognises_pex, read_pex};
const fleck_format fleck_plist_format = {"plist", recognises_plist, read_plist};
