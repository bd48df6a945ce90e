// The dispatches that write one group's records: culling, a running sum or a sort, and drawing.
#include "world.h"

// A view that has not drawn for so many steps loses its buffers.
#define IDLE_STEPS 120
// The work buffer begins with the two indirect draws.
#define COMMAND_WORDS 12

static const char CUT[] = "cut", UNDRAWN[] = "undrawn";

static void drop_view(fleck_gpu_world *side, fleck_gpu_view *view)
{
    fleck_group_buffers *groups = view->groups.data;
    for (size_t i = 0; i < view->groups.used / sizeof *groups; i++) {
        fleck_destroy_buffer(side->compute, &groups[i].work);
        for (int stream = 0; stream < 3; stream++)
            fleck_destroy_buffer(side->compute, &groups[i].streams[stream]);
    }
    fleck_buffer_release(&view->groups, allocator_of(side));
    *view = (fleck_gpu_view){0};
}

void fleck_drop_views(fleck_gpu_world *side, bool all)
{
    fleck_gpu_view *views = side->views.data;
    size_t kept = 0;
    for (size_t i = 0; i < side->views.used / sizeof *views; i++) {
        if (all || side->steps - views[i].step > IDLE_STEPS)
            drop_view(side, &views[i]);
        else
            views[kept++] = views[i];
    }
    side->views.used = kept * sizeof *views;
    if (all)
        fleck_buffer_release(&side->views, allocator_of(side));
}

// NULL if memory runs out.
static fleck_group_buffers *find_buffers(fleck_gpu_world *side, const fleck_gpu_group *group)
{
    size_t index = 0;
    while (index < side->views.used / sizeof(fleck_gpu_view) &&
           ((fleck_gpu_view *)side->views.data)[index].view != group->view)
        index++;
    const fleck_gpu_view fresh = {.view = group->view};
    if (index * sizeof fresh == side->views.used &&
        !fleck_buffer_append(&side->views, allocator_of(side), &fresh, sizeof fresh))
        return NULL;

    fleck_gpu_view *view = (fleck_gpu_view *)side->views.data + index;
    const fleck_group_buffers none = {0};
    view->step = side->steps;
    while (view->groups.used / sizeof none <= (size_t)group->index)
        if (!fleck_buffer_append(&view->groups, allocator_of(side), &none, sizeof none))
            return NULL;
    return (fleck_group_buffers *)view->groups.data + group->index;
}

// A source's start at a whole workgroup, and so at a whole word of the hidden.
static uint32_t candidates_of(const fleck_gpu_part *part)
{
    const fleck_source *source = part->source;
    if (!source)
        return whole_groups((uint32_t)part->count);
    const int each =
        source->render->type == FLECK_TRAIL ? source->state->emitter->plan.ring_size : 1;
    return whole_groups((uint32_t)source->count * (uint32_t)each);
}

typedef struct group_work {
    fleck_gpu_world *side;
    const fleck_gpu_group *group;
    fleck_group_buffers *buffers;
    fleck_draw_group layout;
    uint32_t room; // in the work buffer, for the sum or the sort
    bool has_stream[3];
    const fleck_source *first; // on the GPU
} group_work;

static bool reserve_group(group_work *work)
{
    const fleck_gpu_group *group = work->group;
    fleck_draw_group *layout = &work->layout;
    work->has_stream[0] = true;
    for (int i = 0; i < group->part_count; i++) {
        const fleck_gpu_part *part = &group->parts[i];
        const fleck_material *material = part->source ? &part->source->render->plan.material : NULL;
        layout->candidates += candidates_of(part);
        work->has_stream[1] |= material ? material->form != FLECK_FORM_CAMERA : part->extras;
        work->has_stream[2] |= material ? material->has_values : part->values;
    }

    const uint32_t words = layout->candidates / 32;
    layout->sorted = group->sorted;
    layout->hidden = COMMAND_WORDS;
    layout->keys = layout->hidden_before = layout->hidden + words;
    work->room = layout->keys + (layout->sorted ? layout->candidates : words + 1);

    fleck_compute *compute = work->side->compute;
    work->buffers = find_buffers(work->side, group);
    bool reserved =
        work->buffers &&
        fleck_reserve_words(
            compute, &work->buffers->work,
            work->room + (layout->sorted ? sort_room(layout->candidates) : sum_room(words)), false);
    for (int stream = 0; stream < 3 && reserved; stream++)
        reserved =
            !work->has_stream[stream] ||
            fleck_reserve_words(compute, &work->buffers->streams[stream],
                                (size_t)layout->candidates * FLECK_WORDS(fleck_record), false);
    return reserved;
}

static fleck_bindings bindings_of(const group_work *work)
{
    const fleck_group_buffers *buffers = work->buffers;
    return (fleck_bindings){.buffers = {[FLECK_WORK_BUFFER] = &buffers->work,
                                        [FLECK_RECORD_BUFFER] = &buffers->streams[0],
                                        [FLECK_EXTRA_BUFFER] = &buffers->streams[1],
                                        [FLECK_VALUE_BUFFER] = &buffers->streams[2]}};
}

typedef void draw_recorder(fleck_tape *tape, const fleck_subject *subject,
                           const fleck_draw_inputs *inputs);

static bool run_source(const group_work *work, const fleck_gpu_part *part, uint32_t first,
                       draw_recorder *record)
{
    const fleck_source *source = part->source;
    fleck_gpu_pool *pool = pool_of(source->state);
    const fleck_subject subject = {pool->effect,  source->whole, source->uniforms,
                                   source->state, &pool->layout, &pool->tables};
    const fleck_draw_inputs inputs = {source, work->group->frustum, &work->layout,
                                      first,  candidates_of(part),  work->group->culled};
    const fleck_bindings bindings = bindings_of(work);

    record(&work->side->compute->tape, &subject, &inputs);
    fleck_run_on_pool(work->side, pool, &bindings, (fleck_threads){.count = inputs.candidates});
    return !pool->failed;
}

// As key_of_depth makes it.
static uint32_t key_of_record(const fleck_gpu_group *group, const fleck_gpu_part *part,
                              size_t index)
{
    const fleck_draw_list *list = group->list;
    const fleck_record *record = fleck_list_record(list, index);
    fleck_vec3 position = vec3_of(record->position);
    if (part->extras && fleck_list_material(list, record->material)->form == FLECK_FORM_SEGMENT)
        position = vec3_mix(position, vec3_of(fleck_list_extra(list, index)->segment.end), 0.5F);

    float depth = part->by_depth
                      ? vec3_dot(vec3_sub(position, group->frustum->eye), group->frustum->forward)
                      : part->depth;
    depth = FLECK_CLAMP(depth, -FLECK_FAR, FLECK_FAR) + 0;
    return depth < 0 ? word_of(depth) : word_of(depth) ^ 0x7FFFFFFFU;
}

static bool send_keys(const group_work *work, const fleck_gpu_part *part, uint32_t first)
{
    fleck_gpu_world *side = work->side;
    const size_t count = candidates_of(part);
    if (!count)
        return true;
    if (!can_compute(side->compute) ||
        !fleck_buffer_reserve(&side->reading, allocator_of(side), count * sizeof(uint32_t), false))
        return false;

    uint32_t *keys = side->reading.data;
    for (size_t i = 0; i < count; i++)
        keys[i] =
            i < part->count ? key_of_record(work->group, part, part->first + i) : FLECK_NO_KEY;
    fleck_device *device = side->compute->device;
    device->calls->write(device, &work->buffers->work, (work->layout.keys + first) * sizeof *keys,
                         keys, count * sizeof *keys);
    return true;
}

static bool merge_records(const group_work *work, const fleck_gpu_part *part, uint32_t first)
{
    fleck_gpu_world *side = work->side;
    fleck_compute *compute = side->compute;
    const fleck_draw_list *list = work->group->list;
    const void *const streams[3] = {list->records, part->extras ? list->extras : NULL,
                                    part->values ? list->values : NULL};
    const size_t words = part->count * FLECK_WORDS(fleck_record);
    _Static_assert(sizeof(fleck_extra) == sizeof(fleck_record) &&
                       sizeof(fleck_values) == sizeof(fleck_record),
                   "one kernel copies all");

    for (int stream = 0; stream < 3; stream++) {
        if (stream && !(streams[stream] && part->count))
            continue;
        if (!can_compute(compute) || !fleck_reserve_words(compute, &side->upload, words, false))
            return false;
        if (words)
            compute->device->calls->write(compute->device, &side->upload, 0,
                                          (const fleck_record *)streams[stream] + part->first,
                                          words * sizeof(uint32_t));

        fleck_bindings bindings = bindings_of(work);
        bindings.buffers[FLECK_POOL_BUFFER] = &side->upload;
        bindings.buffers[FLECK_RECORD_BUFFER] = &work->buffers->streams[stream];
        fleck_record_merging(&compute->tape, &work->layout, first, (uint32_t)part->count);
        if (!fleck_run_tape(compute, &bindings, (fleck_threads){.count = (uint32_t)part->count}))
            return false;
    }
    return true;
}

static bool run_parts(const group_work *work, bool culling)
{
    uint32_t first = 0;
    for (int i = 0; i < work->group->part_count; i++) {
        const fleck_gpu_part *part = &work->group->parts[i];
        bool done;
        if (part->source)
            done = run_source(work, part, first,
                              culling ? fleck_record_culling : fleck_record_drawing);
        else
            done = culling ? send_keys(work, part, first) : merge_records(work, part, first);
        if (!done)
            return false;
        first += candidates_of(part);
    }
    return true;
}

// Gives each candidate that shows its place, and writes the indirect draw. The sort works in the
// buffer that the records will then be written to.
static bool find_places(const group_work *work)
{
    fleck_compute *compute = work->side->compute;
    const fleck_draw_group *layout = &work->layout;
    const fleck_device_buffer *buffer = &work->buffers->work;
    const uint32_t words = layout->candidates / 32;
    const fleck_key_sort sort = {
        buffer, layout->keys, layout->candidates, 4, work->room, &work->buffers->streams[0], 0};
    const fleck_running_sum sum = {buffer, layout->hidden, layout->hidden_before,
                                   words,  true,           work->room};
    if (!(layout->sorted ? fleck_sort(compute, &sort) : fleck_sum(compute, &sum)))
        return false;

    const fleck_mesh *mesh = work->first->render->plan.material.mesh;
    const fleck_bindings bindings = bindings_of(work);
    fleck_record_command(&compute->tape, layout,
                         layout->sorted ? work->room + sorted_count(layout->candidates)
                                        : layout->hidden_before + words,
                         mesh ? mesh->index_count : 4);
    return fleck_run_tape(compute, &bindings, (fleck_threads){.count = 1});
}

bool fleck_draw_on_gpu(fleck_gpu *gpu, const fleck_gpu_group *group, fleck_gpu_records *records)
{
    const fleck_gpu_part *first = group->parts;
    while (!first->source)
        first++;
    FLECK_ASSERT(first < group->parts + group->part_count);

    group_work work = {.side = (fleck_gpu_world *)gpu, .group = group, .first = first->source};
    fleck_compute *compute = work.side->compute;
    const bool reserved = reserve_group(&work);
    const fleck_effect *effect = work.first->effect;
    const fleck_emitter *emitter = work.first->state->emitter;
    if (!reserved && can_compute(compute))
        fleck_give_notice(compute, effect, emitter, UNDRAWN,
                          "cannot be drawn: the GPU has no memory for %u records",
                          (unsigned)work.layout.candidates);
    if (group->cut)
        fleck_give_notice(compute, effect, emitter, CUT,
                          "is in a layer with more records than one of the device's buffers holds, "
                          "which is sorted in parts");

    if (!reserved ||
        !fleck_clear_words(compute, &work.buffers->work, work.layout.hidden,
                           work.layout.candidates / 32) ||
        !run_parts(&work, true) || !find_places(&work) || !run_parts(&work, false))
        return false;

    const fleck_device_buffer *streams = work.buffers->streams;
    *records = (fleck_gpu_records){.records = streams[0].handle,
                                   .extras = work.has_stream[1] ? streams[1].handle : 0,
                                   .values = work.has_stream[2] ? streams[2].handle : 0,
                                   .command = work.buffers->work.handle};
    return true;
}
