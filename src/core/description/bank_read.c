// Opens a bank in place, and loads effects from it.
#include "bank.h"

#include "core/base/spelling.h"

#include <stdio.h>
#include <string.h>

typedef struct bank_effect {
    const char *name;
    fleck_decoder body;
} bank_effect;

// One allocation, with its arrays and its name after it.
struct fleck_bank {
    fleck_owner owner; // of each content that lies in the bank's bytes
    fleck_bank_definition definition;
    const unsigned char *bytes;
    size_t size;
    fleck_bank_content *contents;
    bank_effect *effects;
    uint32_t content_count, effect_count;
};

bool fleck_is_bank(const void *bytes, size_t size)
{
    return fleck_is_container(&fleck_bank_container, bytes, size);
}

static void bank_finish(fleck_owner *owner)
{
    const fleck_bank *bank = (const fleck_bank *)owner;
    for (uint32_t i = 0; i < bank->content_count; i++)
        if (bank->contents[i].content.owner != owner)
            fleck_owner_release(bank->contents[i].content.owner);

    if (bank->definition.release)
        bank->definition.release(bank->definition.release_user, bank->bytes, bank->size);
}

// NULL if memory runs out.
static fleck_bank *bank_create(const fleck_bank_definition *definition, uint32_t content_count,
                               uint32_t effect_count)
{
    const size_t name_bytes = strlen(definition->name) + 1;
    const size_t bytes = sizeof(fleck_bank) + content_count * sizeof(fleck_bank_content) +
                         effect_count * sizeof(bank_effect) + name_bytes;
    fleck_bank *bank = fleck_allocate(&definition->allocator, bytes);
    if (!bank)
        return NULL;

    memset(bank, 0, bytes);
    bank->owner = (fleck_owner){1, true, definition->allocator, bytes, bank_finish};
    bank->contents = (fleck_bank_content *)(bank + 1);
    bank->content_count = content_count;
    bank->effects = (bank_effect *)(bank->contents + content_count);
    bank->effect_count = effect_count;
    bank->definition.name = memcpy(bank->effects + effect_count, definition->name, name_bytes);
    return bank;
}

static bool bank_malformed(const char *name, fleck_error *error)
{
    return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "the bank is malformed");
}

static bool bank_take_mesh(fleck_bank *bank, const uint32_t counts[2], const void *data,
                           fleck_content *content, fleck_error *error)
{
    fleck_owner *owner = &bank->owner;
    if ((uintptr_t)data % sizeof(float)) {
        const size_t bytes = (size_t)fleck_content_bytes(FLECK_ASSET_MESH, counts);
        void *aligned = fleck_owner_create(&bank->owner.allocator, bytes, &owner);
        if (!aligned)
            return fleck_fail_memory(error, bank->definition.name);
        owner->shared = true;
        data = memcpy(aligned, data, bytes);
    }

    *content = fleck_content_view(FLECK_ASSET_MESH, counts, data);
    content->owner = owner;
    return fleck_check_mesh(&content->mesh, bank->definition.name, error);
}

static bool bank_take_content(fleck_bank *bank, fleck_decoder *decoder, fleck_bank_content *item,
                              fleck_error *error)
{
    const char *name = bank->definition.name;
    const uint32_t list = fleck_take_count(decoder);
    uint32_t counts[2];
    counts[0] = fleck_take_count(decoder);
    counts[1] = fleck_take_count(decoder);
    if (list >= FLECK_ASSET_LISTS || list == FLECK_ASSET_MATERIAL)
        return bank_malformed(name, error);
    item->list = (int)list;

    const fleck_asset_kind kind = list == FLECK_ASSET_MESH ? FLECK_ASSET_MESH : FLECK_ASSET_IMAGE;
    item->content.image = (fleck_image){.width = (int)FLECK_MIN(counts[0], INT32_MAX),
                                        .height = (int)FLECK_MIN(counts[1], INT32_MAX)};
    if (kind == FLECK_ASSET_IMAGE && !fleck_check_image(&item->content.image, name, error))
        return false;
    if (list == FLECK_LEFT_OUT) {
        item->name = fleck_take_text(decoder);
        return item->name || bank_malformed(name, error);
    }

    fleck_take_bytes(decoder, bank_padding((size_t)(decoder->at - bank->bytes)));
    const void *data = fleck_take_bytes(decoder, fleck_content_bytes(kind, counts));
    if (!data)
        return bank_malformed(name, error);
    if (kind == FLECK_ASSET_MESH)
        return bank_take_mesh(bank, counts, data, &item->content, error);

    item->content = fleck_content_view(kind, counts, data);
    item->content.owner = &bank->owner;
    return true;
}

static bool bank_take_items(fleck_bank *bank, fleck_decoder *decoder, fleck_error *error)
{
    for (uint32_t i = 0; i < bank->content_count; i++)
        if (!bank_take_content(bank, decoder, &bank->contents[i], error))
            return false;

    for (uint32_t i = 0; i < bank->effect_count; i++) {
        bank_effect *effect = &bank->effects[i];
        effect->name = fleck_take_text(decoder);
        effect->body.left = fleck_take_count(decoder);
        effect->body.at = fleck_take_bytes(decoder, effect->body.left);
    }
    return (!decoder->failed && !decoder->left) || bank_malformed(bank->definition.name, error);
}

fleck_bank *fleck_bank_open(const void *bytes, size_t size, const fleck_bank_definition *definition,
                            fleck_error *error)
{
    fleck_bank_definition ours = fleck_bank_defaults();
    fleck_adopt(&ours, sizeof ours, definition);
    ours.name = ours.name ? ours.name : "";

    fleck_decoder decoder = {.at = bytes, .left = size};
    if (!fleck_take_header(&decoder, &fleck_bank_container, ours.name, error))
        return NULL;
    const uint32_t content_count = fleck_take_count(&decoder);
    const uint32_t effect_count = fleck_take_count(&decoder);
    if (!effect_count || FLECK_MAX(content_count, effect_count) > FLECK_BANK_MAX_ITEMS) {
        bank_malformed(ours.name, error);
        return NULL;
    }

    fleck_bank *bank = bank_create(&ours, content_count, effect_count);
    if (!bank) {
        fleck_fail_memory(error, ours.name);
        return NULL;
    }
    bank->bytes = bytes;
    bank->size = size;
    if (!bank_take_items(bank, &decoder, error)) {
        fleck_bank_release(bank);
        return NULL;
    }

    bank->definition.release = ours.release;
    bank->definition.release_user = ours.release_user;
    return bank;
}

void fleck_bank_release(fleck_bank *bank)
{
    if (bank)
        fleck_owner_release(&bank->owner);
}

const char *fleck_bank_effect_name(const fleck_bank *bank, int index)
{
    return bank && (uint32_t)index < bank->effect_count ? bank->effects[index].name : NULL;
}

const char *fleck_bank_texture_name(const fleck_bank *bank, int index)
{
    int found = 0;
    for (uint32_t i = 0; bank && i < bank->content_count; i++)
        if (bank->contents[i].name && found++ == index)
            return bank->contents[i].name;
    return NULL;
}

static const char *bank_name_at(const void *bank, int index)
{
    return fleck_bank_effect_name(bank, index);
}

static const bank_effect *bank_find_effect(const fleck_bank *bank, const char *name,
                                           fleck_error *error)
{
    if (!bank || !name) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "loading needs a bank and a name");
        return NULL;
    }
    for (uint32_t i = 0; i < bank->effect_count; i++)
        if (!strcmp(bank->effects[i].name, name))
            return &bank->effects[i];

    char cause[FLECK_CAUSE_BYTES];
    fleck_explain_unknown(cause, "effect", name, bank_name_at, bank);
    fleck_fail(error, FLECK_ERROR_FILE, bank->definition.name, NULL, "%s", cause);
    return NULL;
}

// False if the asset is refused; one that is malformed fails the decoder instead.
static bool bank_take_asset(const fleck_bank *bank, fleck_decoder *decoder,
                            fleck_description *description, fleck_error *error)
{
    const uint32_t list = fleck_take_count(decoder);
    const char *name = fleck_take_text(decoder);
    if (name && list == FLECK_ASSET_MATERIAL) {
        fleck_take_node(decoder, fleck_description_add_material(description, name));
        return true;
    }

    const uint32_t index = fleck_take_count(decoder);
    if (decoder->failed || index >= bank->content_count ||
        (uint32_t)bank->contents[index].list != list) {
        decoder->failed = true;
        return true;
    }

    fleck_error cause;
    return fleck_description_add_content(description, (int)list, name,
                                         &bank->contents[index].content, &cause) ||
           fleck_fail(error, cause.status, description->name, NULL, "%s", cause.message);
}

static bool bank_take_effect(const fleck_bank *bank, fleck_decoder decoder,
                             fleck_description *description, fleck_error *error)
{
    fleck_take_node(&decoder, &description->root);
    for (uint32_t left = fleck_take_count(&decoder); left && !decoder.failed; left--)
        if (!bank_take_asset(bank, &decoder, description, error))
            return false;
    return fleck_take_end(&decoder, &fleck_bank_container, description, error);
}

fleck_description *fleck_bank_description(fleck_bank *bank, const char *name,
                                          const fleck_allocator *allocator, fleck_error *error)
{
    const bank_effect *effect = bank_find_effect(bank, name, error);
    if (!effect)
        return NULL;

    char whole_name[4096];
    snprintf(whole_name, sizeof whole_name, "%s:%s", bank->definition.name, name);
    fleck_description *description = fleck_description_create(whole_name, allocator, error);
    if (description && bank_take_effect(bank, effect->body, description, error))
        return description;

    fleck_description_destroy(description);
    return NULL;
}
