// Layers that have sources on the GPU. Those are drawn in groups that share a batch. Where the
// layer is sorted, a group takes in the CPU's records of its kind, and the GPU sorts them together.
#include "view.h"

// How a sorted layer's groups follow each other. No order by depth holds between them.
enum { OPAQUE_FIRST, APART, MERGED, DISTORTING_LAST };

static fleck_material_kind kind_of_source(const fleck_view *view, const fleck_source *source)
{
    return ((const fleck_material_kind *)view->material_kinds.data)[source->material];
}

static size_t most_records(const fleck_source *source)
{
    return (size_t)source->count * records_per_particle(source->state->emitter, source->render);
}

// Draws CPU sources that have no GPU source between them, and takes their records off the batches.
// Returns how many sources the part has, or 0 if memory runs out.
static int draw_cpu_part(fleck_view *view, const fleck_source *const *sources, int count,
                         fleck_gpu_part *part)
{
    int taken = 1;
    while (taken < count && !sources[taken]->state->gpu &&
           (sources[0]->by_depth ? sources[taken]->by_depth
                                 : sources[taken]->order == sources[0]->order))
        taken++;

    fleck_draw_list *list = &view->list;
    const int batch_count = list->batch_count;
    fleck_batch last = {0};
    if (batch_count)
        last = ((fleck_batch *)view->batches.data)[batch_count - 1];
    *part = (fleck_gpu_part){
        .first = list->record_count, .by_depth = sources[0]->by_depth, .depth = sources[0]->depth};
    if (!fleck_draw_on_cpu(view, sources, taken, part->by_depth, false))
        return 0;

    part->count = list->record_count - part->first;
    for (int i = 0; i < taken; i++) {
        part->extras |= kind_of_source(view, sources[i]).extras;
        part->values |= kind_of_source(view, sources[i]).values;
    }
    list->batch_count = batch_count;
    if (batch_count)
        ((fleck_batch *)view->batches.data)[batch_count - 1] = last;
    return taken;
}

static void describe_records(const fleck_view *view, const fleck_source *const *sources, int count,
                             fleck_gpu_records *records)
{
    const fleck_frustum *frustum = &view->frustum;
    records->first_material = records->last_material = sources[0]->material;
    records->nearest = FLECK_FAR;
    records->farthest = -FLECK_FAR;
    for (int i = 0; i < count; i++) {
        const fleck_source *source = sources[i];
        records->first_material = FLECK_MIN(source->material, records->first_material);
        records->last_material = FLECK_MAX(source->material, records->last_material);

        const fleck_box box = fleck_emitter_box(source->whole, source->state);
        float depth = source->depth,
              reach = fleck_render_radius(source->whole, source->state, source->render) / 2;
        if (box.min.x <= box.max.x) {
            const fleck_vec3 middle = vec3_mix(box.min, box.max, 0.5F);
            depth = vec3_dot(vec3_sub(middle, frustum->eye), frustum->forward);
            reach += vec3_dot(vec3_sub(box.max, middle), vec3_abs(frustum->forward));
        }
        records->nearest = FLECK_MIN(depth - reach, records->nearest);
        records->farthest = FLECK_MAX(depth + reach, records->farthest);
    }
}

static bool draw_gpu_group(fleck_view *view, const fleck_source *const *sources, int count,
                           bool sorted, bool cut)
{
    fleck_draw_list *list = &view->list;
    fleck_gpu_part *parts = view->gpu_parts.data;
    const size_t record_count = list->record_count;
    fleck_gpu_group group = {view,   list->gpu_count,       list, &view->frustum, parts, 0,
                             sorted, view->definition.cull, cut};
    for (int i = 0; i < count;) {
        fleck_gpu_part *part = &parts[group.part_count++];
        *part = (fleck_gpu_part){.source = sources[i]};
        const int taken =
            sources[i]->state->gpu ? 1 : draw_cpu_part(view, sources + i, count - i, part);
        if (!taken)
            return false;
        i += taken;
    }

    fleck_gpu *gpu = view->world->gpu;
    fleck_gpu_records *records = (fleck_gpu_records *)view->gpu_records.data + list->gpu_count;
    if (!gpu->calls->draw(gpu, &group, records) ||
        !view_reserve(view, &view->batches, (size_t)list->batch_count + 1, sizeof(fleck_batch),
                      true))
        return false;

    describe_records(view, sources, count, records);
    list->record_count = record_count;
    fleck_batch *batch = (fleck_batch *)view->batches.data + list->batch_count++;
    *batch = (fleck_batch){.first = record_count,
                           .material = sources[0]->material,
                           .layer = sources[0]->layer,
                           .gpu = ++list->gpu_count};
    for (int i = 0; i < count; i++)
        batch_admit(batch, kind_of_source(view, sources[i]));
    return true;
}

// Sources of one kind, in as few groups as the device's buffers allow.
static bool draw_gpu_groups(fleck_view *view, const fleck_source *const *sources, int count,
                            bool sorted)
{
    for (int first = 0, end = 0; first < count; first = end) {
        size_t records = most_records(sources[end++]);
        while (end < count &&
               (records += most_records(sources[end]) + 256) <= view->world->gpu->max_records)
            end++;
        if (!draw_gpu_group(view, sources + first, end - first, sorted, sorted && end < count))
            return false;
    }
    return true;
}

static bool draw_in_turn(fleck_view *view, const fleck_source *const *sources, int count,
                         bool sorted)
{
    for (int first = 0, end = 0; first < count; first = end) {
        const fleck_source *source = sources[first];
        const bool on_gpu = source->state->gpu;
        while (end < count && (bool)sources[end]->state->gpu == on_gpu &&
               (!on_gpu ||
                kind_of_source(view, sources[end]).batch == kind_of_source(view, source).batch))
            end++;
        if (!(on_gpu ? draw_gpu_groups(view, sources + first, end - first, false)
                     : fleck_draw_on_cpu(view, sources + first, end - first, sorted, false)))
            return false;
    }
    return true;
}

// Flat effects that the camera faces are all at one depth, so their order is that of their sources.
static bool is_one_depth(const fleck_view *view, const fleck_source *const *sources, int count)
{
    const fleck_frustum *frustum = &view->frustum;
    if (!vec3_equal(without_depth(&view->world->environment, frustum->forward), fleck_xyz(0, 0, 0)))
        return false;
    for (int i = 0; i < count; i++)
        if (!sources[i]->uniforms->flat ||
            sources[i]->depth != -vec3_dot(frustum->eye, frustum->forward))
            return false;
    return true;
}

static int turn_of(const fleck_source *source, bool merged)
{
    if (source->render->blend == FLECK_BLEND_OPAQUE)
        return OPAQUE_FIRST;
    if (source->render->plan.material.distortion != 0)
        return DISTORTING_LAST;
    return merged ? MERGED : APART;
}

static bool draw_by_kind(fleck_view *view, const fleck_source *const *sources, int count)
{
    // For each kind: 0 if no source of it is on the GPU, 1 if one is, and 2 once it is drawn.
    uint8_t *merged = view->gpu_kinds.data;
    const fleck_source **chosen = view->gpu_sources.data;
    memset(merged, 0, (size_t)view->list.material_count);
    for (int i = 0; i < count; i++)
        merged[kind_of_source(view, sources[i]).batch] |= sources[i]->state->gpu != NULL;

    for (int turn = OPAQUE_FIRST; turn <= DISTORTING_LAST; turn++) {
        int found = 0;
        for (int i = 0; i < count; i++)
            if (!merged[kind_of_source(view, sources[i]).batch] &&
                turn_of(sources[i], false) == turn)
                chosen[found++] = sources[i];
        if (found && !fleck_draw_on_cpu(view, chosen, found, true, false))
            return false;

        for (int first = 0; first < count; first++) {
            const int batch = kind_of_source(view, sources[first]).batch;
            if (merged[batch] != 1 || turn_of(sources[first], true) != turn)
                continue;
            merged[batch] = 2;
            found = 0;
            for (int i = first; i < count; i++)
                if (kind_of_source(view, sources[i]).batch == batch)
                    chosen[found++] = sources[i];
            if (!draw_gpu_groups(view, chosen, found, true))
                return false;
        }
    }
    return true;
}

bool fleck_draw_with_gpu(fleck_view *view, const fleck_source *const *sources, int count,
                         bool sorted)
{
    const size_t most = view->demand.sources;
    if (!view_reserve(view, &view->gpu_records, most, sizeof(fleck_gpu_records), false) ||
        !view_reserve(view, &view->gpu_parts, most, sizeof(fleck_gpu_part), false) ||
        !view_reserve(view, &view->gpu_sources, most, sizeof(fleck_source *), false) ||
        !view_reserve(view, &view->gpu_kinds, most, 1, false))
        return false;

    // The GPU reads the CPU's records through the list.
    view->list.records = view->records;
    view->list.extras = view->extras.data;
    view->list.values = view->values.data;
    view->list.materials = view->materials.data;
    if (sorted && !is_one_depth(view, sources, count))
        return draw_by_kind(view, sources, count);
    return draw_in_turn(view, sources, count, sorted);
}

void fleck_draw_model(fleck_view *view, const fleck_world *world, const fleck_instance_state *model)
{
    const fleck_camera camera = fleck_camera_defaults(1, 1);
    fleck_frustum frustum = fleck_frustum_of(&camera);
    frustum.color_space = view->definition.color_space;

    for (int i = 0; i < model->emitter_count; i++) {
        const fleck_emitter_state *state = &model->emitters[i];
        for (int j = 0; j < state->emitter->renders.count && state->gpu; j++) {
            const fleck_render *render = emitter_render(state->emitter, j);
            fleck_source source = fleck_gpu_source(view, model, state, render);
            fleck_uniforms room;
            source.uniforms = emitter_uniforms(source.whole, state->emitter, &room);
            const fleck_gpu_part parts[2] = {{.source = &source}, {.extras = true}};
            const fleck_gpu_group group = {NULL, 0,    &view->list, &frustum, parts,
                                           2,    true, true,        false};
            fleck_gpu_records records;
            if (render->type != FLECK_UNSEEN)
                world->gpu->calls->draw(world->gpu, &group, &records);
        }
    }
}
