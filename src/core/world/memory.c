// The world's memory: counted, capped, and passed from instances that end to those that begin.
#include "world.h"

#include <string.h>

// Once a world has had so many instances at once, its small blocks are cut from slabs.
#define CROWD 512
#define SLAB_BYTES ((size_t)2 << 20)
// With viewers, instances wake in the midst of play, where a large slab would be a hitch.
#define SMALL_SLAB_BYTES ((size_t)64 << 10)
#define MAX_SLAB_BLOCK 8192

static fleck_free_block **free_list(fleck_world *world, size_t bytes)
{
    return &world->free_lists[fleck_mix((uint32_t)bytes) % FLECK_COUNT_OF(world->free_lists)];
}

static bool is_in_slab(const fleck_world *world, const void *memory, size_t bytes)
{
    for (const fleck_slab *slab = world->slabs; slab && bytes <= MAX_SLAB_BLOCK; slab = slab->next)
        if ((uintptr_t)memory - (uintptr_t)slab < slab->bytes)
            return true;
    return false;
}

static void keep_free_block(fleck_world *world, void *memory, size_t bytes)
{
    fleck_free_block **list = free_list(world, bytes), *spare = memory;
    *spare = (fleck_free_block){*list, bytes};
    *list = spare;
    world->free_bytes += bytes;
}

void fleck_world_free(fleck_world *world, void *memory, size_t bytes)
{
    if (memory && is_in_slab(world, memory, bytes)) {
        keep_free_block(world, memory, bytes);
    } else if (memory) {
        fleck_release(&world->definition.allocator, memory, bytes);
        world->bytes -= bytes;
    }
}

void fleck_world_trim(fleck_world *world, bool slabs_too)
{
    for (int i = 0; i < FLECK_COUNT_OF(world->free_lists) && world->free_bytes; i++) {
        fleck_free_block *spare = world->free_lists[i];
        for (world->free_lists[i] = NULL; spare;) {
            fleck_free_block *next = spare->next;
            world->free_bytes -= spare->bytes;
            fleck_world_free(world, spare, spare->bytes);
            spare = next;
        }
    }
    while (slabs_too && world->slabs) {
        fleck_slab *slab = world->slabs;
        world->slabs = slab->next;
        fleck_world_free(world, slab, slab->bytes);
    }
}

static void *allocate_under_cap(fleck_world *world, size_t bytes)
{
    size_t cap = world->definition.memory_cap;
    void *memory = bytes <= cap && world->bytes <= cap - bytes
                       ? fleck_allocate(&world->definition.allocator, bytes)
                       : NULL;
    if (!memory)
        return NULL;
    world->bytes += bytes;
    // Kernels read the lanes past the last particle, which are quickest as zeros. A large block is
    // left alone, so that its pages come one by one as it fills and not all in one frame.
    return bytes <= SLAB_BYTES ? memset(memory, 0, bytes) : memory;
}

// Thousands of small instances are stepped faster from a few large pages than from many small ones.
static void *take_from_slab(fleck_world *world, size_t bytes)
{
    bytes = (bytes + 63) & ~(size_t)63;
    if (!world->slabs || world->slabs->used + bytes > world->slabs->bytes) {
        const size_t size = world->visibility.in_use ? SMALL_SLAB_BYTES : SLAB_BYTES;
        fleck_slab *slab = allocate_under_cap(world, size);
        if (!slab)
            return NULL;
        *slab = (fleck_slab){world->slabs, size, 64};
        world->slabs = slab;
    }
    world->slabs->used += bytes;
    return (char *)world->slabs + world->slabs->used - bytes;
}

void *fleck_world_allocate(fleck_world *world, size_t bytes)
{
    for (fleck_free_block **link = free_list(world, bytes); *link; link = &(*link)->next) {
        fleck_free_block *spare = *link;
        if (spare->bytes == bytes) {
            *link = spare->next;
            world->free_bytes -= bytes;
            return memset(spare, 0, sizeof *spare);
        }
    }
    // A slab is held until the world ends, so under a cap they may take only a part of it.
    bool crowded = bytes <= MAX_SLAB_BLOCK && world->ids[0].count + world->ids[1].count > CROWD &&
                   world->bytes + SLAB_BYTES < world->definition.memory_cap / 4;
    void *memory = crowded ? take_from_slab(world, bytes) : allocate_under_cap(world, bytes);
    if (memory || !world->free_bytes)
        return memory;
    fleck_world_trim(world, false);
    return allocate_under_cap(world, bytes);
}

void fleck_world_recycle(fleck_world *world, void *memory, size_t bytes)
{
    // Spares are held to what is in use, or to this if that is less.
    const size_t least_kept = (size_t)16 << 20;
    if (!memory)
        return;
    size_t in_use = world->bytes - world->free_bytes - bytes;
    if (world->free_bytes + bytes > FLECK_MAX(in_use, least_kept))
        fleck_world_free(world, memory, bytes);
    else
        keep_free_block(world, memory, bytes);
}

static void *grow_array(fleck_world *world, void *items, int *room, int wanted, size_t size)
{
    if (wanted <= *room)
        return items;
    int grown_room = FLECK_MAX(FLECK_MAX(wanted, 16), 2 * *room);
    void *grown = wanted < 1 << 26 ? fleck_world_allocate(world, (size_t)grown_room * size) : NULL;
    if (!grown)
        return items;
    if (items)
        memcpy(grown, items, (size_t)*room * size);
    fleck_world_free(world, items, (size_t)*room * size);
    *room = grown_room;
    return grown;
}

bool fleck_reserve_ids(fleck_world *world, fleck_id_table *table, int slots)
{
    table->slots = grow_array(world, table->slots, &table->capacity, slots, sizeof *table->slots);
    return slots <= table->capacity;
}

// The order, and after it the arrays of fleck_visibility.
static size_t order_bytes(int capacity)
{
    return (size_t)capacity * (2 * sizeof(fleck_order_entry) + 4 * sizeof(float)) +
           (size_t)capacity / 4;
}

void fleck_free_order(fleck_world *world)
{
    fleck_world_free(world, world->order, order_bytes(world->order_capacity));
}

bool fleck_reserve_order(fleck_world *world, int entries)
{
    if (entries <= world->order_capacity)
        return true;
    const int capacity = FLECK_MAX((entries + 63) / 64 * 64, 2 * world->order_capacity);
    fleck_order_entry *order =
        entries < 1 << 24 ? fleck_world_allocate(world, order_bytes(capacity)) : NULL;
    if (!order)
        return false;
    memset(order, 0, order_bytes(capacity));

    fleck_visibility *visibility = &world->visibility;
    const size_t kept = (size_t)world->order_capacity;
    float *spheres = (void *)(order + 2 * (size_t)capacity);
    uint64_t *bits = (void *)(spheres + 4 * (size_t)capacity);
    if (kept) {
        memcpy(order, world->order, kept * sizeof *order);
        memcpy(bits, visibility->listed, kept / 8);
        for (int part = 0; part < 4; part++)
            memcpy(spheres + (size_t)part * capacity, visibility->spheres[part],
                   kept * sizeof(float));
    }
    fleck_free_order(world);

    world->order = order;
    world->order_capacity = capacity;
    visibility->stepping = order + capacity;
    for (int part = 0; part < 4; part++)
        visibility->spheres[part] = spheres + (size_t)part * capacity;
    visibility->listed = bits;
    visibility->seen = bits + capacity / 64;
    return true;
}

bool fleck_store_acquire(fleck_world *world, fleck_store *store)
{
    if (!store->capacity)
        return true;
    void *memory = fleck_world_allocate(world, store->bytes);
    if (memory)
        fleck_store_attach(store, memory);
    return memory != NULL;
}

void fleck_store_move(fleck_world *world, const fleck_emitter *emitter, fleck_store *store,
                      const fleck_store *into)
{
    fleck_store moved = *into;
    fleck_store_copy(emitter, store, &moved);
    // A large store that was outgrown is of a size that nothing will ask for again.
    if (store->bytes > 65536)
        fleck_world_free(world, store->data, store->bytes);
    else
        fleck_world_recycle(world, store->data, store->bytes);
    *store = moved;
}

void fleck_store_release(fleck_world *world, fleck_store *store)
{
    fleck_world_recycle(world, store->data, store->bytes);
    *store = (fleck_store){.columns = store->columns, .width = store->width};
}

bool fleck_store_reshape(fleck_world *world, const fleck_emitter *emitter, fleck_store *store,
                         uint64_t columns, int capacity)
{
    fleck_store moved = fleck_store_layout(emitter, columns, capacity);
    if (!fleck_store_acquire(world, &moved))
        return false;
    fleck_store_move(world, emitter, store, &moved);
    return true;
}
