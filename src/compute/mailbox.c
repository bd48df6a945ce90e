// What comes back from the GPU with no one waiting for it: each pool's status, and the events. At a
// step's end they are copied to a letter, which a later step opens if it has arrived.
#include "world.h"

#include <stdlib.h>

#define STATUS_WORDS FLECK_WORDS(fleck_pool_status)
#define MAX_EVENT_ROOM 65536
#define MEASURING_THREADS 16384

bool fleck_take_status(fleck_gpu_world *side, uint32_t *word)
{
    fleck_compute *compute = side->compute;
    if (side->free_status.used) {
        side->free_status.used -= sizeof *word;
        memcpy(word, (char *)side->free_status.data + side->free_status.used, sizeof *word);
        return fleck_clear_words(compute, &side->status, *word, STATUS_WORDS);
    }

    // The free list has room for all, so that returning one cannot fail.
    *word = side->status_count * STATUS_WORDS;
    if (!fleck_buffer_reserve(&side->free_status, allocator_of(side),
                              (side->status_count + 1) * sizeof *word, false))
        return false;
    if ((*word + STATUS_WORDS) * sizeof(uint32_t) > side->status.bytes) {
        fleck_device_buffer grown;
        if (!fleck_create_buffer(compute, &grown, 2 * *word + 16 * STATUS_WORDS, false))
            return false;
        fleck_copy_words(compute, &side->status, 0, &grown, 0, *word);
        fleck_destroy_buffer(compute, &side->status);
        side->status = grown;
    }
    side->status_count++;
    return fleck_clear_words(compute, &side->status, *word, STATUS_WORDS);
}

void fleck_return_status(fleck_gpu_world *side, uint32_t word)
{
    fleck_buffer_append(&side->free_status, allocator_of(side), &word, sizeof word);
}

static size_t event_words(uint32_t room)
{
    return 1 + (size_t)room * FLECK_WORDS(fleck_event_row);
}

bool fleck_open_events(fleck_gpu_world *side)
{
    const uint32_t room = (uint32_t)FLECK_MIN(side->world->events.capacity, MAX_EVENT_ROOM);
    if (side->events.handle)
        return true;
    if (!fleck_create_buffer(side->compute, &side->events, event_words(room), false))
        return false;
    side->event_room = room;
    return fleck_clear_words(side->compute, &side->events, 0, 1);
}

void fleck_measure_pool(fleck_gpu_world *side, fleck_gpu_pool *pool)
{
    const uint32_t first = FLECK_WORD_OF(fleck_pool_status, low),
                   threads = FLECK_MIN(whole_groups((uint32_t)pool->known.bound / 16 + 1),
                                       MEASURING_THREADS);
    if (!fleck_clear_words(side->compute, &side->status, pool->layout.status + first,
                           STATUS_WORDS - first))
        fleck_fail_pool(side, pool);
    const fleck_subject subject = subject_of(pool);
    fleck_record_measuring(&side->compute->tape, &subject, threads);
    fleck_run_on_pool(side, pool, NULL, (fleck_threads){.count = threads});
}

void fleck_post_letter(fleck_gpu_world *side)
{
    fleck_compute *compute = side->compute;
    if (side->letter_count == FLECK_LETTERS || (!side->pools && !side->events_raised))
        return;
    const int index = (side->first_letter + side->letter_count) % FLECK_LETTERS;
    fleck_letter *letter = &side->letters[index];
    letter->status_words = side->status_count * STATUS_WORDS;
    letter->event_room = side->events_raised ? side->event_room : 0;
    if (!can_compute(compute) ||
        !fleck_reserve_words(compute, &letter->buffer,
                             letter->status_words + event_words(side->event_room), true))
        return;

    fleck_copy_words(compute, &side->status, 0, &letter->buffer, 0, letter->status_words);
    if (letter->event_room) {
        fleck_copy_words(compute, &side->events, 0, &letter->buffer, letter->status_words,
                         event_words(letter->event_room));
        fleck_clear_words(compute, &side->events, 0, 1);
    }
    compute->device->calls->fence(compute->device, &letter->buffer);
    side->events_raised = false;
    side->letter_count++;
    for (fleck_gpu_pool *pool = side->pools; pool; pool = pool->next)
        pool->questions[index] =
            (fleck_pool_question){pool->state && pool->sent, pool->sent, pool->numbered};
}

static float measured(uint32_t word)
{
    return float_of(unsortable_word(word));
}

static void hear_status(fleck_gpu_pool *pool, const fleck_pool_status *status,
                        const fleck_pool_question *question)
{
    fleck_emitter_state *state = pool->state;
    state->dropped += status->dropped - pool->heard.dropped;
    state->shed += status->shed - pool->heard.shed;
    state->thinned += status->thinned - pool->heard.thinned;
    pool->heard = *status;

    // The GPU counts births in 32 bits, so it is the change that is added.
    pool->known.more_births +=
        (int32_t)(status->births -
                  (uint32_t)(question->numbered + (uint64_t)pool->known.more_births));
    pool->known.particles = (int)status->alive;
    pool->known.bound =
        (int)FLECK_MIN(status->count + pool->sent - question->sent, pool->known.bound);
    if (!status->low[0])
        return;

    state->bounds = pool->bounds = (fleck_box){
        {-measured(status->low[0]), -measured(status->low[1]), -measured(status->low[2])},
        {measured(status->high[0]), measured(status->high[1]), measured(status->high[2])}};
    state->fastest = pool->fastest = measured(status->fastest);
    for (int axis = 0; axis < 3; axis++)
        state->largest[axis] = measured(status->largest[axis]);
}

static void read_events(fleck_gpu_world *side, fleck_letter *letter)
{
    fleck_device *device = side->compute->device;
    const size_t offset = letter->status_words * sizeof(uint32_t);
    uint32_t raised = 0;
    device->calls->read(device, &letter->buffer, offset, &raised, sizeof raised, true);

    size_t bytes = FLECK_MIN(raised, letter->event_room) * sizeof(fleck_event_row);
    if (!bytes ||
        !fleck_buffer_reserve(&side->arrived, allocator_of(side), side->arrived.used + bytes,
                              true) ||
        !device->calls->read(device, &letter->buffer, offset + sizeof raised,
                             (char *)side->arrived.data + side->arrived.used, bytes, true))
        bytes = 0;
    side->arrived.used += bytes;
    side->world->events.dropped += raised - bytes / sizeof(fleck_event_row);
}

void fleck_collect_letters(fleck_gpu_world *side, bool wait)
{
    fleck_device *device = side->compute->device;
    while (side->letter_count && can_compute(side->compute)) {
        const int index = side->first_letter;
        fleck_letter *letter = &side->letters[index];
        const size_t bytes = letter->status_words * sizeof(uint32_t);
        if (!fleck_buffer_reserve(&side->reading, allocator_of(side), bytes, false) ||
            !device->calls->read(device, &letter->buffer, 0, side->reading.data, bytes, wait))
            return;

        const fleck_pool_status *all = side->reading.data;
        for (fleck_gpu_pool *pool = side->pools; pool; pool = pool->next) {
            if (pool->questions[index].asked && !pool->failed)
                hear_status(pool, &all[pool->layout.status / STATUS_WORDS],
                            &pool->questions[index]);
            pool->questions[index].asked = false;
        }
        if (letter->event_room)
            read_events(side, letter);
        side->first_letter = (index + 1) % FLECK_LETTERS;
        side->letter_count--;
    }
}

// Threads append events in any order. A particle's own come as they happened.
static int compare_events(const void *first, const void *second)
{
    const fleck_event_row *a = first, *b = second;
    if (a->substep != b->substep)
        return (int32_t)(a->substep - b->substep) < 0 ? -1 : 1;
    if (a->emitter != b->emitter)
        return a->emitter < b->emitter ? -1 : 1;
    if (a->particle != b->particle)
        return a->particle < b->particle ? -1 : 1;
    const int turns[] = {
        [FLECK_EVENT_BIRTH] = 0, [FLECK_EVENT_COLLISION] = 1, [FLECK_EVENT_DEATH] = 2};
    return turns[a->kind] - turns[b->kind];
}

void fleck_hand_out_events(fleck_gpu_world *side)
{
    fleck_event_queue *queue = &side->world->events;
    fleck_event_row *rows = side->arrived.data;
    const size_t count = side->arrived.used / sizeof *rows,
                 taken = FLECK_MIN(count, (size_t)(queue->capacity - queue->count));
    if (count)
        qsort(rows, count, sizeof *rows, compare_events);

    for (size_t i = 0; i < taken; i++) {
        const fleck_event_row *row = &rows[i];
        queue->items[queue->count++] =
            (fleck_event){.kind = (fleck_event_kind)row->kind,
                          .instance = {row->instance[0], row->instance[1]},
                          .emitter = (int)row->emitter,
                          .user = (uint64_t)row->user[1] << 32 | row->user[0],
                          .particle = row->particle,
                          .position = vec3_of(row->position),
                          .velocity = vec3_of(row->velocity),
                          .normal = vec3_of(row->normal),
                          .surface = row->surface};
    }
    queue->dropped += count - taken;
    side->arrived.used = 0;
}

void fleck_close_mailbox(fleck_gpu_world *side)
{
    for (int i = 0; i < FLECK_LETTERS; i++)
        fleck_destroy_buffer(side->compute, &side->letters[i].buffer);
    fleck_destroy_buffer(side->compute, &side->status);
    fleck_destroy_buffer(side->compute, &side->events);
    fleck_buffer_release(&side->free_status, allocator_of(side));
    fleck_buffer_release(&side->reading, allocator_of(side));
    fleck_buffer_release(&side->arrived, allocator_of(side));
}
