// Writes a bank.
#include "bank.h"

#include <string.h>

typedef struct bank_writer {
    fleck_description *const *descriptions;
    const char *const *names;
    int count;
    bool no_textures;
    fleck_buffer contents; // of fleck_bank_content, each once
} bank_writer;

static size_t bank_content_count(const bank_writer *writer)
{
    return writer->contents.used / sizeof(fleck_bank_content);
}

// What the bank holds for an image or a mesh.
static fleck_bank_content bank_content_of(const bank_writer *writer, int list,
                                          const fleck_asset *asset)
{
    if (list == FLECK_ASSET_IMAGE && writer->no_textures && !asset->sampled &&
        !fleck_is_builtin(asset->name))
        list = FLECK_LEFT_OUT;
    return (fleck_bank_content){list, list == FLECK_LEFT_OUT ? asset->name : NULL, asset->content};
}

// The count of contents if it is not there.
static size_t bank_find_content(const bank_writer *writer, const fleck_bank_content *wanted)
{
    const fleck_bank_content *contents = writer->contents.data;
    for (size_t i = 0; i < bank_content_count(writer); i++) {
        if (contents[i].list != wanted->list)
            continue;
        if (wanted->name ? fleck_same_asset_name(contents[i].name, wanted->name)
                         : content_same(&contents[i].content, &wanted->content))
            return i;
    }
    return bank_content_count(writer);
}

static bool bank_add_content(bank_writer *writer, const fleck_bank_content *content,
                             const char *user, fleck_error *error)
{
    const size_t index = bank_find_content(writer, content);
    if (index < bank_content_count(writer)) {
        const fleck_bank_content *known = (const fleck_bank_content *)writer->contents.data + index;
        if (content_same(&known->content, &content->content))
            return true;
        return fleck_fail(error, FLECK_ERROR_INVALID, user, NULL,
                          "\"%.300s\" is another image here than in an earlier effect, and a game "
                          "knows a texture that is left out only by its name; rename one",
                          content->name);
    }

    if (index == FLECK_BANK_MAX_ITEMS)
        return fleck_fail(error, FLECK_ERROR_INVALID, user, NULL,
                          "a bank may hold at most %d assets", FLECK_BANK_MAX_ITEMS);
    return fleck_buffer_append(&writer->contents, &writer->descriptions[0]->allocator, content,
                               sizeof *content) ||
           fleck_fail_memory(error, user);
}

static bool bank_add_effect(bank_writer *writer, int index, fleck_error *error)
{
    const fleck_description *description = writer->descriptions[index];
    const char *name = writer->names[index];
    if (!fleck_description_intact(description, error))
        return false;
    if (!name || !*name)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, description->name, NULL,
                          "an effect in a bank needs a name");
    for (int i = 0; i < index; i++)
        if (!strcmp(writer->names[i], name))
            return fleck_fail(error, FLECK_ERROR_INVALID, description->name, NULL,
                              "in the bank it would be \"%.200s\", as %.300s is; rename one", name,
                              writer->descriptions[i]->name);

    for (int list = 0; list < FLECK_ASSET_LISTS; list++) {
        if (list == FLECK_ASSET_MATERIAL)
            continue;
        for (int i = 0; i < description->asset_counts[list]; i++) {
            const fleck_bank_content content =
                bank_content_of(writer, list, description_assets(description, list)[i]);
            if (!bank_add_content(writer, &content, description->name, error))
                return false;
        }
    }
    return true;
}

static void bank_put_content(fleck_encoder *encoder, const fleck_bank_content *content)
{
    uint32_t counts[2];
    fleck_content_counts(&content->content, counts);
    fleck_put_count(encoder, (size_t)content->list);
    fleck_put_bytes(encoder, counts, sizeof counts);

    if (content->name) {
        // With the slashes that the game's `resolve` will be given.
        fleck_put_count(encoder, strlen(content->name));
        for (const char *letter = content->name; *letter; letter++)
            fleck_put_bytes(encoder, *letter == '\\' ? "/" : letter, 1);
        fleck_put_bytes(encoder, "", 1);
        return;
    }
    static const unsigned char zeros[FLECK_BANK_ALIGNMENT] = {0};
    fleck_put_bytes(encoder, zeros, bank_padding(encoder->size));
    fleck_put_bytes(encoder, content->content.data, content->content.bytes);
}

static void bank_put_effect(const bank_writer *writer, fleck_encoder *encoder,
                            const fleck_description *description)
{
    fleck_put_node(encoder, &description->root);

    size_t count = 0;
    for (int list = 0; list < FLECK_ASSET_LISTS; list++)
        count += (size_t)description->asset_counts[list];
    fleck_put_count(encoder, count);

    for (int list = 0; list < FLECK_ASSET_LISTS; list++) {
        for (int i = 0; i < description->asset_counts[list]; i++) {
            const fleck_asset *asset = description_assets(description, list)[i];
            const fleck_bank_content content = bank_content_of(writer, list, asset);
            fleck_put_count(encoder, (size_t)content.list);
            fleck_put_text(encoder, asset->name);
            if (list == FLECK_ASSET_MATERIAL)
                fleck_put_node(encoder, &asset->material);
            else
                fleck_put_count(encoder, bank_find_content(writer, &content));
        }
    }
}

// With NULL it only measures.
static size_t bank_put(const bank_writer *writer, void *bytes)
{
    fleck_encoder encoder = {bytes, FLECK_HEADER_BYTES};
    fleck_put_count(&encoder, bank_content_count(writer));
    fleck_put_count(&encoder, (size_t)writer->count);
    for (size_t i = 0; i < bank_content_count(writer); i++)
        bank_put_content(&encoder, (const fleck_bank_content *)writer->contents.data + i);

    for (int i = 0; i < writer->count; i++) {
        fleck_encoder measure = {0};
        bank_put_effect(writer, &measure, writer->descriptions[i]);
        fleck_put_text(&encoder, writer->names[i]);
        fleck_put_count(&encoder, measure.size);
        bank_put_effect(writer, &encoder, writer->descriptions[i]);
    }

    if (bytes)
        fleck_put_header(&encoder, &fleck_bank_container);
    return encoder.size;
}

size_t fleck_bank_pack(fleck_description *const *descriptions, const char *const *names, int count,
                       unsigned flags, void *bytes, size_t capacity, fleck_error *error)
{
    if (!descriptions || !names || count < 1 || count > FLECK_BANK_MAX_ITEMS || !descriptions[0]) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "a bank needs 1 to %d descriptions, and their names", FLECK_BANK_MAX_ITEMS);
        return 0;
    }

    bank_writer writer = {.descriptions = descriptions,
                          .names = names,
                          .count = count,
                          .no_textures = flags & FLECK_BANK_NO_TEXTURES};
    int added = 0;
    while (added < count && bank_add_effect(&writer, added, error))
        added++;

    const size_t size = added == count ? bank_put(&writer, NULL) : 0;
    if (bytes && size && size <= capacity)
        bank_put(&writer, bytes);

    fleck_buffer_release(&writer.contents, &descriptions[0]->allocator);
    return size;
}
