// Draws the sources layer by layer. A layer in which no particle needs a place of its own in the
// order is written straight to the list; any other goes through the sorter.
#include "view.h"

#include <string.h>

// What a piece costs besides its records, in records.
#define PIECE_WEIGHT 64
// With more than this, the records and the particles are too much for the cache together.
#define STREAMING_RECORDS 150000
// The step leaves up to so many particles in the cache, and drawing need not ask for them ahead.
#define CACHED_PARTICLES 16384
#define MAX_DEPTH_SAMPLES 8192
// Tags are read so far past either end.
#define TAG_MARGIN 64

typedef struct layer_work {
    fleck_view *view;
    const fleck_world *world;
    const fleck_source *const *sources;
    int source_count;
    int piece_count, job_count;
    size_t most_records;
    fleck_output output;
} layer_work;

// Whether `a` must be drawn before `b`.
static bool source_precedes(const fleck_source *a, const fleck_source *b, bool by_depth)
{
    if (a->layer != b->layer)
        return a->layer < b->layer;
    if (a->solid != b->solid)
        return a->solid;
    if (a->solid) {
        const fleck_mesh *first = a->render->plan.material.mesh,
                         *second = b->render->plan.material.mesh;
        const uint64_t meshes[2] = {first ? first->id : 0, second ? second->id : 0};
        return meshes[0] != meshes[1] ? meshes[0] < meshes[1] : a->texture < b->texture;
    }
    return by_depth && a->depth > b->depth;
}

// A merge sort, since it must be stable and may not allocate.
static void order_sources(const fleck_source **sources, const fleck_source **room, int count,
                          bool by_depth)
{
    const int half = count / 2;
    int sorted = 1;
    while (sorted < count && !source_precedes(sources[sorted], sources[sorted - 1], by_depth))
        sorted++;
    if (sorted >= count)
        return;
    order_sources(sources, room, half, by_depth);
    order_sources(sources + half, room, count - half, by_depth);
    for (int i = 0; i < half; i++)
        room[i] = sources[i];
    for (int left = 0, right = half, at = 0; left < half; at++)
        sources[at] = right < count && source_precedes(sources[right], room[left], by_depth)
                          ? sources[right++]
                          : room[left++];
}

// Most sources are in one layer and not solid. Taking the others out first leaves the merge sort
// few comparisons whose outcome cannot be foreseen.
static void order_by_layer(const fleck_source **sources, const fleck_source **room, int count)
{
    const int layer = sources[count / 2]->layer;
    int before = 0, within = 0, after = 0;
    for (int i = 0; i < count; i++) {
        const fleck_source *source = sources[i];
        const bool earlier = (source->layer < layer) | ((source->layer == layer) & source->solid),
                   later = source->layer > layer;
        room[before] = room[count - 1 - after] = sources[within] = source;
        before += earlier;
        after += later;
        within += !earlier & !later;
    }
    memmove(sources + before, sources, (size_t)within * sizeof(fleck_source *));
    memcpy(sources, room, (size_t)before * sizeof(fleck_source *));
    for (int i = 0; i < after; i++)
        sources[before + within + i] = room[count - 1 - i];
    order_sources(sources, room, before, false);
    order_sources(sources + before + within, room, after, false);
}

// Cuts the sources into pieces.
static void cut_pieces(layer_work *work)
{
    fleck_piece *const pieces = work->view->pieces.data, *next = pieces;
    size_t records = 0;
    for (int i = 0; i < work->source_count; i++) {
        const fleck_source *source = work->sources[i];
        const size_t each = records_per_particle(source->state->emitter, source->render);
        if (source->count <= FLECK_PIECE_PARTICLES || source->render->type == FLECK_RIBBON) {
            *next =
                (fleck_piece){source, 0, source->count, records, (size_t)source->count * each, 0};
            records += next++->records;
            continue;
        }

        const int parts = (source->count - 1) / FLECK_PIECE_PARTICLES + 1;
        for (int part = 0; part < parts; part++) {
            const int first = FLECK_PIECE_PARTICLES * (source->reversed ? parts - 1 - part : part),
                      particles = FLECK_MIN(source->count - first, FLECK_PIECE_PARTICLES);
            *next = (fleck_piece){source, first, particles, records, (size_t)particles * each, 0};
            records += next++->records;
        }
    }
    work->piece_count = (int)(next - pieces);
    work->most_records = records;
}

// Groups the pieces into jobs of about equal weight.
static void group_into_jobs(layer_work *work)
{
    const fleck_piece *pieces = work->view->pieces.data;
    int *starts = work->view->job_starts.data;
    size_t weight = FLECK_PIECE_PARTICLES;
    for (int i = 0; i < work->piece_count; i++) {
        if (weight >= FLECK_PIECE_PARTICLES) {
            starts[work->job_count++] = i;
            weight = 0;
        }
        weight += pieces[i].records + PIECE_WEIGHT;
    }
    starts[work->job_count] = work->piece_count;
}

static void draw_job(int job, int worker, void *data)
{
    const layer_work *work = data;
    const int *starts = (const int *)work->view->job_starts.data + job;
    fleck_output output = work->output;
    output.worker = worker;
    work->world->kernels->draw((fleck_piece *)work->view->pieces.data + starts[0],
                               starts[1] - starts[0], &work->view->frustum, output);
    fleck_end_streaming();
}

// Threads must know where each piece starts, so they count the records first. One thread appends.
static bool draw_in_order(layer_work *work)
{
    fleck_view *view = work->view;
    fleck_piece *pieces = view->pieces.data;
    const int count = work->piece_count;
    if (work->world->definition.threads > 1)
        group_into_jobs(work);
    work->output.appending = work->job_count <= 1;
    for (int i = 0; i < work->source_count && !work->output.appending; i++)
        work->output.counting |= !work->sources[i]->count_is_known;
    if (work->output.appending) {
        work->output.count = view->list.record_count;
        work->world->kernels->draw(pieces, count, &view->frustum, work->output);
        fleck_end_streaming();
    } else if (work->output.counting) {
        fleck_parallel_for(&work->world->scheduler, work->job_count, draw_job, work);
    }

    if (!fleck_batch_pieces(view, pieces, count))
        return false;
    work->output.counting = false;
    if (!work->output.appending)
        fleck_parallel_for(&work->world->scheduler, work->job_count, draw_job, work);
    return true;
}

// The depths of records at even steps through the layer, from which the sorter cuts its buckets.
static int sample_depths(const layer_work *work, float *samples)
{
    const fleck_frustum *frustum = &work->view->frustum;
    const size_t step = FLECK_MAX(work->most_records / MAX_DEPTH_SAMPLES + 1, 128);
    size_t next = step / 2;
    int count = 0;
    for (int i = 0; i < work->source_count; i++) {
        const fleck_source *source = work->sources[i];
        const size_t each = records_per_particle(source->state->emitter, source->render),
                     records = (size_t)source->count * each;
        for (; next < records && count < MAX_DEPTH_SAMPLES; next += step) {
            const size_t slot = next / each;
            fleck_vec3 place = {store_at(source->store, 0)[slot], store_at(source->store, 1)[slot],
                                store_at(source->store, 2)[slot]};
            place = source->state->emitter->local ? affine_point(&source->uniforms->matrix, place)
                                                  : place;
            float depth = source->by_depth
                              ? vec3_dot(vec3_sub(place, frustum->eye), frustum->forward)
                              : source->depth;
            samples[count++] = FLECK_CLAMP(depth, -FLECK_FAR, FLECK_FAR);
        }
        next -= FLECK_MIN(next, records);
    }
    return count;
}

// These two write a layer's records in their order, and return how many there are. This one writes
// them as they come, and then fetches each to its place.
static size_t write_and_fetch(layer_work *work, const fleck_sorted *sorted)
{
    fleck_sorter *sorter = &work->view->sorter;
    if (sorter_has_buckets(sorter)) {
        float samples[MAX_DEPTH_SAMPLES];
        samples[0] = 0;
        fleck_sorter_cut_buckets(sorter, samples, sample_depths(work, samples));
    }
    work->output = (fleck_output){.records = sorter->streams.records,
                                  .extras = sorter->streams.extras,
                                  .values = sorter->streams.values,
                                  .scratch = work->output.scratch,
                                  .streaming = work->most_records > 2 * STREAMING_RECORDS,
                                  .cached = work->output.cached,
                                  .sorter = sorter,
                                  .sort = fleck_sorter_add,
                                  .bins = sorter->bins};
    group_into_jobs(work);
    fleck_parallel_for(&work->world->scheduler, work->job_count, draw_job, work);
    return fleck_sorter_finish(sorter, &work->world->scheduler, sorted);
}

// Most records are of one kind as a rule, so all get its tag, and then the others theirs.
static void tag_placed_records(const fleck_sorted *sorted, const fleck_piece *pieces,
                               int piece_count, const uint32_t *places, size_t count)
{
    const fleck_piece *end = pieces + piece_count, *largest = pieces;
    for (const fleck_piece *piece = pieces; piece < end; piece++)
        largest = piece->count > largest->count ? piece : largest;
    const uint32_t usual = kind_tag(sorted->kinds + largest->source->material);
    uint32_t *tags = sorted->tags;
    _Static_assert(TAG_MARGIN >= 8, "tags are filled by eights");
    const uint32_t eight[8] = {usual, usual, usual, usual, usual, usual, usual, usual};
    for (size_t i = 0; i < count; i += 8)
        memcpy(tags + i, eight, sizeof eight);

    for (const fleck_piece *piece = pieces; piece < end; piece++) {
        const uint32_t tag = kind_tag(sorted->kinds + piece->source->material),
                       *own = places + piece->offset;
        const size_t records = tag == usual ? 0 : (size_t)piece->count;
        FLECK_UNROLL_FOUR
        for (size_t i = 0; i < records; i++)
            tags[own[i] / FLECK_PLACES_PER_ROW] = tag;
    }
}

// This one finds their places first, and spares that copy.
static size_t write_in_place(layer_work *work, const fleck_sorted *sorted)
{
    fleck_view *view = work->view;
    fleck_piece *pieces = view->pieces.data;
    const int piece_count = work->piece_count;
    fleck_output output = {.records = sorted->streams.records,
                           .extras = sorted->streams.extras,
                           .values = sorted->streams.values,
                           .cached = work->output.cached};
    const size_t count = fleck_sorter_place(&view->sorter, pieces, piece_count, work->most_records,
                                            &view->frustum, &output.places);
    if (sorted->tags)
        tag_placed_records(sorted, pieces, piece_count, output.places, count);
    work->world->kernels->draw(pieces, piece_count, &view->frustum, output);
    return count;
}

static bool draw_sorted(layer_work *work)
{
    fleck_view *view = work->view;
    const fleck_material_kind *kinds = view->material_kinds.data;
    const fleck_source *first = work->sources[0];
    bool one_batch = true, all_quads = true;
    fleck_material_kind all = {0};
    int64_t posed = 0; // above 0 if over a third of the particles have extras
    for (int i = 0; i < work->source_count; i++) {
        const fleck_material_kind kind = kinds[work->sources[i]->material];
        one_batch &= kind.batch == kinds[first->material].batch;
        posed += kind.extras ? work->sources[i]->count : -work->sources[i]->count / 2;
        all_quads &= work->sources[i]->render->plan.material.form != FLECK_FORM_SEGMENT;
        all.extras |= kind.extras;
        all.values |= kind.values;
        all.layered |= kind.layered;
    }
    // An emitter's lingering and live particles are one source to the sorter.
    const fleck_piece *pieces = view->pieces.data;
    view->sorter.source_count = 0;
    for (int i = 0; i < work->piece_count; i++)
        if (!i || pieces[i].source->order != pieces[i - 1].source->order)
            view->sorter.source_starts[view->sorter.source_count++] = (uint32_t)pieces[i].offset;
    fleck_sorter_open(&view->sorter, work->world->kernels, work->most_records);

    // The game's own buffer may be a GPU's memory, which must be written in order.
    const bool places = FLECK_SHORTCUTS && all_quads && !sorter_has_buckets(&view->sorter) &&
                        view->records == view->own_records.data;
    const size_t offset = view->list.record_count;
    const fleck_sorted sorted = {
        {view->records + offset, all.extras ? (fleck_extra *)view->extras.data + offset : NULL,
         all.values ? (fleck_values *)view->values.data + offset : NULL},
        one_batch || places ? NULL : view->record_materials.data,
        one_batch ? NULL : (uint32_t *)view->record_tags.data + TAG_MARGIN,
        kinds,
        work->most_records > STREAMING_RECORDS / 4 && (uintptr_t)view->records % 32 == 0,
        posed > 0};
    const size_t count = places ? write_in_place(work, &sorted) : write_and_fetch(work, &sorted);
    if (one_batch && count) {
        if (!fleck_add_to_batches(view, first->material, first->layer, count))
            return false;
        batch_admit((fleck_batch *)view->batches.data + view->list.batch_count - 1, all);
    }
    return one_batch || fleck_batch_sorted(view, &sorted, count, first->layer);
}

static bool reserve_buffers(fleck_view *view, const fleck_world *world)
{
    const fleck_demand *demand = &view->demand;
    const bool sorts = demands(view, FLECK_SORTS_EACH) && demands(view, FLECK_BLENDS_IN_ORDER) &&
                       view->definition.transparency == FLECK_TRANSPARENCY_SORT;
    const fleck_source *sources = view->sources.data;
    size_t most = 0;
    for (int i = 0; i < view->source_count && view->given_records; i++)
        most += (size_t)sources[i].count *
                records_per_particle(sources[i].state->emitter, sources[i].render);
    const bool given = view->given_records && !view->y_sort.order && !view->demand.gpu &&
                       most <= view->given_bytes / sizeof(fleck_record);
    view->records = NULL;
    if (!view_reserve(view, &view->own_records, given ? 0 : demand->records, sizeof(fleck_record),
                      false))
        return false;
    view->records = given ? view->given_records : view->own_records.data;
    // Where kinds of batch are interleaved by depth, each record could need a batch of its own.
    return view_reserve(view, &view->extras, demands(view, FLECK_HAS_EXTRAS) ? demand->records : 0,
                        sizeof(fleck_extra), false) &&
           view_reserve(view, &view->values, demands(view, FLECK_HAS_VALUES) ? demand->records : 0,
                        sizeof(fleck_values), false) &&
           view_reserve(view, &view->order, 2 * demand->sources, sizeof(fleck_source *), false) &&
           view_reserve(view, &view->pieces, demand->pieces, sizeof(fleck_piece), false) &&
           view_reserve(view, &view->job_starts, demand->pieces + 1, sizeof(int), false) &&
           view_reserve(view, &view->scratch, demand->scratch, sizeof(float), false) &&
           view_reserve(view, &view->batches,
                        demand->sources +
                            (sorts && demands(view, FLECK_SPLITS_BATCHES) ? demand->records : 0),
                        sizeof(fleck_batch), false) &&
           view_reserve(view, &view->record_materials,
                        sorts && demands(view, FLECK_SPLITS_BATCHES) ? demand->records : 0,
                        sizeof(uint16_t), false) &&
           view_reserve(
               view, &view->record_tags,
               sorts && demands(view, FLECK_SPLITS_BATCHES) ? demand->records + 2 * TAG_MARGIN : 0,
               sizeof(uint32_t), false) &&
           (!sorts ||
            fleck_sorter_reserve(&view->sorter, &view->definition.allocator, demand->records,
                                 demand->sources, world->definition.threads,
                                 demands(view, FLECK_HAS_EXTRAS), demands(view, FLECK_HAS_VALUES)));
}

bool fleck_draw_on_cpu(fleck_view *view, const fleck_source *const *sources, int count, bool sorted,
                       bool streaming)
{
    layer_work work = {.view = view,
                       .world = view->world,
                       .sources = sources,
                       .source_count = count,
                       .output = {.records = view->records,
                                  .extras = view->extras.data,
                                  .values = view->values.data,
                                  .scratch = view->scratch.data,
                                  .streaming = streaming,
                                  .cached = view->particle_count <= CACHED_PARTICLES}};
    cut_pieces(&work);
    return sorted ? draw_sorted(&work) : draw_in_order(&work);
}

static bool any_on_gpu(const fleck_source *const *sources, int count)
{
    for (int i = 0; i < count; i++)
        if (sources[i]->state->gpu)
            return true;
    return false;
}

bool fleck_draw_sources(fleck_view *view, int count)
{
    const fleck_source **order = view->order.data;
    size_t particles = 0;
    for (int i = 0; i < count; i++)
        particles += (size_t)order[i]->count;
    view->particle_count = particles;
    const bool streaming = particles > STREAMING_RECORDS && (uintptr_t)view->records % 32 == 0;
    if (count)
        order_by_layer(order, order + count, count);
    for (int first = 0, end = 0; first < count; first = end) {
        // Added light is the same in any order.
        bool needs_order = false, by_depth = false;
        for (; end < count && order[end]->layer == order[first]->layer &&
               order[end]->solid == order[first]->solid;
             end++) {
            needs_order |= order[end]->render->blend != FLECK_BLEND_ADDITIVE &&
                           !order[end]->solid &&
                           view->definition.transparency == FLECK_TRANSPARENCY_SORT;
            by_depth |= order[end]->by_depth;
        }
        if (needs_order && !by_depth)
            order_sources(order + first, order + count, end - first, true);
        const bool sorted = needs_order && by_depth;
        if (!(FLECK_MAY_COMPUTE && view->demand.gpu && any_on_gpu(order + first, end - first)
                  ? fleck_draw_with_gpu(view, order + first, end - first, sorted)
                  : fleck_draw_on_cpu(view, order + first, end - first, sorted, streaming)))
            return false;
    }
    return true;
}

bool fleck_draw_layers(fleck_view *view, const fleck_world *world)
{
    if (!reserve_buffers(view, world))
        return false;
    if (view->y_sort.order)
        return fleck_draw_by_y(view);

    const fleck_source **order = view->order.data;
    for (int i = 0; i < view->source_count; i++)
        order[i] = (const fleck_source *)view->sources.data + i;
    return fleck_draw_sources(view, view->source_count);
}
