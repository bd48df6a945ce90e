#include "import/common/importer.h"

#include "file/load.h"

#include <json-c/linkhash.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE_NODES = 2000000, NAME_BYTES = FLECK_PATH_BYTES + 64 };

static void free_name(struct lh_entry *entry)
{
    free(lh_entry_k(entry));
}

bool fleck_importer_open(fleck_importer *importer, const char *path,
                         const fleck_effect_definition *definition)
{
    *importer = (fleck_importer){.path = path,
                                 .definition = fleck_file_definition(definition),
                                 .names = lh_kchar_table_new(64, free_name),
                                 .read = lh_kptr_table_new(64, NULL),
                                 .skipped = lh_kptr_table_new(64, NULL)};
    const fleck_allocator *allocator = &importer->definition.allocator;
    importer->result = fleck_description_create(path, allocator, NULL);
    importer->source = fleck_description_create(path, allocator, NULL);
    if (!importer->names || !importer->read || !importer->skipped || !importer->result ||
        !importer->source)
        fleck_import_fail_memory(importer);
    return !fleck_import_failed(importer);
}

void fleck_importer_close(fleck_importer *importer)
{
    if (importer->names)
        lh_table_free(importer->names);
    if (importer->read)
        lh_table_free(importer->read);
    if (importer->skipped)
        lh_table_free(importer->skipped);
    fleck_description_destroy(importer->source);
}

bool fleck_import_failed(const fleck_importer *importer)
{
    return importer->error.status != FLECK_OK;
}

void fleck_import_fail(fleck_importer *importer, const char *file, int line, const char *format,
                       ...)
{
    // A tree that ran out of memory looks like a faulty file; the true cause comes first.
    if (fleck_import_failed(importer) ||
        !fleck_description_intact(importer->source, &importer->error))
        return;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    char place[32];
    snprintf(place, sizeof place, "line %d", line);
    fleck_fail(&importer->error, FLECK_ERROR_INVALID, file ? file : importer->path,
               line ? place : importer->scope, "%s", cause);
}

void fleck_import_fail_memory(fleck_importer *importer)
{
    if (!fleck_import_failed(importer))
        fleck_fail_memory(&importer->error, importer->path);
}

void fleck_import_warn(fleck_importer *importer, const char *setting, const char *format, ...)
{
    char place[256];
    const char *scope = importer->scope ? importer->scope : "";
    snprintf(place, sizeof place, "%.100s%s%.150s", scope, *scope ? ": " : "", setting);
    if (fleck_import_failed(importer) || fleck_index_get(importer, "warned", place))
        return;
    fleck_index_set(importer, "warned", place, fleck_description_root(importer->source));
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (importer->definition.warn)
        importer->definition.warn(importer->definition.warn_user, place, message);
}

bool fleck_import_error_to_warning(fleck_importer *importer, const fleck_error *before,
                                   const char *setting)
{
    if (before->status != FLECK_OK || importer->error.status != FLECK_ERROR_INVALID)
        return fleck_import_failed(importer);
    fleck_error fault = importer->error;
    importer->error = *before;
    fleck_import_warn(importer, setting, "is left out: %.400s", fault.message);
    return true;
}

bool fleck_source_reserve_copy(fleck_importer *importer, const fleck_node *node)
{
    importer->nodes++;
    for (int i = 0; i < fleck_node_count(node) && importer->nodes < MAX_SOURCE_NODES / 2; i++)
        fleck_source_reserve_copy(importer, fleck_node_child(node, i));
    return importer->nodes < MAX_SOURCE_NODES / 2 && !fleck_import_failed(importer);
}

void fleck_index_set(fleck_importer *importer, const char *kind, const char *name,
                     const fleck_node *node)
{
    size_t size = FLECK_MIN(strlen(kind) + strlen(name) + 2, (size_t)NAME_BYTES);
    char *key = malloc(size);
    if (key) {
        snprintf(key, size, "%s\n%s", kind, name);
        lh_table_delete(importer->names, key);
    }
    if (!key || lh_table_insert(importer->names, key, node)) {
        free(key);
        fleck_import_fail_memory(importer);
    }
}

fleck_node *fleck_index_get(const fleck_importer *importer, const char *kind, const char *name)
{
    char key[NAME_BYTES];
    void *node = NULL;
    if (snprintf(key, sizeof key, "%s\n%s", kind, name) > 0)
        lh_table_lookup_ex(importer->names, key, &node);
    return node;
}

fleck_node *fleck_source_add(fleck_importer *importer, fleck_node *parent, const char *key)
{
    if (++importer->nodes > MAX_SOURCE_NODES)
        fleck_import_fail(importer, NULL, 0, "the file has more than 2,000,000 values");
    if (fleck_import_failed(importer))
        return NULL;
    fleck_node *node = parent ? fleck_node_add(parent, key)
                              : fleck_node_at(fleck_description_root(importer->source), "trees[+]");
    if (!node)
        fleck_description_intact(importer->source, &importer->error);
    return node;
}

// These engines write names in the system's own encoding, so what is not UTF-8 is read as Latin-1.
void fleck_source_decode(fleck_text *text, const void *bytes, size_t size)
{
    fleck_text raw = {0};
    fleck_text_decode(&raw, bytes, size);
    *text = (fleck_text){.failed = raw.failed};
    size_t start = 0;
    for (size_t at = 0; at < raw.size;) {
        int length = fleck_utf8_length(raw.data + at);
        if (!length) {
            fleck_text_append(text, raw.data + start, at - start);
            fleck_text_add_code_point(text, (unsigned char)raw.data[at]);
            start = at + 1;
        }
        at += FLECK_MAX(length, 1);
    }
    fleck_text_append(text, raw.data + start, raw.size - start);
    fleck_text_free(&raw);
}

bool fleck_source_read(const char *path, fleck_text *text)
{
    fleck_text bytes;
    *text = (fleck_text){0};
    if (!fleck_file_stamp(path).exists || !fleck_read_effect_file(path, &bytes, NULL))
        return false;
    fleck_source_decode(text, bytes.data, bytes.size);
    fleck_text_free(&bytes);
    if (text->failed)
        fleck_text_free(text);
    return text->data != NULL;
}

bool fleck_starts_with(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if (*text != *word && !fleck_same_word((char[]){*text, 0}, (char[]){*word, 0}))
            return false;
    return true;
}

const char *fleck_find_word(const char *text, const char *word)
{
    for (; *text; text++)
        if ((*text | 0x20) == (*word | 0x20) && fleck_starts_with(text, word))
            return text;
    return NULL;
}

bool fleck_parse_number_leniently(const char *text, double *value)
{
    static const char *const words[] = {"false", "true", "no", "yes"};
    text += strspn(text, " \t\n");
    const char *end = fleck_number_read(text, true, value);
    for (int i = 0; !end && i < FLECK_COUNT_OF(words); i++) {
        if (fleck_starts_with(text, words[i])) {
            *value = i % 2;
            end = text + strlen(words[i]);
        }
    }
    return end && !end[strspn(end, " \t\n")] && fabs(*value) < 1e30;
}

const char *fleck_text_at(const fleck_node *node, const char *path)
{
    return fleck_node_text(fleck_node_find(node, path), "");
}

fleck_node *fleck_setting(fleck_importer *importer, const fleck_node *node, const char *path)
{
    fleck_node *found = fleck_node_find(node, path);
    if (fleck_node_key(found) && !lh_table_lookup_ex(importer->read, found, NULL) &&
        lh_table_insert(importer->read, found, NULL))
        fleck_import_fail_memory(importer);
    return fleck_node_kind_of(found) == FLECK_NODE_NULL ? NULL : found;
}

static void refuse_number(fleck_importer *importer, const fleck_node *node, const char *path,
                          const char *text)
{
    const char *owner = fleck_node_key(node) ? fleck_node_key(node) : "";
    const char *dot = *owner && *path && *path != '[' ? "." : "";
    if (!*owner && !*path)
        path = "a value";

    if (text)
        fleck_import_fail(importer, NULL, 0, "%.60s%s%s must be a finite number, not \"%.40s\"",
                          owner, dot, path, text);
    else
        fleck_import_fail(importer, NULL, 0, "%.60s%s%s must be a finite number", owner, dot, path);
}

double fleck_setting_number(fleck_importer *importer, const fleck_node *node, const char *path,
                            double otherwise)
{
    const fleck_node *found = fleck_setting(importer, node, path);
    const char *text = fleck_node_text(found, NULL);
    double value = fleck_node_number(found, NAN);
    if (!found && *path && fleck_node_find(node, path))
        fleck_import_warn(importer, path, "is null, which counts as left out");
    if (!found || (text && !*text))
        return otherwise;
    if (text ? fleck_parse_number_leniently(text, &value) : fabs(value) < 1e30)
        return value;

    refuse_number(importer, node, path, text);
    return otherwise;
}

int fleck_setting_integer(fleck_importer *importer, const fleck_node *node, const char *path,
                          int otherwise)
{
    double value = fleck_setting_number(importer, node, path, otherwise);
    return (int)FLECK_CLAMP(value, -1e9, 1e9);
}

bool fleck_setting_flag(fleck_importer *importer, const fleck_node *node, const char *path,
                        bool otherwise)
{
    return fleck_setting_number(importer, node, path, otherwise) != 0;
}

const char *fleck_setting_text(fleck_importer *importer, const fleck_node *node, const char *path,
                               const char *otherwise)
{
    return fleck_node_text(fleck_setting(importer, node, path), otherwise);
}

void fleck_warn_unless_default(fleck_importer *importer, const fleck_node *node, const char *path,
                               double usual)
{
    if (fleck_setting_number(importer, node, path, usual) != usual)
        fleck_import_warn(importer, path, FLECK_LEFT_OUT);
}

fleck_node *fleck_add_emitter(fleck_importer *importer, const char *name)
{
    fleck_node *root = fleck_description_root(importer->result);
    importer->scope = NULL;
    if (fleck_node_count(fleck_node_find(root, "emitters")) == FLECK_MAX_EMITTERS)
        fleck_import_fail(importer, NULL, 0, "the file has more than %d emitters",
                          FLECK_MAX_EMITTERS);
    if (fleck_import_failed(importer))
        return NULL;
    name = *name ? name : "emitter";
    int length = 0;
    while (name[length] && length < 80) // whole characters
        length += FLECK_MAX(fleck_utf8_length(name + length), 1);
    char unique[128];
    snprintf(unique, sizeof unique, "%.*s", length, name);
    for (int number = 2; fleck_index_get(importer, "emitter", unique); number++)
        snprintf(unique, sizeof unique, "%.*s %d", length, name, number);
    fleck_node *emitter = fleck_node_at(root, "emitters[+]");
    fleck_index_set(importer, "emitter", unique, emitter);
    importer->scope = fleck_node_text(fleck_node_set_text(emitter, "name", unique), NULL);
    return emitter;
}

fleck_node *fleck_add_module(fleck_node *emitter, const char *type)
{
    fleck_node *module = fleck_node_at(emitter, "modules[+]");
    fleck_node_set_text(module, "type", type);
    return module;
}
