// Saved instances whose effects have changed, or are missing.
#include "restore.h"

#include "detail.h"

#include <string.h>

// What speaks for an effect being the later version of a saved one. The higher outweighs the rest.
enum { LIKE_COLUMNS = 1, LIKE_UNSAVED = 2, LIKE_EMITTERS = 4, LIKE_NAME = 8 };

static bool is_saved(const fleck_restore *work, const fleck_effect *effect)
{
    for (uint32_t i = 0; i < work->header.instance_count; i++)
        if (work->entries[i].fingerprint == effect->fingerprint)
            return true;
    return false;
}

// 0 if it is another effect.
static int likeness(const fleck_restore *work, const fleck_snapshot_entry *entry,
                    const fleck_effect *effect)
{
    const char *name = entry->outline.name;
    if (!effect || (*name && strcmp(name, effect->name) != 0))
        return 0;
    const bool same_emitters =
        entry->outline.signature == fleck_effect_signature(effect, entry->signature_seed);
    if (!*name && !same_emitters)
        return 0;

    // Many effects have emitters of the same names. One that the snapshot has as it is did not
    // change.
    const bool unsaved = !is_saved(work, effect);
    if (!*name && !unsaved)
        return 0;
    const bool fits = fleck_entry_fits(work, entry, effect);
    return (*name ? LIKE_NAME : 0) | (fits ? LIKE_COLUMNS : 0) |
           (same_emitters ? LIKE_EMITTERS : 0) | (unsaved ? LIKE_UNSAVED : 0);
}

typedef struct effect_search {
    fleck_effect *best;
    int likeness;
    bool tied;
} effect_search;

static void consider_effect(effect_search *search, const fleck_restore *work,
                            const fleck_snapshot_entry *entry, fleck_effect *effect)
{
    const int found = effect == search->best ? 0 : likeness(work, entry, effect);
    if (found > search->likeness)
        *search = (effect_search){effect, found, false};
    else if (found && found == search->likeness)
        search->tied |= effect->fingerprint != search->best->fingerprint;
}

// Among those that the game gives, or else among those that are playing. A tie is no match.
static fleck_effect *find_later_version(const fleck_restore *work, int index)
{
    const fleck_snapshot_entry *entry = &work->entries[index];
    for (int i = index - 1; i >= 0; i--)
        if (work->entries[i].matched && work->entries[i].fingerprint == entry->fingerprint &&
            !strcmp(work->entries[i].outline.name, entry->outline.name))
            return work->entries[i].match;

    effect_search search = {0};
    for (int i = 0; i < work->definition.effect_count; i++)
        consider_effect(&search, work, entry, work->definition.effects[i]);

    const fleck_world *world = work->world;
    const int playing = search.best ? 0 : world->order_count;
    for (int i = 0; i < playing; i++)
        if (world->order[i].instance)
            consider_effect(&search, work, entry, world->order[i].instance->effect);
    return search.tied ? NULL : search.best;
}

static bool refuse_entry(const fleck_restore *work, const fleck_snapshot_entry *entry)
{
    const char *const cause =
        "the snapshot is of another effect, or of this one before it was changed";
    const fleck_effect *match = entry->match;
    if (match && *match->name)
        return fleck_fail(work->error, FLECK_ERROR_INVALID, NULL, NULL, "%s: \"%.200s\"", cause,
                          match->name);
    if (match)
        return fleck_fail(work->error, FLECK_ERROR_INVALID, NULL, NULL,
                          "%s: the one with no `name` whose first emitter is \"%.200s\"", cause,
                          effect_emitter(match, 0)->name);
    if (*entry->outline.name)
        return fleck_fail(work->error, FLECK_ERROR_INVALID, NULL, NULL,
                          "the snapshot is of another effect, which is missing: \"%.200s\"",
                          entry->outline.name);
    return fleck_fail(work->error, FLECK_ERROR_INVALID, NULL, NULL,
                      "%s: it has no name for that of instance %u, which has %u emitters", cause,
                      (unsigned)entry->change.instance.index,
                      (unsigned)entry->outline.emitter_count);
}

bool fleck_resolve_entry(fleck_restore *work, int index, const fleck_instance_record *record)
{
    const fleck_restore_definition *definition = &work->definition;
    fleck_snapshot_entry *entry = &work->entries[index];
    fleck_changed_instance *change = &entry->change;
    entry->match = find_later_version(work, index);
    entry->matched = true;
    *change = (fleck_changed_instance){.instance = record->saved.id,
                                       .user = record->saved.user,
                                       .name = entry->outline.name,
                                       .effect = entry->match};

    entry->reported = definition->tolerant && !record->saved.ended;
    if (entry->reported && definition->choose)
        change->effect = definition->choose(definition->user, change);

    // Release 0.1 misread some mesh files, and what it read is in the fingerprint, where nothing
    // can take it out again. So such an effect is known by the names and columns of its emitters.
    if (work->archive.version < 2 && change->effect && change->effect->plan.samples_mesh_file &&
        fleck_entry_fits(work, entry, change->effect))
        return true;
    if (!definition->tolerant)
        return refuse_entry(work, entry);

    entry->method =
        change->effect && !record->saved.ended ? FLECK_RESTORE_REPLAY : FLECK_RESTORE_END;
    return true;
}

// What the game had set goes by name. Version 1 has no names, so there all go by their order.
static void load_parameters(fleck_archive archive, const fleck_outline *outline,
                            fleck_instance_state *instance)
{
    const fleck_effect *effect = instance->effect;
    for (uint32_t i = 0; i < outline->parameter_count; i++) {
        float value[4];
        FLECK_SERIALIZE(&archive, value);
        if (archive.version < 2) {
            if (outline->parameter_count == (uint32_t)effect->parameter_count)
                memcpy(instance->parameters + 4 * i, value, sizeof value);
            continue;
        }

        const fleck_parameter_outline was = fleck_outline_parameter(outline, i);
        bool set = false;
        for (int part = 0; part < 4; part++)
            set |= value[part] != was.initial[part];
        for (int j = 0; set && j < effect->parameter_count; j++)
            if (fleck_parameter_tag(&effect->parameters[j]) == was.tag)
                memcpy(instance->parameters + 4 * j, value, sizeof value);
    }
}

// Gives each emitter the texture that it had, and notes the last trigger, which their clocks show.
static void load_emitter_settings(const fleck_restore *work, const fleck_snapshot_entry *entry,
                                  const fleck_saved_instance *saved, fleck_instance_state *instance,
                                  fleck_trigger_log *log)
{
    fleck_archive archive = archive_at(work, entry->emitters_at);
    for (uint32_t i = 0; archive.at < entry->end; i++) {
        fleck_emitter_state was;
        fleck_pass_emitter(work, &archive, entry, i, &was);
        if (i == 0 && saved->period == 0 && was.origin > 0)
            log->times[log->count++] = was.origin;

        for (int j = 0; j < instance->emitter_count; j++)
            if (fleck_mix2(saved->seed, instance->emitters[j].emitter->salt) ==
                first_key(&was, saved->period))
                instance->emitters[j].texture = was.texture;
    }
}

void fleck_replay_entry(const fleck_restore *work, int index)
{
    fleck_world *world = work->world;
    const fleck_snapshot_entry *entry = &work->entries[index];
    const fleck_outline *outline = &entry->outline;
    fleck_instance_state *instance = world->order[index].instance;
    fleck_archive archive = archive_at(work, entry->at);
    fleck_instance_record record;
    fleck_read_instance_record(work, &archive, &record);

    fleck_reset_parameters(world, instance);
    load_parameters(archive, outline, instance);
    archive.at +=
        saved_parameter_floats((int)outline->parameter_count, &record.saved) * sizeof(float);
    fleck_load_game_mesh(&archive, instance);

    fleck_trigger_log log = {0};
    load_emitter_settings(work, entry, &record.saved, instance, &log);
    const fleck_instance_state old = {
        .effect = instance->effect, .saved = record.saved, .triggers = &log};
    fleck_take_over(world, &old, outline->priority, instance);
    world->visibility.in_use |= instance->saved.asleep;
}
