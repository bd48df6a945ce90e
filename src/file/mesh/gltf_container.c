// The JSON and the buffers of a glTF file: in from a .gltf or a .glb, and out as a GLB.
#include "gltf.h"

#include "file/disk.h"
#include "file/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

typedef struct span {
    const char *bytes;
    size_t size;
} span;

bool fleck_gltf_refuse(const gltf_file *file, const char *place, const char *cause)
{
    return fleck_fail(file->error, FLECK_ERROR_INVALID, file->name, place, "%s", cause);
}

fleck_node *fleck_gltf_item(const gltf_file *file, const char *list, const fleck_node *index)
{
    const double number = fleck_node_number(index, -1);
    const fleck_node *items = fleck_node_find(file->root, list);
    if (number < 0 || number >= fleck_node_count(items))
        return NULL;
    return fleck_node_child(items, (int)number);
}

bool fleck_gltf_is_version_1(const gltf_file *file)
{
    return fleck_node_kind_of(fleck_node_find(file->root, "meshes")) == FLECK_NODE_OBJECT;
}

// Empty if the GLB has no whole chunk of this type.
static span find_chunk(span glb, const char type[4])
{
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= glb.size;) {
        uint32_t size;
        memcpy(&size, glb.bytes + at, sizeof size);
        const size_t start = at + CHUNK_HEADER_BYTES;
        if (size > glb.size - start)
            break;
        if (!memcmp(glb.bytes + at + 4, type, 4))
            return (span){glb.bytes + start, size};
        at = start + ((size_t)size + 3) / 4 * 4;
    }
    return (span){"", 0};
}

static void pad_to_words(fleck_text *bytes, char filler)
{
    while (bytes->size % 4 && !bytes->failed)
        fleck_text_append(bytes, &filler, 1);
}

// "my%20mesh.bin" as "my mesh.bin".
static void unescape_uri(const char *uri, fleck_text *name)
{
    fleck_text_add(name, "");
    while (*uri) {
        char letter = *uri++;
        if (letter == '%' && strspn(uri, "0123456789abcdefABCDEF") >= 2) {
            letter = (char)strtol((char[]){uri[0], uri[1], 0}, NULL, 16);
            uri += 2;
        }
        fleck_text_append(name, &letter, 1);
    }
}

static bool append_file(gltf_file *file, const char *gltf_path, const char *uri, const char *place)
{
    if (!gltf_path)
        return fleck_gltf_refuse(file, place,
                                 "a mesh from memory cannot name other files; export it as .glb");

    // Some exporters do not escape names, so one with a % of its own is tried as it is, too.
    fleck_text name = {0};
    unescape_uri(uri, &name);
    fleck_path path, literal;
    const bool named = !name.failed && fleck_path_beside(gltf_path, name.data, path) &&
                       fleck_path_beside(gltf_path, uri, literal);
    fleck_text_free(&name);
    if (!named)
        return fleck_gltf_refuse(file, place, "the path is too long");
    const bool is_literal = !fleck_file_stamp(path).exists && fleck_file_stamp(literal).exists;

    fleck_text bytes;
    fleck_error cause;
    if (!fleck_read_asset_file(is_literal ? literal : path, &bytes, &cause))
        return fleck_fail(file->error, cause.status, file->name, place, "%s", cause.message);
    fleck_text_append(&file->binary, bytes.data, bytes.size);
    fleck_text_free(&bytes);
    return true;
}

static bool append_buffer(gltf_file *file, const char *gltf_path, const char *uri, span chunk,
                          const char *place)
{
    if (!uri) {
        fleck_text_append(&file->binary, chunk.bytes, chunk.size);
        return true;
    }
    if (strncmp(uri, "data:", 5) != 0)
        return append_file(file, gltf_path, uri, place);

    const char *data = strstr(uri, ";base64,");
    if (!data || !fleck_base64_decode(&file->binary, data + strlen(";base64,")))
        return fleck_gltf_refuse(file, place, "its data is not base64");
    return true;
}

// Appends each buffer to `binary`, and notes in its node where it went.
static bool gather_buffers(gltf_file *file, const char *gltf_path, span chunk)
{
    const fleck_node *buffers = fleck_node_find(file->root, "buffers");
    for (int i = 0; i < fleck_node_count(buffers); i++) {
        fleck_node *buffer = fleck_node_child(buffers, i);
        const char *uri = fleck_node_text(fleck_node_find(buffer, "uri"), NULL);
        const size_t start = file->binary.size;
        char place[32];
        snprintf(place, sizeof place, "buffers[%d]", i);
        if (!append_buffer(file, gltf_path, uri, i == 0 ? chunk : (span){"", 0}, place))
            return false;
        if (file->binary.size > FLECK_MAX_ASSET_BYTES)
            return fleck_fail_too_large(file->error, file->name, FLECK_MAX_ASSET_BYTES);

        fleck_node_set_number(buffer, "start", (double)start);
        fleck_node_set_number(buffer, "size", (double)(file->binary.size - start));
        pad_to_words(&file->binary, 0);
    }
    return !file->binary.failed || fleck_fail_memory(file->error, file->name);
}

static bool rebase_views(gltf_file *file)
{
    const fleck_node *views = fleck_node_find(file->root, "bufferViews");
    for (int i = 0; i < fleck_node_count(views); i++) {
        fleck_node *view = fleck_node_child(views, i);
        const fleck_node *buffer =
            fleck_gltf_item(file, "buffers", fleck_node_find(view, "buffer"));
        const double offset = fleck_node_number(fleck_node_find(view, "byteOffset"), 0);
        const double length = fleck_node_number(fleck_node_find(view, "byteLength"), -1);
        if (offset < 0 || length < 0 ||
            offset + length > fleck_node_number(fleck_node_find(buffer, "size"), -1)) {
            char place[32];
            snprintf(place, sizeof place, "bufferViews[%d]", i);
            return fleck_gltf_refuse(file, place,
                                     "it lies outside its buffer, which may be cut short");
        }

        const double start = fleck_node_number(fleck_node_find(buffer, "start"), 0);
        fleck_node_set_number(view, "buffer", 0);
        fleck_node_set_number(view, "byteOffset", start + offset);
    }
    return true;
}

// The others change how the geometry is stored. assimp reads Draco's, or says that it cannot.
static bool check_extensions(const gltf_file *file)
{
    static const char *const known[] = {"KHR_mesh_quantization", "KHR_draco_",   "KHR_materials_",
                                        "KHR_texture_",          "EXT_texture_", "KHR_lights_",
                                        "KHR_technique",         "MSFT_texture_"};
    const fleck_node *required = fleck_node_find(file->root, "extensionsRequired");
    for (int i = 0; i < fleck_node_count(required); i++) {
        const char *extension = fleck_node_text(fleck_node_child(required, i), "");
        bool is_known = false;
        for (int k = 0; k < FLECK_COUNT_OF(known); k++)
            is_known = is_known || !strncmp(extension, known[k], strlen(known[k]));
        if (!is_known)
            return fleck_fail(file->error, FLECK_ERROR_INVALID, file->name, "extensionsRequired",
                              "%.100s is not read; export the mesh without it", extension);
    }
    return true;
}

bool fleck_gltf_read(gltf_file *file, const fleck_mesh_source *source)
{
    const span whole = {source->bytes, source->size};
    span json = whole, chunk = {"", 0};
    if (whole.size >= GLB_HEADER_BYTES && !memcmp(whole.bytes, "glTF", 4)) {
        if (whole.bytes[4] == 1) {
            fleck_node_set_empty(file->root, "meshes", FLECK_NODE_OBJECT); // as version 1 has it
            return true;
        }
        json = find_chunk(whole, "JSON");
        chunk = find_chunk(whole, "BIN");
        if (!json.size)
            return fleck_gltf_refuse(file, NULL, "the GLB file is damaged or cut short");
        while (json.size && !json.bytes[json.size - 1])
            json.size--; // zeros, where spaces should pad it
    }

    fleck_text text = {0};
    fleck_text_decode(&text, json.bytes, json.size);
    const bool parsed = fleck_json_read(file->root, &text, true, file->name, file->error);
    fleck_text_free(&text);
    if (!parsed || fleck_gltf_is_version_1(file))
        return parsed;

    return check_extensions(file) && gather_buffers(file, source->path, chunk) &&
           rebase_views(file);
}

static void append_word(fleck_text *bytes, size_t number)
{
    fleck_text_append(bytes, &(uint32_t){(uint32_t)number}, 4);
}

static void append_chunk(fleck_text *glb, const char type[4], const fleck_text *content)
{
    append_word(glb, content->size);
    fleck_text_append(glb, type, 4);
    fleck_text_append(glb, content->data, content->size);
    if (content->failed)
        glb->failed = true;
}

void fleck_gltf_write_glb(gltf_file *file, fleck_text *glb)
{
    fleck_node *buffers = fleck_node_set_empty(file->root, "buffers", FLECK_NODE_LIST);
    fleck_node_set_number(buffers, "[+].byteLength", (double)file->binary.size);
    fleck_text json = {0};
    fleck_json_write(&json, file->root);
    pad_to_words(&json, ' ');

    fleck_text_add(glb, "glTF");
    append_word(glb, 2);
    append_word(glb, GLB_HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json.size + file->binary.size);
    append_chunk(glb, "JSON", &json);
    append_chunk(glb, "BIN", &file->binary);
    fleck_text_free(&json);
}
