// Sorts a list by y, and hands it out in parts for a 2D game to draw its sprites between. Each
// instance is drawn as it would be alone; particles that go by their own y are moved afterwards.
#include "view.h"

#include "core/world/validate.h"

#include <string.h>

// A source or a record.
typedef struct y_entry {
    uint64_t key; // the layer, and then how low it is in the picture
    uint32_t index;
} y_entry;

static uint64_t y_key(const fleck_view *view, int layer, fleck_vec3 position)
{
    const float height = vec3_dot(view->frustum.up, position) + 0.F; // which leaves no -0
    uint32_t bits;
    memcpy(&bits, &height, sizeof bits);
    return (uint64_t)((uint32_t)layer ^ 0x80000000U) << 32 |
           (bits >> 31 ? bits : bits ^ 0x7FFFFFFFU);
}

static int layer_of_key(uint64_t key)
{
    return (int)((int64_t)(key >> 32) + INT32_MIN);
}

// A stable radix sort, which passes over the bytes that all keys share.
static void sort_y_entries(y_entry *entries, y_entry *room, size_t count)
{
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= entries[i].key ^ entries[0].key;

    y_entry *from = entries;
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(differing >> shift & 255))
            continue;
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].key >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];

        y_entry *to = from == entries ? room : entries;
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].key >> shift & 255]++] = from[i];
        from = to;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *entries);
}

static bool moves_particles(const fleck_view *view)
{
    return view->y_sort.order == FLECK_SORT_PARTICLES_BY_Y || demands(view, FLECK_SORTS_BY_Y);
}

static bool reserve_y_sort(fleck_view *view)
{
    fleck_y_sort *sort = &view->y_sort;
    const fleck_demand *demand = &view->demand;
    const size_t moved = moves_particles(view) ? demand->records : 0;
    // A solid source is left out of `splits`, but here its records may come between others.
    const size_t batches =
        demand->sources + (demands(view, FLECK_SPLITS_BATCHES) ? demand->records : moved);

    return demand->records <= UINT32_MAX &&
           view_reserve(view, &sort->sources, 2 * demand->sources, sizeof(y_entry), false) &&
           view_reserve(view, &sort->entries[0], demand->records, sizeof(y_entry), false) &&
           view_reserve(view, &sort->entries[1], moved, sizeof(y_entry), false) &&
           view_reserve(view, &sort->alone, demand->sources, sizeof(bool), false) &&
           view_reserve(view, &sort->rows, moved, sizeof(fleck_record), false) &&
           view_reserve(view, &view->batches, batches, sizeof(fleck_batch), false) &&
           view_reserve(view, &sort->batches, batches, sizeof(fleck_batch), false);
}

// Draws each layer of each instance in its turn, and gives the records its key.
static bool draw_instances(fleck_view *view)
{
    const fleck_source *sources = view->sources.data, **order = view->order.data;
    const int count = view->source_count;
    y_entry *turns = view->y_sort.sources.data, *entries = view->y_sort.entries[0].data;
    for (int i = 0; i < count; i++)
        turns[i] =
            (y_entry){y_key(view, sources[i].layer, sources[i].whole->matrix.origin), (uint32_t)i};
    sort_y_entries(turns, turns + count, (size_t)count);

    for (int first = 0, end = 0; first < count; first = end) {
        const fleck_uniforms *instance = sources[turns[first].index].whole;
        for (; end < count && turns[end].key == turns[first].key &&
               sources[turns[end].index].whole == instance;
             end++)
            order[end - first] = &sources[turns[end].index];

        const size_t start = view->list.record_count;
        if (!fleck_draw_sources(view, end - first))
            return false;
        FLECK_ASSERT(view->list.record_count <= view->demand.records);
        for (size_t i = start; i < view->list.record_count; i++)
            entries[i] = (y_entry){turns[first].key, (uint32_t)i};
    }
    return true;
}

// A segment counts from its middle.
static void key_particles(fleck_view *view)
{
    const fleck_source *sources = view->sources.data;
    const fleck_material *materials = view->materials.data;
    const fleck_extra *extras = view->extras.data;
    y_entry *entries = view->y_sort.entries[0].data;
    bool *alone = view->y_sort.alone.data;
    for (int i = 0; i < view->source_count; i++)
        alone[sources[i].material] = view->y_sort.order == FLECK_SORT_PARTICLES_BY_Y ||
                                     sources[i].render->sort == FLECK_BY_Y;

    for (size_t i = 0; i < view->list.record_count; i++) {
        const fleck_record *record = &view->records[i];
        if (!alone[record->material])
            continue;
        fleck_vec3 position = vec3_of(record->position);
        if (materials[record->material].form == FLECK_FORM_SEGMENT)
            position = vec3_mix(position, vec3_of(extras[i].segment.end), 0.5F);
        entries[i].key = y_key(view, layer_of_key(entries[i].key), position);
    }
}

// Puts the rows of one stream in the order of the entries.
static void reorder_rows(void *rows, void *room, const y_entry *entries, size_t count)
{
    const size_t size = sizeof(fleck_record);
    memcpy(room, rows, count * size);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)rows + i * size, (const char *)room + entries[i].index * size, size);
}

static bool sort_particles(fleck_view *view)
{
    fleck_y_sort *sort = &view->y_sort;
    y_entry *entries = sort->entries[0].data;
    const size_t count = view->list.record_count;
    if (!count)
        return true;

    key_particles(view);
    sort_y_entries(entries, sort->entries[1].data, count);
    reorder_rows(view->records, sort->rows.data, entries, count);
    if (demands(view, FLECK_HAS_EXTRAS))
        reorder_rows(view->extras.data, sort->rows.data, entries, count);
    if (demands(view, FLECK_HAS_VALUES))
        reorder_rows(view->values.data, sort->rows.data, entries, count);

    view->list.record_count = 0;
    view->list.batch_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!fleck_add_to_batches(view, view->records[i].material, layer_of_key(entries[i].key), 1))
            return false;
    return true;
}

bool fleck_draw_by_y(fleck_view *view)
{
    if (!view->source_count)
        return true;
    return reserve_y_sort(view) && draw_instances(view) &&
           (!moves_particles(view) || sort_particles(view));
}

// The part of the list from what has been taken up to record `end`.
static const fleck_draw_list *take_records(fleck_view *view, size_t end)
{
    fleck_y_sort *sort = &view->y_sort;
    const fleck_draw_list *list = &view->list;
    const size_t first = sort->records_taken;
    fleck_draw_list *part = &sort->part;
    FLECK_ASSERT(first <= end && end <= list->record_count);

    *part = *list;
    part->record_count = end - first;
    sort->has_part = true;
    sort->records_taken = end;
    if (part->record_count == list->record_count)
        return part;

    // Only a list that is sorted by y is cut, so there are entries, and room for its batches.
    part->records = fleck_list_record(list, first);
    part->extras = list->extras ? fleck_list_extra(list, first) : NULL;
    part->values = list->values ? fleck_list_values(list, first) : NULL;
    part->batches = sort->batches.data;
    part->batch_count = 0;
    for (size_t at = first; at < end;) {
        FLECK_ASSERT((size_t)part->batch_count < sort->batches.bytes / sizeof(fleck_batch));
        fleck_batch *batch = (fleck_batch *)sort->batches.data + part->batch_count++;
        *batch = *fleck_list_batch(list, sort->batches_taken);
        if (batch->first + batch->count <= end)
            sort->batches_taken++;

        batch->count = FLECK_MIN(batch->first + batch->count, end) - at;
        batch->first = at - first;
        batch->material = fleck_list_record(list, at)->material;
        batch->layer = layer_of_key(((const y_entry *)sort->entries[0].data)[at].key);
        at += batch->count;
    }
    return part;
}

const fleck_draw_list *fleck_view_take_behind(fleck_view *view, int layer, fleck_vec3 position)
{
    const y_entry *entries = view->y_sort.entries[0].data;
    size_t end = view->y_sort.records_taken;
    if (view->y_sort.order && vector_is_valid(position)) {
        const uint64_t key = y_key(view, layer, position);
        while (end < view->list.record_count && entries[end].key < key)
            end++;
    }
    return take_records(view, end);
}

const fleck_draw_list *fleck_view_take_rest(fleck_view *view)
{
    return take_records(view, view->list.record_count);
}
