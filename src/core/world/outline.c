// The order of this file's fields is part of the snapshot format.
#include "serialize.h"

#include <string.h>

_Static_assert(sizeof(fleck_parameter_outline) == 24, "it is stored whole, so it has no padding");

uint64_t fleck_effect_signature(const fleck_effect *effect, uint32_t seed)
{
    uint64_t signature = 0;
    for (int i = 0; i < effect->emitters.count; i++)
        signature += fleck_mix2(seed, effect_emitter(effect, i)->salt);
    return signature;
}

uint64_t fleck_parameter_tag(const fleck_parameter_info *parameter)
{
    return fleck_hash_bytes((uint64_t)parameter->kind, parameter->name, strlen(parameter->name));
}

static void serialize_outline_head(fleck_archive *archive, fleck_outline *outline)
{
    FLECK_SERIALIZE(archive, outline->signature);
    FLECK_SERIALIZE(archive, outline->parameter_count);
    FLECK_SERIALIZE(archive, outline->emitter_count);
    FLECK_SERIALIZE(archive, outline->name_bytes);
    FLECK_SERIALIZE(archive, outline->priority);
}

void fleck_write_outline(fleck_archive *archive, const fleck_effect *effect)
{
    FLECK_ASSERT(archive->mode == FLECK_SAVING);
    fleck_outline outline = {.signature = fleck_effect_signature(effect, 0),
                             .parameter_count = (uint32_t)effect->parameter_count,
                             .emitter_count = (uint32_t)effect->emitters.count,
                             .name_bytes = (uint32_t)strlen(effect->name) + 1,
                             .priority = effect->detail.priority};
    serialize_outline_head(archive, &outline);
    fleck_serialize_bytes(archive, (char *)effect->name, outline.name_bytes);

    for (int i = 0; i < effect->parameter_count; i++) {
        fleck_parameter_outline parameter = {.tag = fleck_parameter_tag(&effect->parameters[i])};
        memcpy(parameter.initial, effect->parameters[i].initial, sizeof parameter.initial);
        FLECK_SERIALIZE(archive, parameter);
    }
    for (int i = 0; i < effect->emitters.count; i++) {
        uint32_t columns = (uint32_t)effect_emitter(effect, i)->plan.extra_columns;
        FLECK_SERIALIZE(archive, columns);
    }
}

bool fleck_read_outline(fleck_archive *archive, fleck_outline *outline)
{
    FLECK_ASSERT(archive->mode == FLECK_LOADING);
    serialize_outline_head(archive, outline);
    if (outline->parameter_count > FLECK_MAX_PARAMETERS ||
        outline->emitter_count > FLECK_MAX_EMITTERS || outline->priority < -FLECK_MAX_PRIORITY ||
        outline->priority > FLECK_MAX_PRIORITY)
        return false;

    outline->name = (const char *)archive->bytes + archive->at;
    fleck_serialize_bytes(archive, NULL, outline->name_bytes);
    outline->parameters = archive->bytes + archive->at;
    fleck_serialize_bytes(archive, NULL,
                          outline->parameter_count * sizeof(fleck_parameter_outline));
    outline->extra_columns = archive->bytes + archive->at;
    fleck_serialize_bytes(archive, NULL, outline->emitter_count * sizeof(uint32_t));
    return !archive->overrun && outline->name_bytes && !outline->name[outline->name_bytes - 1];
}

fleck_parameter_outline fleck_outline_parameter(const fleck_outline *outline, uint32_t index)
{
    FLECK_ASSERT(index < outline->parameter_count);
    fleck_parameter_outline parameter;
    memcpy(&parameter, outline->parameters + index * sizeof parameter, sizeof parameter);
    return parameter;
}

uint32_t fleck_outline_extra_columns(const fleck_outline *outline, uint32_t emitter)
{
    FLECK_ASSERT(emitter < outline->emitter_count);
    uint32_t columns;
    memcpy(&columns, outline->extra_columns + emitter * sizeof columns, sizeof columns);
    return columns;
}
