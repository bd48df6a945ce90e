#include "import/unity/yaml.h"

#include "file/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

static const char project_settings[] = "ProjectSettings/ProjectSettings.asset";

typedef struct yaml_reader {
    fleck_importer *importer;
    const char *path;
    int first_line; // of the document, in its file
    yaml_parser_t parser;
    yaml_event_t event;
} yaml_reader;

static bool refuse(yaml_reader *reader, yaml_mark_t mark, const char *cause)
{
    fleck_import_fail(reader->importer, reader->path, reader->first_line + (int)mark.line, "%s",
                      cause ? cause : "this is not YAML");
    return false;
}

static bool next_event(yaml_reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) ||
           refuse(reader, reader->parser.problem_mark, reader->parser.problem);
}

// Reads the value that begins with the event in hand.
static bool read_value(yaml_reader *reader, fleck_node *node, int depth)
{
    yaml_event_t *event = &reader->event;
    if (event->type == YAML_SCALAR_EVENT)
        return fleck_node_set_text(node, "", (const char *)event->data.scalar.value) != NULL;
    bool mapping = event->type == YAML_MAPPING_START_EVENT;
    if (event->type == YAML_ALIAS_EVENT)
        return refuse(reader, event->start_mark, "Unity writes no YAML alias, so none is expanded");
    if (!mapping && event->type != YAML_SEQUENCE_START_EVENT)
        return refuse(reader, event->start_mark, "the file is cut off");
    if (depth > FLECK_MAX_NESTING - 8)
        return refuse(reader, event->start_mark, "the nesting is too deep");
    fleck_node_set_empty(node, "", mapping ? FLECK_NODE_OBJECT : FLECK_NODE_LIST);
    while (next_event(reader)) {
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (mapping && (event->type != YAML_SCALAR_EVENT || fleck_node_count(node) > 4096))
            return refuse(reader, event->start_mark, "expected the name of a setting");
        fleck_node *child = fleck_source_add(
            reader->importer, node, mapping ? (const char *)event->data.scalar.value : NULL);
        if (!child || (mapping && !next_event(reader)) || !read_value(reader, child, depth + 1))
            return false;
    }
    return false;
}

// A document is one mapping from its class's name to its body.
static void read_body(yaml_reader *reader, fleck_node *object, const char *text, size_t size)
{
    if (!yaml_parser_initialize(&reader->parser)) {
        fleck_import_fail_memory(reader->importer);
        return;
    }
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)text, size);
    bool sound = true;
    for (int i = 0; sound && i < 5;
         i++) // the stream, the document, the mapping, the name, the body
        sound = next_event(reader);
    if (sound && reader->event.type != YAML_MAPPING_START_EVENT)
        refuse(reader, reader->event.start_mark, "the file is cut off");
    else if (sound && read_value(reader, object, 0))
        next_event(reader);
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

static bool matters(const char *class_name)
{
    static const char *const names[] = {"GameObject",     "Transform", "RectTransform",
                                        "ParticleSystem", "Material",  "ParticleSystemRenderer",
                                        "PrefabInstance"};
    for (int i = 0; i < FLECK_COUNT_OF(names); i++)
        if (fleck_same_word(class_name, names[i]))
            return true;
    return false;
}

fleck_node *fleck_unity_parse_meta(fleck_importer *importer, const char *asset)
{
    char path[FLECK_PATH_BYTES];
    snprintf(path, sizeof path, "%.4000s.meta", asset);
    fleck_node *settings = fleck_index_get(importer, "meta", path);
    fleck_text text;
    if (settings || !fleck_source_read(path, &text))
        return settings;
    const char *body = strstr(text.data, "\nTextureImporter:");
    body = body ? body : strstr(text.data, "\nModelImporter:");
    settings = fleck_source_add(importer, NULL, NULL);
    fleck_error before = importer->error;
    if (body)
        read_body(&(yaml_reader){importer, path, 1, .event = {0}}, settings, body, strlen(body));
    fleck_import_error_to_warning(importer, &before, fleck_path_leaf(path));
    fleck_text_free(&text);
    fleck_index_set(importer, "meta", path, settings);
    return settings;
}

// Unity's headers ("--- !u!4 &12 stripped") are not valid YAML, so the file is cut at them here.
fleck_node *fleck_unity_parse(fleck_importer *importer, const char *path, const fleck_text *text)
{
    fleck_node *objects = fleck_source_add(importer, NULL, NULL);
    const char *counted = text->data;
    int line = 1;
    const char *header = fleck_starts_with(counted, "--- ") ? counted : strstr(counted, "\n--- ");
    while (header && !fleck_import_failed(importer)) {
        header += *header == '\n';
        const char *body = header + strcspn(header, "\n");
        const char *next = strstr(body, "\n--- ");
        for (; counted < body; counted++)
            line += *counted == '\n';
        char id[32];
        char class_name[64];
        const char *ampersand = memchr(header, '&', (size_t)(body - header));
        const char *name = body + strspn(body, " \n");
        size_t name_length = strcspn(name, ":\n");
        if (!ampersand || name[name_length] != ':') {
            fleck_import_fail(importer, path, line, "the file is cut off, or is not Unity's");
            break;
        }
        snprintf(id, sizeof id, "%.*s", (int)strcspn(ampersand + 1, " \t\n"), ampersand + 1);
        snprintf(class_name, sizeof class_name, "%.*s", (int)name_length, name);
        fleck_node *object = fleck_source_add(importer, objects, NULL);
        yaml_reader reader = {importer, path, line, .event = {0}};
        if (matters(class_name))
            read_body(&reader, object, body, next ? (size_t)(next - body) : strlen(body));
        fleck_node_set_text(object, "@class", class_name);
        fleck_node_set_text(object, "@id", id);
        fleck_node_set_number(object, "@line", line);
        header = next;
    }
    return objects;
}

fleck_node *fleck_unity_object(fleck_importer *importer, const fleck_node *node, const char *path)
{
    const fleck_node *reference = fleck_node_find(node, path);
    const char *id = fleck_setting_text(importer, reference, "fileID", "0");
    return fleck_node_find(reference, "guid") ? NULL : fleck_index_get(importer, "object", id);
}

bool fleck_unity_is_builtin(const char *guid)
{
    return strspn(guid, "0") >= 16;
}

static void index_meta_file(fleck_importer *importer, char *path)
{
    fleck_text text;
    if (fleck_file_stamp(path).size > 1 << 20 || !fleck_source_read(path, &text))
        return;
    char *guid = strstr(text.data, "guid:");
    if (guid) {
        guid += 5 + strspn(guid + 5, " ");
        guid[strcspn(guid, " \n")] = 0;
        path[strlen(path) - strlen(".meta")] = 0;
        if (!fleck_index_get(importer, "guid", guid))
            fleck_index_set(importer, "guid", guid,
                            fleck_node_set_text(fleck_source_add(importer, NULL, NULL), "", path));
    }
    fleck_text_free(&text);
}

// Only the .meta files of what an effect can use are read.
static bool is_useful_meta_file(const char *name)
{
    static const char *const kinds[] = {".mat.",    ".png.",         ".tga.",   ".jpg.", ".jpeg.",
                                        ".psd.",    ".tif.",         ".tiff.",  ".bmp.", ".gif.",
                                        ".fbx.",    ".obj.",         ".gltf.",  ".glb.", ".exr.",
                                        ".shader.", ".shadergraph.", ".prefab."};
    for (int i = 0; i < FLECK_COUNT_OF(kinds); i++)
        if (fleck_find_word(name, kinds[i]))
            return fleck_same_word(fleck_path_extension(name), ".meta");
    return false;
}

// `path` ends in a slash, and is used to build the paths below it. `budget` counts entries.
static void index_folder(fleck_importer *importer, char *path, int depth, int *budget)
{
    fleck_folder folder;
    fleck_folder_read(path, &folder);
    size_t length = strlen(path);
    for (int i = 0; i < folder.count && --*budget > 0; i++) {
        const char *name = folder.names[i];
        if (!strcmp(name, "Library") || length + strlen(name) + 2 > FLECK_PATH_BYTES)
            continue;
        bool meta = is_useful_meta_file(name);
        snprintf(path + length, FLECK_PATH_BYTES - length, meta ? "%s" : "%s/", name);
        if (meta)
            index_meta_file(importer, path);
        else if (depth > 0)
            index_folder(importer, path, depth - 1, budget);
    }
    path[length] = 0;
    fleck_folder_release(&folder);
}

// The folder `up` levels above the imported file, then `name`.
static bool path_above(const fleck_importer *importer, int up, const char *name, char *path)
{
    char relative[128];
    snprintf(relative, sizeof relative, "./%.*s%s", 3 * up, "../../../../../../../../../../../../",
             name);
    return fleck_path_beside(importer->path, relative, path);
}

bool fleck_unity_find_settings(const fleck_importer *importer, char path[FLECK_PATH_BYTES])
{
    for (int up = 1; up <= 12; up++)
        if (path_above(importer, up, project_settings, path) && fleck_file_stamp(path).exists)
            return true;
    return false;
}

// A project is searched whole. A prefab that has been copied out of one is searched from its own
// folder, then from one and two above, and less far. No search is made twice.
const char *fleck_unity_find_asset(fleck_importer *importer, const char *guid)
{
    char path[FLECK_PATH_BYTES];
    for (int up = 0; up < 3 && !fleck_index_get(importer, "guid", guid); up++) {
        bool in_project = fleck_unity_find_settings(importer, path);
        if (in_project)
            path[strlen(path) - strlen(project_settings)] = 0;
        else if (!path_above(importer, up, "", path))
            break;
        if (fleck_index_get(importer, "searched", path))
            continue;
        fleck_index_set(importer, "searched", path, fleck_description_root(importer->source));
        // Only the .meta file of an asset that is used is an input.
        fleck_inputs *inputs = fleck_inputs_track(NULL);
        index_folder(importer, path, in_project ? 16 : 4, &(int){in_project ? 1000000 : 20000});
        fleck_inputs_track(inputs);
    }

    const char *asset = fleck_node_text(fleck_index_get(importer, "guid", guid), NULL);
    if (asset && fleck_path_format(path, "%s.meta", asset))
        fleck_inputs_note(path);
    return asset;
}
