// Cuts a list's records into batches: runs that one draw call can take.
#include "view.h"

static fleck_blend blend_family(fleck_blend blend)
{
    return blend == FLECK_BLEND_ADDITIVE || blend == FLECK_BLEND_PREMULTIPLIED ? FLECK_BLEND_ALPHA
                                                                               : blend;
}

static bool share_a_shader(const fleck_material *a, const fleck_material *b)
{
    return a->shader == b->shader || (a->shader && b->shader && !strcmp(a->shader, b->shader));
}

static bool share_a_batch(const fleck_material *a, const fleck_material *b)
{
    return (a->mesh == b->mesh || (a->mesh && b->mesh && a->mesh->id == b->mesh->id)) &&
           a->texture == b->texture && a->mask_texture == b->mask_texture &&
           (a->distortion != 0) == (b->distortion != 0) &&
           blend_family(a->blend) == blend_family(b->blend) && share_a_shader(a, b);
}

static uint32_t batch_hash(const fleck_material *material)
{
    const uint64_t handles = (material->mesh ? material->mesh->id : 0) + 31 * material->texture +
                             961 * material->mask_texture;
    return fleck_mix2((uint32_t)handles, (uint32_t)(handles >> 32));
}

bool fleck_classify_materials(fleck_view *view, size_t most, size_t table_size)
{
    if (!view_reserve(view, &view->material_kinds, most, sizeof(fleck_material_kind), false) ||
        !view_reserve(view, &view->kind_table, table_size, sizeof(int), false))
        return false;
    const fleck_material *materials = view->materials.data;
    fleck_material_kind *kinds = view->material_kinds.data;
    int *table = view->kind_table.data; // materials, each plus one
    while (table_size / 4 > (size_t)view->list.material_count)
        table_size /= 2;
    memset(table, 0, table_size * sizeof *table);

    for (int i = 0; i < view->list.material_count; i++) {
        size_t at = batch_hash(&materials[i]) & (table_size - 1);
        while (table[at] && !share_a_batch(&materials[table[at] - 1], &materials[i]))
            at = (at + 1) & (table_size - 1);
        table[at] = table[at] ? table[at] : i + 1;
        kinds[i] =
            (fleck_material_kind){(uint16_t)(table[at] - 1), materials[i].form != FLECK_FORM_CAMERA,
                                  materials[i].has_values, materials[i].layers != NULL};
    }
    return true;
}

bool fleck_add_to_batches(fleck_view *view, int material, int layer, size_t count)
{
    fleck_draw_list *list = &view->list;
    const fleck_material_kind *kinds = view->material_kinds.data;
    fleck_batch *last =
        list->batch_count ? (fleck_batch *)view->batches.data + list->batch_count - 1 : NULL;
    if (!count)
        return true;
    if (!last || last->gpu || kinds[last->material].batch != kinds[material].batch ||
        (list->transparency == FLECK_TRANSPARENCY_OIT && last->layer != layer)) {
        if (!view_reserve(view, &view->batches, (size_t)list->batch_count + 1, sizeof *last,
                          true) ||
            !view->batches.data)
            return false;
        last = (fleck_batch *)view->batches.data + list->batch_count++;
        *last = (fleck_batch){.first = list->record_count, .material = material, .layer = layer};
    }
    last->count += count;
    batch_admit(last, kinds[material]);
    list->record_count += count;
    return true;
}

bool fleck_batch_pieces(fleck_view *view, fleck_piece *pieces, int count)
{
    for (fleck_piece *piece = pieces, *end = pieces + count; piece < end;) {
        const fleck_source *first = piece->source;
        size_t records = 0;
        for (; piece < end && piece->source->material == first->material &&
               piece->source->layer == first->layer;
             piece++) {
            piece->offset = view->list.record_count + records;
            records += piece->records;
        }
        if (!fleck_add_to_batches(view, first->material, first->layer, records))
            return false;
    }
    return true;
}

static FLECK_INLINE uint16_t material_at(const fleck_sorted *sorted, size_t i)
{
    return sorted->materials ? sorted->materials[i] : sorted->streams.records[i].material;
}

// Tells the last batches what the `count` records at their end need.
static void mark_rich_batches(fleck_view *view, const fleck_sorted *sorted, size_t count)
{
    const fleck_material_kind *kinds = view->material_kinds.data;
    const size_t first = view->list.record_count - count;
    fleck_batch *batch = (fleck_batch *)view->batches.data + view->list.batch_count - 1;
    for (size_t i = count; i-- > 0;) {
        batch -= first + i < batch->first;
        batch_admit(batch, kinds[material_at(sorted, i)]);
    }
}

// Ends a batch at a record. `extras` has a bit for each nearby one that has some, and `before` for
// those before it. Returns the rest of the extras.
static FLECK_INLINE uint64_t close_batch(fleck_batch *batch, size_t end, uint64_t extras,
                                         uint64_t before)
{
    batch->count = end - batch->first;
    batch->extras |= (extras & before) != 0;
    return extras & ~before;
}

bool fleck_batch_sorted(fleck_view *view, const fleck_sorted *sorted, size_t total, int layer)
{
    enum { PART = 1024 };
    fleck_draw_list *list = &view->list;
    const size_t offset = list->record_count;
    if (!total)
        return true;
    // The first record may go on with the last batch.
    if (!fleck_add_to_batches(view, material_at(sorted, 0), layer, 1))
        return false;
    sorted->tags[-1] = sorted->tags[0];

    for (size_t done = 0; done < total; done += PART) {
        const size_t count = FLECK_MIN(total - done, PART), words = (count + 63) / 64;
        uint64_t starts[PART / 64], extras[PART / 64];
        view->world->kernels->mark_batches(sorted->tags + done, (int)count, starts, extras);
        int added = 0;
        for (size_t word = 0; word < words; word++)
            added += bit_count(starts[word]);
        if (!view_reserve(view, &view->batches, (size_t)list->batch_count + (size_t)added,
                          sizeof(fleck_batch), true))
            return false;

        fleck_batch *batch = (fleck_batch *)view->batches.data + list->batch_count - 1;
        for (size_t word = 0; word < words; word++) {
            uint64_t posed = extras[word];
            for (uint64_t bits = starts[word]; bits; bits &= bits - 1) {
                const size_t at = done + 64 * word + (size_t)fleck_lowest_bit(bits);
                posed = close_batch(batch, offset + at, posed, ~bits & (bits - 1));
                *++batch = (fleck_batch){
                    .first = offset + at, .material = material_at(sorted, at), .layer = layer};
            }
            batch->extras |= posed != 0;
        }
        list->batch_count += added;
        list->record_count = offset + done + count;
        batch->count = list->record_count - batch->first;
    }
    if (demands(view, FLECK_HAS_VALUES) || demands(view, FLECK_HAS_LAYERS))
        mark_rich_batches(view, sorted, total);
    return true;
}
