// Finds where each instance of a snapshot lies, when its effects are not all at hand. Version 2 has
// an outline of each effect. Version 1 does not say how many parameters, emitters or extra columns
// there are, so each count is the least after which a sound record follows. A wrong count cannot
// pass: the last instance must end where the snapshot does.
#include "restore.h"

#define BASE_COLUMNS FLECK_COLUMNS(0, FLECK_KEY + 1)

static bool emitter_follows(fleck_archive archive)
{
    fleck_emitter_state record;
    return fleck_read_emitter_record(&archive, &record) &&
           (record.live.columns & BASE_COLUMNS) == BASE_COLUMNS &&
           (record.key_base || record.key_offset) && record.births < (uint64_t)1 << 53;
}

// Passes over a version 1 instance's parameters. Returns how many there are, or -1.
static int pass_unknown_parameters(fleck_archive *archive)
{
    for (int count = 0; count <= FLECK_MAX_PARAMETERS && !archive->overrun; count++) {
        if (emitter_follows(*archive))
            return count;
        fleck_serialize_bytes(archive, NULL, 4 * sizeof(float));
    }
    return -1;
}

static bool instance_ends(const fleck_restore *work, fleck_archive archive)
{
    fleck_instance_record next;
    return archive.at == archive.size || (fleck_read_instance_record(work, &archive, &next) &&
                                          pass_unknown_parameters(&archive) >= 0);
}

static void pass_columns(fleck_archive *archive, size_t particles, uint64_t columns)
{
    const uint64_t bytes = columns * particles * sizeof(float);
    if (bytes > archive->size)
        archive->overrun = true;
    else
        fleck_serialize_bytes(archive, NULL, (size_t)bytes);
}

bool fleck_pass_emitter(const fleck_restore *work, fleck_archive *archive,
                        const fleck_snapshot_entry *entry, uint32_t emitter,
                        fleck_emitter_state *record)
{
    if (!fleck_read_emitter_record(archive, record))
        return false;
    const size_t particles = (size_t)record->live.count + (size_t)record->lingering.count;
    pass_columns(archive, particles, (uint64_t)bit_count(record->live.columns));

    if (archive->version >= 2)
        pass_columns(archive, particles, fleck_outline_extra_columns(&entry->outline, emitter));
    else
        while (particles && !archive->overrun && !emitter_follows(*archive) &&
               !instance_ends(work, *archive))
            pass_columns(archive, particles, 1);
    return !archive->overrun;
}

static bool index_outlined_instance(const fleck_restore *work, fleck_archive *archive,
                                    const fleck_instance_record *record,
                                    fleck_snapshot_entry *entry)
{
    fleck_archive at_outline = archive_at(work, record->outline_at);
    uint32_t counts[2];
    if (!fleck_read_outline(&at_outline, &entry->outline) ||
        !fleck_check_given_values(
            archive, saved_parameter_floats((int)entry->outline.parameter_count, &record->saved),
            counts))
        return false;

    entry->emitters_at = archive->at;
    fleck_emitter_state emitter;
    for (uint32_t i = 0; !record->dormant && i < entry->outline.emitter_count; i++)
        if (!fleck_pass_emitter(work, archive, entry, i, &emitter))
            return false;
    return true;
}

static bool index_bare_instance(const fleck_restore *work, fleck_archive *archive,
                                const fleck_instance_record *record, fleck_snapshot_entry *entry)
{
    fleck_archive ahead = *archive;
    const int parameters = pass_unknown_parameters(&ahead);
    uint32_t counts[2];
    if (parameters < 0 || !fleck_check_given_values(archive, 4 * parameters, counts))
        return false;

    fleck_outline *outline = &entry->outline;
    *outline = (fleck_outline){.name = "", .parameter_count = (uint32_t)parameters};
    entry->emitters_at = archive->at;
    entry->signature_seed = record->saved.seed;
    do {
        fleck_emitter_state emitter;
        if (outline->emitter_count == FLECK_MAX_EMITTERS ||
            !fleck_pass_emitter(work, archive, entry, outline->emitter_count++, &emitter))
            return false;
        outline->signature += first_key(&emitter, record->saved.period);
    } while (!instance_ends(work, *archive));
    return true;
}

static size_t index_bytes(const fleck_restore *work)
{
    return work->header.instance_count * sizeof(fleck_snapshot_entry);
}

bool fleck_index_snapshot(fleck_restore *work)
{
    work->entries = fleck_world_allocate(work->world, index_bytes(work));
    if (!work->entries)
        return fleck_fail_memory(work->error, NULL);

    fleck_archive archive = archive_at(work, work->instances_at);
    for (uint32_t i = 0; i < work->header.instance_count; i++) {
        fleck_snapshot_entry *entry = &work->entries[i];
        fleck_instance_record record;
        *entry = (fleck_snapshot_entry){.at = archive.at};
        if (!fleck_read_instance_record(work, &archive, &record) ||
            !(archive.version >= 2 ? index_outlined_instance(work, &archive, &record, entry)
                                   : index_bare_instance(work, &archive, &record, entry)))
            return refuse_damage(work);
        entry->fingerprint = record.fingerprint;
        entry->end = archive.at;
    }
    return archive.at == archive.size || refuse_damage(work);
}

void fleck_free_index(fleck_restore *work)
{
    fleck_world_recycle(work->world, work->entries, index_bytes(work));
    work->entries = NULL;
}
