// Reads that wait for the GPU: for tools, and for a game that asks for an emitter's particles.
#include "world.h"

// A large read goes through a readable buffer of so many words, part by part.
#define PART_WORDS ((size_t)1 << 20)

bool fleck_fetch_words(fleck_gpu_world *side, const fleck_device_buffer *from, size_t first,
                       void *to, size_t words)
{
    fleck_compute *compute = side->compute;
    for (size_t done = 0; done < words; done += PART_WORDS) {
        const size_t part = FLECK_MIN(words - done, PART_WORDS);
        if (!can_compute(compute) || !fleck_reserve_words(compute, &side->readable, part, true))
            return false;
        fleck_copy_words(compute, from, first + done, &side->readable, 0, part);
        compute->device->calls->fence(compute->device, &side->readable);
        if (!compute->device->calls->read(compute->device, &side->readable, 0,
                                          (uint32_t *)to + done, part * sizeof(uint32_t), true))
            return false;
    }
    return true;
}

void fleck_drop_fetched(fleck_gpu_world *side, fleck_gpu_pool *pool)
{
    fleck_release(allocator_of(side), pool->fetched.live.data, pool->fetched.live.bytes);
    pool->fetched.live = (fleck_store){0};
}

static bool fetch_columns(fleck_gpu_world *side, const fleck_gpu_pool *pool, fleck_store *store,
                          uint32_t count)
{
    const fleck_pool_layout *layout = &pool->layout;
    uint32_t *flags =
        layout->lingers ? fleck_allocate(allocator_of(side), count * sizeof *flags) : NULL;
    bool fetched =
        !layout->lingers ||
        (flags &&
         fleck_fetch_words(side, &pool->buffer,
                           layout->state + (layout->columns - 1) * layout->stride, flags, count));

    store->count = (int)count;
    for (int column = 0; column < store->width && fetched; column++) {
        uint32_t *words = (uint32_t *)store_at(store, column);
        fetched = fleck_fetch_words(
            side, &pool->buffer, layout->state + (uint32_t)column * layout->stride, words, count);
        if (!flags)
            continue;
        store->count = 0;
        for (uint32_t i = 0; i < count; i++)
            if (!flags[i])
                memmove(words + store->count++, words + i, sizeof *words);
    }
    fleck_release(allocator_of(side), flags, count * sizeof *flags);
    return fetched;
}

static bool fetch_store(fleck_gpu_world *side, fleck_gpu_pool *pool,
                        const fleck_emitter_state *state)
{
    fleck_pool_status status;
    if (!fleck_fetch_words(side, &side->status, pool->layout.status, &status,
                           FLECK_WORDS(status)) ||
        !status.count)
        return false;

    pool->fetched = *state;
    pool->fetched.gpu = NULL;
    pool->fetched.births +=
        (uint64_t)(pool->known.more_births +
                   (int32_t)(status.births -
                             (uint32_t)(pool->numbered + (uint64_t)pool->known.more_births)));
    fleck_store *store = &pool->fetched.live;
    *store = fleck_store_layout(state->emitter, state->live.columns, (int)status.count);
    void *memory = fleck_allocate(allocator_of(side), store->bytes);
    if (!memory)
        return false;
    fleck_store_attach(store, memset(memory, 0, store->bytes));
    return fetch_columns(side, pool, store, status.count);
}

const fleck_emitter_state *fleck_fetch_pool(fleck_gpu *gpu, const fleck_emitter_state *state)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_gpu_pool *pool = pool_of(state);
    if (!pool->fetched.live.data && pool->known.bound && !pool->failed &&
        !fetch_store(side, pool, state))
        fleck_drop_fetched(side, pool);
    fleck_leave_gpu(side);
    return pool->fetched.live.data ? &pool->fetched : NULL;
}
